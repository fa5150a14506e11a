//! What `#[device]` makes of a function: a twin of it, rewritten as a closure is.
//!
//! A definition is a constant that is worked out from those of the functions that it calls. So
//! rustc finds recursion as a cycle of constants, and no type grows with the depth of the calls.

#![allow(missing_docs)]

use super::func::{Faithful, Invoke, Parameters};
use super::source::Source;
use cl_core::Value;
use cl_core::internal::Type;
use std::any::TypeId;
use std::ptr::NonNull;

/// rustc instantiates a chain of calls by recursion, and by default gives up at 128 levels.
const MOST_CALLS: u32 = 120;

/// The function `NAME` of this type, which is its receiver or owner, or the twin of a free function.
///
/// `Item` is a type of its own that carries its generics. `Real` is its parameters and result as
/// they are written, while `Args` and `Ret` have values in place of references.
#[diagnostic::on_unimplemented(
    message = "a device cannot call this function",
    label = "neither built in nor `#[device]`",
    note = "if it is yours, put `#[device]` on it or on its `impl` block; \
            if not, call it outside and capture the result",
    note = "a built-in method that takes a closure needs it written in place"
)]
pub trait Function<const NAME: u64, Item, Real, Args, Ret> {
    /// This type.
    type Receiver;
    /// This type, if another trait's method that takes `self` could come before the function.
    type Borrowed;
    /// Its `&mut` parameters, as [`changes`](super::host::changes) lists them.
    type Changed;
    /// Its name is what rustc prints of a cycle.
    const RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE: Defined<Args, Ret>;

    /// The type of the function that the user wrote.
    fn identity() -> TypeId;
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub(super) id: fn() -> TypeId,
    pub(super) source: fn() -> Source,
    pub(super) parameters: fn() -> Vec<Type>,
    pub(super) result: fn() -> Type,
    /// A bit for each parameter that is `&mut`.
    pub(super) changed: u8,
    /// The length of the longest chain of calls that starts with it.
    height: u32,
}

pub struct Defined<Args, Ret> {
    pub definition: Definition,
    /// Leaves the new values of `&mut` parameters among the arguments.
    pub host: fn(&mut Args) -> Ret,
}

impl<Args, Ret> Defined<Args, Ret> {
    pub const fn calling(mut self, callees: &[Option<Definition>]) -> Self {
        let (mut height, mut rest) = (1, callees);
        while let [callee, others @ ..] = rest {
            if let Some(callee) = callee
                && callee.height >= height
            {
                height = callee.height + 1;
            }
            rest = others;
        }
        assert!(height <= MOST_CALLS, "calls of `#[device]` functions may nest at most 120 deep");
        self.definition.height = height;
        self
    }
}

pub const fn define<Args: Parameters, Ret: Value, F, S>(
    _host: F,
    _source: S,
    changed: u8,
    _: Faithful,
) -> Defined<Args, Ret>
where
    F: Fn(&mut Args) -> Ret + Copy,
    S: Fn() -> Source + Copy,
{
    let definition = Definition {
        id: typeid::of::<S>,
        // SAFETY: `_source` is such a value.
        source: || unsafe { another::<S>() }(),
        parameters: Args::device_types,
        result: Ret::device_type,
        changed,
        height: 1,
    };
    // SAFETY: `_host` is such a value.
    Defined { definition, host: |args| unsafe { another::<F>() }(args) }
}

/// A copy of a closure that captures only slots, which keeps it from being a function pointer.
///
/// # Safety
/// A value of the type has existed.
#[inline(always)]
pub(super) unsafe fn another<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: no bytes are read, and a copy of a value without bytes is that value.
    unsafe { NonNull::dangling().read() }
}

pub fn type_of<Args, Ret, F: Invoke<Args, Ret>>(_: F) -> TypeId {
    typeid::of::<F>()
}

/// Lets the body of a function return, and its `&mut` parameters still be written back.
#[inline(always)]
pub fn run<Ret>(body: impl FnOnce() -> Ret) -> Ret {
    body()
}

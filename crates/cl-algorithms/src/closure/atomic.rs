//! Atomic access to a buffer from inside a closure.

use super::capture::Captures;
use super::translate::Captured;
use super::{Integer, Number};
use crate::codegen::{Binder, Generator};
use cl_core::{AsSliceMut, Slice};

/// A number that a device can update atomically: an integer of 32 or 64 bits, `f32` or `f64`.
#[diagnostic::on_unimplemented(
    message = "a device has no atomic `{Self}`",
    note = "it has atomic integers of 32 and 64 bits, `f32` and `f64`"
)]
pub trait AtomicElement: Number {}

impl AtomicElement for u32 {}
impl AtomicElement for i32 {}
impl AtomicElement for u64 {}
impl AtomicElement for i64 {}
impl AtomicElement for usize {}
impl AtomicElement for isize {}
impl AtomicElement for f32 {}
impl AtomicElement for f64 {}

/// A buffer or slice that a closure given to `for_each` can change.
///
/// Inside [`cl!`](crate::cl) it has these methods. Each takes an index first, faults if that is out
/// of bounds, and has relaxed ordering. All but `store` return the previous value.
///
/// | method | for |
/// |---|---|
/// | `load(i)`, `store(i, x)`, `swap(i, x)` | all |
/// | `compare_and_swap(i, current, new)`, which compares bits | all |
/// | `fetch_add(i, x)`, `fetch_sub`, `fetch_min`, `fetch_max` | all |
/// | `fetch_and(i, x)`, `fetch_or`, `fetch_xor` | integers |
///
/// Float additions happen in no fixed order, so their rounding varies from run to run.
#[derive(Clone, Copy, Debug)]
pub struct Atomic<'a, T: AtomicElement>(Slice<'a, T>);

impl<'a, T: AtomicElement> Atomic<'a, T> {
    /// Borrows `target` exclusively, so that nothing else reads it while a closure changes it.
    pub(crate) fn new(target: &'a mut (impl AsSliceMut<Item = T> + ?Sized)) -> Self {
        Self((*target).as_slice())
    }
}

impl<T: AtomicElement> Captures for Atomic<'_, T> {
    const HAS_WIDE_ATOMICS: bool = size_of::<T>() == 8;

    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        self.0.declare(g, list);
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.0.bind(b);
    }
}

#[doc(hidden)]
pub fn capture_atomic<'a, T: AtomicElement>(atomic: &Atomic<'a, T>) -> Atomic<'a, T> {
    *atomic
}

/// The methods, for rustc to check calls against.
#[doc(hidden)]
pub mod operations {
    use super::{Atomic, AtomicElement, Integer};

    macro_rules! operations {
        ($($($name:ident)*: $bound:ident $parameters:tt -> $result:ty;)*) => {
            $($(operations!($name $bound $parameters $result);)*)*
        };
        ($name:ident $bound:ident ($($parameter:ty),*) $result:ty) => {
            pub fn $name<T>(_: Atomic<'_, T>, _: usize, $(_: $parameter),*) -> $result
            where
                T: AtomicElement,
                T: $bound,
            {
                unreachable!("a closure that captures a buffer is not a `HostBody`")
            }
        };
    }

    operations! {
        load: Copy () -> T;
        store: Copy (T) -> ();
        compare_and_swap: Copy (T, T) -> T;
        swap fetch_add fetch_sub fetch_min fetch_max: Copy (T) -> T;
        fetch_and fetch_or fetch_xor: Integer (T) -> T;
    }
}

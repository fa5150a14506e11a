//! Calls. Each has a slot, whose type rustc infers to be that of what is called.

use super::proof::{Site, any};
use crate::closure::definition::{Defined, Definition, Function, type_of};
use crate::closure::func::{Invoke, Parameters};
use crate::closure::source::Slot;
use std::marker::PhantomData;
use std::ops::Deref;

/// The type of a call's slot.
pub trait Call {
    const DEFINITION: Option<Definition>;
}

/// A built-in operation, or a captured closure.
pub struct Native;

impl Call for Native {
    const DEFINITION: Option<Definition> = None;
}

/// A `#[device]` function, by the parameters of [`Function`].
pub struct Own<Owner, const NAME: u64, Item, Real, Args, Ret>(
    PhantomData<(Owner, Item, Real, Args, Ret)>,
);

#[diagnostic::do_not_recommend]
impl<Owner, const NAME: u64, Item, Real, Args, Ret> Call for Own<Owner, NAME, Item, Real, Args, Ret>
where
    Owner: Function<NAME, Item, Real, Args, Ret>,
{
    const DEFINITION: Option<Definition> =
        Some(Owner::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE.definition);
}

/// The name of a function, as a hash.
#[derive(Clone, Copy, Debug)]
pub struct Name<const NAME: u64>;

/// [`Function`], with the slot's type as a projection: once that has failed, rustc reports no more.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no such function on a device",
    label = "neither built in nor `#[device]`",
    note = "if it is yours, put `#[device]` on its `impl` block",
    note = "a built-in method that takes a closure needs it written in place"
)]
pub trait Has<Name, Parts> {
    type Call;
}

#[diagnostic::do_not_recommend]
impl<Owner, const NAME: u64, Item, Real, Args, Ret> Has<Name<NAME>, (Item, Real, Args, Ret)>
    for Owner
where
    Owner: Function<NAME, Item, Real, Args, Ret>,
{
    type Call = Own<Owner, NAME, Item, Real, Args, Ret>;
}

impl<C> Slot<C> {
    pub const fn definition(self) -> Option<Definition>
    where
        C: Call,
    {
        C::DEFINITION
    }
}

#[inline(always)]
pub fn find<Owner: Has<N, Parts>, N, Parts, Never>(
    slot: Slot<Owner::Call>,
    _: (Site<Owner, Never>, N),
) -> Slot<Owner::Call> {
    slot
}

/// What is left to a method whose name is that of a built-in one.
pub fn look_up<T, N, C>(_: Slot<C>, _: (Site<T, ()>, N)) -> Lookup<T, N, C> {
    any()
}

/// Its `route` is the receiver's own method if it has one, and the built-in one if not.
pub struct Lookup<T, N, C>(PhantomData<(T, N, C)>);

impl<T, const NAME: u64, Item, Real, Args, Ret>
    Lookup<T, Name<NAME>, Own<T, NAME, Item, Real, Args, Ret>>
where
    T: Function<NAME, Item, Real, Args, Ret>,
{
    pub fn route(&self) {}
}

impl<T, N, C> Deref for Lookup<T, N, C> {
    type Target = Slot<C>;

    fn deref(&self) -> &Slot<C> {
        any()
    }
}

impl Slot<Native> {
    pub fn route(&self) {}

    /// The function to call. `_example` is one instance of `built_in`.
    #[inline(always)]
    pub fn pick<F, G>(self, built_in: F, _example: G) -> F {
        built_in
    }

    /// Takes a value of the type that a path names.
    #[inline(always)]
    pub fn owned<T, N>(self, _: (Site<T, ()>, N), value: T) -> T {
        value
    }

    #[inline(always)]
    pub fn named<F>(self, _: F) -> Self {
        self
    }
}

impl<Owner, const NAME: u64, Item, Real, Args: Parameters, Ret>
    Slot<Own<Owner, NAME, Item, Real, Args, Ret>>
where
    Owner: Function<NAME, Item, Real, Args, Ret>,
{
    const DEFINED: Defined<Args, Ret> = Owner::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE;

    /// The example settles the generics of a built-in function that nothing calls.
    #[inline(always)]
    pub fn pick<F>(self, _built_in: F, _example: F) -> Args::Pointer<Ret> {
        Args::spread::<Ret, Self>()
    }

    #[inline(always)]
    pub fn owned<T, N>(self, _: (Site<Owner, ()>, N), value: T) -> T {
        value
    }

    #[inline(always)]
    pub fn invoke(self, args: Args) -> Ret {
        self.invoke_changing::<0>(args).0
    }

    /// `WRITABLE` has a bit for each argument that the caller writes back.
    #[inline(always)]
    pub fn invoke_changing<const WRITABLE: u8>(self, mut args: Args) -> (Ret, Args) {
        const {
            let changed = Self::DEFINED.definition.changed;
            assert!(changed & !WRITABLE == 0, "this call changes a value: pass a `mut` variable");
        }
        ((Self::DEFINED.host)(&mut args), args)
    }

    #[inline(always)]
    pub fn changes(self, position: u32) -> bool {
        Self::DEFINED.definition.changed >> position & 1 == 1
    }

    /// Takes the generics that were given with `::<..>`.
    #[inline(always)]
    pub fn instance(self, _: PhantomData<Item>) -> Self {
        self
    }

    pub fn borrowed(self) -> Owner::Borrowed {
        any()
    }
}

impl<Owner, const NAME: u64, Item, RealArgs, RealRet, Args, Ret>
    Slot<Own<Owner, NAME, Item, (RealArgs, RealRet), Args, Ret>>
where
    Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret>,
{
    pub fn real_arguments(self) -> RealArgs {
        any()
    }

    pub fn real_result(self, _: RealRet) {}

    /// Checks that a path names the function itself, and not another that hides it. No bound can
    /// name the type of a function, so only the signature is checked by rustc.
    #[inline(always)]
    #[track_caller]
    pub fn named<F: Invoke<RealArgs, RealRet>>(self, function: F) -> Self {
        assert!(
            type_of::<RealArgs, RealRet, F>(function) == Owner::identity(),
            "`{}` hides the `#[device]` function of its name: rename one of them",
            std::any::type_name::<F>()
        );
        self
    }
}

#[inline(always)]
pub fn write<T>(place: &mut T, value: T) {
    *place = value;
}

/// A function without a value, which takes its arguments as a tuple.
pub trait Tupled<Args, Ret> {
    fn call(args: Args) -> Ret;
}

impl<Owner, const NAME: u64, Item, Real, Args: Parameters, Ret> Tupled<Args, Ret>
    for Slot<Own<Owner, NAME, Item, Real, Args, Ret>>
where
    Owner: Function<NAME, Item, Real, Args, Ret>,
{
    #[inline(always)]
    fn call(args: Args) -> Ret {
        Self::NEW.invoke(args)
    }
}

/// The enum that `#[device]` declares beside a free function, under the same name. An import of the
/// function brings it along.
#[diagnostic::on_unimplemented(
    message = "a device cannot call this function",
    label = "not a `#[device]` function",
    note = "if it is yours, put `#[device]` on it",
    note = "otherwise call it outside, and capture the result"
)]
pub trait Twin: Copy {
    type Owner;
}

/// What is found in place of a [`Twin`] where there is none.
#[derive(Clone, Copy, Debug)]
pub enum Plain {
    __Twin,
}

#[inline(always)]
pub const fn twin<T: Twin>(_: T) -> (Site<T::Owner, ()>, Name<0>) {
    (Site::NEW, Name)
}

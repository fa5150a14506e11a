//! Calls. Each has a slot, whose type rustc infers to be that of what is called.

use super::changes::Within;
use super::proof::{Site, any};
use crate::closure::definition::{Definition, Function, type_of};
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

impl<C> Slot<C> {
    pub const fn definition(self) -> Option<Definition>
    where
        C: Call,
    {
        C::DEFINITION
    }
}

/// The name comes first: from the type alone, rustc would take its only function.
#[inline(always)]
pub fn find<Owner, const NAME: u64, Item, Real, Args, Ret, Never>(
    slot: Slot<Own<Owner, NAME, Item, Real, Args, Ret>>,
    _: (Name<NAME>, Site<Owner, Never>),
) -> Slot<Own<Owner, NAME, Item, Real, Args, Ret>>
where
    Owner: Function<NAME, Item, Real, Args, Ret>,
{
    slot
}

/// What is left to a method whose name is that of a built-in one.
pub fn look_up<T, N, C>(_: Slot<C>, _: (N, Site<T, ()>)) -> Lookup<T, N, C> {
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
    pub fn owned<T, N>(self, _: (N, Site<T, ()>), value: T) -> T {
        value
    }

    #[inline(always)]
    pub fn by_path<F>(self, _: F) {}
}

// The bounds are on each method. On the block, a missing function would make each an error.
impl<Owner, const NAME: u64, Item, RealArgs, RealRet, Args, Ret>
    Slot<Own<Owner, NAME, Item, (RealArgs, RealRet), Args, Ret>>
{
    /// As `definition`, but by one constant and not two: rustc limits how deep they nest.
    pub const fn own_definition(self) -> Option<Definition>
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret>,
    {
        Some(Owner::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE.definition)
    }

    /// The example settles the generics of a built-in function that nothing calls.
    #[inline(always)]
    pub fn pick<F>(self, _built_in: F, _example: F) -> Args::Pointer<Ret>
    where
        Self: Tupled<Args, Ret>,
        Args: Parameters,
    {
        Args::spread::<Ret, Self>()
    }

    #[inline(always)]
    pub fn owned<T, N>(self, _: (N, Site<Owner, ()>), value: T) -> T {
        value
    }

    #[inline(always)]
    pub fn invoke<Changed: Within<()>>(self, args: Args) -> Ret
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret, Changed = Changed>,
    {
        self.invoke_changing((), args).0
    }

    /// Also gives the arguments as the call has left them.
    #[inline(always)]
    pub fn invoke_changing<Changed: Within<W>, W>(self, _writable: W, mut args: Args) -> (Ret, Args)
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret, Changed = Changed>,
    {
        ((Owner::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE.host)(&mut args), args)
    }

    #[inline(always)]
    pub fn changes(self, position: u32) -> bool
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret>,
    {
        Owner::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE.definition.changed >> position & 1 == 1
    }

    /// Takes the generics that were given with `::<..>`.
    #[inline(always)]
    pub fn instance(self, _: PhantomData<Item>) -> Self {
        self
    }

    pub fn borrowed<Borrowed>(self) -> Borrowed
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret, Borrowed = Borrowed>,
    {
        any()
    }

    /// A place that a method can borrow in any way. If the function is missing it has no type, so that
    /// rustc does not go on to suggest a decoy.
    pub fn receiver<Receiver>(self) -> &'static mut Receiver
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret, Receiver = Receiver>,
    {
        any()
    }

    pub fn real_arguments(self) -> RealArgs {
        any()
    }

    pub fn real_result(self, _: RealRet) {}

    /// Checks that a path names the function itself, and not another that hides it. No bound can
    /// name the type of a function, so only the signature is checked by rustc.
    #[inline(always)]
    #[track_caller]
    pub fn named<F: Invoke<RealArgs, RealRet>>(self, function: F) -> Self
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret>,
    {
        assert!(
            type_of::<RealArgs, RealRet, F>(function) == Owner::identity(),
            "`{}` hides the `#[device]` function of its name: rename one of them",
            std::any::type_name::<F>()
        );
        self
    }

    #[inline(always)]
    #[track_caller]
    pub fn by_path<F: Invoke<RealArgs, RealRet>>(self, function: F)
    where
        Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret>,
    {
        self.named(function);
    }
}

/// A function without a value, which takes its arguments as a tuple.
pub trait Tupled<Args, Ret> {
    fn call(args: Args) -> Ret;
}

impl<Owner, const NAME: u64, Item, RealArgs, RealRet, Args, Ret> Tupled<Args, Ret>
    for Slot<Own<Owner, NAME, Item, (RealArgs, RealRet), Args, Ret>>
where
    Owner: Function<NAME, Item, (RealArgs, RealRet), Args, Ret, Changed: Within<()>>,
{
    #[inline(always)]
    fn call(args: Args) -> Ret {
        Self::NEW.invoke(args)
    }
}

/// What is found in place of the twin of a free function, where there is none. A twin is an enum
/// like this one under the function's name, so that an import of the function brings it along.
#[derive(Clone, Copy, Debug)]
pub enum Plain {
    __Twin,
}

#[inline(always)]
pub const fn twin<T: Copy>(_: T) -> (Name<0>, Site<T, ()>) {
    (Name, Site::NEW)
}

//! [`Func`], and the traits that say where one can run.

use super::capture::{Captures, OnHost, Pure};
use super::definition::another;
use super::host::call::Tupled;
use super::plain::Plain;
use super::source::Source;
use super::translate::{Emitted, translate};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Value;
use cl_core::internal::Type;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// A closure that can run on a device, made by [`cl!`](crate::cl).
///
/// `Args` is the tuple of its parameters. `B` cannot be named: write `impl Body<Args, Ret>`, or
/// `impl HostBody<Args, Ret>` for a closure that the host can call too.
///
/// ```
/// use cl_algorithms::prelude::*;
///
/// fn scaled(factor: f32) -> Func<(f32,), f32, impl HostBody<(f32,), f32>> {
///     cl!(|x| x * factor)
/// }
///
/// let double = scaled(2.0);
/// assert_eq!(double(4.0), 8.0);
/// let quadruple = cl!(|x| double(double(x)));
/// assert_eq!(quadruple(1.5), 6.0);
/// ```
#[must_use = "a closure does nothing until it is called or given to an algorithm"]
pub struct Func<Args, Ret, B> {
    pub(super) body: B,
    signature: PhantomData<fn(Args) -> Ret>,
}

impl<Args, Ret, B: Copy> Clone for Func<Args, Ret, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Args, Ret, B: Copy> Copy for Func<Args, Ret, B> {}

impl<Args, Ret, B> fmt::Debug for Func<Args, Ret, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Func").finish_non_exhaustive()
    }
}

impl<Args, Ret, B> Func<Args, Ret, B> {
    pub(super) fn from_body(body: B) -> Self {
        Self { body, signature: PhantomData }
    }
}

/// Its name is that of `INLINE Ret name(Env *env, ..)`.
impl<Args, Ret, B: EffectBody<Args, Ret>> Stage for Func<Args, Ret, B> {
    fn emit(&self, g: &mut Generator) -> String {
        let emitted = self.body.emit(g);
        g.cost.add(emitted.cost);
        emitted.name
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.body.bind(b);
    }
}

impl<Args, Ret, B: EffectBody<Args, Ret>> Func<Args, Ret, B> {
    /// Calls it on the host, where it must not capture a buffer.
    #[doc(hidden)]
    #[inline]
    pub fn invoke(&self, args: Args) -> Ret {
        self.body.invoke(args)
    }

    /// What it does with each number, if it is an operator that works field by field.
    pub(crate) fn plain(&self) -> Option<Vec<Plain>> {
        self.body.plain()
    }

    /// Whether it is an operator that is seen to give the same with its operands swapped.
    pub(crate) fn commutes(&self) -> bool {
        self.plain().is_some_and(|parts| parts.iter().all(Plain::commutes))
    }
}

/// Calls the closure on the host. It wraps as it does on a device, and panics where that faults.
impl<Args: Parameters, Ret, B: HostBody<Args, Ret>> Deref for Func<Args, Ret, B> {
    type Target = Args::Function<Ret>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.body.function()
    }
}

/// The body of any [`Func`], even one that changes memory through an [`Atomic`](super::Atomic).
/// Only `for_each`, which runs its closure exactly once for each item, takes those.
pub trait EffectBody<Args, Ret>: Copy + Translate<Args, Ret> {}

/// The body of a [`Func`] without effects, which an algorithm may run any number of times.
pub trait Body<Args, Ret>: EffectBody<Args, Ret> {}

/// The body of a [`Func`] that captures no buffer, so that the host can call it too.
pub trait HostBody<Args: Parameters, Ret>: Body<Args, Ret> + AsFunction<Args, Ret> {}

/// Seals the traits above.
pub trait Translate<Args, Ret> {
    const HAS_WIDE_ATOMICS: bool;

    fn emit(&self, g: &mut Generator) -> Emitted;
    fn bind<'a>(&'a self, b: &mut Binder<'a>);
    fn invoke(&self, args: Args) -> Ret;

    fn plain(&self) -> Option<Vec<Plain>> {
        None
    }
}

/// A tuple of parameters.
pub trait Parameters {
    type Function<Ret>: ?Sized;
    type Pointer<Ret>;
    fn device_types() -> Vec<Type>;
    fn spread<Ret, F: Tupled<Self, Ret>>() -> Self::Pointer<Ret>
    where
        Self: Sized;
}

/// `Fn` with its parameters as a tuple.
pub trait Invoke<Args, Ret> {
    fn invoke(&self, args: Args) -> Ret;
}

/// What has a `dyn Fn` to lend.
pub trait AsFunction<Args: Parameters, Ret> {
    fn function(&self) -> &Args::Function<Ret>;
}

/// The one kind of body. The type of `source` is unique to a closure and its instantiation.
///
/// Its type names that of each capture once. rustc walks types as trees, so a second mention would
/// double its work with each closure in a chain of calls.
pub struct Closure<Args, Ret, C, S> {
    host: fn(&C, Args) -> Ret,
    captures: C,
    source: S,
}

impl<Args, Ret, C: Copy, S: Copy> Clone for Closure<Args, Ret, C, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Args, Ret, C: Copy, S: Copy> Copy for Closure<Args, Ret, C, S> {}

impl<Args, Ret, C, S> Translate<Args, Ret> for Closure<Args, Ret, C, S>
where
    Args: Parameters,
    Ret: Value,
    C: Captures,
    S: Fn() -> Source,
{
    const HAS_WIDE_ATOMICS: bool = C::HAS_WIDE_ATOMICS;

    fn emit(&self, g: &mut Generator) -> Emitted {
        let mut captures = Vec::new();
        self.captures.declare(g, &mut captures);
        translate(g, &(self.source)(), &captures, Args::device_types(), Ret::device_type())
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.captures.bind(b);
    }

    #[inline]
    fn invoke(&self, args: Args) -> Ret {
        (self.host)(&self.captures, args)
    }

    fn plain(&self) -> Option<Vec<Plain>> {
        (self.source)().plain(Ret::device_type())
    }
}

impl<Args, Ret, C, S> EffectBody<Args, Ret> for Closure<Args, Ret, C, S> where
    Self: Copy + Translate<Args, Ret>
{
}

impl<Args, Ret, C: Pure, S> Body<Args, Ret> for Closure<Args, Ret, C, S> where
    Self: EffectBody<Args, Ret>
{
}

impl<Args: Parameters, Ret, C: OnHost, S> HostBody<Args, Ret> for Closure<Args, Ret, C, S> where
    Self: Body<Args, Ret> + AsFunction<Args, Ret>
{
}

/// The promise that the arguments beside it describe one closure.
#[derive(Debug)]
pub struct Faithful(());

impl Faithful {
    /// # Safety
    /// Only `cl!` and `#[device]` call this: kernels rely on a tree that rustc has checked in its host form.
    #[inline(always)]
    pub const unsafe fn new() -> Self {
        Self(())
    }
}

/// Only a closure can be `Fn`, so a value that is to be called poses as one that has captured it.
///
/// # Safety
/// A `W` holds a `T`, and any `T` makes it valid.
#[inline(always)]
unsafe fn as_its_wrapper<T, W>(value: &T, _example: W) -> &W {
    const { assert!(size_of::<T>() == size_of::<W>() && align_of::<T>() == align_of::<W>()) };
    // SAFETY: with the same size, the `T` in a `W` is all of it.
    unsafe { &*std::ptr::from_ref(value).cast() }
}

macro_rules! arities {
    ($($constructor:ident($($value:ident $ty:ident),*))*) => {$(
        /// The first argument hands the expected types on to the closure's parameters.
        #[inline(always)]
        pub fn $constructor<$($ty,)* Ret, C, F, S: Fn() -> Source>(
            _: PhantomData<(($($ty,)*), Ret)>,
            captures: C,
            _host: F,
            source: S,
            _: Faithful,
        ) -> Func<($($ty,)*), Ret, Closure<($($ty,)*), Ret, C, S>>
        where
            F: Fn(&C, $($ty),*) -> Ret + Copy,
        {
            // SAFETY: `_host` is such a value.
            let host = |captures: &C, ($($value,)*)| unsafe { another::<F>() }(captures, $($value),*);
            Func::from_body(Closure { host, captures, source })
        }

        impl<$($ty: Value),*> Parameters for ($($ty,)*) {
            type Function<Ret> = dyn Fn($($ty),*) -> Ret;
            type Pointer<Ret> = fn($($ty),*) -> Ret;

            #[inline(always)]
            fn spread<Ret, F: Tupled<Self, Ret>>() -> Self::Pointer<Ret> {
                |$($value),*| F::call(($($value,)*))
            }

            fn device_types() -> Vec<Type> {
                vec![$($ty::device_type()),*]
            }
        }

        impl<$($ty,)* Ret, F: Fn($($ty),*) -> Ret> Invoke<($($ty,)*), Ret> for F {
            #[inline]
            fn invoke(&self, ($($value,)*): ($($ty,)*)) -> Ret {
                self($($value),*)
            }
        }

        impl<$($ty: Value,)* Ret, C, S> AsFunction<($($ty,)*), Ret>
            for Closure<($($ty,)*), Ret, C, S>
        where
            Self: Copy + 'static,
        {
            #[inline]
            fn function(&self) -> &(dyn Fn($($ty),*) -> Ret + 'static) {
                let this = *self;
                let function = move |$($value),*| {
                    let whole = &this;
                    (whole.host)(&whole.captures, ($($value,)*))
                };
                // SAFETY: `function` captures a `Self` as a whole, and nothing else.
                unsafe { as_its_wrapper(self, function) }
            }
        }
    )*};
}

arities! {
    func0()
    func1(a0 A0)
    func2(a0 A0, a1 A1)
    func3(a0 A0, a1 A1, a2 A2)
    func4(a0 A0, a1 A1, a2 A2, a3 A3)
    func5(a0 A0, a1 A1, a2 A2, a3 A3, a4 A4)
    func6(a0 A0, a1 A1, a2 A2, a3 A3, a4 A4, a5 A5)
    func7(a0 A0, a1 A1, a2 A2, a3 A3, a4 A4, a5 A5, a6 A6)
    func8(a0 A0, a1 A1, a2 A2, a3 A3, a4 A4, a5 A5, a6 A6, a7 A7)
}

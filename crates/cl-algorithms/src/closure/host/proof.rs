//! What `cl!` needs to have rustc prove that a name means what the tree says.

use std::marker::PhantomData;

/// The macros that closures may call.
pub mod macros {
    pub use std::{assert as assert_of_std, matches as matches_of_std};
}

/// The traits through which a path may reach a built-in function.
pub mod traits {
    pub use crate::closure::Number as _;
    pub use std::cmp::{Ord as _, PartialOrd as _};
    pub use std::convert::{From as _, Into as _};
}

/// A place in a closure that has a value of type `T`. `N` is `!` once rustc knows what `T` is.
pub struct Site<T, N>(PhantomData<(T, N)>);

impl<T, N> Clone for Site<T, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, N> Copy for Site<T, N> {}

impl<T, N> Site<T, N> {
    pub const NEW: Self = Self(PhantomData);

    pub fn value(self) -> T {
        any()
    }
}

pub trait Returns {
    type Output;
}

impl<T> Returns for fn() -> T {
    type Output = T;
}

/// `!`.
pub type Never = <fn() -> ! as Returns>::Output;

/// Holds for every type, but rustc does not look while a type is still to be inferred.
pub trait Inferred {
    type Never;
}

impl<T> Inferred for T {
    type Never = Never;
}

pub fn site_of<T: Inferred>(_: &T) -> Site<T, T::Never> {
    Site::NEW
}

#[inline(always)]
pub fn after<T>(_proof: (), value: T) -> T {
    value
}

#[inline(always)]
pub fn alike<'a, T>(value: &'a T, _: Option<&'a T>) -> &'a T {
    value
}

#[inline(always)]
pub fn same_function<F>(the_built_in_one: F, _: F) -> F {
    the_built_in_one
}

#[inline(always)]
pub fn diverge(panic: impl FnOnce() -> Never) -> ! {
    panic()
}

pub fn any<T>() -> T {
    unreachable!("a proof never runs")
}

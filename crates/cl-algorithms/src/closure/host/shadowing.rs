//! The proof that Rust would call the built-in method, and not one of a user's trait.
//!
//! The expansion calls the method twice more, each time with a decoy trait in scope. `First` takes
//! `self`: only an inherent method or a bound of a generic type comes before it, and another trait's
//! method that takes `self` is ambiguous with it. `Last` takes `&mut self`, so that every method
//! comes before it. The types of the two results then tell whose method Rust finds.

use super::call::{Native, Own};
use super::proof::{Never, Site, any};
use crate::List;
use crate::closure::source::Slot;
use cl_core::{Value, bf16, f16};
use std::marker::PhantomData;

/// What a decoy returns, and the stand-in for a receiver whose type is not yet known.
pub struct Decoy;

macro_rules! decoys {
    ($($name:ident)*) => {
        decoys!(First0 (self) $($name)*);
        decoys!(First1 (self, _: ()) $($name)*);
        decoys!(First2 (self, _: (), _: ()) $($name)*);
        decoys!(First3 (self, _: (), _: (), _: ()) $($name)*);
        decoys!(Last0 (&mut self) $($name)*);
        decoys!(Last1 (&mut self, _: ()) $($name)*);
        decoys!(Last2 (&mut self, _: (), _: ()) $($name)*);
        decoys!(Last3 (&mut self, _: (), _: (), _: ()) $($name)*);
        decoys!(ByPath () $($name)*);
    };
    ($decoy:ident $parameters:tt $($name:ident)*) => {
        #[allow(clippy::wrong_self_convention, reason = "the receiver decides the precedence")]
        pub trait $decoy: Sized {
            $(fn $name $parameters -> Decoy {
                Decoy
            })*
        }

        impl<T> $decoy for T {}
    };
}

cl_algorithms_macros::with_method_names!(decoys);

/// Rust calls no method on a value whose type it has yet to infer, but `cl!` does, and then no trait
/// can be meant. So the proof has to tell the two cases apart without an error.
///
/// `settle` gets `never()`, from one side of an `if`, and `nothing()`. A known `T` makes the first a
/// `!`, which coerces to any `Free` and leaves it open. Otherwise `N` is open, and the second
/// parameter makes it `!`, and `Free` with it. Only an open `Free` fits `known_so_far` at once.
impl<T, N> Site<T, N> {
    pub fn never(self) -> N {
        any()
    }

    pub fn nothing(self) -> Option<N> {
        None
    }

    pub fn settle<Free>(self, _: Free, _: Option<Never>) -> Settled<T, Free> {
        any()
    }
}

pub struct Settled<T, Free>(PhantomData<(T, Free)>);

impl<T> Settled<T, ()> {
    pub fn known_so_far(&self) -> Site<T, ()> {
        any()
    }
}

impl<T> std::ops::Deref for Settled<T, Never> {
    type Target = Settled<Decoy, ()>;

    fn deref(&self) -> &Self::Target {
        any()
    }
}

/// A type that is not generic, so that what comes before `First` is inherent.
pub trait Concrete {
    type Open;
}

impl<T> Concrete for List<T> {
    type Open = ();
}

/// The concrete types that have `min`, `max` and `clamp` without `Ord`.
pub trait ConcreteFloat {
    type Open;
}

macro_rules! mark {
    ($marker:ident: $($ty:ty)*) => {$(
        impl $marker for $ty {
            type Open = ();
        }
    )*};
}

mark!(Concrete: u8 u16 u32 u64 usize i8 i16 i32 i64 isize f16 bf16 f32 f64);
mark!(ConcreteFloat: f16 bf16 f32 f64);

/// The receiver, and what the calls under `First` and `Last` returned, if they show the built-in
/// method of a `Rule`.
#[diagnostic::on_unimplemented(
    message = "this names a method that a device cannot call",
    label = "`cl!` has a built-in method of this name, but Rust would not call that here",
    note = "for the built-in method, keep the trait out of this scope and out of the type's bounds",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait BuiltIn<Rule, Why, Open> {}

pub struct Inherent;
pub struct Borrowing;
pub struct Extreme;

/// Rust has no such method, so only that of `cl!` can be meant.
#[diagnostic::do_not_recommend]
impl<T, Rule> BuiltIn<Rule, Decoy, ()> for (T, Decoy, Decoy) {}
#[diagnostic::do_not_recommend]
impl<T: Concrete, R: Value> BuiltIn<Inherent, Inherent, T::Open> for (T, R, R) {}
#[diagnostic::do_not_recommend]
impl<T: Concrete, R: Value> BuiltIn<Borrowing, Inherent, T::Open> for (T, Decoy, R) {}
#[diagnostic::do_not_recommend]
impl<T: ConcreteFloat> BuiltIn<Extreme, Inherent, T::Open> for (T, Decoy, T) {}
/// Another trait's method would be ambiguous with that of `Ord`.
#[diagnostic::do_not_recommend]
impl<T: Ord> BuiltIn<Extreme, Extreme, ()> for (T, Decoy, T) {}

impl Slot<Native> {
    pub fn unless_own<T>(self, first: Site<T, ()>) -> Site<T, ()> {
        first
    }

    pub fn unshadowed<Rule, Why, Open>(self, _: Rule, _: impl BuiltIn<Rule, Why, Open>) {}
}

/// Here it is enough that the calls under the decoys were not ambiguous.
impl<Owner, const NAME: u64, Item, Real, Args, Ret> Slot<Own<Owner, NAME, Item, Real, Args, Ret>> {
    /// The first argument of a call by a path is not a receiver.
    pub fn unless_own<T>(self, _: Site<T, ()>) -> Site<Decoy, ()> {
        Site::NEW
    }

    pub fn unshadowed<Rule, Calls>(self, _: Rule, _: Calls) {}
}

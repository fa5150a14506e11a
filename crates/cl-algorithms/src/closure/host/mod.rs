//! What the operators and methods of a closure become on the host.
//!
//! These accept only what the translator handles, so anything else is a compile error, and they
//! wrap in debug builds too. The traits' functions take no `self`, so that they never compete with
//! a method of `std` or of another crate. An expansion calls them through the `..Calls` traits, so
//! that the bound which rustc finds missing, and suggests, is a public one. Where no public one would
//! do, a trait has a parameter that stays open if it fails: rustc suggests no such bound.

#![allow(missing_docs)]

pub mod call;
pub mod changes;
mod convert;
mod float;
mod integer;
pub mod items;
pub mod kept;
pub mod keyed;
mod operators;
pub mod order;
pub mod ordinary;
pub mod proof;
pub mod shadowing;
pub mod text;
mod vectors;

pub use convert::{Convert, Primitive};
pub use float::{FloatCalls, FloatMethods, NarrowCalls};
pub use integer::{IntegerCalls, IntegerMethods, SignedCalls, UnsignedCalls};
pub use operators::{Bits, Itself, NumberCalls, NumberMethods, Operator, op};
pub use order::{Comparable, Equal, Extremes};

/// Declares the functions of a trait, or implements them with the inherent methods of a type. With a
/// name in brackets, it makes methods of that one's functions.
macro_rules! forward {
    (declare { $($($name:ident)* : $parameters:tt -> $result:ty;)* }) => {
        $($(forward!(declare $name $parameters $result);)*)*
    };
    ([$owner:ident] { $($($name:ident)* : $parameters:tt -> $result:ty;)* }) => {
        $($(forward!([$owner] $name $parameters $result);)*)*
    };
    ([$owner:ident] $name:ident (x: $first:ty $(, $parameter:ident: $ty:ty)*) $result:ty) => {
        #[inline]
        #[allow(clippy::wrong_self_convention, reason = "the receiver decides the precedence")]
        fn $name(&self, $($parameter: $ty),*) -> $result {
            $owner::$name(*self, $($parameter),*)
        }
    };
    ([$owner:ident] $constructor:ident $parameters:tt $result:ty) => {};
    (declare $name:ident ($($parameter:ident: $ty:ty),*) $result:ty) => {
        fn $name($($parameter: $ty),*) -> $result;
    };
    ($owner:ident { $($($name:ident)* : $parameters:tt -> $result:ty;)* }) => {
        $($(forward!($owner $name $parameters $result);)*)*
    };
    ($owner:ident $name:ident ($($parameter:ident: $ty:ty),*) $result:ty) => {
        #[inline]
        fn $name($($parameter: $ty),*) -> $result {
            $owner::$name($($parameter),*)
        }
    };
}
use forward;

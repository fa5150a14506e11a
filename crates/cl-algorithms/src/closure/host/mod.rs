//! What the operators and methods of a closure become on the host.
//!
//! These accept only what the translator handles, so anything else is a compile error, and they
//! wrap in debug builds too. The traits' functions take no `self`, so that they never compete with
//! a method of `std` or of another crate.

#![allow(missing_docs)]

pub mod convert;
mod float;
mod integer;
mod operators;
pub mod order;
pub mod proof;
pub mod shadowing;

pub use convert::Primitive;
pub use float::{FloatMethods, NarrowFloat};
pub use integer::{IntegerMethods, SignedMethods, UnsignedMethods};
pub use operators::*;
pub use order::{Comparable, Extremes};

/// Declares the functions of a trait, or implements them with the inherent methods of a type.
macro_rules! forward {
    (declare { $($($name:ident)* : $parameters:tt -> $result:ty;)* }) => {
        $($(forward!(declare $name $parameters $result);)*)*
    };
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

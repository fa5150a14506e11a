//! What the operators and methods of a closure become on the host.
//!
//! These accept only what the translator handles, so anything else is a compile error, and they
//! wrap in debug builds too. The traits' functions take no `self`, so that they never compete with
//! a method of `std` or of another crate. An expansion calls them through the `..Calls` traits, so
//! that the bound which rustc finds missing, and suggests, is a public one.

#![allow(missing_docs)]

pub mod call;
mod convert;
mod float;
mod integer;
pub mod items;
pub mod kept;
mod operators;
pub mod order;
pub mod proof;
pub mod shadowing;

pub use convert::{Convert, Primitive};
pub use float::{FloatCalls, FloatMethods, NarrowFloat};
pub use integer::{IntegerCalls, IntegerMethods, SignedMethods, UnsignedMethods};
pub use operators::{Bits, NumberCalls, NumberMethods, Operator, op};
pub use order::{Comparable, Equal, Extremes};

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

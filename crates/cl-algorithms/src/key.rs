//! Types with a built-in order.

use crate::closure::{Body, Func, cl};
use cl_core::internal::Scalar;
use cl_core::{Element, bf16, f16};
use std::cmp::Ordering;

/// A type that can be sorted and searched without a comparator: a number or `bool`. Sealed.
///
/// The order is that of `Ord`. For floats it is that of `total_cmp`: -0 comes before +0, and NaN
/// after infinity, or before negative infinity if its sign is set.
#[diagnostic::on_unimplemented(message = "`{Self}` has no built-in order on a device")]
pub trait SortKey: Element + Ordered {}

/// The hidden part of [`SortKey`].
pub trait Ordered: Sized {
    const SCALAR: Scalar;

    fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>>;
}

macro_rules! keys {
    ($compare:ident: $($ty:ty => $scalar:ident),*) => {$(
        impl SortKey for $ty {}

        impl Ordered for $ty {
            const SCALAR: Scalar = Scalar::$scalar;

            fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>> {
                cl!(|a: $ty, b: $ty| a.$compare(&b))
            }
        }
    )*};
}

keys!(cmp: bool => Bool, usize => USIZE, isize => ISIZE);
keys!(cmp: u8 => U8, u16 => U16, u32 => U32, u64 => U64, i8 => I8, i16 => I16, i32 => I32, i64 => I64);
keys!(total_cmp: f16 => F16, bf16 => Bf16, f32 => F32, f64 => F64);

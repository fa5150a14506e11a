//! The methods of integers.

use super::{Bits, NumberMethods, forward};
use crate::closure::Integer;
use cl_core::Element;

macro_rules! shared_methods {
    ($how:tt) => {
        forward!($how {
            wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem saturating_add
                saturating_sub saturating_mul midpoint: (x: Self, y: Self) -> Self;
            checked_add checked_sub checked_mul checked_div checked_rem:
                (x: Self, y: Self) -> Option<Self>;
            overflowing_add overflowing_sub overflowing_mul: (x: Self, y: Self) -> (Self, bool);
            wrapping_shl wrapping_shr wrapping_pow rotate_left rotate_right:
                (x: Self, n: u32) -> Self;
            checked_shl checked_shr: (x: Self, n: u32) -> Option<Self>;
            wrapping_neg isqrt swap_bytes reverse_bits: (x: Self) -> Self;
            checked_neg: (x: Self) -> Option<Self>;
            ilog2 ilog10 count_ones count_zeros leading_zeros trailing_zeros leading_ones
                trailing_ones: (x: Self) -> u32;
            abs_diff: (x: Self, y: Self) -> Self::Unsigned;
            to_le_bytes to_be_bytes: (x: Self) -> Self::Bytes;
            from_le_bytes from_be_bytes: (bytes: Self::Bytes) -> Self;
        });
    };
}
pub(super) use shared_methods;

macro_rules! signed_methods {
    ($how:ident) => {
        forward!($how {
            wrapping_abs: (x: Self) -> Self;
            unsigned_abs cast_unsigned: (x: Self) -> Self::Unsigned;
            is_positive is_negative: (x: Self) -> bool;
        });
    };
}

macro_rules! unsigned_methods {
    ($how:ident) => {
        forward!($how {
            div_ceil: (x: Self, y: Self) -> Self;
            is_multiple_of: (x: Self, y: Self) -> bool;
            is_power_of_two: (x: Self) -> bool;
            cast_signed: (x: Self) -> Self::Signed;
        });
    };
}

/// Those of unsigned integers that `std` does not let wrap.
macro_rules! rounding_methods {
    ($how:ident) => {
        forward!($how {
            next_multiple_of: (x: Self, y: Self) -> Self;
            next_power_of_two: (x: Self) -> Self;
        });
    };
}

pub trait IntegerMethods: Sized {
    type Unsigned: Integer;
    type Bytes: Element;

    shared_methods!(declare);

    #[inline]
    fn pow(x: Self, n: u32) -> Self {
        Self::wrapping_pow(x, n)
    }
}

pub trait IntegerCalls: Integer {
    shared_methods!(IntegerMethods);
    forward!(IntegerMethods { pow: (x: Self, n: u32) -> Self; });
}

impl<T: Integer> IntegerCalls for T {}

pub trait SignedMethods: IntegerMethods {
    type Open;

    signed_methods!(declare);
}

#[diagnostic::on_unimplemented(
    message = "this method is for signed integers, not for `{Self}`",
    label = "cast it with `as`, or `i64::cast_from`"
)]
pub trait SignedCalls<Open>: Sized {
    type Unsigned;

    signed_methods!(declare);
}

#[diagnostic::do_not_recommend]
impl<T: SignedMethods> SignedCalls<T::Open> for T {
    type Unsigned = <T as IntegerMethods>::Unsigned;

    signed_methods!(SignedMethods);
}

pub trait UnsignedMethods: IntegerMethods {
    type Signed: Integer;

    unsigned_methods!(declare);
    rounding_methods!(declare);
}

#[diagnostic::on_unimplemented(
    message = "this method is for unsigned integers, not for `{Self}`",
    label = "cast it with `as`, or `u64::cast_from`"
)]
pub trait UnsignedCalls<Open>: Sized {
    type Signed;

    unsigned_methods!(declare);
    rounding_methods!(declare);
}

#[diagnostic::do_not_recommend]
impl<T: UnsignedMethods> UnsignedCalls<T::Signed> for T {
    type Signed = <T as UnsignedMethods>::Signed;

    unsigned_methods!(UnsignedMethods);
    rounding_methods!(UnsignedMethods);
}

macro_rules! integer {
    ($ty:ident, $unsigned:ident, $abs:expr) => {
        impl Bits for $ty {}

        impl IntegerMethods for $ty {
            type Unsigned = $unsigned;
            type Bytes = [u8; size_of::<$ty>()];

            shared_methods!($ty);
        }

        impl NumberMethods for $ty {
            #[inline(always)]
            fn plus(x: Self, y: Self) -> Self {
                x.wrapping_add(y)
            }

            #[inline(always)]
            fn minus(x: Self, y: Self) -> Self {
                x.wrapping_sub(y)
            }

            #[inline(always)]
            fn times(x: Self, y: Self) -> Self {
                x.wrapping_mul(y)
            }

            #[inline(always)]
            fn negated(x: Self) -> Self {
                x.wrapping_neg()
            }

            #[inline]
            fn abs(x: Self) -> Self {
                $abs(x)
            }

            #[inline]
            fn signum(x: Self) -> Self {
                x.cmp(&0) as Self
            }

            forward!($ty { div_euclid rem_euclid: (x: Self, y: Self) -> Self; });
        }
    };
}

macro_rules! pairs {
    ($($unsigned:ident $signed:ident),*) => {$(
        integer!($unsigned, $unsigned, std::convert::identity);
        integer!($signed, $unsigned, $signed::wrapping_abs);

        impl SignedMethods for $signed {
            type Open = ();

            signed_methods!($signed);
        }

        impl UnsignedMethods for $unsigned {
            type Signed = $signed;

            unsigned_methods!($unsigned);

            #[inline]
            fn next_multiple_of(x: Self, y: Self) -> Self {
                x.div_ceil(y).wrapping_mul(y)
            }

            #[inline]
            fn next_power_of_two(x: Self) -> Self {
                x.checked_next_power_of_two().unwrap_or(0)
            }
        }
    )*};
}

pairs!(u8 i8, u16 i16, u32 i32, u64 i64, usize isize);

//! Operators, and checks of what a method is called on.

use super::{Comparable, IntegerMethods};
use crate::closure::{Integer, Number};
use cl_core::Value;
use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, BitXor, Neg, Not};

/// What all numbers have.
#[diagnostic::on_unimplemented(message = "`cl!` has this method for numbers, not for `{Self}`")]
pub trait NumberMethods: Sized {
    fn plus(x: Self, y: Self) -> Self;
    fn minus(x: Self, y: Self) -> Self;
    fn times(x: Self, y: Self) -> Self;
    fn negated(x: Self) -> Self;
    fn abs(x: Self) -> Self;
    fn signum(x: Self) -> Self;
    fn div_euclid(x: Self, y: Self) -> Self;
    fn rem_euclid(x: Self, y: Self) -> Self;
}

#[diagnostic::on_unimplemented(message = "`cl!` has no bit operators for `{Self}`")]
pub trait Bits:
    Value + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl Bits for bool {}

macro_rules! functions {
    ($($name:ident<$($generic:ident: [$($bound:tt)*]),*>($($parameter:ident: $ty:ty),*) -> $result:ty
        = $body:expr;)*) => {$(
        #[inline(always)]
        pub fn $name<$($generic: $($bound)*),*>($($parameter: $ty),*) -> $result {
            $body
        }
    )*};
}

functions! {
    add<T: [Number]>(x: T, y: T) -> T = T::plus(x, y);
    sub<T: [Number]>(x: T, y: T) -> T = T::minus(x, y);
    mul<T: [Number]>(x: T, y: T) -> T = T::times(x, y);
    div<T: [Number]>(x: T, y: T) -> T = x / y;
    rem<T: [Number]>(x: T, y: T) -> T = x % y;
    neg<T: [Number + Neg]>(x: T) -> T = T::negated(x);
    not<T: [Bits]>(x: T) -> T = !x;
    and<T: [Bits]>(x: T, y: T) -> T = x & y;
    or<T: [Bits]>(x: T, y: T) -> T = x | y;
    xor<T: [Bits]>(x: T, y: T) -> T = x ^ y;
    shl<T: [Integer], S: [Integer]>(x: T, y: S) -> T =
        IntegerMethods::wrapping_shl(x, u32::cast_from(y));
    shr<T: [Integer], S: [Integer]>(x: T, y: S) -> T =
        IntegerMethods::wrapping_shr(x, u32::cast_from(y));

    eq<T: [Comparable]>(x: T, y: T) -> bool = x == y;
    ne<T: [Comparable]>(x: T, y: T) -> bool = x != y;
    lt<T: [Comparable]>(x: T, y: T) -> bool = x < y;
    le<T: [Comparable]>(x: T, y: T) -> bool = x <= y;
    gt<T: [Comparable]>(x: T, y: T) -> bool = x > y;
    ge<T: [Comparable]>(x: T, y: T) -> bool = x >= y;

    same<T: [Value]>(x: T) -> T = x;
    number<T: [Number]>(x: T) -> T = x;
    comparable<T: [Comparable]>(x: T) -> T = x;
    option<T: [Value]>(x: Option<T>) -> Option<T> = x;
    ordering<>(x: Ordering) -> Ordering = x;
    boolean<>(x: bool) -> bool = x;
    index<>(x: usize) -> usize = x;
}

#[inline(always)]
pub fn array<T, const N: usize>(items: [T; N]) -> [T; N] {
    items
}

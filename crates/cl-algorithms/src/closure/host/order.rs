//! Comparisons, for the types whose order the device knows.

use crate::List;
use cl_core::{Element, Value, bf16, f16};
use std::cmp::{Ordering, Reverse};

/// The types whose `==` compares their parts.
#[diagnostic::on_unimplemented(
    message = "a device has no built-in `==` for `{Self}`",
    note = "for a type of yours, put `#[device]` above its `#[derive(PartialEq)]`"
)]
pub trait Equal: Value + PartialEq {}

#[diagnostic::on_unimplemented(
    message = "a device has no built-in order for `{Self}`",
    note = "it compares numbers, `bool`, `Ordering`, and options, tuples, arrays and lists of them",
    note = "for a type of yours, put `#[device]` above its `#[derive(PartialEq, PartialOrd)]`"
)]
pub trait Comparable: Equal + PartialOrd {}

/// The types with `min`, `max` and `clamp`.
#[diagnostic::on_unimplemented(
    message = "a device has no built-in `min`, `max` or `clamp` for `{Self}`",
    note = "for a method of yours, put `#[device]` on its `impl` block",
    note = "a generic type needs the bound `Number`"
)]
pub trait Extremes: Comparable {}

macro_rules! comparable {
    ($([$($generics:tt)*] $ty:ty: $($part:ident)*;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Equal for $ty where $($part: Equal),* {}
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Comparable for $ty where $($part: Comparable),* {}
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Extremes for $ty where $($part: Comparable + Ord),* {}
    )*};
    ($($ty:ty),*) => {
        comparable!($([] $ty:;)*);
    };
}

comparable!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f16, bf16, f32, f64);
comparable!((), bool, Ordering);
comparable! {
    [T] Option<T>: T;
    [T] Reverse<T>: T;
    [T: Element] List<T>: T;
    [T, const N: usize] [T; N]: T;
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        comparable!([$first, $($rest),*] ($first, $($rest,)*): $first $($rest)*;);
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);

fn is_nan<T: PartialOrd>(x: &T) -> bool {
    x.partial_cmp(x).is_none()
}

/// `std` lets `min` and `max` return either of two zeros. These return the first.
#[inline]
pub fn min<T: Extremes>(x: T, y: T) -> T {
    if y < x || is_nan(&x) { y } else { x }
}

#[inline]
pub fn max<T: Extremes>(x: T, y: T) -> T {
    if y > x || is_nan(&x) { y } else { x }
}

#[inline]
pub fn clamp<T: Extremes>(x: T, min: T, max: T) -> T {
    assert!(min <= max, "`clamp` needs `min <= max`");
    if x < min {
        min
    } else if x > max {
        max
    } else {
        x
    }
}

#[inline]
pub fn cmp<T: Comparable + Ord>(x: T, y: T) -> Ordering {
    Ord::cmp(&x, &y)
}

#[inline]
pub fn partial_cmp<T: Comparable>(x: T, y: T) -> Option<Ordering> {
    x.partial_cmp(&y)
}

//! Comparisons, for the types whose order the device knows.

use cl_core::{Value, bf16, f16};
use std::cmp::Ordering;

#[diagnostic::on_unimplemented(
    message = "`cl!` cannot compare `{Self}`",
    note = "it compares numbers, `bool`, `Ordering`, and options, tuples and arrays of them; \
            for a struct, compare a tuple of its fields"
)]
pub trait Comparable: Value + PartialOrd {}

/// The types with `min`, `max` and `clamp`.
#[diagnostic::on_unimplemented(message = "`cl!` has no `min`, `max` or `clamp` for `{Self}`")]
pub trait Extremes: Comparable {}

macro_rules! comparable {
    ($($ty:ty),*) => {$(
        impl Comparable for $ty {}
        impl Extremes for $ty {}
    )*};
}

comparable!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f16, bf16, f32, f64);
comparable!((), bool, Ordering);

impl<T: Comparable> Comparable for Option<T> {}
impl<T: Comparable + Ord> Extremes for Option<T> {}
impl<T: Comparable, const N: usize> Comparable for [T; N] {}
impl<T: Comparable + Ord, const N: usize> Extremes for [T; N] {}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Comparable, $($rest: Comparable),*> Comparable for ($first, $($rest,)*) {}
        impl<$first, $($rest),*> Extremes for ($first, $($rest,)*) where Self: Comparable + Ord {}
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
pub fn cmp<T: Comparable + Ord>(x: T, y: &T) -> Ordering {
    Ord::cmp(&x, y)
}

#[inline]
pub fn partial_cmp<T: Comparable>(x: T, y: &T) -> Option<Ordering> {
    x.partial_cmp(y)
}

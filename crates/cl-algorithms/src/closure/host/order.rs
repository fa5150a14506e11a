//! Comparisons, for the types whose order the device knows.

use crate::{List, Number};
use cl_core::{Element, Value};
use std::cmp::{Ordering, Reverse};

/// The types whose `==` compares their parts.
#[diagnostic::on_unimplemented(
    message = "a device has no built-in `==` for `{Self}`",
    note = "for a type of yours, put `#[device]` above its `#[derive(PartialEq)]`"
)]
pub trait Equal: Value + PartialEq {}

#[diagnostic::on_unimplemented(
    message = "a device has no built-in order for `{Self}`",
    note = "for a type of yours, put `#[device]` above its `#[derive(PartialEq, PartialOrd)]`"
)]
pub trait Comparable: Equal + PartialOrd {}

/// The types with `min`, `max` and `clamp`.
#[diagnostic::on_unimplemented(
    message = "a device has no built-in `min`, `max` or `clamp` for `{Self}`",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Extremes: Comparable {
    #[doc(hidden)]
    const __CL_IS_NUMBER: bool = false;
}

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

// By these, rustc suggests `Number` for a generic type.
impl<T: Number> Equal for T {}
impl<T: Number> Comparable for T {}
impl<T: Number> Extremes for T {
    const __CL_IS_NUMBER: bool = true;
}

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

/// Of other values that tie it returns the second, as `Ord` does.
#[inline]
pub fn max<T: Extremes>(x: T, y: T) -> T {
    let is_second = if T::__CL_IS_NUMBER { y > x || is_nan(&x) } else { y >= x };
    if is_second { y } else { x }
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

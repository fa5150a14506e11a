//! The methods of `Option`, `Ordering` and `bool`, and checks of what a method is called on.

use super::Comparable;
use crate::closure::Number;
use cl_core::Value;
use std::cmp::Ordering;

macro_rules! functions {
    ($($name:ident<$($generic:ident: $bound:ident),*>($($parameter:ident: $ty:ty),*) -> $result:ty
        = $body:expr;)*) => {$(
        #[inline(always)]
        #[track_caller]
        pub fn $name<$($generic: $bound),*>($($parameter: $ty),*) -> $result {
            $body
        }
    )*};
}

functions! {
    is_some<T: Value>(x: Option<T>) -> bool = x.is_some();
    is_none<T: Value>(x: Option<T>) -> bool = x.is_none();
    unwrap<T: Value>(x: Option<T>) -> T = x.unwrap();
    expect<T: Value>(x: Option<T>, message: &str) -> T = x.expect(message);
    unwrap_or<T: Value>(x: Option<T>, y: T) -> T = x.unwrap_or(y);
    or<T: Value>(x: Option<T>, y: Option<T>) -> Option<T> = x.or(y);
    then_some<T: Value>(x: bool, y: T) -> Option<T> = x.then_some(y);

    then<>(x: Ordering, y: Ordering) -> Ordering = x.then(y);
    reverse<>(x: Ordering) -> Ordering = x.reverse();
    is_eq<>(x: Ordering) -> bool = x.is_eq();
    is_ne<>(x: Ordering) -> bool = x.is_ne();
    is_lt<>(x: Ordering) -> bool = x.is_lt();
    is_le<>(x: Ordering) -> bool = x.is_le();
    is_gt<>(x: Ordering) -> bool = x.is_gt();
    is_ge<>(x: Ordering) -> bool = x.is_ge();

    value<T: Value>(x: T) -> T = x;
    number<T: Number>(x: T) -> T = x;
    comparable<T: Comparable>(x: T) -> T = x;
    option<T: Value>(x: Option<T>) -> Option<T> = x;
    ordering<>(x: Ordering) -> Ordering = x;
    boolean<>(x: bool) -> bool = x;
}

//! What the host's form of a `#[device]` function needs beyond Rust: the methods that closures give
//! a generic number, and sub-slices of a list.
//!
//! The methods borrow `self`, so that those of `std` and of other traits come first.

use super::float::{exact_methods, other_methods, rounded_methods};
use super::integer::shared_methods;
use super::{FloatCalls, IntegerCalls, NumberCalls, forward, order};
use crate::{Float, Integer, List, Number};
use cl_core::Element;
use std::cmp::Ordering;
use std::ops::RangeBounds;

pub mod traits {
    pub use super::super::text::{OfList as _, OfSlice as _};
    pub use super::{OfFloat as _, OfInteger as _, OfNumber as _, Subslice as _};
}

pub trait OfNumber: Number {
    forward!([NumberCalls] {
        abs signum: (x: Self) -> Self;
        div_euclid rem_euclid: (x: Self, y: Self) -> Self;
    });
}

impl<T: Number> OfNumber for T {}

/// Only for generic functions: on a `&u32`, these are ambiguous with those of `Ord`.
pub trait OfGeneric: Number {
    forward!([order] {
        min max: (x: Self, y: Self) -> Self;
        clamp: (x: Self, min: Self, max: Self) -> Self;
    });
}

impl<T: Number> OfGeneric for T {}

pub trait OfInteger: Integer {
    shared_methods!([IntegerCalls]);
    forward!([IntegerCalls] { pow: (x: Self, n: u32) -> Self; });
}

impl<T: Integer> OfInteger for T {}

pub trait OfFloat: Float {
    exact_methods!([FloatCalls]);
    rounded_methods!(forward[FloatCalls]);
    other_methods!([FloatCalls]);

    #[inline]
    fn total_cmp(&self, other: &Self) -> Ordering {
        FloatCalls::total_cmp(*self, *other)
    }
}

impl<T: Float> OfFloat for T {}

/// What `&items[range]` becomes in the host's form of a function that takes a `List`.
pub trait Subslice<R> {
    type Part<'a>
    where
        Self: 'a;

    fn __cl_subslice(&self, range: R) -> Self::Part<'_>;
}

impl<T, R: std::slice::SliceIndex<[T], Output = [T]>> Subslice<R> for [T] {
    type Part<'a>
        = &'a [T]
    where
        T: 'a;

    #[inline]
    #[track_caller]
    fn __cl_subslice(&self, range: R) -> &[T] {
        &self[range]
    }
}

impl<T: Element, R: RangeBounds<usize>> Subslice<R> for List<T> {
    type Part<'a> = Self;

    fn __cl_subslice(&self, _: R) -> Self {
        self.on_the_host()
    }
}

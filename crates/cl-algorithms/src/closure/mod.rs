//! Rust closures as device functions.
//!
//! [`cl!`](crate::cl) makes a [`Func`] of three things: the closure, rewritten over [`host`] so that
//! rustc checks it; its [`tree`]; and its captures. [`translate`] turns the tree into OpenCL C.

mod atomic;
mod capture;
mod constant;
mod definition;
mod derived;
mod export;
mod func;
mod helper;
mod host;
mod infallible;
pub(crate) mod native;
mod number;
mod plain;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod translate;
#[doc(hidden)]
pub mod tree;

pub use atomic::{Atomic, AtomicElement};
pub use export::DefineFunction;
pub use func::{Body, EffectBody, Func, HostBody};
pub use number::{Float, Integer, Number};
pub(crate) use plain::{Operation, Plain};

/// Makes a [`Func`]: a closure that runs on a device.
///
/// ```
/// use cl_algorithms::prelude::*;
///
/// let limit = 100; // a capture is a kernel argument, so a new value builds no new program
/// let steps = cl!(|start: u64| {
///     let (mut x, mut count) = (start, 0u32);
///     while x > 1 && count < limit {
///         x = if x % 2 == 0 { x / 2 } else { 3 * x + 1 };
///         count += 1;
///     }
///     count
/// });
/// assert_eq!(steps(6), 8);
/// ```
///
/// The closure is Rust, and gives on a device what it gives on the host in a release build. Where
/// the host would panic, the call that ran it returns [`Error::Fault`](crate::Error::Fault).
///
/// It takes up to 8 parameters, by value. It may use variables, `if`, `match`, loops, tuples,
/// arrays, structs, enums, casts, the numeric methods of `std` and [`device`] functions. It captures
/// copies of [`Element`](trait@crate::Element)s, buffers and slices to read, and other [`Func`]s
/// to call. Anything else is a compile error. `docs/closures.md` has the whole language.
pub use cl_algorithms_macros::cl;

/// Lets a buffer hold a struct or an enum, and a closure take it apart and build it.
///
/// ```
/// use cl_algorithms::prelude::*;
///
/// #[derive(Clone, Copy, Element)]
/// struct Particle<T> {
///     position: [T; 2],
///     alive: bool,
/// }
///
/// let cull = cl!(|p: Particle<f32>| Particle { alive: p.position[1] > 0.0, ..p });
/// assert!(!cull(Particle { position: [1.0, -1.0], alive: true }).alive);
/// ```
///
/// Every field must be an element, and the type `Copy`. A struct needs no `repr`: the device follows
/// the layout that rustc chose. Packed and empty structs, and unions, are refused.
///
/// An enum needs an integer `repr`, such as `#[repr(u8)]`. Zeroed memory and writes that race must
/// leave a valid value, so one variant has the discriminant 0, and no field holds a `bool` or an enum.
///
/// Deriving this says that the type is plain data. Device code can make one from any values of
/// its fields, private or not, so it must not have an invariant that safety depends on.
pub use cl_algorithms_macros::Element;

/// Lets closures call a function, or the functions of an `impl` block. They stay ordinary Rust.
///
/// ```
/// use cl_algorithms::{device, prelude::*};
///
/// #[derive(Clone, Copy, Element)]
/// struct Point(f32, f32);
///
/// #[device]
/// impl std::ops::Sub for Point {
///     type Output = Point;
///
///     fn sub(self, other: Point) -> Point {
///         Point(self.0 - other.0, self.1 - other.1)
///     }
/// }
///
/// #[device]
/// fn distance(a: Point, b: Point) -> f32 {
///     let Point(x, y) = a - b;
///     (x * x + y * y).sqrt()
/// }
///
/// let (queue, home) = (Queue::best()?, Point(1.0, 1.0));
/// let points = queue.upload(&[Point(4.0, 5.0), Point(1.0, 2.0)])?;
/// assert_eq!(points.iter().filter(cl!(|p| distance(p, home) < 2.0)).count()?, 1);
/// assert_eq!(distance(Point(4.0, 5.0), home), 5.0);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// A body is written in the language of [`cl!`](crate::cl), with references as well. Functions may
/// be generic, call each other, and live in any module or crate, but not recurse.
///
/// Above the `#[derive(PartialEq, PartialOrd)]` of a struct or enum, it gives closures those
/// comparisons. `docs/closures.md` has the rules.
pub use cl_algorithms_macros::device;

/// What a container that closures look keys up in is made of.
pub(crate) mod keyed {
    pub(crate) use super::capture::{Captures, Pure};
    pub(crate) use super::host::keyed::{MapView, RowsView, SetView, ShapedView};
    pub(crate) use super::table::{Table, Viewed};
    pub(crate) use super::translate::{Captured, Grid, Keyed};
}

/// What the expansions of the macros refer to. No part of it is stable.
#[doc(hidden)]
pub mod private {
    pub use super::atomic::{capture_atomic, operations as atomic};
    pub use super::capture::{capture_printed, capture_value};
    pub use super::constant::{Constant, fixed};
    pub use super::definition::{Defined, Definition, Function, define, run, type_of};
    pub use super::func::{
        Faithful, func0, func1, func2, func3, func4, func5, func6, func7, func8,
    };
    pub use super::helper::{callee, capture_helper};
    pub use super::host::*;
    pub use super::source::{Slot, Source};
    pub use super::table::{capture_indexed, viewed};
    pub use super::{Number, tree};
    pub use crate::key::{Ordered, by_parts};
    pub use cl_core::internal::Type;
    pub use cl_core::{Element, Value, f16};
    pub use std::vec;

    pub mod derived {
        pub use super::super::derived::*;
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/closures.md")]
struct Manual;

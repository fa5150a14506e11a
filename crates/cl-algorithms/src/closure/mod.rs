//! Rust closures as device functions.
//!
//! [`cl!`](crate::cl) makes a [`Func`] of three things: the closure, rewritten over [`host`] so that
//! rustc checks it; its [`tree`]; and its captures. [`translate`] turns the tree into OpenCL C.

mod atomic;
mod capture;
mod constant;
mod export;
mod func;
mod host;
mod infallible;
mod number;
mod source;
#[cfg(test)]
mod tests;
mod translate;
#[doc(hidden)]
pub mod tree;

pub use atomic::{Atomic, AtomicElement};
pub use export::DefineFunction;
pub use func::{Body, EffectBody, Func, HostBody};
pub use number::{Float, Integer, Number};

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
/// arrays, structs, `Option`, `Ordering`, casts and the numeric methods of `std`. It captures
/// copies of [`Element`](trait@crate::Element)s, buffers and slices to index, and other [`Func`]s
/// to call. Anything else is a compile error. `docs/closures.md` has the whole language.
pub use cl_algorithms_macros::cl;

/// Lets a buffer hold a struct, and a closure take it apart and build it.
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
/// Every field must be an element, and the struct `Copy`. It needs no `repr`: the device follows
/// the layout that rustc chose. Packed and empty structs, enums and unions are refused.
///
/// Deriving this says that the struct is plain data. Device code can make one from any values of
/// its fields, private or not, so it must not have an invariant that safety depends on.
pub use cl_algorithms_macros::Element;

/// What the expansions of the macros refer to. No part of it is stable.
#[doc(hidden)]
pub mod private {
    pub use super::atomic::{capture_atomic, operations as atomic};
    pub use super::capture::{at, capture_helper, capture_indexed, capture_value, is_empty, len};
    pub use super::constant::{Constant, Named, fixed};
    pub use super::func::{
        Faithful, func0, func1, func2, func3, func4, func5, func6, func7, func8, invoke,
    };
    pub use super::host::*;
    pub use super::source::{Slot, Source, element_field, element_struct};
    pub use super::{Number, tree};
    pub use cl_core::internal::Type;
    pub use cl_core::{Element, Value};
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/closures.md")]
struct Manual;

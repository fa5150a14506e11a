//! Sort, scan, reduce, filter and search on any OpenCL device, from Rust closures.
//!
//! ```
//! use cl_algorithms::prelude::*;
//!
//! let queue = Queue::best()?;
//! let mut values: Buffer<u32> = queue.upload(&[5, 2, 8, 2])?;
//! values.sort()?;
//!
//! let limit = 5;
//! assert_eq!(values.partition_point(cl!(|x| x < limit))?, 2);
//! let even = values.iter().filter(cl!(|x| x % 2 == 0));
//! assert_eq!(even.map(cl!(|x| x as u64)).sum()?, 12);
//! # Ok::<(), cl_algorithms::Error>(())
//! ```
//!
//! [`cl!`] makes the closures, and a [`Sequence`] fuses them into one kernel. The algorithms are
//! methods of traits such as [`Sort`] and [`Reduce`], which the [`prelude`] brings in. They run on
//! the device, and wait for it only to give a result to the host, or if a closure could fault.
//! A [`Bounded`] and a [`batch`](Queue::batch) take away both waits. `docs/algorithms.md` in the
//! repository lists every algorithm by task, with its cost and whether it waits.
//!
//! All of [`cl_core`] is here too, so a program needs only this crate.

#![allow(clippy::type_complexity, reason = "a type alias cannot hold a closure's `impl Body`")]

extern crate self as cl_algorithms;

mod algorithms;
#[cfg(feature = "arrow")]
pub mod arrow;
mod bounded;
mod closure;
mod codegen;
pub mod doctor;
mod engine;
mod equality;
mod hash;
mod key;
mod keyed;
mod list;
mod lists;
mod optional;
mod out_of_core;
mod plan;
mod policy;
pub mod random;
mod samples;
pub mod sequence;
pub mod shaped;
pub mod tune;

pub use algorithms::group::Key;
pub use algorithms::*;
pub use bounded::Bounded;
pub use cl_core::*;
pub use cl_kernels::sub_group::{Family, Library};
pub use cl_kernels::{Backend, ParseBackendError};
pub use closure::{
    Atomic, AtomicElement, Body, DefineFunction, EffectBody, Element, Float, Func, HostBody,
    Integer, Number, cl, device,
};
pub use equality::Equatable;
pub use key::SortKey;
pub use keyed::{Join, JoinIndex, JoinSide, KeyMap, KeySet};
pub use list::List;
pub use lists::Lists;
pub use optional::Optional;
pub use out_of_core::OutOfCore;
pub use policy::{Configure, ParseStrategyError, Strategy};
pub use samples::Samples;
pub use sequence::{Generate, IndexedSequence, Iterate, Sequence, zip};
#[cfg(feature = "ndarray")]
pub use shaped::ShapedBuffer;
pub use shaped::{Axis, Shaped, ShapedMut};

#[doc(hidden)]
pub use closure::private as __private;

/// The traits and types that most programs need.
pub mod prelude {
    pub use crate::algorithms::*;
    #[doc(hidden)]
    pub use crate::sequence::UnknownLength as _;
    pub use crate::{
        AsSlice, AsSliceMut, Backend, Body, Buffer, Configure, DefineFunction, Element, Equatable,
        Float, Func, Generate, HostBody, IndexedSequence, Integer, Iterate, Join, Number,
        OutOfCore, Queue, Sequence, Slice, SliceMut, SortKey, Strategy, cl, zip,
    };
}

/// What clkit's own tests and benchmarks need. No part of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::algorithms::room::sampled_places;
    pub use crate::algorithms::winners::smallest_despite_the_sample;
    pub use crate::plan::rehearsal::{Draft, DraftLaunch, rehearse};
    pub use crate::policy::{Engine, Policy};
    pub use crate::tune::scramble::scramble;
}

mod sealed {
    pub trait Sealed {}
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/guide.md")]
#[doc = include_str!("../../../docs/tables.md")]
#[doc = include_str!("../../../docs/own-kernels.md")]
#[doc = include_str!("../../../docs/transfers.md")]
#[doc = include_str!("../../../docs/text.md")]
struct Manual;

#[cfg(all(doctest, feature = "arrow"))]
#[doc = include_str!("../../../docs/arrow.md")]
struct ArrowManual;

#[cfg(all(doctest, feature = "ndarray"))]
#[doc = include_str!("../../../docs/axes.md")]
struct AxesManual;

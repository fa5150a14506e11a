//! Sort, scan, reduce, filter and search on any OpenCL device, from Rust closures.

#![allow(dead_code, unused_imports, unreachable_pub)]

extern crate self as cl_algorithms;

mod closure;
mod codegen;

pub use cl_core::{Buffer, Error, Fault, Queue, Result, Slice, SliceMut};
#[doc(hidden)]
pub use closure::private as __private;
pub use closure::{Atomic, AtomicElement, Body, EffectBody, Element, Float, Func, HostBody, Integer, Number, cl};

//! Sort, scan, reduce, filter and search on any OpenCL device, from Rust closures.

#![allow(dead_code, unused_imports, unreachable_pub)]

extern crate self as cl_algorithms;

mod codegen;

pub use cl_core::{Buffer, Error, Fault, Queue, Result, Slice, SliceMut};

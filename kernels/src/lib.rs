//! Sub-group and work-group functions in OpenCL C that work on every device: see [`sub_group`].
//!
//! The crate also holds the kernels of cl-algorithms, which are no part of its API.

#[doc(hidden)]
pub mod algorithms;
mod backend;
#[doc(hidden)]
pub mod closure;
pub mod sub_group;
mod work_group;

pub use backend::{Backend, ParseBackendError};

#[cfg(doctest)]
#[doc = include_str!("../../docs/sub-groups.md")]
struct Manual;

//! The OpenCL C sources of clkit.

pub mod algorithms;
mod backend;
pub mod closure;
pub mod sub_group;
mod work_group;

pub use backend::{Backend, ParseBackendError};

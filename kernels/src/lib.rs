//! The OpenCL C sources of clkit.

mod backend;
pub mod sub_group;

pub use backend::{Backend, ParseBackendError};

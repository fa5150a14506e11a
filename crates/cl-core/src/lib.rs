//! A safe OpenCL layer.

mod element;

pub use element::{Element, Value, vector};
pub use half::{bf16, f16};

/// What the other clkit crates and their macros need. No part of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::element::{Declarations, Field, Scalar, Struct, Type};
}

//! Work-size math for OpenCL launches, with no OpenCL, no `std` and no allocation.
//!
//! | type | is |
//! |---|---|
//! | [`Extents<N>`] | the shape of an array whose rank is known at compile time |
//! | [`WorkSize`] | a size in one to three dimensions, chosen at run time |
//! | [`NdRange`] | the offset, global size and local size of a launch, checked against each other |
//! | [`Limits`] | what a device or a kernel allows a work-group |
//!
//! ```
//! use cl_worksize::{Limits, NdRange, WorkSize};
//!
//! let limits = Limits::new([1024, 1024, 64], 256).with_preferred_multiple(32);
//!
//! let global: WorkSize = "1920x1080".parse()?;
//! let local = global.to_local_work_size(&limits);
//! assert_eq!(local.to_string(), "128x2");
//! let range = NdRange::new(global)?.with_local(local)?;
//! assert_eq!(range.local(), Some(local));
//!
//! // No useful size divides a prime: launch a few more items, which the kernel skips.
//! let padded = WorkSize::from(1009).to_padded_range(&limits)?;
//! assert_eq!(padded, NdRange::new(1024)?.with_local(256)?);
//! # Ok::<(), cl_worksize::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

mod error;
mod exact_fit;
mod extents;
mod limits;
mod nd_range;
mod padded_fit;
mod work_size;

pub use error::Error;
pub use extents::Extents;
pub use limits::Limits;
pub use nd_range::NdRange;
pub use work_size::WorkSize;

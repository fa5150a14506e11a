//! A safe OpenCL layer: devices, queues, typed buffers, programs and kernels.
//!
//! OpenCL is loaded when the program runs, so building needs no SDK.
//!
//! ```
//! use cl_core::{Arg, Program, Queue};
//!
//! let queue = Queue::best()?;
//! let mut values = queue.upload(&[1u32, 2, 3])?;
//!
//! let source = "kernel void scale(global uint *v, uint by) { v[get_global_id(0)] *= by; }";
//! let scale = Program::builder(source).build(queue.device())?.kernel("scale")?;
//! let range = scale.range(values.len())?;
//! // SAFETY: each work-item stays at its own element.
//! unsafe { scale.launch(&queue, &range, &[Arg::buffer_mut(&mut values), Arg::value(10u32)])? };
//!
//! assert_eq!(values.to_vec()?, [10, 20, 30]);
//! # Ok::<(), cl_core::Error>(())
//! ```

mod batch;
mod device;
mod driver;
mod element;
mod environment;
mod error;
mod event;
mod exit;
mod extensions;
mod fault;
mod image;
mod memory;
mod profile;
mod program;
mod queue;
pub mod raw;
#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub mod test_hooks;
mod waits;

pub use cl_worksize::{Extents, Limits, NdRange, WorkSize};
pub use device::{Device, DeviceKind, Feature, Vendor, Version};
pub use element::{Element, Value, vector};
pub use error::{Error, Fault, Result, Status};
pub use event::Event;
pub use fault::FaultReport;
pub use half::{bf16, f16};
pub use image::{
    Addressing, ChannelOrder, ChannelType, Coordinates, Filter, Image, ImageFormat, Sampler, Texel,
};
pub use memory::{
    AsSlice, AsSliceMut, Buffer, HostMemory, MemoryUsage, Pinned, Rect, Slice, SliceMut, Transfer,
    TransferError,
};
pub use profile::{KernelTime, Profile};
pub use program::{Arg, Kernel, Program, ProgramBuilder};
pub use queue::Queue;
pub use waits::wait_count;

/// What the other clkit crates and their macros need. No part of it is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::device::{Claim, Quirks, driver_list};
    pub use crate::element::{Declarations, Enum, Field, Scalar, Struct, Type, Variant, Vector};
    pub use crate::environment::{parsed_variable, path_variable};
    pub use crate::extensions::Extensions;
    pub use crate::fault::{FaultSite, REPORT_SITE, REPORT_VALUES, REPORT_WORDS};
    pub use crate::memory::{Block, Contents, Readback, Staging, host_vec};
}

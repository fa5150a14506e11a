//! Device memory: the pool, buffers, slices and transfers.

#[cfg(feature = "ndarray")]
mod array;
mod asynchronous;
mod buffer;
#[cfg(target_os = "linux")]
mod huge_pages;
mod mailbox;
mod mapping;
mod parallel_copy;
mod pinned;
mod pool;
mod readback;
mod rect;
mod shared;
mod slice;
mod staging;
mod stranded;
mod transfer;

pub use asynchronous::{HostMemory, Transfer, TransferError};
pub use buffer::Buffer;
pub use pinned::Pinned;
pub(crate) use pool::Pool;
pub use pool::{Block, MemoryUsage};
pub use readback::{Contents, Readback};
pub use rect::Rect;
pub use slice::{AsSlice, AsSliceMut, Slice, SliceMut};
pub use staging::Staging;
pub(crate) use stranded::Stranded;
pub use transfer::host_vec;

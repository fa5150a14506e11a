//! Device memory: the pool, buffers, slices and transfers.

mod buffer;
mod pool;
mod slice;
mod transfer;

pub use buffer::Buffer;
pub(crate) use pool::Pool;
pub use pool::{Block, MemoryUsage};
pub use slice::{AsSlice, AsSliceMut, Slice, SliceMut};

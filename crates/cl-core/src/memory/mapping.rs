//! Device memory as a slice on the host.
//!
//! A mapping lasts for one call of a closure, so that it cannot be forgotten: the device must not
//! use memory that is mapped. Only whole buffers offer it, because a kernel on one slice would
//! count as a use of its neighbour.

use super::{Buffer, Slice};
use crate::driver::{attempt, call, entry_points};
use crate::{Element, Result};
use cl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};
use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE};
use cl3::types::{CL_BLOCKING, cl_command_queue, cl_mem};
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::RangeBounds;
use std::ptr::{null, null_mut};

/// A mapped region. Dropping it queues the unmapping.
#[derive(Debug)]
pub(super) struct Mapping {
    queue: cl_command_queue,
    memory: cl_mem,
    pub(super) host: *mut c_void,
}

impl Mapping {
    /// Waits for the queue, and maps the region.
    ///
    /// # Safety
    /// The region is inside its buffer and not empty. The buffer and the queue outlive the mapping.
    pub(super) unsafe fn new(
        queue: cl_command_queue,
        (memory, offset, bytes): (cl_mem, usize, usize),
        flags: u64,
    ) -> Result<Self> {
        let _span = tracing::trace_span!("map", bytes).entered();
        // SAFETY: the caller vouches for the region. cl3's wrapper would make an event too.
        let host = attempt("clEnqueueMapBuffer", || unsafe {
            let library = entry_points().ok_or(DLOPEN_RUNTIME_LOAD_FAILED)?;
            let mut status = DLOPEN_FUNCTION_NOT_AVAILABLE;
            let host = library.clEnqueueMapBuffer(
                queue,
                memory,
                CL_BLOCKING,
                flags,
                offset,
                bytes,
                0,
                null(),
                null_mut(),
                &mut status,
            );
            host.filter(|_| status == 0).ok_or(status)
        })?;
        Ok(Self { queue, memory, host })
    }

    /// As `drop`, but reports a failure.
    pub(super) fn end(self) -> Result<()> {
        ManuallyDrop::new(self).unmap()
    }

    fn unmap(&mut self) -> Result<()> {
        // SAFETY: this is the pointer that mapping gave, and it is not used again.
        unsafe {
            call!(clEnqueueUnmapMemObject(
                self.queue,
                self.memory,
                self.host,
                0,
                null(),
                null_mut()
            ))
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if let Err(error) = self.unmap() {
            tracing::warn!(%error, "could not unmap a buffer");
        }
    }
}

impl<T: Element> Buffer<T> {
    /// Waits for the queue, and gives `visit` the elements in `range` as a host slice. Where the
    /// host and the device share memory, nothing is copied.
    ///
    /// ```
    /// # let queue = cl_core::Queue::best()?;
    /// let buffer = queue.upload(&[1u32, 2, 3])?;
    /// assert_eq!(buffer.with_mapped(1.., |host| host.iter().sum::<u32>())?, 5);
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `range` is out of range.
    #[doc(alias = "map", alias = "clEnqueueMapBuffer")]
    #[track_caller]
    pub fn with_mapped<R>(
        &self,
        range: impl RangeBounds<usize>,
        visit: impl FnOnce(&[T]) -> R,
    ) -> Result<R> {
        let part = self.slice(range);
        let Some(mapping) = map_aligned(part, CL_MAP_READ)? else {
            return Ok(visit(&part.to_vec()?));
        };
        // SAFETY: the mapping holds the elements, and nothing writes to a borrowed buffer.
        let result = visit(unsafe { std::slice::from_raw_parts(mapping.host.cast(), part.len()) });
        mapping.end().map(|()| result)
    }

    /// As [`with_mapped`](Self::with_mapped), and the buffer keeps what `visit` writes.
    ///
    /// ```
    /// # let queue = cl_core::Queue::best()?;
    /// let mut buffer = queue.upload(&[1u32, 2, 3])?;
    /// buffer.with_mapped_mut(.., |host| host.reverse())?;
    /// assert_eq!(buffer.to_vec()?, [3, 2, 1]);
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `range` is out of range.
    #[track_caller]
    pub fn with_mapped_mut<R>(
        &mut self,
        range: impl RangeBounds<usize>,
        visit: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R> {
        let mut part = self.slice_mut(range);
        let Some(mapping) = map_aligned(part.as_slice(), CL_MAP_READ | CL_MAP_WRITE)? else {
            let mut copy = part.to_vec()?;
            let result = visit(&mut copy);
            return part.write(&copy).map(|()| result);
        };
        // SAFETY: the mapping holds the elements, and the buffer is borrowed exclusively.
        let result =
            visit(unsafe { std::slice::from_raw_parts_mut(mapping.host.cast(), part.len()) });
        mapping.end().map(|()| result)
    }
}

/// `None` if the slice is empty, or the driver's pointer is not aligned for a `T`. The mapping must
/// end while the slice is still borrowed.
fn map_aligned<T: Element>(part: Slice<'_, T>, flags: u64) -> Result<Option<Mapping>> {
    if part.is_empty() {
        return Ok(None);
    }
    part.queue.check_batch()?;
    // SAFETY: the region is a slice's, which keeps its buffer and queue alive.
    let mapping = unsafe { Mapping::new(part.queue.raw(), part.region(), flags)? };
    Ok(mapping.host.cast::<T>().is_aligned().then_some(mapping))
}

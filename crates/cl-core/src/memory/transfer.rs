//! Copies between the host and the device, and within the device.
//!
//! Every transfer that touches host memory blocks, so the driver keeps no host pointer. Empty
//! ones are skipped, because drivers refuse them.

use super::{Buffer, Slice, SliceMut};
use crate::driver::call;
use crate::{Element, Error, Queue, Result};
use cl3::types::{CL_BLOCKING, cl_mem};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

/// Bytes that pass through the host at a time on the way to another device.
const CROSSING_BYTES: usize = 64 << 20;

fn same_length(left: usize, right: usize) -> Result<()> {
    if left == right { Ok(()) } else { Err(Error::LengthMismatch { left, right }) }
}

impl<T: Element> Slice<'_, T> {
    /// The memory object, and the offset and size in bytes.
    pub(crate) fn region(self) -> (cl_mem, usize, usize) {
        let (block, start) = self.location();
        (block.raw(), start * size_of::<T>(), self.len * size_of::<T>())
    }

    /// # Safety
    /// `host` has room for the elements.
    unsafe fn download_raw(self, host: *mut T) -> Result<()> {
        let (queue, (memory, offset, bytes)) = (self.queue.raw(), self.region());
        let _span = tracing::trace_span!("download", bytes).entered();
        if bytes == 0 {
            return Ok(());
        }
        let host = host.cast();
        // SAFETY: the region is inside the buffer, `host` has room for it, and the call blocks.
        unsafe {
            call!(clEnqueueReadBuffer(
                queue,
                memory,
                CL_BLOCKING,
                offset,
                bytes,
                host,
                0,
                null(),
                null_mut()
            ))
        }
    }

    pub(super) fn download(self) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(self.len);
        // SAFETY: there is room, and a successful read fills it with valid elements.
        unsafe {
            self.download_raw(values.as_mut_ptr())?;
            values.set_len(self.len);
        }
        Ok(values)
    }

    pub(super) fn download_to(self, host: &mut [T]) -> Result<()> {
        same_length(self.len, host.len())?;
        // SAFETY: the lengths are equal.
        unsafe { self.download_raw(host.as_mut_ptr()) }
    }

    pub(super) fn download_one(self, index: usize) -> Result<T> {
        let one = self.get(index..=index).ok_or(Error::IndexOutOfRange { index, len: self.len })?;
        let mut value = MaybeUninit::uninit();
        // SAFETY: there is room for the one element, and a successful read writes a valid one.
        unsafe {
            one.download_raw(value.as_mut_ptr())?;
            Ok(value.assume_init())
        }
    }

    pub(super) fn duplicate(self, queue: &Queue) -> Result<Buffer<T>> {
        // SAFETY: each branch writes the buffer whole before it is returned.
        let mut copy = unsafe { queue.uninitialized(self.len)? };
        if queue == self.queue {
            copy.copy_from(self)?;
        } else if queue.device() == self.queue.device() {
            queue.wait_for(&self.queue.event()?)?;
            copy.as_slice_mut().enqueue_copy(self)?;
            // The source's queue must not overwrite or reuse it while the copy runs.
            self.queue.wait_for(&queue.event()?)?;
        } else {
            let step = CROSSING_BYTES.div_ceil(size_of::<T>());
            for start in (0..self.len).step_by(step) {
                let range = start..self.len.min(start + step);
                copy.slice_mut(range.clone()).write(&self.slice(range).download()?)?;
            }
        }
        Ok(copy)
    }
}

impl<T: Element> SliceMut<'_, T> {
    pub(super) fn upload(self, host: &[T]) -> Result<()> {
        same_length(self.len(), host.len())?;
        let (queue, (memory, offset, bytes)) = (self.queue().raw(), self.0.region());
        let _span = tracing::trace_span!("upload", bytes).entered();
        if bytes == 0 {
            return Ok(());
        }
        let host = host.as_ptr().cast();
        // SAFETY: the region is inside the buffer, `host` is as long, and the call blocks.
        unsafe {
            call!(clEnqueueWriteBuffer(
                queue,
                memory,
                CL_BLOCKING,
                offset,
                bytes,
                host,
                0,
                null(),
                null_mut()
            ))
        }
    }

    pub(super) fn copy(self, source: Slice<'_, T>) -> Result<()> {
        same_length(self.len(), source.len)?;
        if self.queue() != source.queue {
            return Err(Error::QueueMismatch);
        }
        self.enqueue_copy(source)
    }

    fn enqueue_copy(self, source: Slice<'_, T>) -> Result<()> {
        let (queue, (to, to_offset, bytes)) = (self.queue().raw(), self.0.region());
        let (from, from_offset, _) = source.region();
        let _span = tracing::trace_span!("copy", bytes).entered();
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: both regions are inside their buffers, and one is borrowed exclusively.
        unsafe {
            call!(clEnqueueCopyBuffer(
                queue,
                from,
                to,
                from_offset,
                to_offset,
                bytes,
                0,
                null(),
                null_mut()
            ))
        }
    }

    /// Sets every byte to 0.
    #[doc(hidden)]
    pub fn zero(self) -> Result<()> {
        let (queue, (memory, offset, bytes)) = (self.queue().raw(), self.0.region());
        if bytes == 0 {
            return Ok(());
        }
        // CPU runtimes fill one pattern at a time, so it is as long as it can be.
        let zeros = [0u32; 4];
        let (pattern, size) = (zeros.as_ptr().cast(), 1 << (offset | bytes | 16).trailing_zeros());
        // SAFETY: the region is inside the buffer, and the pattern is copied before the call returns.
        unsafe {
            call!(clEnqueueFillBuffer(
                queue,
                memory,
                pattern,
                size,
                offset,
                bytes,
                0,
                null(),
                null_mut()
            ))
        }
    }
}

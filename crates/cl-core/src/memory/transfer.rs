//! Copies between the host and the device, and within the device.
//!
//! Those here that touch host memory block, so the driver keeps no host pointer. Empty ones are
//! skipped, because drivers refuse them.

use super::{Buffer, Slice, SliceMut, parallel_copy, staging};
use crate::driver::call;
use crate::{Element, Error, Queue, Result};
use cl3::types::{cl_command_queue, cl_mem};
use std::mem::MaybeUninit;
use std::ptr::{self, null, null_mut};

/// Host memory of any elements, whose padding is not initialised.
pub(super) type Bytes = [MaybeUninit<u8>];

/// Bytes that pass through the host at a time on the way to another device.
const CROSSING_BYTES: usize = 64 << 20;

/// NVIDIA's driver hangs or faults in a fill of 2 GiB, so the rest of a longer one is copied.
const LONGEST_FILL: usize = 1 << 28;

pub(super) fn same_length(left: usize, right: usize) -> Result<()> {
    if left == right { Ok(()) } else { Err(Error::LengthMismatch { left, right }) }
}

/// An empty vector with room for `len` elements.
pub fn host_vec<T>(len: usize) -> Result<Vec<T>> {
    let (mut values, requested) = (Vec::new(), len.saturating_mul(size_of::<T>()));
    values.try_reserve_exact(len).map_err(|_| Error::OutOfHostMemory { requested })?;
    Ok(values)
}

pub(super) fn bytes_of<T>(values: &[T]) -> &Bytes {
    // SAFETY: any memory is valid as bytes that may be uninitialised, and elements have no cells.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// # Safety
/// What is written leaves valid elements.
pub(super) unsafe fn bytes_of_mut<T>(values: &mut [T]) -> &mut Bytes {
    // SAFETY: the caller vouches for the writes.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

/// Whether a call of the driver returns only when its copy has ended.
#[derive(Clone, Copy)]
pub(super) enum Blocking {
    No = 0,
    Yes = 1,
}

/// Queues a copy of `host` to `memory`, from byte `offset` on.
///
/// # Safety
/// The range is inside `memory`, and `host` stays valid and unchanged until the copy has ended.
pub(super) unsafe fn enqueue_write(
    queue: cl_command_queue,
    (memory, offset): (cl_mem, usize),
    host: *const Bytes,
    blocking: Blocking,
) -> Result<()> {
    let (blocking, bytes, host) = (blocking as u32, host.len(), host.cast());
    if bytes == 0 {
        return Ok(());
    }
    // SAFETY: the caller vouches for both ranges.
    unsafe {
        call!(clEnqueueWriteBuffer(
            queue,
            memory,
            blocking,
            offset,
            bytes,
            host,
            0,
            null(),
            null_mut()
        ))
    }
}

/// Queues a copy to `host` of `memory`, from byte `offset` on.
///
/// # Safety
/// The range is inside `memory`, and `host` stays valid and untouched until the copy has ended.
pub(super) unsafe fn enqueue_read(
    queue: cl_command_queue,
    (memory, offset): (cl_mem, usize),
    host: *mut Bytes,
    blocking: Blocking,
) -> Result<()> {
    let (blocking, bytes, host) = (blocking as u32, host.len(), host.cast());
    if bytes == 0 {
        return Ok(());
    }
    // SAFETY: the caller vouches for both ranges.
    unsafe {
        call!(clEnqueueReadBuffer(
            queue,
            memory,
            blocking,
            offset,
            bytes,
            host,
            0,
            null(),
            null_mut()
        ))
    }
}

/// # Safety
/// Both ranges are inside their buffers, and they are not empty and do not overlap.
unsafe fn enqueue_copy(
    queue: cl_command_queue,
    (from, from_offset): (cl_mem, usize),
    (to, to_offset): (cl_mem, usize),
    bytes: usize,
) -> Result<()> {
    // SAFETY: the caller vouches for both ranges.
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

impl<T: Element> Slice<'_, T> {
    /// The memory object, and the offset and size in bytes.
    pub(crate) fn region(self) -> (cl_mem, usize, usize) {
        let (block, start) = self.location();
        (block.raw(), start * size_of::<T>(), self.len * size_of::<T>())
    }

    /// As `read`, to memory that need not be initialised. On success all of it is.
    #[doc(hidden)]
    pub fn read_uninit(self, host: &mut [MaybeUninit<T>]) -> Result<()> {
        same_length(self.len, host.len())?;
        self.queue.check_batch()?;
        let (memory, offset, bytes) = self.region();
        let _span = tracing::trace_span!("download", bytes).entered();
        // SAFETY: the region is inside the buffer, `host` is as long, and both calls block.
        unsafe {
            let host = bytes_of_mut(host);
            match staging::plan(self.queue, &[host]) {
                Some(plan) => plan.download((self.location().0, offset), host),
                None => enqueue_read(self.queue.raw(), (memory, offset), host, Blocking::Yes),
            }
        }
    }

    pub(super) fn download(self) -> Result<Vec<T>> {
        let mut values = host_vec(self.len)?;
        self.read_uninit(&mut values.spare_capacity_mut()[..self.len])?;
        // SAFETY: the read filled that many.
        unsafe { values.set_len(self.len) };
        Ok(values)
    }

    pub(super) fn download_to(self, host: &mut [T]) -> Result<()> {
        // SAFETY: a read, even one that fails midway, writes only bytes of valid elements. A mix
        // of two valid elements is valid.
        self.read_uninit(unsafe { &mut *(ptr::from_mut(host) as *mut [MaybeUninit<T>]) })
    }

    pub(super) fn download_one(self, index: usize) -> Result<T> {
        let one =
            self.get(index..=index).ok_or(Error::IndexOutOfBounds { index, len: self.len })?;
        let mut value = [MaybeUninit::uninit()];
        one.read_uninit(&mut value)?;
        // SAFETY: the read wrote it.
        Ok(unsafe { value[0].assume_init() })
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
            let ordered = queue.event().and_then(|copied| self.queue.wait_for(&copied));
            if ordered.is_err() && !queue.drain() {
                self.location().0.retire();
            }
            ordered?;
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
        self.upload_bytes(&[bytes_of(host)])
    }

    /// As `write`, from `parts` laid end to end.
    #[doc(hidden)]
    pub fn write_parts(self, parts: &[&[T]]) -> Result<()> {
        same_length(self.len(), parts.iter().fold(0, |sum, part| part.len().saturating_add(sum)))?;
        self.upload_bytes(&parts.iter().map(|part| bytes_of(part)).collect::<Vec<_>>())
    }

    /// `parts` are valid elements, and together as long as the slice.
    fn upload_bytes(self, parts: &[&Bytes]) -> Result<()> {
        let (queue, (memory, mut offset, bytes)) = (self.queue(), self.0.region());
        let _span = tracing::trace_span!("upload", bytes).entered();
        if let Some(plan) = staging::plan(queue, parts) {
            // SAFETY: the region is inside the buffer, and borrowed exclusively.
            return unsafe { plan.upload((self.0.location().0, offset), parts) };
        }
        for part in parts {
            // SAFETY: the region is inside the buffer, and the call blocks.
            unsafe { enqueue_write(queue.raw(), (memory, offset), *part, Blocking::Yes)? };
            offset += part.len();
        }
        Ok(())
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
        } else if parallel_copy::pays(self.queue(), bytes) {
            return parallel_copy::copy(source, self);
        }
        // SAFETY: both regions are inside their buffers, and one is borrowed exclusively.
        unsafe { enqueue_copy(queue, (from, from_offset), (to, to_offset), bytes) }
    }

    /// Sets every byte to 0.
    #[doc(hidden)]
    pub fn zero(self) -> Result<()> {
        // SAFETY: all zeros make a valid element.
        unsafe { self.set_bytes(0) }
    }

    /// # Safety
    /// Such bytes make a valid element, or none is read before it is written again.
    pub(crate) unsafe fn set_bytes(self, byte: u8) -> Result<()> {
        let (queue, (memory, offset, bytes)) = (self.queue(), self.0.region());
        if bytes == 0 {
            return Ok(());
        }
        let filled = bytes.min(LONGEST_FILL);
        // CPU runtimes fill one pattern at a time, so it is as long as it can be.
        let words = [u32::from_ne_bytes([byte; 4]); 4];
        let (pattern, size) = (words.as_ptr().cast(), 1 << (offset | filled | 16).trailing_zeros());
        // SAFETY: the region is inside the buffer, and the pattern is copied before the call
        // returns. Each copy stays inside the region, and starts after its source.
        unsafe {
            queue.fill_with(|event| {
                let queue = queue.raw();
                call!(clEnqueueFillBuffer(
                    queue,
                    memory,
                    pattern,
                    size,
                    offset,
                    filled,
                    0,
                    null(),
                    event
                ))
            })?;
            (filled..bytes).step_by(filled).try_for_each(|done| {
                enqueue_copy(
                    queue.raw(),
                    (memory, offset),
                    (memory, offset + done),
                    filled.min(bytes - done),
                )
            })
        }
    }
}

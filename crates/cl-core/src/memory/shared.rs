//! Buffers that live in the memory of a `Vec`, where the host and the device share theirs.

use super::mapping::Mapping;
use super::{Block, Buffer, TransferError};
use crate::driver::{Called, Handle, lock};
use crate::{Device, Element, Feature, Queue, Result};
use cl3::memory as driver;
use cl3::types::cl_mem;
use std::any::Any;
use std::ffi::c_void;
use std::sync::{Arc, Mutex};

/// The widest load that clkit's kernels make.
const ALIGNMENT: usize = 16;
const CACHE_LINE: usize = 64;

/// A `Vec` that the driver uses. The driver holds a reference until it destroys the buffer, which
/// may be long after the buffer's drop.
#[derive(Debug, Default)]
pub(super) struct Lent(Mutex<Option<Box<dyn Any + Send>>>);

impl Queue {
    /// A buffer of `values`. On a device with [`Feature::UnifiedMemory`] it lives in the vector's
    /// own memory, and nothing is copied, nor counted in [`memory`](Self::memory). Elsewhere,
    /// or if the vector is not aligned as the device needs, this is [`upload`](Self::upload).
    ///
    /// ```
    /// # let queue = cl_core::Queue::best()?;
    /// let mut buffer = queue.upload_vec(vec![1u32, 2, 3])?;
    /// buffer.slice_mut(..1).write(&[7])?;
    /// assert_eq!(buffer.into_vec()?, [7, 2, 3]);
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    #[doc(alias = "zero_copy", alias = "CL_MEM_USE_HOST_PTR")]
    pub fn upload_vec<T: Element>(
        &self,
        mut values: Vec<T>,
    ) -> Result<Buffer<T>, TransferError<Vec<T>>> {
        if !can_share(self.device(), values.as_ptr().addr(), size_of_val(&values[..])) {
            return self.upload(&values).map_err(|error| TransferError { error, host: values });
        }
        let (len, lent) = (values.len(), Arc::<Lent>::default());
        // SAFETY: the vector goes into `lent` at once.
        match unsafe { self.block_over(&mut values, &lent) } {
            Ok(block) => {
                *lock(&lent.0) = Some(Box::new(values));
                // SAFETY: the block is this queue's, and holds the vector's elements.
                Ok(unsafe { Buffer::from_block(self, block, len) })
            }
            Err(error) => Err(TransferError { error, host: values }),
        }
    }

    /// # Safety
    /// On success, `lent` is given the owner of `values`.
    unsafe fn block_over<T>(&self, values: &mut [T], lent: &Arc<Lent>) -> Result<Block> {
        let bytes = self.pool().checked_bytes(values.len(), size_of::<T>())?;
        // SAFETY: the caller makes the same promise.
        let handle =
            unsafe { create_over(self.device(), values.as_mut_ptr().cast(), bytes, lent)? };
        let mut block = Block::foreign(handle, bytes);
        block.lent = Some(lent.clone());
        Ok(block)
    }
}

impl Lent {
    #[cfg(target_os = "linux")]
    pub(super) fn of(memory: impl Any + Send) -> Self {
        Self(Mutex::new(Some(Box::new(memory))))
    }
}

/// A buffer that lies in the `bytes` at `host`.
///
/// # Safety
/// `lent` holds that memory before any work uses the buffer, and until the driver is done with it.
pub(super) unsafe fn create_over(
    device: Device,
    host: *mut c_void,
    bytes: usize,
    lent: &Arc<Lent>,
) -> Result<Handle> {
    let flags = driver::CL_MEM_READ_WRITE | driver::CL_MEM_USE_HOST_PTR;
    // SAFETY: the new buffer's reference is ours. On a failure it is released before any work
    // has used it. Otherwise the callback's reference keeps the memory until the buffer's end.
    unsafe {
        let raw = driver::create_buffer(device.context()?, flags, bytes, host);
        let handle = Handle::created(raw, "clCreateBuffer", driver::release_mem_object)?;
        let reference = Arc::into_raw(lent.clone());
        driver::set_mem_object_destructor_callback(
            handle.raw(),
            release,
            reference.cast_mut().cast(),
        )
        .inspect_err(|_| drop(Arc::from_raw(reference)))
        .called("clSetMemObjectDestructorCallback")?;
        Ok(handle)
    }
}

/// Whether the device works in place on the host memory at `address`.
fn can_share(device: Device, address: usize, bytes: usize) -> bool {
    let is_aligned = match device.quirks().shares_only_whole_lines {
        true => (address | bytes).is_multiple_of(CACHE_LINE),
        false => address.is_multiple_of(ALIGNMENT),
    };
    device.supports(Feature::UnifiedMemory) && bytes > 0 && is_aligned
}

extern "C" fn release(_: cl_mem, lent: *mut c_void) {
    // SAFETY: `create_over` gave up this reference, and the driver calls back once.
    drop(unsafe { Arc::from_raw(lent.cast::<Lent>()) });
}

impl<T: Element> Buffer<T> {
    /// Waits for the queue, and gives the elements to the host. A buffer that lives in the vector
    /// given to [`Queue::upload_vec`] gives that vector back; any other is copied.
    pub fn into_vec(self) -> Result<Vec<T>> {
        let is_ours = |lent: &Arc<Lent>| lock(&lent.0).as_ref().is_some_and(|v| v.is::<Vec<T>>());
        let is_wanted = !self.is_empty() && !self.block.is_retired();
        let Some(lent) = self.block.lent.clone().filter(|lent| is_wanted && is_ours(lent)) else {
            return self.to_vec();
        };
        self.queue().check_batch()?;
        // A driver may work on a copy of its own. Mapping brings the vector up to date.
        // SAFETY: the region is the whole buffer, which is not empty and outlives the mapping.
        unsafe { Mapping::new(self.queue().raw(), self.as_slice().region(), driver::CL_MAP_READ)? }
            .end()?;
        self.queue().finish()?;
        let len = self.len();
        drop(self);
        let values = lock(&lent.0).take().and_then(|values| values.downcast::<Vec<T>>().ok());
        let mut values = *values.expect("its type was checked, and only this call takes it");
        values.truncate(len);
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hooks::Model;

    #[test]
    fn intels_gpus_are_lent_only_what_they_would_not_copy() {
        let cases = [(4096, 128), (4096, 100), (4096 + 16, 128), (4096 + 8, 128), (4096, 0)];
        let shared = |model: Model| cases.map(|(at, bytes)| can_share(model.device(), at, bytes));
        assert_eq!(shared(Model::IrisXe), [true, false, false, false, false]);
        assert_eq!(shared(Model::CpuOnPocl3), [true, true, true, false, false]);
        assert_eq!(shared(Model::ArcA380), [false; 5]);
    }
}

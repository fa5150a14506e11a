//! Owned, typed device memory.

use super::{Block, Slice, SliceMut};
use crate::{Element, Error, Queue, Result};
use bytemuck::Pod;
use std::fmt;
use std::marker::PhantomData;

/// Elements in device memory, as a `Vec` has them on the host. A buffer belongs to one [`Queue`].
///
/// ```
/// let queue = cl_core::Queue::best()?;
/// let mut buffer = queue.upload(&[1u8, 2, 3, 4])?;
/// buffer.slice_mut(2..).write(&[7, 8])?;
/// assert_eq!(buffer.to_vec()?, [1, 2, 7, 8]);
/// # Ok::<(), cl_core::Error>(())
/// ```
pub struct Buffer<T> {
    pub(super) block: Block,
    len: usize,
    queue: Queue,
    element: PhantomData<T>,
}

impl Queue {
    /// A buffer that holds a copy of `values`.
    pub fn upload<T: Element>(&self, values: &[T]) -> Result<Buffer<T>> {
        // SAFETY: the buffer is written whole before it is returned.
        let mut buffer = unsafe { self.uninitialized(values.len())? };
        buffer.write(values)?;
        Ok(buffer)
    }

    /// A buffer of `len` elements that are 0 or `false` in every field.
    pub fn zeroed<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        // SAFETY: the buffer is written whole before it is returned.
        let mut buffer = unsafe { self.uninitialized(len)? };
        buffer.as_slice_mut().zero()?;
        Ok(buffer)
    }

    /// A buffer of `len` elements that holds whatever its memory held before.
    ///
    /// # Safety
    /// No element may be read, by the host or by a kernel, before it is written.
    pub unsafe fn uninitialized<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        const { assert!(size_of::<T>() > 0, "a buffer's elements cannot be empty") };
        let block = self.pool().take(self, len, size_of::<T>())?;
        let buffer = Buffer { block, len, queue: self.clone(), element: PhantomData };
        #[cfg(feature = "test-hooks")]
        // SAFETY: the caller makes the same promise.
        let buffer = unsafe { crate::test_hooks::poisoned(buffer)? };
        Ok(buffer)
    }
}

impl<T: Element> Buffer<T> {
    /// # Safety
    /// `block` is in the context of `queue`, and holds `len` valid elements.
    pub(crate) unsafe fn from_block(queue: &Queue, block: Block, len: usize) -> Self {
        Self { block, len, queue: queue.clone(), element: PhantomData }
    }

    /// The whole buffer, to read.
    pub fn as_slice(&self) -> Slice<'_, T> {
        // SAFETY: the block is this queue's, holds `len` elements, and stays borrowed.
        unsafe { Slice::from_block(&self.queue, &self.block, self.len) }
    }

    /// The whole buffer, to write.
    pub fn as_slice_mut(&mut self) -> SliceMut<'_, T> {
        // SAFETY: the buffer is borrowed exclusively for as long as the slice lives.
        unsafe { self.as_slice().assume_exclusive() }
    }

    /// A copy on the same queue. It does not wait. A buffer is not `Clone`, because memory can run out.
    ///
    /// ```
    /// let mut buffer = cl_core::Queue::best()?.upload(&[1u8, 2])?;
    /// let copy = buffer.try_clone()?;
    /// buffer.write(&[7, 8])?;
    /// assert_eq!(copy.to_vec()?, [1, 2]);
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    #[doc(alias = "clone")]
    pub fn try_clone(&self) -> Result<Self> {
        self.copy_to(&self.queue)
    }

    /// Keeps the first `len` elements, or all if there are fewer. The memory stays allocated.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Moves the elements to memory of their own size, if the buffer holds much more.
    pub fn shrink_to_fit(&mut self) -> Result<()> {
        if self.block.bytes() - self.len * size_of::<T>() > self.block.bytes() / 16 + 512 {
            *self = self.copy_to(&self.queue)?;
        }
        Ok(())
    }

    /// The same bytes as elements of another type. It is an error if they do not come out even.
    /// They are copied only if they lie in the caller's host memory, and a `U` cannot start there.
    ///
    /// Any bytes must be valid as a `U`, so it cannot hold a `bool`:
    ///
    /// ```compile_fail,E0277
    /// let flags = cl_core::Queue::best()?.upload(&[2u8])?.cast::<bool>()?;
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    pub fn cast<U: Element + Pod>(self) -> Result<Buffer<U>>
    where
        T: Pod,
    {
        let bytes = self.len * size_of::<T>();
        if !bytes.is_multiple_of(size_of::<U>()) {
            let problem = format!("{bytes} bytes are no multiple of its size, {}", size_of::<U>());
            return Err(Error::InvalidArgument { name: std::any::type_name::<U>(), problem });
        }
        let Self { block, queue, .. } = match self.block.is_aligned(align_of::<U>())? {
            true => self,
            false => self.copy_to(&self.queue)?,
        };
        Ok(Buffer { block, len: bytes / size_of::<U>(), queue, element: PhantomData })
    }

    /// The memory alone, which does not keep the queue alive.
    #[doc(hidden)]
    pub fn into_block(self) -> Block {
        self.block
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}>({} on {})", std::any::type_name::<T>(), self.len, self.queue.device())
    }
}

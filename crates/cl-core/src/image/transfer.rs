//! Copies of a box of texels: to and from the host, buffers and other images.
//!
//! Every transfer that touches host memory blocks, so the driver keeps no host pointer. Empty
//! ones are skipped, because drivers refuse them.

use super::{Image, Texel};
use crate::driver::call;
use crate::{Error, Extents, Queue, Result, Slice, SliceMut};
use cl3::types::CL_BLOCKING;
use std::ptr::{null, null_mut};

/// A box that lies inside an image, in the three dimensions that OpenCL wants.
struct Region {
    origin: [usize; 3],
    extents: [usize; 3],
    len: usize,
}

impl Region {
    /// An error unless it holds `len` texels.
    fn holding(self, len: usize) -> Result<Self> {
        if self.len != len {
            return Err(Error::LengthMismatch { left: self.len, right: len });
        }
        Ok(self)
    }
}

impl<T: Texel, const N: usize> Image<T, N> {
    /// All the texels.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut texels = vec![T::zeroed(); self.extents.linear()?];
        self.read([0; N], self.extents, &mut texels)?;
        Ok(texels)
    }

    /// Copies the box of `extents` at `origin` to `host`, which must have its length.
    pub fn read(
        &self,
        origin: [usize; N],
        extents: impl Into<Extents<N>>,
        host: &mut [T],
    ) -> Result<()> {
        let region = self.region(origin, extents.into())?.holding(host.len())?;
        self.queue.check_batch()?;
        if region.len == 0 {
            return Ok(());
        }
        // SAFETY: the box is inside the image, `host` is as large, and the call blocks. Any bytes
        // make a valid texel.
        unsafe {
            call!(clEnqueueReadImage(
                self.queue.raw(),
                self.handle.raw(),
                CL_BLOCKING,
                region.origin.as_ptr(),
                region.extents.as_ptr(),
                0,
                0,
                host.as_mut_ptr().cast(),
                0,
                null(),
                null_mut(),
            ))
        }
    }

    /// Copies `host` to the box of `extents` at `origin`, which must have its length.
    pub fn write(
        &mut self,
        origin: [usize; N],
        extents: impl Into<Extents<N>>,
        host: &[T],
    ) -> Result<()> {
        let region = self.region(origin, extents.into())?.holding(host.len())?;
        if region.len == 0 {
            return Ok(());
        }
        // SAFETY: the box is inside the image, `host` is as large, and the call blocks. The driver
        // only reads through the pointer.
        unsafe {
            call!(clEnqueueWriteImage(
                self.queue.raw(),
                self.handle.raw(),
                CL_BLOCKING,
                region.origin.as_ptr(),
                region.extents.as_ptr(),
                0,
                0,
                host.as_ptr().cast_mut().cast(),
                0,
                null(),
                null_mut(),
            ))
        }
    }

    /// Fills the box of `extents` at `origin` from that at `source_origin` in `source`, which must
    /// have the same format.
    pub fn copy_from(
        &mut self,
        origin: [usize; N],
        extents: impl Into<Extents<N>>,
        source: &Self,
        source_origin: [usize; N],
    ) -> Result<()> {
        self.same_queue(&source.queue)?;
        if self.format != source.format {
            let problem = format!("its format is {}, not {}", source.format, self.format);
            return Err(Error::InvalidArgument { name: "source", problem });
        }
        let extents = extents.into();
        let (to, from) = (self.region(origin, extents)?, source.region(source_origin, extents)?);
        if to.len == 0 {
            return Ok(());
        }
        // SAFETY: both boxes are inside their images, and one is borrowed exclusively.
        unsafe {
            call!(clEnqueueCopyImage(
                self.queue.raw(),
                source.handle.raw(),
                self.handle.raw(),
                from.origin.as_ptr(),
                to.origin.as_ptr(),
                to.extents.as_ptr(),
                0,
                null(),
                null_mut(),
            ))
        }
    }

    /// Fills the box of `extents` at `origin` from `source`, which must have its length.
    pub fn copy_from_buffer<'s>(
        &mut self,
        origin: [usize; N],
        extents: impl Into<Extents<N>>,
        source: impl Into<Slice<'s, T>>,
    ) -> Result<()> {
        let source = source.into();
        self.same_queue(source.queue())?;
        let region = self.region(origin, extents.into())?.holding(source.len())?;
        if region.len == 0 {
            return Ok(());
        }
        let (memory, offset, _) = source.region();
        // SAFETY: the box is inside the image, and the slice is as large.
        unsafe {
            call!(clEnqueueCopyBufferToImage(
                self.queue.raw(),
                memory,
                self.handle.raw(),
                offset,
                region.origin.as_ptr(),
                region.extents.as_ptr(),
                0,
                null(),
                null_mut(),
            ))
        }
    }

    /// Copies the box of `extents` at `origin` to `target`, which must have its length.
    pub fn copy_to_buffer<'s>(
        &self,
        origin: [usize; N],
        extents: impl Into<Extents<N>>,
        target: impl Into<SliceMut<'s, T>>,
    ) -> Result<()> {
        let (mut target, extents) = (target.into(), extents.into());
        self.same_queue(target.queue())?;
        let region = self.region(origin, extents)?.holding(target.len())?;
        if region.len == 0 {
            return Ok(());
        }
        let (memory, offset, _) = target.as_slice().region();
        if offset > 0 && self.queue.device().quirks().scales_image_copy_offsets {
            // SAFETY: the first copy writes it whole.
            let mut whole = unsafe { self.queue.uninitialized(region.len)? };
            self.copy_to_buffer(origin, extents, &mut whole)?;
            return target.copy_from(&whole);
        }
        // SAFETY: the box is inside the image, and the slice is as large and borrowed exclusively.
        unsafe {
            call!(clEnqueueCopyImageToBuffer(
                self.queue.raw(),
                self.handle.raw(),
                memory,
                region.origin.as_ptr(),
                region.extents.as_ptr(),
                offset,
                0,
                null(),
                null_mut(),
            ))
        }
    }

    pub(super) fn zero(&mut self) -> Result<()> {
        let region = self.region([0; N], self.extents)?;
        // Four zero words are black as floats and as integers alike.
        let black = [0u32; 4];
        // SAFETY: the box is the whole image, and the colour is copied before the call returns.
        self.queue.fill_with(|event| unsafe {
            call!(clEnqueueFillImage(
                self.queue.raw(),
                self.handle.raw(),
                black.as_ptr().cast(),
                region.origin.as_ptr(),
                region.extents.as_ptr(),
                0,
                null(),
                event,
            ))
        })
    }

    fn same_queue(&self, other: &Queue) -> Result<()> {
        if self.queue == *other { Ok(()) } else { Err(Error::QueueMismatch) }
    }

    fn region(&self, origin: [usize; N], extents: Extents<N>) -> Result<Region> {
        let fits = |axis: usize| {
            origin[axis].checked_add(extents[axis]).is_some_and(|end| end <= self.extents[axis])
        };
        if !(0..N).all(fits) {
            let problem =
                format!("{extents} at {origin:?} is not inside an image of {}", self.extents);
            return Err(Error::InvalidArgument { name: "extents", problem });
        }
        let mut region = Region { origin: [0; 3], extents: [1; 3], len: extents.linear()? };
        region.origin[..N].copy_from_slice(&origin);
        region.extents[..N].copy_from_slice(extents.as_slice());
        Ok(region)
    }
}

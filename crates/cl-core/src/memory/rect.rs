//! Copies of a box out of one array into another.

use super::transfer::same_length;
use super::{Slice, SliceMut};
use crate::driver::call;
use crate::{Element, Error, Extents, Result};
use cl3::types::CL_BLOCKING;
use std::array;
use std::ptr::{null, null_mut};

/// A box of elements in an array of 1, 2 or 3 dimensions, of which dimension 0 varies fastest.
///
/// ```
/// use cl_core::{Queue, Rect};
///
/// // Two rows of three.
/// let matrix = Queue::best()?.upload(&[1u32, 2, 3, 4, 5, 6])?;
/// let mut column = [0; 2];
/// matrix.read_rect(Rect::new([3, 2], [1, 0], [1, 2])?, &mut column, Rect::whole([1, 2]))?;
/// assert_eq!(column, [2, 5]);
/// # Ok::<(), cl_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect<const N: usize> {
    array: Extents<N>,
    origin: [usize; N],
    extents: Extents<N>,
}

/// A box as OpenCL wants it: in three dimensions, of which the first counts bytes.
struct Placed {
    origin: [usize; 3],
    region: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
}

impl<const N: usize> Rect<N> {
    /// The box of `extents` at `origin` in an array whose extents are `array`. It is an error if
    /// the box sticks out.
    pub fn new(
        array: impl Into<Extents<N>>,
        origin: [usize; N],
        extents: impl Into<Extents<N>>,
    ) -> Result<Self> {
        let (array, extents) = (array.into(), extents.into());
        if (0..N).any(|i| origin[i].checked_add(extents[i]).is_none_or(|end| end > array[i])) {
            let problem = format!("{extents} at {origin:?} is not inside an array of {array}");
            return Err(Error::InvalidArgument { name: "extents", problem });
        }
        Ok(Self { origin, extents, ..Self::whole(array) })
    }

    /// All of an array.
    pub fn whole(array: impl Into<Extents<N>>) -> Self {
        const { assert!(N >= 1 && N <= 3, "a rectangular copy has 1, 2 or 3 dimensions") };
        let array = array.into();
        Self { array, origin: [0; N], extents: array }
    }

    /// The box in an array of `len` elements that starts at byte `offset`; `None` if it is empty.
    fn place<T>(self, offset: usize, len: usize) -> Result<Option<Placed>> {
        same_length(self.array.linear()?, len)?;
        let Some(first) = self.array.index_of(self.origin).filter(|_| !self.is_empty()) else {
            return Ok(None);
        };
        let padded = |sizes: Extents<N>| array::from_fn(|i| if i < N { sizes[i] } else { 1 });
        let ([width, rows, layers], [array_width, array_rows, _]) =
            (padded(self.extents), padded(self.array));
        let row_pitch = array_width * size_of::<T>();
        Ok(Some(Placed {
            origin: [offset + first * size_of::<T>(), 0, 0],
            region: [width * size_of::<T>(), rows, layers],
            row_pitch,
            slice_pitch: row_pitch * array_rows,
        }))
    }

    fn is_empty(self) -> bool {
        self.extents.iter().any(|size| *size == 0)
    }
}

/// Places two boxes of the same extents, each in an array at a byte offset and with a length.
fn place_both<T, const N: usize>(
    boxes: [(Rect<N>, usize, usize); 2],
) -> Result<Option<(Placed, Placed)>> {
    let [first, second] = boxes.map(|(rect, ..)| rect.extents);
    if first != second {
        let problem = format!("one box is {first} and the other {second}");
        return Err(Error::InvalidArgument { name: "to", problem });
    }
    let [first, second] = boxes.map(|(rect, offset, len)| rect.place::<T>(offset, len));
    Ok(first?.zip(second?))
}

/// Calls `clEnqueueReadBufferRect` or `clEnqueueWriteBufferRect`, and blocks.
macro_rules! host_rect {
    ($name:ident, $queue:expr, $memory:expr, $on_device:expr, $host:expr, $on_host:expr) => {
        call!($name(
            $queue.raw(),
            $memory,
            CL_BLOCKING,
            $on_device.origin.as_ptr(),
            $on_host.origin.as_ptr(),
            $on_device.region.as_ptr(),
            $on_device.row_pitch,
            $on_device.slice_pitch,
            $on_host.row_pitch,
            $on_host.slice_pitch,
            $host.cast(),
            0,
            null(),
            null_mut(),
        ))
    };
}

impl<T: Element> Slice<'_, T> {
    pub(super) fn download_rect<const N: usize>(
        self,
        from: Rect<N>,
        host: &mut [T],
        to: Rect<N>,
    ) -> Result<()> {
        let (memory, offset, _) = self.region();
        let boxes = place_both::<T, N>([(from, offset, self.len), (to, 0, host.len())])?;
        self.queue.check_batch()?;
        let Some((from, to)) = boxes else { return Ok(()) };
        // SAFETY: each box is inside its array, and the call blocks.
        unsafe {
            host_rect!(clEnqueueReadBufferRect, self.queue, memory, from, host.as_mut_ptr(), to)
        }
    }
}

impl<T: Element> SliceMut<'_, T> {
    pub(super) fn upload_rect<const N: usize>(
        self,
        to: Rect<N>,
        host: &[T],
        from: Rect<N>,
    ) -> Result<()> {
        let (memory, offset, _) = self.0.region();
        let boxes = place_both::<T, N>([(from, 0, host.len()), (to, offset, self.len())])?;
        let Some((from, to)) = boxes else { return Ok(()) };
        // SAFETY: each box is inside its array, and the call blocks.
        unsafe {
            host_rect!(clEnqueueWriteBufferRect, self.queue(), memory, to, host.as_ptr(), from)
        }
    }

    pub(super) fn copy_rect<const N: usize>(
        self,
        to: Rect<N>,
        source: Slice<'_, T>,
        from: Rect<N>,
    ) -> Result<()> {
        if self.queue() != source.queue {
            return Err(Error::QueueMismatch);
        }
        let ((target, to_offset, _), (memory, offset, _)) = (self.0.region(), source.region());
        let boxes = place_both::<T, N>([(from, offset, source.len), (to, to_offset, self.len())])?;
        let Some((placed_from, placed_to)) = boxes else { return Ok(()) };
        if memory == target {
            // Within one buffer, OpenCL allows only arrays of the same pitches.
            let packed = Rect::whole(from.extents);
            // SAFETY: the first copy writes the buffer whole.
            let mut between = unsafe { source.queue.uninitialized(from.extents.linear()?)? };
            between.copy_rect_from(packed, source, from)?;
            return self.copy_rect(to, between.as_slice(), packed);
        }
        // SAFETY: each box is inside its array, and the target is borrowed exclusively.
        unsafe {
            call!(clEnqueueCopyBufferRect(
                source.queue.raw(),
                memory,
                target,
                placed_from.origin.as_ptr(),
                placed_to.origin.as_ptr(),
                placed_to.region.as_ptr(),
                placed_from.row_pitch,
                placed_from.slice_pitch,
                placed_to.row_pitch,
                placed_to.slice_pitch,
                0,
                null(),
                null_mut(),
            ))
        }
    }
}

//! Borrowed ranges of buffers, and the methods that they share with buffers.

use super::{Block, Buffer, HostMemory, Rect, Transfer, TransferError};
use crate::{Element, Queue, Result};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

/// A range of a [`Buffer`], to read.
pub struct Slice<'a, T> {
    pub(super) queue: &'a Queue,
    block: &'a Block,
    start: usize,
    pub(super) len: usize,
    element: PhantomData<&'a [T]>,
}

/// A range of a [`Buffer`], to write.
pub struct SliceMut<'a, T>(pub(super) Slice<'a, T>, PhantomData<&'a mut [T]>);

impl<'a, T: Element> Slice<'a, T> {
    /// # Safety
    /// `block` is from the pool of `queue`, and holds `len` valid elements.
    #[doc(hidden)]
    pub unsafe fn from_block(queue: &'a Queue, block: &'a Block, len: usize) -> Self {
        Self { queue, block, start: 0, len, element: PhantomData }
    }

    /// # Safety
    /// Nothing else relies on these elements staying as they are.
    #[doc(hidden)]
    pub unsafe fn assume_exclusive(self) -> SliceMut<'a, T> {
        SliceMut(self, PhantomData)
    }

    /// # Safety
    /// Every `T` here is a valid `U`, and what is written as a `U` is a valid `T`.
    #[doc(hidden)]
    pub unsafe fn transmute<U: Element>(self) -> Slice<'a, U> {
        assert_eq!(size_of::<T>(), size_of::<U>());
        let Self { queue, block, start, len, .. } = self;
        Slice { queue, block, start, len, element: PhantomData }
    }

    /// # Safety
    /// The host never reads the bytes, some of which may be padding.
    #[doc(hidden)]
    pub unsafe fn bytes(self) -> Slice<'a, u8> {
        let [start, len] = [self.start, self.len].map(|count| count * size_of::<T>());
        Slice { queue: self.queue, block: self.block, start, len, element: PhantomData }
    }

    /// The memory, and the index in it of the first element.
    #[doc(hidden)]
    pub fn location(self) -> (&'a Block, usize) {
        (self.block, self.start)
    }

    /// The queue that the buffer belongs to.
    pub fn queue(self) -> &'a Queue {
        self.queue
    }

    /// A part of the slice, or `None` if `range` is not inside it.
    pub fn get(self, range: impl RangeBounds<usize>) -> Option<Self> {
        let start = match range.start_bound() {
            Bound::Included(start) => *start,
            Bound::Excluded(start) => start.checked_add(1)?,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(end) => end.checked_add(1)?,
            Bound::Excluded(end) => *end,
            Bound::Unbounded => self.len,
        };
        (start <= end && end <= self.len).then(|| Self {
            start: self.start + start,
            len: end - start,
            ..self
        })
    }

    /// A part of the slice.
    ///
    /// # Panics
    /// If `range` is not inside it.
    #[track_caller]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        match self.get(bounds) {
            Some(part) => part,
            None => panic!("range {bounds:?} is out of range for a length of {}", self.len),
        }
    }

    /// The slice itself, as the other kinds of [`AsSlice`] give it.
    pub fn as_slice(self) -> Self {
        self
    }
}

impl<'a, T: Element> SliceMut<'a, T> {
    /// The same range, to read.
    pub fn as_slice(&self) -> Slice<'_, T> {
        self.0
    }

    /// The same range, borrowed for a shorter time.
    pub fn as_slice_mut(&mut self) -> SliceMut<'_, T> {
        SliceMut(self.0, PhantomData)
    }

    /// The same range, to read for as long as it was borrowed.
    pub fn into_slice(self) -> Slice<'a, T> {
        self.0
    }
}

/// Methods of everything that can be read.
macro_rules! reading {
    ($($container:ty),*) => {$(
        impl<T: Element> $container {
            /// The number of elements.
            pub fn len(&self) -> usize {
                AsSlice::as_slice(self).len
            }

            /// Whether there are no elements.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// Waits for the queue, and copies the elements to the host.
            pub fn to_vec(&self) -> Result<Vec<T>> {
                AsSlice::as_slice(self).download()
            }

            /// Waits for the queue, and copies the elements to a row-major array of `shape`, which
            /// holds as many. It needs the feature `ndarray`.
            #[cfg(feature = "ndarray")]
            pub fn to_array<D: ndarray::Dimension>(
                &self,
                shape: impl ndarray::IntoDimension<Dim = D>,
            ) -> Result<ndarray::Array<T, D>> {
                AsSlice::as_slice(self).download_array(shape)
            }

            /// Waits for the queue, and copies the elements to `host`, which has the same length.
            pub fn read(&self, host: &mut [T]) -> Result<()> {
                AsSlice::as_slice(self).download_to(host)
            }

            /// Waits for the queue, and copies one element to the host.
            pub fn read_at(&self, index: usize) -> Result<T> {
                AsSlice::as_slice(self).download_one(index)
            }

            /// Starts to copy the elements to `host`, which has the same length, and does not wait.
            pub fn read_async<H: HostMemory<T>>(
                &self,
                host: H,
            ) -> Result<Transfer<H>, TransferError<H>> {
                AsSlice::as_slice(self).start_download(host)
            }

            /// Waits for the queue, and copies the part `from` of these elements to the part `to`
            /// of `host`.
            pub fn read_rect<const N: usize>(
                &self,
                from: Rect<N>,
                host: &mut [T],
                to: Rect<N>,
            ) -> Result<()> {
                AsSlice::as_slice(self).download_rect(from, host, to)
            }

            /// A copy that belongs to `queue`, which may be on another device.
            pub fn copy_to(&self, queue: &Queue) -> Result<Buffer<T>> {
                AsSlice::as_slice(self).duplicate(queue)
            }
        }

        impl<T: Element> sealed::Sealed for $container {}
    )*};
}

/// Methods of everything that can be written.
macro_rules! writing {
    ($($container:ty),*) => {$(
        impl<T: Element> $container {
            /// The queue that the buffer belongs to.
            pub fn queue(&self) -> &Queue {
                self.as_slice().queue()
            }

            /// A part to read, or `None` if `range` is out of range.
            pub fn get(&self, range: impl RangeBounds<usize>) -> Option<Slice<'_, T>> {
                self.as_slice().get(range)
            }

            /// A part to write, or `None` if `range` is out of range.
            pub fn get_mut(&mut self, range: impl RangeBounds<usize>) -> Option<SliceMut<'_, T>> {
                self.as_slice().get(range).map(|part| SliceMut(part, PhantomData))
            }

            /// A part to read.
            ///
            /// # Panics
            /// If `range` is out of range.
            #[track_caller]
            pub fn slice(&self, range: impl RangeBounds<usize>) -> Slice<'_, T> {
                self.as_slice().slice(range)
            }

            /// A part to write.
            ///
            /// # Panics
            /// If `range` is out of range.
            #[track_caller]
            pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> SliceMut<'_, T> {
                SliceMut(self.as_slice().slice(range), PhantomData)
            }

            /// The elements before `middle` and those from it on, to write.
            ///
            /// # Panics
            /// If `middle` is past the end.
            #[track_caller]
            pub fn split_at_mut(&mut self, middle: usize) -> (SliceMut<'_, T>, SliceMut<'_, T>) {
                let (front, back) = (self.slice(..middle), self.slice(middle..));
                (SliceMut(front, PhantomData), SliceMut(back, PhantomData))
            }

            /// Waits for the queue, and copies in the elements of `host`, which has the same length.
            pub fn write(&mut self, host: &[T]) -> Result<()> {
                self.as_slice_mut().upload(host)
            }

            /// Starts to copy in the elements of `host`, which has the same length, and does not
            /// wait. Later work of the queue sees them.
            pub fn write_async<H: HostMemory<T>>(
                &mut self,
                host: H,
            ) -> Result<Transfer<H>, TransferError<H>> {
                self.as_slice_mut().start_upload(host)
            }

            /// Waits for the queue, and fills the part `to` of these elements from the part `from`
            /// of `host`.
            pub fn write_rect<const N: usize>(
                &mut self,
                to: Rect<N>,
                host: &[T],
                from: Rect<N>,
            ) -> Result<()> {
                self.as_slice_mut().upload_rect(to, host, from)
            }

            /// Fills the part `to` of these elements from the part `from` of `source`, which has
            /// the same queue.
            pub fn copy_rect_from<'s, const N: usize>(
                &mut self,
                to: Rect<N>,
                source: impl Into<Slice<'s, T>>,
                from: Rect<N>,
            ) -> Result<()> {
                self.as_slice_mut().copy_rect(to, source.into(), from)
            }

            /// Copies in the elements of `source`, which has the same length and queue.
            pub fn copy_from<'s>(&mut self, source: impl Into<Slice<'s, T>>) -> Result<()> {
                self.as_slice_mut().copy(source.into())
            }
        }

        impl<T: Element> AsSlice for $container {
            type Item = T;

            fn as_slice(&self) -> Slice<'_, T> {
                self.as_slice()
            }
        }

        impl<T: Element> AsSliceMut for $container {
            fn as_slice_mut(&mut self) -> SliceMut<'_, T> {
                self.as_slice_mut()
            }
        }
    )*};
}

reading!(Buffer<T>, Slice<'_, T>, SliceMut<'_, T>);
writing!(Buffer<T>, SliceMut<'_, T>);

mod sealed {
    pub trait Sealed {}
}

/// Device memory that can be read: a [`Buffer`], [`Slice`] or [`SliceMut`].
pub trait AsSlice: sealed::Sealed {
    /// The type of the elements.
    type Item: Element;

    /// All the elements, to read.
    fn as_slice(&self) -> Slice<'_, Self::Item>;
}

/// Device memory that can be written: a [`Buffer`] or [`SliceMut`].
pub trait AsSliceMut: AsSlice {
    /// All the elements, to write.
    fn as_slice_mut(&mut self) -> SliceMut<'_, Self::Item>;
}

impl<T: Element> AsSlice for Slice<'_, T> {
    type Item = T;

    fn as_slice(&self) -> Slice<'_, T> {
        *self
    }
}

impl<'a, S: AsSlice> From<&'a S> for Slice<'a, S::Item> {
    fn from(source: &'a S) -> Self {
        source.as_slice()
    }
}

impl<'a, S: AsSliceMut> From<&'a mut S> for SliceMut<'a, S::Item> {
    fn from(source: &'a mut S) -> Self {
        source.as_slice_mut()
    }
}

impl<T> Clone for Slice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<'_, T> {}

impl<T> fmt::Debug for Slice<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, range) = (std::any::type_name::<T>(), self.start..self.start + self.len);
        write!(f, "Slice<{name}>({range:?} on {})", self.queue.device())
    }
}

impl<T> fmt::Debug for SliceMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SliceMut").field(&self.0).finish()
    }
}

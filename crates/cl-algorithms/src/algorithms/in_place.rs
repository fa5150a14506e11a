//! Changing and moving the elements of a slice.

use crate::closure::{Body, Func, cl};
use crate::engine::map;
use crate::sequence::sink::{Backward, Fields};
use crate::sequence::{IntoIndexed, same_length};
use crate::{Collect, ColumnsMut, Generate, IndexedSequence, Iterate, Sequence, ShapedMut};
use cl_core::{AsSliceMut, Element, Result, Slice, SliceMut};

/// Changes a buffer or slice. Unless a method says otherwise, it takes one pass and no scratch, and
/// does not wait.
pub trait InPlace: AsSliceMut {
    /// Sets every element to `value`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.zeroed(3)?;
    /// values.slice_mut(1..).fill(7u32)?;
    /// assert_eq!(values.to_vec()?, [0, 7, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "fill_n", alias = "uninitialized_fill")]
    fn fill(&mut self, value: Self::Item) -> Result<()> {
        let (items, out) = aliased(self);
        items.queue().repeat(value, items.len()).collect_into(out).map(drop)
    }

    /// Replaces each element by what `function` makes of it. To read others beside it, see
    /// [`zip_mut_with`](Self::zip_mut_with), and to change several columns, [`ColumnsMut::map_in_place`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3])?;
    /// values.map_in_place(cl!(|x| x * x))?;
    /// assert_eq!(values.to_vec()?, [1, 4, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "replace", alias = "replace_if")]
    fn map_in_place<B>(&mut self, function: Func<(Self::Item,), Self::Item, B>) -> Result<()>
    where
        B: Body<(Self::Item,), Self::Item>,
    {
        let (items, out) = aliased(self);
        map::run(&items.iter().map(function), &out)
    }

    /// Replaces each element by what `function` makes of it and of the item of `other` at its index.
    /// `other` is a sequence, a slice or a borrowed buffer; [`zip`](crate::zip) makes one of several.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (x, mut y) = (queue.upload(&[1.0f32, 2.0])?, queue.upload(&[10.0f32, 20.0])?);
    /// let a = 3.0f32;
    /// y.zip_mut_with(&x, cl!(|y, x| y + a * x))?;
    /// assert_eq!(y.to_vec()?, [13.0, 26.0]);
    /// y.zip_mut_with(zip((&x, x.iter().rev()))?, cl!(|y, (p, q)| y - p * q))?;
    /// assert_eq!(y.to_vec()?, [11.0, 24.0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::LengthMismatch`](crate::Error::LengthMismatch) unless both have one length.
    #[doc(alias = "axpy", alias = "saxpy", alias = "scaled_add", alias = "transform")]
    fn zip_mut_with<S: IntoIndexed, B: Body<(Self::Item, S::Item), Self::Item>>(
        &mut self,
        other: S,
        function: Func<(Self::Item, S::Item), Self::Item, B>,
    ) -> Result<()> {
        let ((items, out), other) = (aliased(self), other.into_indexed());
        same_length(items.len(), other.len())?;
        map::run(&items.iter().zip(other).map(cl!(|(own, other)| function(own, other))), &out)
    }

    /// Reverses the order of the elements.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3])?;
    /// values.reverse()?;
    /// assert_eq!(values.to_vec()?, [3, 2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn reverse(&mut self) -> Result<()> {
        let (items, mut out) = aliased(self);
        let (front, back) = out.split_at_mut(items.len() / 2);
        let swapped = items.iter().rev().zip(items.slice(..front.len()).iter());
        map::run(&swapped, &Fields::new((front, Backward(back))))
    }

    /// Moves the first `count` elements to the end. Two passes, and scratch for the elements.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3])?;
    /// values.rotate_left(1)?;
    /// assert_eq!(values.to_vec()?, [2, 3, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `count` is above the length.
    #[doc(alias = "rotate")]
    #[track_caller]
    fn rotate_left(&mut self, count: usize) -> Result<()> {
        let mut items = self.as_slice_mut();
        let len = items.len();
        assert!(count <= len, "cannot rotate {len} elements by {count}");
        let before = items.copy_to(items.queue())?;
        items.slice_mut(..len - count).copy_from(before.slice(count..))?;
        items.slice_mut(len - count..).copy_from(before.slice(..count))
    }

    /// Moves the last `count` elements to the front. Two passes, and scratch for the elements.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3])?;
    /// values.rotate_right(1)?;
    /// assert_eq!(values.to_vec()?, [3, 1, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `count` is above the length.
    #[track_caller]
    fn rotate_right(&mut self, count: usize) -> Result<()> {
        let len = self.as_slice().len();
        assert!(count <= len, "cannot rotate {len} elements by {count}");
        self.rotate_left(len - count)
    }

    /// Exchanges the elements with those of `other`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut left, mut right) = (queue.upload(&[1u32, 2])?, queue.upload(&[3, 4])?);
    /// left.swap_with_slice(&mut right)?;
    /// assert_eq!((left.to_vec()?, right.to_vec()?), (vec![3, 4], vec![1, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::LengthMismatch`](crate::Error::LengthMismatch) unless both have one length.
    #[doc(alias = "swap_ranges")]
    fn swap_with_slice<'o>(&mut self, other: impl Into<SliceMut<'o, Self::Item>>) -> Result<()> {
        (self.as_slice_mut(), other.into()).map_in_place(cl!(|(a, b)| (b, a)))
    }

    /// As [`shaped`](Iterate::shaped), for a view through which the elements can change.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3, 4])?;
    /// values.shaped_mut([2, 2])?.slice_axis(Axis(1), ..1)?.fill(0)?;
    /// assert_eq!(values.to_vec()?, [0, 2, 0, 4]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn shaped_mut<const N: usize>(
        &mut self,
        shape: [usize; N],
    ) -> Result<ShapedMut<'_, Self::Item, N>> {
        ShapedMut::new(self.as_slice_mut(), shape)
    }
}

impl<S: AsSliceMut> InPlace for S {}

/// The same elements to read and to write, for a kernel in which the one work-item that writes an
/// element is the last to read it.
pub(crate) fn aliased<T: Element>(
    items: &mut (impl AsSliceMut<Item = T> + ?Sized),
) -> (Slice<'_, T>, SliceMut<'_, T>) {
    let items = items.as_slice_mut().into_slice();
    // SAFETY: the elements are borrowed exclusively, so only the caller sees them change.
    (items, unsafe { items.assume_exclusive() })
}

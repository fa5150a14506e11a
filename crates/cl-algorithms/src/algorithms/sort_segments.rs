//! Sorting many segments at once.

use super::codes::Whole;
use super::sort_by::{with_items, with_pairs};
use crate::closure::{Body, Func, Integer};
use crate::engine::merge::sort::Sorting;
use crate::engine::segments::Offsets;
use crate::key::Ordered;
use crate::{Iterate, Sort, SortKey};
use cl_core::{AsSliceMut, Element, Result, Slice, SliceMut};
use std::cmp::Ordering;

/// Stable sorts of each segment of a buffer or slice.
///
/// Segment `i` is `offsets[i]..offsets[i + 1]`, and elements that lie in none stay as they are.
/// Offsets that decrease or pass the end give [`Fault::InvalidOffsets`](crate::Fault) before
/// anything has moved, so these calls wait.
///
/// Segments of up to a few hundred elements take one pass. Those of thousands take one more for
/// each doubling, with scratch of about the size of all the elements. In the built-in order, the
/// longest go to the radix sort. A comparator has the duties that it has in [`SortBy`](super::SortBy).
pub trait SortSegments: AsSliceMut {
    /// Sorts each segment from the smallest up, in the order of [`SortKey`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut values, offsets) = (queue.upload(&[9u32, 4, 3, 1, 2])?, queue.upload(&[0u32, 2, 5])?);
    /// values.sort_segments(&offsets)?;
    /// assert_eq!(values.to_vec()?, [4, 9, 1, 2, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceSegmentedSort", alias = "DeviceSegmentedRadixSort")]
    #[track_caller]
    fn sort_segments<'s, O: Integer>(&mut self, offsets: impl Into<Slice<'s, O>>) -> Result<()>
    where
        Self::Item: SortKey,
    {
        let (mut items, offsets) = (self.as_slice_mut(), offsets.into().iter());
        let long = Sorting::new(&items.iter(), &items, &Self::Item::compare())?
            .segments(Offsets::of(&offsets), true)?;
        long.into_iter().try_for_each(|segment| items.slice_mut(segment).sort())
    }

    /// Sorts each segment by a comparator.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut values, offsets) = (queue.upload(&[4u32, 9, 3, 1, 2])?, queue.upload(&[0u32, 2, 5])?);
    /// values.sort_segments_by(&offsets, cl!(|a, b| b.cmp(&a)))?;
    /// assert_eq!(values.to_vec()?, [9, 4, 3, 2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn sort_segments_by<'s, O: Integer, B>(
        &mut self,
        offsets: impl Into<Slice<'s, O>>,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Ordering>,
    {
        let offsets = offsets.into().iter();
        let offsets = Offsets::of(&offsets);
        with_items(Whole, self.as_slice_mut(), compare, |sorting| {
            sorting.segments(offsets, false).map(drop)
        })
    }

    /// Sorts each segment of these keys, and moves each of `values` with its key.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[9u32, 4, 2, 1])?, queue.upload(&[0u32, 1, 2, 3])?);
    /// keys.sort_segments_pairs(&mut rows, &queue.upload(&[0u32, 2, 4])?)?;
    /// assert_eq!(rows.to_vec()?, [1, 0, 3, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn sort_segments_pairs<'v, 's, V: Element, O: Integer>(
        &mut self,
        values: impl Into<SliceMut<'v, V>>,
        offsets: impl Into<Slice<'s, O>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        let (mut keys, mut values) = (self.as_slice_mut(), values.into());
        let (offsets, compare) = (offsets.into().iter(), Self::Item::compare());
        let offsets = Offsets::of(&offsets);
        let long = with_pairs(keys.as_slice_mut(), values.as_slice_mut(), compare, |sorting| {
            sorting.segments(offsets, true)
        })?;
        long.into_iter().try_for_each(|segment| {
            keys.slice_mut(segment.clone()).sort_pairs(values.slice_mut(segment))
        })
    }

    /// As [`sort_segments_pairs`](Self::sort_segments_pairs), by a comparator of the keys.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[4u32, 9, 2, 1])?, queue.upload(&[0u32, 1, 2, 3])?);
    /// let offsets = queue.upload(&[0u32, 2, 4])?;
    /// keys.sort_segments_pairs_by(&mut rows, &offsets, cl!(|a, b| b.cmp(&a)))?;
    /// assert_eq!(rows.to_vec()?, [1, 0, 2, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn sort_segments_pairs_by<'v, 's, V: Element, O: Integer, B>(
        &mut self,
        values: impl Into<SliceMut<'v, V>>,
        offsets: impl Into<Slice<'s, O>>,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Ordering>,
    {
        let offsets = offsets.into().iter();
        let offsets = Offsets::of(&offsets);
        with_pairs(self.as_slice_mut(), values.into(), compare, |sorting| {
            sorting.segments(offsets, false).map(drop)
        })
    }
}

impl<S: AsSliceMut> SortSegments for S {}

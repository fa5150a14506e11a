//! Totals within segments.

use crate::closure::{Body, Func, Integer};
use crate::codegen::Constant;
use crate::engine::scan::Kind;
use crate::engine::segments::{self, Fold, Offsets};
use crate::sequence::same_length;
use crate::{IndexedSequence, Iterate};
use cl_core::{Buffer, Element, Result, Slice, SliceMut};

/// Reductions and scans of each segment of an [`IndexedSequence`].
///
/// Segment `i` is `offsets[i]..offsets[i + 1]`, and may be empty. The items before the first offset,
/// and those from the last on, are each scanned as one more segment; a reduction reads them and
/// drops their totals. Offsets that decrease or pass the end give
/// [`Fault::InvalidOffsets`](crate::Fault), so these calls wait, except in a batch.
///
/// The operator must be associative, but need not be commutative. Time follows the number of items
/// plus that of segments, however they are spread. Both take one pass and next to no scratch,
/// except that a scan on a CPU reads long segments twice. Float results have the same bits on every
/// run, on one device and strategy. Each `_into` form needs an `out` of just the result's length.
pub trait Segments: IndexedSequence<Item: Element> {
    /// For each segment, the total of `initial` and its items.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let offsets = queue.upload(&[0u32, 2, 2, 5])?;
    /// let sums = queue.range(1..6u32).reduce_segments(&offsets, 0, cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [3, 0, 12]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceSegmentedReduce")]
    #[track_caller]
    fn reduce_segments<'s, O: Integer, B>(
        self,
        offsets: impl Into<Slice<'s, O>>,
        initial: Self::Item,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_new(self, offsets.into(), Fold::Reduce(&Constant(initial)), operator)
    }

    /// As [`reduce_segments`](Self::reduce_segments), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (offsets, mut sums) = (queue.upload(&[0u32, 2, 5])?, queue.zeroed(2)?);
    /// queue.range(1..6u32).reduce_segments_into(&offsets, 10, cl!(|a, b| a + b), &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [13, 22]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn reduce_segments_into<'s, 'o, O: Integer, B>(
        self,
        offsets: impl Into<Slice<'s, O>>,
        initial: Self::Item,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_slice(self, offsets.into(), Fold::Reduce(&Constant(initial)), operator, out.into())
    }

    /// For each item, the total of its segment up to and including it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let offsets = queue.upload(&[0u32, 2, 5])?;
    /// let sums = queue.range(1..6u32).inclusive_scan_segments(&offsets, cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [1, 3, 3, 7, 12]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceSegmentedScan")]
    #[track_caller]
    fn inclusive_scan_segments<'s, O: Integer, B>(
        self,
        offsets: impl Into<Slice<'s, O>>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_new(self, offsets.into(), Fold::Scan(Kind::Inclusive(None)), operator)
    }

    /// As [`inclusive_scan_segments`](Self::inclusive_scan_segments), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (offsets, mut sums) = (queue.upload(&[0u32, 2, 4])?, queue.zeroed(4)?);
    /// queue.range(1..5u32).inclusive_scan_segments_into(&offsets, cl!(|a, b| a + b), &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [1, 3, 3, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn inclusive_scan_segments_into<'s, 'o, O: Integer, B>(
        self,
        offsets: impl Into<Slice<'s, O>>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_slice(self, offsets.into(), Fold::Scan(Kind::Inclusive(None)), operator, out.into())
    }

    /// For each item, the total of `initial` and the items before it in its segment.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let offsets = queue.upload(&[0u32, 2, 5])?;
    /// let starts = queue.range(1..6u32).exclusive_scan_segments(&offsets, 0, cl!(|a, b| a + b))?;
    /// assert_eq!(starts.to_vec()?, [0, 1, 0, 3, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn exclusive_scan_segments<'s, O: Integer, B>(
        self,
        offsets: impl Into<Slice<'s, O>>,
        initial: Self::Item,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_new(self, offsets.into(), Fold::Scan(Kind::Exclusive(&Constant(initial))), operator)
    }

    /// As [`exclusive_scan_segments`](Self::exclusive_scan_segments), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (offsets, mut out) = (queue.upload(&[0u32, 2, 4])?, queue.zeroed(4)?);
    /// queue.range(1..5u32).exclusive_scan_segments_into(&offsets, 10, cl!(|a, b| a + b), &mut out)?;
    /// assert_eq!(out.to_vec()?, [10, 11, 10, 13]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn exclusive_scan_segments_into<'s, 'o, O: Integer, B>(
        self,
        offsets: impl Into<Slice<'s, O>>,
        initial: Self::Item,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_slice(
            self,
            offsets.into(),
            Fold::Scan(Kind::Exclusive(&Constant(initial))),
            operator,
            out.into(),
        )
    }
}

impl<S: IndexedSequence<Item: Element>> Segments for S {}

#[track_caller]
fn to_new<T: Element, O: Integer>(
    items: impl IndexedSequence<Item = T>,
    offsets: Slice<'_, O>,
    fold: Fold<'_>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
) -> Result<Buffer<T>> {
    let len = fold.results(items.len(), offsets.len());
    let mut totals = match items.queue().is_in_batch() {
        // The buffer is returned before it is known whether the offsets were refused.
        true => items.queue().zeroed(len)?,
        // SAFETY: a fold that succeeds writes every element.
        false => unsafe { items.queue().uninitialized(len)? },
    };
    to_slice(items, offsets, fold, operator, totals.as_slice_mut())?;
    Ok(totals)
}

#[track_caller]
fn to_slice<T: Element, O: Integer>(
    items: impl IndexedSequence<Item = T>,
    offsets: Slice<'_, O>,
    fold: Fold<'_>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
    out: SliceMut<'_, T>,
) -> Result<()> {
    same_length(fold.results(items.len(), offsets.len()), out.len())?;
    segments::fold(&items, Offsets::of(&offsets.iter()), fold, &operator, &out)
}

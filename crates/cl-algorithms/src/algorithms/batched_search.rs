//! Searching sorted memory for many needles at once.

use crate::closure::{Body, Func, Integer, cl};
use crate::key::Ordered;
use crate::sequence::Searches;
use crate::{Collect, Generate, Sequence, SortKey};
use cl_core::{AsSlice, Buffer, Element, Error, Result, Slice, SliceMut, Value};
use std::cmp::Ordering;

/// Searches a sorted buffer or slice for each of a [`Sequence`] of needles.
///
/// The results are a sequence too, so they fuse with what uses them: `collect` or `collect_into`
/// stores them. A needle costs `log2(len)` reads and no scratch, and sorted needles are the
/// quickest. Each `_by` form compares an element with a needle, whose type may differ.
///
/// If the elements are not in the order that a method needs, its results are unspecified, but no
/// larger than the length.
pub trait BatchedSearch: AsSlice {
    /// For each needle, the index of the first element for which `predicate(element, needle)` is
    /// false. All those for which it is true must come first.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (squares, roots) = (queue.upload(&[1u32, 4, 9, 16])?, queue.range(2..4u8));
    /// let points = squares.partition_point_each(roots, cl!(|x, root| x < (root * root) as u32));
    /// assert_eq!(points.collect()?.to_vec()?, [1, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition_point_each<S: Sequence, B: Body<(Self::Item, S::Item), bool>>(
        &self,
        needles: S,
        predicate: Func<(Self::Item, S::Item), bool, B>,
    ) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>> {
        points(elements(self.as_slice()), needles, predicate)
    }

    /// For each needle, the index of the first element that is not less than it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (sorted, needles) = (queue.upload(&[1u32, 2, 2, 5])?, queue.upload(&[2, 9])?);
    /// assert_eq!(sorted.lower_bound_each(needles.iter()).collect()?.to_vec()?, [1, 4]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "searchsorted", alias = "DeviceFind")]
    fn lower_bound_each<S: Sequence<Item = Self::Item>>(
        &self,
        needles: S,
    ) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>>
    where
        Self::Item: SortKey,
    {
        lowers(elements(self.as_slice()), needles, Self::Item::compare())
    }

    /// As [`lower_bound_each`](Self::lower_bound_each), in the order of `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (rows, ids) = (queue.upload(&[(1u32, 7u32), (3, 0)])?, queue.range(1..3u32));
    /// let bounds = rows.lower_bound_each_by(ids, cl!(|(row, _), id| row.cmp(&id)));
    /// assert_eq!(bounds.collect()?.to_vec()?, [0, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn lower_bound_each_by<S: Sequence, B: Body<(Self::Item, S::Item), Ordering>>(
        &self,
        needles: S,
        compare: Func<(Self::Item, S::Item), Ordering, B>,
    ) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>> {
        lowers(elements(self.as_slice()), needles, compare)
    }

    /// For each needle, the index of the first element that is greater than it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (sorted, needles) = (queue.upload(&[1u32, 2, 2, 5])?, queue.upload(&[2, 0])?);
    /// assert_eq!(sorted.upper_bound_each(needles.iter()).collect()?.to_vec()?, [3, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn upper_bound_each<S: Sequence<Item = Self::Item>>(
        &self,
        needles: S,
    ) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>>
    where
        Self::Item: SortKey,
    {
        uppers(elements(self.as_slice()), needles, Self::Item::compare())
    }

    /// As [`upper_bound_each`](Self::upper_bound_each), in the order of `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (rows, ids) = (queue.upload(&[(1u32, 7u32), (3, 0)])?, queue.range(2..4u32));
    /// let bounds = rows.upper_bound_each_by(ids, cl!(|(row, _), id| row.cmp(&id)));
    /// assert_eq!(bounds.collect()?.to_vec()?, [1, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn upper_bound_each_by<S: Sequence, B: Body<(Self::Item, S::Item), Ordering>>(
        &self,
        needles: S,
        compare: Func<(Self::Item, S::Item), Ordering, B>,
    ) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>> {
        uppers(elements(self.as_slice()), needles, compare)
    }

    /// For each needle, the start and the end of the elements that equal it. The start is never
    /// above the end.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (sorted, needles) = (queue.upload(&[1u32, 2, 2, 5])?, queue.upload(&[2, 3])?);
    /// assert_eq!(sorted.equal_range_each(needles.iter()).collect()?.to_vec()?, [(1, 3), (3, 3)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn equal_range_each<S: Sequence<Item = Self::Item>>(
        &self,
        needles: S,
    ) -> Searches<S, Span, impl Body<(Span, usize, S::Item), Span>>
    where
        Self::Item: SortKey,
    {
        spans(elements(self.as_slice()), needles, Self::Item::compare())
    }

    /// As [`equal_range_each`](Self::equal_range_each), in the order of `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (rows, ids) = (queue.upload(&[(1u32, 7u32), (1, 0)])?, queue.range(1..3u32));
    /// let ranges = rows.equal_range_each_by(ids, cl!(|(row, _), id| row.cmp(&id)));
    /// assert_eq!(ranges.collect()?.to_vec()?, [(0, 2), (2, 2)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn equal_range_each_by<S: Sequence, B: Body<(Self::Item, S::Item), Ordering>>(
        &self,
        needles: S,
        compare: Func<(Self::Item, S::Item), Ordering, B>,
    ) -> Searches<S, Span, impl Body<(Span, usize, S::Item), Span>> {
        spans(elements(self.as_slice()), needles, compare)
    }

    /// For each needle, its lower bound, and whether the element there equals it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (sorted, needles) = (queue.upload(&[1u32, 2, 2, 5])?, queue.upload(&[2, 3])?);
    /// let hits = sorted.binary_search_each(needles.iter());
    /// assert_eq!(hits.collect()?.to_vec()?, [(1, true), (3, false)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn binary_search_each<S: Sequence<Item = Self::Item>>(
        &self,
        needles: S,
    ) -> Searches<S, Hit, impl Body<(Hit, usize, S::Item), Hit>>
    where
        Self::Item: SortKey,
    {
        hits(elements(self.as_slice()), needles, Self::Item::compare())
    }

    /// As [`binary_search_each`](Self::binary_search_each), in the order of `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (rows, ids) = (queue.upload(&[(1u32, 7u32), (3, 0)])?, queue.range(1..3u32));
    /// let hits = rows.binary_search_each_by(ids, cl!(|(row, _), id| row.cmp(&id)));
    /// assert_eq!(hits.collect()?.to_vec()?, [(0, true), (1, false)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn binary_search_each_by<S: Sequence, B: Body<(Self::Item, S::Item), Ordering>>(
        &self,
        needles: S,
        compare: Func<(Self::Item, S::Item), Ordering, B>,
    ) -> Searches<S, Hit, impl Body<(Hit, usize, S::Item), Hit>> {
        hits(elements(self.as_slice()), needles, compare)
    }

    /// For sorted bucket numbers, where each of `buckets` buckets starts, and then where the last
    /// one ends. Numbers outside `0..buckets` are in no bucket. It makes one search for each
    /// offset, and does not wait.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let cells = queue.upload(&[0u32, 0, 2, 2, 2])?;
    /// assert_eq!(cells.bucket_offsets(4)?.to_vec()?, [0, 2, 2, 5, 5]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bucket_offsets(&self, buckets: usize) -> Result<Buffer<usize>>
    where
        Self::Item: Integer,
    {
        // SAFETY: `bucket_offsets_into` writes every element.
        let mut offsets =
            unsafe { self.as_slice().queue().uninitialized(buckets.saturating_add(1))? };
        self.bucket_offsets_into(&mut offsets)?;
        Ok(offsets)
    }

    /// As [`bucket_offsets`](Self::bucket_offsets), for one bucket fewer than `out` has elements.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut offsets = queue.zeroed(3)?;
    /// queue.upload(&[0u32, 1, 1, 7])?.bucket_offsets_into(&mut offsets)?;
    /// assert_eq!(offsets.to_vec()?, [0, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bucket_offsets_into<'o>(&self, out: impl Into<SliceMut<'o, usize>>) -> Result<()>
    where
        Self::Item: Integer,
    {
        let (numbers, out) = (self.as_slice(), out.into());
        if out.is_empty() {
            return Err(Error::OutputTooShort { len: 0, needed: 1 });
        }
        let buckets = numbers.queue().range(0..out.len());
        points(elements(numbers), buckets, is_below()).collect_into(out).map(drop)
    }
}

impl<S: AsSlice> BatchedSearch for S {}

type Span = (usize, usize);
pub(crate) type Hit = (usize, bool);
/// What is searched: the element at each index, and their number.
pub(crate) type Elements<T, B> = (Func<(usize,), T, B>, usize);
type Comparator<T, S, B> = Func<(T, <S as Sequence>::Item), Ordering, B>;

fn is_below<T: Integer>() -> Func<(T, usize), bool, impl Body<(T, usize), bool>> {
    cl!(|number: T, bucket: usize| number < T::ZERO || u64::cast_from(number) < bucket as u64)
}

/// Reads an element that is known to exist, so that only the caller's own closure can fault.
pub(super) fn element<T: Element>(
    items: Slice<'_, T>,
) -> Func<(usize,), T, impl Body<(usize,), T>> {
    cl!(|index| items[index]).infallible()
}

fn elements<T: Element>(items: Slice<'_, T>) -> Elements<T, impl Body<(usize,), T>> {
    (element(items), items.len())
}

fn points<T: Value, S: Sequence>(
    (element, len): Elements<T, impl Body<(usize,), T>>,
    needles: S,
    is_before: Func<(T, S::Item), bool, impl Body<(T, S::Item), bool>>,
) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>> {
    let narrow = cl!(|point, reach, needle| {
        point + if is_before(element(point + reach - 1), needle) { reach } else { 0 }
    });
    Searches { needles, len, narrow }
}

pub(crate) fn lowers<T: Value, S: Sequence>(
    items: Elements<T, impl Body<(usize,), T>>,
    needles: S,
    compare: Comparator<T, S, impl Body<(T, S::Item), Ordering>>,
) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>> {
    points(items, needles, cl!(|item, needle| compare(item, needle).is_lt()))
}

pub(crate) fn uppers<T: Value, S: Sequence>(
    items: Elements<T, impl Body<(usize,), T>>,
    needles: S,
    compare: Comparator<T, S, impl Body<(T, S::Item), Ordering>>,
) -> Searches<S, usize, impl Body<(usize, usize, S::Item), usize>> {
    points(items, needles, cl!(|item, needle| compare(item, needle).is_le()))
}

/// The two ends share their probes until they part.
fn spans<T: Value, S: Sequence>(
    (element, len): Elements<T, impl Body<(usize,), T>>,
    needles: S,
    compare: Comparator<T, S, impl Body<(T, S::Item), Ordering>>,
) -> Searches<S, Span, impl Body<(Span, usize, S::Item), Span>> {
    let narrow = cl!(|(start, end): Span, reach: usize, needle| {
        let at_start = compare(element(start + reach - 1), needle);
        let at_end =
            if start == end { at_start } else { compare(element(end + reach - 1), needle) };
        (
            start + if at_start.is_lt() { reach } else { 0 },
            end + if at_end.is_le() { reach } else { 0 },
        )
    });
    Searches { needles, len, narrow }
}

/// The last probe that is not less than the needle is that of the element at the lower bound.
pub(crate) fn hits<T: Value, S: Sequence>(
    (element, len): Elements<T, impl Body<(usize,), T>>,
    needles: S,
    compare: Comparator<T, S, impl Body<(T, S::Item), Ordering>>,
) -> Searches<S, Hit, impl Body<(Hit, usize, S::Item), Hit>> {
    let narrow = cl!(|(index, found): Hit, reach: usize, needle| {
        let order = compare(element(index + reach - 1), needle);
        if order.is_lt() { (index + reach, found) } else { (index, order.is_eq()) }
    });
    Searches { needles, len, narrow }
}

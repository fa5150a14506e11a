//! Sorting by a comparator.

use super::batched_search::element;
use super::codes::{Extent, Whole, permute, permute_pairs};
use super::merge::on_keys;
use super::select_by;
use crate::closure::{Body, Func, cl};
use crate::engine::merge::sort::Sorting;
use crate::prelude::*;
use crate::sequence::sink::Fields;
use crate::sequence::{same_length, same_queue};
use cl_core::{AsSliceMut, Result, Slice, SliceMut};
use std::cmp::Ordering;

/// Larger items are moved once, after their positions were sorted, and not in every pass.
const LARGEST_MERGED: usize = 128;

/// Stable merge sorts of a buffer or slice of any elements, and selection by a comparator.
///
/// A sort makes one pass to sort tiles of a few thousand elements, and one more for each doubling
/// from there. It needs scratch of about the size of what it sorts, and does not wait. Where a key
/// gives the order, the radix sorts of [`Sort`](super::Sort) are faster. Above 128 bytes, the passes move
/// only the positions of the elements.
///
/// If the comparator is not a total order, each place ends up with one of the elements, but some
/// may be repeated and others lost.
pub trait SortBy: AsSliceMut {
    /// Sorts so that no element compares as greater than the next.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[31u32, 20, 11, 40])?;
    /// values.sort_by(cl!(|a, b| (a % 10).cmp(&(b % 10))))?;
    /// assert_eq!(values.to_vec()?, [20, 40, 31, 11]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceMergeSort", alias = "inplace_merge")]
    fn sort_by<B>(&mut self, compare: Func<(Self::Item, Self::Item), Ordering, B>) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Ordering>,
    {
        with_items(Whole, self.as_slice_mut(), compare, |sorting| sorting.whole())
    }

    /// Sorts these keys, and moves each of `values` with its key.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[1u32, 2, 1, 2])?, queue.upload(&[0u32, 1, 2, 3])?);
    /// keys.sort_pairs_by(&mut rows, cl!(|a, b| b.cmp(&a)))?;
    /// assert_eq!(rows.to_vec()?, [1, 3, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_pairs_by<'v, V: Element, B>(
        &mut self,
        values: impl Into<SliceMut<'v, V>>,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Ordering>,
    {
        with_pairs(self.as_slice_mut(), values.into(), compare, |sorting| sorting.whole())
    }

    /// Gives an element that a sort could put at `index`, and puts it there, with no greater element
    /// before it and no smaller one after it.
    ///
    /// It takes two pivots from a sorted sample, makes a
    /// [`partition3_in_place`](super::PartitionInPlace::partition3_in_place) around them, and sorts the
    /// part that holds `index`. Of a long input that is about a thirtieth, and those that equal a pivot;
    /// at worst it is all. It needs one copy of the elements as scratch, and waits.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[50u32, 10, 40, 30, 20])?;
    /// assert_eq!(values.select_nth_unstable_by(1, cl!(|a, b| b.cmp(&a)))?, 40);
    /// assert_eq!(values.read_at(0)?, 50);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `index` is not below the length.
    #[doc(alias = "nth_element")]
    fn select_nth_unstable_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        &mut self,
        index: usize,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Self::Item> {
        select_by::nth(self.as_slice_mut(), index, compare)
    }

    /// As [`select_nth_unstable_by`](Self::select_nth_unstable_by), in the order of a key of each
    /// element. The keys are computed anew for each comparison.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.select_nth_unstable_by_key(1, cl!(|x| x % 10))?, 15);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn select_nth_unstable_by_key<K: SortKey, B: Body<(Self::Item,), K>>(
        &mut self,
        index: usize,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<Self::Item> {
        let compare = K::compare();
        self.select_nth_unstable_by(index, cl!(|a, b| compare(key(a), key(b))))
    }
}

impl<S: AsSliceMut> SortBy for S {}

/// Gives `sort` the items, or else their positions.
pub(crate) fn with_items<T: Element, R>(
    extent: impl Extent,
    items: SliceMut<'_, T>,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    sort: impl FnOnce(Sorting<'_>) -> Result<R>,
) -> Result<R> {
    if const { size_of::<T>() > LARGEST_MERGED } {
        let (order, outcome) = with_positions(extent, items.as_slice(), compare, sort)?;
        permute(extent, items, &order).map(|()| outcome)
    } else {
        sort(Sorting::new(&extent.cut(items.iter()), &items, &compare)?)
    }
}

fn with_positions<K: Element, R>(
    extent: impl Extent,
    keys: Slice<'_, K>,
    compare: Func<(K, K), Ordering, impl Body<(K, K), Ordering>>,
    sort: impl FnOnce(Sorting<'_>) -> Result<R>,
) -> Result<(Buffer<usize>, R)> {
    let (mut order, key) =
        (extent.cut(keys.queue().range(0..keys.len())).collect()?, element(keys));
    let by_key = cl!(|a: usize, b: usize| compare(key(a), key(b)));
    let positions = order.as_slice_mut();
    let outcome = sort(Sorting::new(&extent.cut(positions.iter()), &positions, &by_key)?)?;
    Ok((order, outcome))
}

/// Gives `sort` the rows of two columns, to be ordered by their keys.
pub(super) fn with_pairs<K: Element, V: Element, R>(
    keys: SliceMut<'_, K>,
    values: SliceMut<'_, V>,
    compare: Func<(K, K), Ordering, impl Body<(K, K), Ordering>>,
    sort: impl FnOnce(Sorting<'_>) -> Result<R>,
) -> Result<R> {
    same_length(keys.len(), values.len())?;
    same_queue(keys.queue(), values.queue())?;
    if const { size_of::<(K, V)>() > LARGEST_MERGED } {
        let (order, outcome) = with_positions(Whole, keys.as_slice(), compare, sort)?;
        permute_pairs(Whole, keys, Some(values), &order).map(|()| outcome)
    } else {
        let (keys, values) = (keys.into_slice(), values.into_slice());
        // SAFETY: both were borrowed exclusively, and a sort never writes what it has yet to read.
        let sink = Fields::new(unsafe { (keys.assume_exclusive(), values.assume_exclusive()) });
        sort(Sorting::new(&keys.iter().zip(values.iter()), &sink, &on_keys(compare))?)
    }
}

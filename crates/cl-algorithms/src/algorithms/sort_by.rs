//! Sorting by a comparator.

use super::batched_search::element;
use super::codes::{Extent, Whole, permute, permute_pairs};
use super::merge::on_keys;
use crate::closure::{Body, Func, cl};
use crate::engine::merge::sort::Sorting;
use crate::prelude::*;
use crate::sequence::same_length;
use crate::sequence::sink::Fields;
use cl_core::{AsSliceMut, Error, Result, Slice, SliceMut};
use std::cmp::Ordering;

/// Larger items are moved once, after their positions were sorted, and not in every pass.
const LARGEST_MERGED: usize = 128;

/// Stable merge sorts of a buffer or slice of any elements.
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
    if keys.queue() != values.queue() {
        return Err(Error::QueueMismatch);
    }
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

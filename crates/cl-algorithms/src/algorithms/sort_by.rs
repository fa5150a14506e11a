//! Sorting by a comparator.

use super::merge::on_keys;
use crate::closure::{Body, Func};
use crate::engine::merge::sort::Sorting;
use crate::sequence::same_length;
use crate::sequence::sink::Fields;
use crate::{IndexedSequence, Iterate};
use cl_core::{AsSliceMut, Element, Error, Result, SliceMut};
use std::cmp::Ordering;

/// Stable merge sorts of a buffer or slice of any elements.
///
/// A sort makes one pass to sort tiles of a few thousand elements, and one more for each doubling
/// from there. It needs scratch of about the size of what it sorts, and does not wait. Where a key
/// gives the order, the radix sorts of [`Sort`](super::Sort) are faster.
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
        let items = self.as_slice_mut();
        Sorting::new(&items.iter(), &items, &compare)?.whole()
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
    let (keys, values) = (keys.into_slice(), values.into_slice());
    // SAFETY: both were borrowed exclusively, and a sort never writes what it has yet to read.
    let sink = Fields::new(unsafe { (keys.assume_exclusive(), values.assume_exclusive()) });
    sort(Sorting::new(&keys.iter().zip(values.iter()), &sink, &on_keys(compare))?)
}

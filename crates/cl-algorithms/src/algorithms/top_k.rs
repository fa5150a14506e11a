//! The few largest or smallest keys.

use super::winners::Winners;
use crate::sequence::{Picked, same_length};
use crate::{Collect, IndexedSequence, SortKey};
use cl_core::{Buffer, Element, Result, SliceMut};

/// The start of a stable sort of an [`IndexedSequence`] of keys, without the rest of that sort.
///
/// The result is sorted, and of equal keys the earliest are taken. A call draws a random sample,
/// makes one pass over the keys, and sorts those that the sample lets through. That is at most
/// `4 * k + 12 * sqrt(len)` of them, whatever the keys are, and scratch follows that number. The result
/// does not depend on the sample. It does not wait. If `k` is more than about a tenth of the length, it
/// costs as much as [`argsort`](super::Argsort::argsort).
///
/// It is an error if `k` is above the length. Each `_into` form takes `k` from the length of `out`.
/// For other items and orders, see [`top_k_by_key`](super::MinMax::top_k_by_key) and
/// [`top_k_by`](super::MinMax::top_k_by).
pub trait TopK: IndexedSequence<Item: SortKey> {
    /// The `k` largest keys, from the largest down.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let scores = queue.upload(&[5u32, 9, 1, 7])?;
    /// assert_eq!(scores.iter().top_k(2)?.to_vec()?, [9, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceTopK", alias = "partial_sort_copy")]
    fn top_k(self, k: usize) -> Result<Buffer<Self::Item>> {
        keys(self, k, true)
    }

    /// As [`top_k`](Self::top_k), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut best = queue.zeroed(2)?;
    /// queue.upload(&[5u32, 9, 1, 7])?.iter().top_k_into(&mut best)?;
    /// assert_eq!(best.to_vec()?, [9, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn top_k_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<()> {
        keys_into(self, out.into(), true)
    }

    /// The `k` largest keys, and the items of `values` at their places. With a range as `values`,
    /// those are the keys' indices.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let scores = queue.upload(&[5u32, 9, 1, 9])?;
    /// let (best, rows) = scores.iter().top_k_pairs(queue.range(0..4u32), 3)?;
    /// assert_eq!((best.to_vec()?, rows.to_vec()?), (vec![9, 9, 5], vec![1, 3, 0]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn top_k_pairs<V: Element>(
        self,
        values: impl IndexedSequence<Item = V>,
        k: usize,
    ) -> Result<(Buffer<Self::Item>, Buffer<V>)> {
        pairs(self, values, k, true)
    }

    /// As [`top_k_pairs`](Self::top_k_pairs), into two outputs of one length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (scores, rows) = (queue.upload(&[5u32, 9, 1])?, queue.range(0..3u32));
    /// let (mut best, mut best_rows) = (queue.zeroed(2)?, queue.zeroed(2)?);
    /// scores.iter().top_k_pairs_into(rows, &mut best, &mut best_rows)?;
    /// assert_eq!(best_rows.to_vec()?, [1, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn top_k_pairs_into<'o, V: Element>(
        self,
        values: impl IndexedSequence<Item = V>,
        out: impl Into<SliceMut<'o, Self::Item>>,
        values_out: impl Into<SliceMut<'o, V>>,
    ) -> Result<()> {
        pairs_into(self, values, out.into(), values_out.into(), true)
    }

    /// The `k` smallest keys, from the smallest up.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let times = queue.upload(&[5u32, 9, 1, 7])?;
    /// assert_eq!(times.iter().bottom_k(2)?.to_vec()?, [1, 5]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bottom_k(self, k: usize) -> Result<Buffer<Self::Item>> {
        keys(self, k, false)
    }

    /// As [`bottom_k`](Self::bottom_k), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut least = queue.zeroed(2)?;
    /// queue.upload(&[5u32, 9, 1, 7])?.iter().bottom_k_into(&mut least)?;
    /// assert_eq!(least.to_vec()?, [1, 5]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bottom_k_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<()> {
        keys_into(self, out.into(), false)
    }

    /// The `k` smallest keys, and the items of `values` at their places.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let times = queue.upload(&[5u32, 9, 1, 7])?;
    /// let (_, rows) = times.iter().bottom_k_pairs(queue.range(0..4u32), 2)?;
    /// assert_eq!(rows.to_vec()?, [2, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bottom_k_pairs<V: Element>(
        self,
        values: impl IndexedSequence<Item = V>,
        k: usize,
    ) -> Result<(Buffer<Self::Item>, Buffer<V>)> {
        pairs(self, values, k, false)
    }

    /// As [`bottom_k_pairs`](Self::bottom_k_pairs), into two outputs of one length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (times, rows) = (queue.upload(&[5u32, 9, 1])?, queue.range(0..3u32));
    /// let (mut least, mut least_rows) = (queue.zeroed(2)?, queue.zeroed(2)?);
    /// times.iter().bottom_k_pairs_into(rows, &mut least, &mut least_rows)?;
    /// assert_eq!(least_rows.to_vec()?, [2, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bottom_k_pairs_into<'o, V: Element>(
        self,
        values: impl IndexedSequence<Item = V>,
        out: impl Into<SliceMut<'o, Self::Item>>,
        values_out: impl Into<SliceMut<'o, V>>,
    ) -> Result<()> {
        pairs_into(self, values, out.into(), values_out.into(), false)
    }
}

impl<S: IndexedSequence<Item: SortKey>> TopK for S {}

fn keys<K: SortKey>(
    keys: impl IndexedSequence<Item = K>,
    k: usize,
    descending: bool,
) -> Result<Buffer<K>> {
    let winners = Winners::new(keys, k, descending)?;
    // SAFETY: it is dropped unless every element is written.
    let mut out = unsafe { keys.queue().uninitialized(k)? };
    winners.keys_into(out.as_slice_mut()).map(|()| out)
}

fn keys_into<K: SortKey>(
    keys: impl IndexedSequence<Item = K>,
    out: SliceMut<'_, K>,
    descending: bool,
) -> Result<()> {
    Winners::new(keys, out.len(), descending)?.keys_into(out)
}

fn pairs<K: SortKey, V: Element>(
    keys: impl IndexedSequence<Item = K>,
    values: impl IndexedSequence<Item = V>,
    k: usize,
    descending: bool,
) -> Result<(Buffer<K>, Buffer<V>)> {
    same_length(keys.len(), values.len())?;
    let positions = Winners::new(keys, k, descending)?.positions()?;
    Ok((Picked::new(keys, &positions).collect()?, Picked::new(values, &positions).collect()?))
}

fn pairs_into<K: SortKey, V: Element>(
    keys: impl IndexedSequence<Item = K>,
    values: impl IndexedSequence<Item = V>,
    out: SliceMut<'_, K>,
    values_out: SliceMut<'_, V>,
    descending: bool,
) -> Result<()> {
    same_length(keys.len(), values.len())?;
    same_length(out.len(), values_out.len())?;
    let positions = Winners::new(keys, out.len(), descending)?.positions()?;
    Picked::new(keys, &positions).collect_into(out)?;
    Picked::new(values, &positions).collect_into(values_out).map(drop)
}

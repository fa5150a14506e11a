//! Sorts and top-k along an axis.

use super::output::filled;
use super::ranking::{rank_rows, sort_rows};
use super::{Arrangement, Axis, Output, Shaped};
use crate::algorithms::winners::check_k;
use crate::closure::cl;
use crate::engine::lines::Lines;
use crate::engine::map;
use crate::engine::merge::lines::Rows;
use crate::sequence::same_length;
use crate::sequence::sink::{Fields, Sink, Through};
use crate::{Collect, IndexedSequence, Iterate, SortKey};
use cl_core::{Buffer, Element, Result};

/// # Sorts and top-k
///
/// They are stable, in the order of [`SortKey`], and do not wait. An index counts along the axis.
///
/// Lines of up to a few thousand items take one pass and no scratch. Longer ones take a pass for each
/// doubling, and the longest a radix sort each, with scratch of two copies of the keys and indices. A
/// top-k of much less than a line reads the items about once. Along any axis but the last, the items are
/// first transposed into scratch, and so is the result.
impl<S: IndexedSequence<Item: SortKey>, const N: usize, L: Arrangement> Shaped<S, N, L> {
    /// The items with each line sorted, from the smallest up.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// assert_eq!(values.shaped([2, 3])?.sorted_axis(Axis(0))?.to_vec()?, [4, 2, 5, 7, 9, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "sort")]
    pub fn sorted_axis(self, axis: impl Into<Axis>) -> Result<Buffer<S::Item>> {
        self.for_items(axis, |axis, out| self.sorted_axis_into(axis, out))
    }

    /// As [`sorted_axis`](Self::sorted_axis), into `out`.
    pub fn sorted_axis_into(self, axis: impl Into<Axis>, out: impl Output<S::Item>) -> Result<()> {
        let axis = self.frame.axis(axis)?;
        self.by_rows(axis, self.shape()[axis], Sort, &out.into_sink(&self.shape())?)
    }

    /// The indices that would sort each line. With the items, see [`bottom_k_axis`](Self::bottom_k_axis).
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// assert_eq!(values.shaped([2, 3])?.argsort_axis(Axis(1))?.to_vec()?, [0, 1, 2, 1, 2, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn argsort_axis(self, axis: impl Into<Axis>) -> Result<Buffer<usize>> {
        self.for_items(axis, |axis, out| self.argsort_axis_into(axis, out))
    }

    /// As [`argsort_axis`](Self::argsort_axis), into `out`.
    pub fn argsort_axis_into(self, axis: impl Into<Axis>, out: impl Output<usize>) -> Result<()> {
        let (axis, sink) = (self.frame.axis(axis)?, out.into_sink(&self.shape())?);
        let sink = Through(cl!(|(_, index): (S::Item, usize)| index), &sink);
        self.by_rows(axis, self.shape()[axis], Rank { descending: false }, &sink)
    }

    /// The `k` largest items of each line, from the largest down, and their indices. Both have the shape
    /// with `k` for that axis. It is an error if `k` is above its length, and at that length it is a
    /// descending sort.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// let (items, indices) = values.shaped([2, 3])?.top_k_axis(Axis(1), 2)?;
    /// assert_eq!((items.to_vec()?, indices.to_vec()?), (vec![9, 9, 7, 5], vec![1, 2, 0, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "topk", alias = "sort_descending")]
    pub fn top_k_axis(
        self,
        axis: impl Into<Axis>,
        k: usize,
    ) -> Result<(Buffer<S::Item>, Buffer<usize>)> {
        self.first_k(axis.into(), k, true)
    }

    /// As [`top_k_axis`](Self::top_k_axis), into two outputs. `k` is the room that they have for each line.
    pub fn top_k_axis_into(
        self,
        axis: impl Into<Axis>,
        items: impl Output<S::Item>,
        indices: impl Output<usize>,
    ) -> Result<()> {
        self.first_k_into(axis.into(), true, items, indices)
    }

    /// As [`top_k_axis`](Self::top_k_axis), for the smallest items, from the smallest up. With the length
    /// of the axis for `k`, it is a sort with indices.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// let (items, indices) = values.shaped([2, 3])?.bottom_k_axis(Axis(1), 2)?;
    /// assert_eq!((items.to_vec()?, indices.to_vec()?), (vec![4, 9, 2, 5], vec![0, 1, 1, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "sort_with_indices", alias = "argpartition")]
    pub fn bottom_k_axis(
        self,
        axis: impl Into<Axis>,
        k: usize,
    ) -> Result<(Buffer<S::Item>, Buffer<usize>)> {
        self.first_k(axis.into(), k, false)
    }

    /// As [`bottom_k_axis`](Self::bottom_k_axis), into two outputs. `k` is the room that they have for each line.
    pub fn bottom_k_axis_into(
        self,
        axis: impl Into<Axis>,
        items: impl Output<S::Item>,
        indices: impl Output<usize>,
    ) -> Result<()> {
        self.first_k_into(axis.into(), false, items, indices)
    }

    /// The axis, and the shape that has `k` for it.
    fn cut_to(self, axis: Axis, k: usize) -> Result<(usize, [usize; N])> {
        let axis = self.frame.axis(axis)?;
        check_k(k, self.shape()[axis]).map(|()| (axis, self.frame.shape_with(axis, k)))
    }

    fn first_k(
        self,
        axis: Axis,
        k: usize,
        descending: bool,
    ) -> Result<(Buffer<S::Item>, Buffer<usize>)> {
        let len = self.cut_to(axis, k)?.1.iter().product();
        // SAFETY: both are dropped unless every element is written.
        let (mut items, mut indices) =
            unsafe { (self.queue().uninitialized(len)?, self.queue().uninitialized(len)?) };
        self.first_k_into(axis, descending, &mut items, &mut indices).map(|()| (items, indices))
    }

    fn first_k_into(
        self,
        axis: Axis,
        descending: bool,
        items: impl Output<S::Item>,
        indices: impl Output<usize>,
    ) -> Result<()> {
        let Lines { outer, inner, .. } = self.frame.lines(self.frame.axis(axis)?);
        let Some(k) = items.room().checked_div(outer * inner) else {
            return same_length(0, items.room().max(indices.room()));
        };
        let (axis, shape) = self.cut_to(axis, k)?;
        let sink = Fields::new((items.into_sink(&shape)?, indices.into_sink(&shape)?));
        self.by_rows(axis, k, Rank { descending }, &sink)
    }

    /// Does `work` on the lines as rows, and gives the `kept` results of each to their places in the sink.
    fn by_rows<W: RowWork<S::Item>>(
        self,
        axis: usize,
        kept: usize,
        work: W,
        sink: &impl Sink<W::Result>,
    ) -> Result<()> {
        let Lines { outer, len, inner } = self.frame.lines(axis);
        let rows = Rows { count: outer * inner, len, kept };
        if rows.count * kept == 0 {
            return Ok(());
        } else if inner == 1 && !self.frame.is_turned() {
            return work.run(self.iter(), rows, sink);
        }
        let turned = self.framed(self.frame.moved(axis, N - 1)).iter().collect()?;
        // SAFETY: the work has a result for each kept item.
        let results = unsafe {
            filled(self.queue(), rows.count * kept, |out| work.run(turned.iter(), rows, &out))?
        };
        drop(turned);
        let results = results.shaped(self.frame.moved(axis, N - 1).shape_with(N - 1, kept))?;
        map::run(&results.framed(results.frame.moved(N - 1, axis)).iter(), sink)
    }
}

/// What is made of each row of keys.
trait RowWork<K> {
    type Result: Element;

    fn run(
        self,
        keys: impl IndexedSequence<Item = K>,
        rows: Rows,
        sink: &impl Sink<Self::Result>,
    ) -> Result<()>;
}

struct Sort;

impl<K: SortKey> RowWork<K> for Sort {
    type Result = K;

    fn run(
        self,
        keys: impl IndexedSequence<Item = K>,
        rows: Rows,
        sink: &impl Sink<K>,
    ) -> Result<()> {
        sort_rows(keys, rows, sink)
    }
}

struct Rank {
    descending: bool,
}

impl<K: SortKey> RowWork<K> for Rank {
    type Result = (K, usize);

    fn run(
        self,
        keys: impl IndexedSequence<Item = K>,
        rows: Rows,
        sink: &impl Sink<(K, usize)>,
    ) -> Result<()> {
        rank_rows(keys, rows, self.descending, sink)
    }
}

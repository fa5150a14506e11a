//! From a sequence to memory.

use super::room::{trim, with_room};
use crate::closure::{Body, Func};
use crate::engine::{map, select};
use crate::sequence::same_length;
use crate::{Generate, IndexedSequence, Sequence, Sort, SortBy, SortKey};
use cl_core::{Buffer, Element, Result, SliceMut};
use std::cmp::Ordering;

/// Stores the items of a [`Sequence`], as they come or sorted.
pub trait Collect: Sequence<Item: Element> {
    /// The items, in a new buffer.
    ///
    /// Without a filter it takes one pass and does not wait. With one it takes one pass (two on a CPU)
    /// and waits for the count. The buffer then has room for every
    /// item that was offered, unless fewer than a quarter were kept; see [`Buffer::shrink_to_fit`].
    /// Before it takes 64 MiB or more from the driver it tries the filter on a sample, so that it takes
    /// little if little is kept.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[5u32, 2, 8])?;
    /// let large = values.iter().filter(cl!(|x| x > 2)).collect()?;
    /// assert_eq!(large.to_vec()?, [5, 8]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "copy", alias = "generate")]
    fn collect(self) -> Result<Buffer<Self::Item>> {
        with_room(self, &[size_of::<Self::Item>()], |room| {
            // SAFETY: the buffer is cut to the items that were written before anything reads it.
            let mut items = unsafe { self.queue().uninitialized(room)? };
            let count = self.collect_into(&mut items)?;
            trim(items, count)
        })
    }

    /// Writes the items to the start of `out`, and gives their number. It allocates no buffer, and
    /// waits only if there is a filter.
    ///
    /// If they do not fit, the error is [`Error::OutputTooShort`](crate::Error), and says how many there are.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut out = queue.zeroed(4)?;
    /// assert_eq!(queue.range(1..3u32).collect_into(&mut out)?, 2);
    /// assert_eq!(out.to_vec()?, [1, 2, 0, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn collect_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<usize> {
        if Self::FILTERED {
            return select::run(&self, &out.into());
        }
        map::run(&self, &out.into()).map(|()| self.positions())
    }

    /// The items in a new buffer, from the smallest up. It is stable, and costs a
    /// [`collect`](Self::collect) and a [`sort`](Sort::sort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[31u32, 20, 11])?;
    /// assert_eq!(values.iter().sorted()?.to_vec()?, [11, 20, 31]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "SortKeys")]
    fn sorted(self) -> Result<Buffer<Self::Item>>
    where
        Self::Item: SortKey,
    {
        let mut items = self.collect()?;
        items.sort().map(|()| items)
    }

    /// As [`sorted`](Self::sorted), to the start of `out`. It gives the number of items, or
    /// [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[31u32, 20, 11])?, queue.zeroed(4)?);
    /// assert_eq!(values.iter().sorted_into(&mut out)?, 3);
    /// assert_eq!(out.to_vec()?, [11, 20, 31, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sorted_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<usize>
    where
        Self::Item: SortKey,
    {
        let mut out = out.into();
        let count = self.collect_into(&mut out)?;
        out.slice_mut(..count).sort().map(|()| count)
    }

    /// The items in a new buffer, in the order of `compare`. It is stable, and costs a
    /// [`collect`](Self::collect) and a [`sort_by`](SortBy::sort_by).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[31u32, 20, 11])?;
    /// assert_eq!(values.iter().sorted_by(cl!(|a, b| b.cmp(&a)))?.to_vec()?, [31, 20, 11]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "SortKeysCopy", alias = "StableSortKeysCopy")]
    fn sorted_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Buffer<Self::Item>> {
        let mut items = self.collect()?;
        items.sort_by(compare).map(|()| items)
    }

    /// As [`sorted_by`](Self::sorted_by), to the start of `out`. It gives the number of items, or
    /// [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[31u32, 20, 11])?, queue.zeroed(4)?);
    /// assert_eq!(values.iter().sorted_by_into(cl!(|a, b| b.cmp(&a)), &mut out)?, 3);
    /// assert_eq!(out.to_vec()?, [31, 20, 11, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sorted_by_into<'o, B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<usize> {
        let mut out = out.into();
        let count = self.collect_into(&mut out)?;
        out.slice_mut(..count).sort_by(compare).map(|()| count)
    }

    /// The items in a new buffer, from the smallest key up. It is stable, and costs a
    /// [`collect`](Self::collect) and a [`sort_by_key`](Sort::sort_by_key).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[31u32, 20, 11])?;
    /// assert_eq!(values.iter().sorted_by_key(cl!(|x| x % 10))?.to_vec()?, [20, 31, 11]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "sorted_by_cached_key")]
    fn sorted_by_key<K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<Buffer<Self::Item>> {
        let mut items = self.collect()?;
        items.sort_by_key(key).map(|()| items)
    }

    /// As [`sorted_by_key`](Self::sorted_by_key), to the start of `out`. It gives the number of items, or
    /// [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[31u32, 20, 11])?, queue.zeroed(4)?);
    /// assert_eq!(values.iter().sorted_by_key_into(cl!(|x| x % 10), &mut out)?, 3);
    /// assert_eq!(out.to_vec()?, [20, 31, 11, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sorted_by_key_into<'o, K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<usize> {
        let mut out = out.into();
        let count = self.collect_into(&mut out)?;
        out.slice_mut(..count).sort_by_key(key).map(|()| count)
    }

    /// The index of each item, in the order of `compare`. Equal items keep their order.
    ///
    /// It costs a [`collect`](Self::collect) into scratch and a [`sort_pairs_by`](SortBy::sort_pairs_by).
    /// Where a key gives the order, `map` and [`argsort`](crate::Argsort::argsort) are faster. If the
    /// comparator is not a total order, some indices may be repeated and others lost.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[7u32, 2, 7, 1])?;
    /// assert_eq!(values.iter().argsort_by(cl!(|a, b| b.cmp(&a)))?.to_vec()?, [0, 2, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argsort_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Buffer<usize>>
    where
        Self: IndexedSequence,
    {
        let mut order = self.queue().range(0..self.len()).collect()?;
        self.collect()?.sort_pairs_by(&mut order, compare).map(|()| order)
    }

    /// As [`argsort_by`](Self::argsort_by), into an `out` of the same length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut order = queue.zeroed(3)?;
    /// queue.upload(&[7u32, 2, 7])?.iter().argsort_by_into(cl!(|a, b| b.cmp(&a)), &mut order)?;
    /// assert_eq!(order.to_vec()?, [0, 2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argsort_by_into<'o, B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        Self: IndexedSequence,
    {
        let mut order = out.into();
        same_length(self.len(), order.len())?;
        let mut items = self.collect()?;
        self.queue().range(0..self.len()).collect_into(&mut order)?;
        items.sort_pairs_by(order, compare)
    }
}

impl<S: Sequence<Item: Element>> Collect for S {}

//! The least and the greatest item.

use super::extremes::{End, both_by, both_by_key, index_of, one_by, one_by_key};
use super::room::trim;
use super::select_by;
use super::winners::Winners;
use crate::closure::{Body, Func};
use crate::key::Ordered;
use crate::sequence::Picked;
use crate::{Collect, IndexedSequence, Sequence, SortKey};
use cl_core::{Buffer, Element, Result, SliceMut};
use std::cmp::Ordering;

/// Finds the extremes of a [`Sequence`], in one pass with next to no scratch.
///
/// The order is that of [`SortKey`], so floats follow `total_cmp`, and a NaN can be the result. As in
/// `std`, of equal items the first is the least and the last the greatest. Each method gives `None`
/// if there are no items. Each `_into` form writes to the first element of `out`, leaves it as it
/// is if there are no items, and does not wait. The `top_k` methods, which give several items, have
/// their own rules and costs.
pub trait MinMax: Sequence<Item: Element> {
    /// The least item.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().min()?, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn min(self) -> Result<Option<Self::Item>>
    where
        Self::Item: SortKey,
    {
        one_by(self, End::Least, Self::Item::compare(), true, None)
    }

    /// As [`min`](Self::min), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().min_into(&mut out)?;
    /// assert_eq!(out.read_at(0)?, 8);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn min_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<()>
    where
        Self::Item: SortKey,
    {
        one_by(self, End::Least, Self::Item::compare(), true, Some(out.into())).map(drop)
    }

    /// The least item by `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().min_by(cl!(|a, b| b.cmp(&a)))?, Some(32));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn min_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Option<Self::Item>> {
        one_by(self, End::Least, compare, false, None)
    }

    /// As [`min_by`](Self::min_by), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().min_by_into(cl!(|a, b| b.cmp(&a)), &mut out)?;
    /// assert_eq!(out.read_at(0)?, 32);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn min_by_into<'o, B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()> {
        one_by(self, End::Least, compare, false, Some(out.into())).map(drop)
    }

    /// The least item by `key`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().min_by_key(cl!(|x| x % 10))?, Some(32));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn min_by_key<K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<Option<Self::Item>> {
        one_by_key(self, End::Least, key, None)
    }

    /// As [`min_by_key`](Self::min_by_key), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().min_by_key_into(cl!(|x| x % 10), &mut out)?;
    /// assert_eq!(out.read_at(0)?, 32);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn min_by_key_into<'o, K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()> {
        one_by_key(self, End::Least, key, Some(out.into())).map(drop)
    }

    /// The greatest item.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().max()?, Some(32));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn max(self) -> Result<Option<Self::Item>>
    where
        Self::Item: SortKey,
    {
        one_by(self, End::Greatest, Self::Item::compare(), true, None)
    }

    /// As [`max`](Self::max), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().max_into(&mut out)?;
    /// assert_eq!(out.read_at(0)?, 32);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn max_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<()>
    where
        Self::Item: SortKey,
    {
        one_by(self, End::Greatest, Self::Item::compare(), true, Some(out.into())).map(drop)
    }

    /// The greatest item by `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().max_by(cl!(|a, b| b.cmp(&a)))?, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn max_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Option<Self::Item>> {
        one_by(self, End::Greatest, compare, false, None)
    }

    /// As [`max_by`](Self::max_by), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().max_by_into(cl!(|a, b| b.cmp(&a)), &mut out)?;
    /// assert_eq!(out.read_at(0)?, 8);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn max_by_into<'o, B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()> {
        one_by(self, End::Greatest, compare, false, Some(out.into())).map(drop)
    }

    /// The greatest item by `key`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().max_by_key(cl!(|x| x % 10))?, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn max_by_key<K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<Option<Self::Item>> {
        one_by_key(self, End::Greatest, key, None)
    }

    /// As [`max_by_key`](Self::max_by_key), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().max_by_key_into(cl!(|x| x % 10), &mut out)?;
    /// assert_eq!(out.read_at(0)?, 8);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn max_by_key_into<'o, K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()> {
        one_by_key(self, End::Greatest, key, Some(out.into())).map(drop)
    }

    /// The least and the greatest item.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().minmax()?, Some((8, 32)));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "minmax_element")]
    fn minmax(self) -> Result<Option<(Self::Item, Self::Item)>>
    where
        Self::Item: SortKey,
    {
        both_by(self, Self::Item::compare(), true, None)
    }

    /// As [`minmax`](Self::minmax), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().minmax_into(&mut out)?;
    /// assert_eq!(out.read_at(0)?, (8, 32));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn minmax_into<'o>(self, out: impl Into<SliceMut<'o, (Self::Item, Self::Item)>>) -> Result<()>
    where
        Self::Item: SortKey,
    {
        both_by(self, Self::Item::compare(), true, Some(out.into())).map(drop)
    }

    /// The least and the greatest item by `compare`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().minmax_by(cl!(|a, b| b.cmp(&a)))?, Some((32, 8)));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn minmax_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Option<(Self::Item, Self::Item)>> {
        both_by(self, compare, false, None)
    }

    /// As [`minmax_by`](Self::minmax_by), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().minmax_by_into(cl!(|a, b| b.cmp(&a)), &mut out)?;
    /// assert_eq!(out.read_at(0)?, (32, 8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn minmax_by_into<'o, B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
        out: impl Into<SliceMut<'o, (Self::Item, Self::Item)>>,
    ) -> Result<()> {
        both_by(self, compare, false, Some(out.into())).map(drop)
    }

    /// The least and the greatest item by `key`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().minmax_by_key(cl!(|x| x % 10))?, Some((32, 8)));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn minmax_by_key<K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<Option<(Self::Item, Self::Item)>> {
        both_by_key(self, key, None)
    }

    /// As [`minmax_by_key`](Self::minmax_by_key), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().minmax_by_key_into(cl!(|x| x % 10), &mut out)?;
    /// assert_eq!(out.read_at(0)?, (32, 8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn minmax_by_key_into<'o, K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
        out: impl Into<SliceMut<'o, (Self::Item, Self::Item)>>,
    ) -> Result<()> {
        both_by_key(self, key, Some(out.into())).map(drop)
    }

    /// The index of the first of the least items.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().argmin()?, Some(2));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "min_element")]
    fn argmin(self) -> Result<Option<usize>>
    where
        Self: IndexedSequence<Item: SortKey>,
    {
        index_of(self, End::Least, None)
    }

    /// As [`argmin`](Self::argmin), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().argmin_into(&mut out)?;
    /// assert_eq!(out.read_at(0)?, 2);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argmin_into<'o>(self, out: impl Into<SliceMut<'o, usize>>) -> Result<()>
    where
        Self: IndexedSequence<Item: SortKey>,
    {
        index_of(self, End::Least, Some(out.into())).map(drop)
    }

    /// The index of the first of the greatest items.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8])?;
    /// assert_eq!(values.iter().argmax()?, Some(1));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "max_element")]
    fn argmax(self) -> Result<Option<usize>>
    where
        Self: IndexedSequence<Item: SortKey>,
    {
        index_of(self, End::Greatest, None)
    }

    /// As [`argmax`](Self::argmax), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut out) = (queue.upload(&[15u32, 32, 8])?, queue.zeroed(1)?);
    /// values.iter().argmax_into(&mut out)?;
    /// assert_eq!(out.read_at(0)?, 1);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argmax_into<'o>(self, out: impl Into<SliceMut<'o, usize>>) -> Result<()>
    where
        Self: IndexedSequence<Item: SortKey>,
    {
        index_of(self, End::Greatest, Some(out.into())).map(drop)
    }

    /// The `k` items with the largest keys, from the largest down. Of equal keys the earliest are taken.
    /// It costs what [`top_k`](crate::TopK::top_k) does, and is an error if `k` is above the length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8, 25])?;
    /// assert_eq!(values.iter().top_k_by_key(2, cl!(|x| x % 10))?.to_vec()?, [8, 15]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "k_largest_by_key")]
    fn top_k_by_key<K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        k: usize,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        Self: IndexedSequence,
    {
        Picked::new(self, &Winners::new(self.map(key), k, true)?.positions()?).collect()
    }

    /// As [`top_k_by_key`](Self::top_k_by_key), with the length of `out` as `k`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut best) = (queue.upload(&[15u32, 32, 8, 25])?, queue.zeroed(2)?);
    /// values.iter().top_k_by_key_into(cl!(|x| x % 10), &mut best)?;
    /// assert_eq!(best.to_vec()?, [8, 15]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn top_k_by_key_into<'o, K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        Self: IndexedSequence,
    {
        let out = out.into();
        let positions = Winners::new(self.map(key), out.len(), true)?.positions()?;
        Picked::new(self, &positions).collect_into(out).map(drop)
    }

    /// The `k` greatest items in the order of `compare`, from the greatest down. Of equal items the
    /// earliest are taken. It is an error if `k` is above the length.
    ///
    /// It sorts a sample of up to 16,384 items, [`collect`](Collect::collect)s those that reach a
    /// limit from it, waits for their number, and sorts them. Of a long input those are at most about
    /// `2 * k + len / 1000`. If the input is short, if `k` is near half of it or more, or if the
    /// sample misleads, it costs a [`sorted_by`](Collect::sorted_by). Where a key gives the order,
    /// [`top_k_by_key`](Self::top_k_by_key) is faster, and does not wait.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[15u32, 32, 8, 25])?;
    /// assert_eq!(values.iter().top_k_by(2, cl!(|a, b| b.cmp(&a)))?.to_vec()?, [8, 15]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "k_largest_by", alias = "partial_sort_copy")]
    fn top_k_by<B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        k: usize,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        Self: IndexedSequence,
    {
        trim(select_by::greatest(self, k, compare)?, k)
    }

    /// As [`top_k_by`](Self::top_k_by), with the length of `out` as `k`. It waits too.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut best) = (queue.upload(&[15u32, 32, 8, 25])?, queue.zeroed(2)?);
    /// values.iter().top_k_by_into(cl!(|a, b| b.cmp(&a)), &mut best)?;
    /// assert_eq!(best.to_vec()?, [8, 15]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn top_k_by_into<'o, B: Body<(Self::Item, Self::Item), Ordering>>(
        self,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        Self: IndexedSequence,
    {
        let mut out = out.into();
        let k = out.len();
        out.copy_from(select_by::greatest(self, k, compare)?.slice(..k))
    }
}

impl<S: Sequence<Item: Element>> MinMax for S {}

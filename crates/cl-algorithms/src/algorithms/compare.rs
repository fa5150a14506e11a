//! Comparisons of whole sequences, and checks of their order.

use super::find::verdict;
use super::reduce::write_one;
use crate::closure::{Body, Func, cl};
use crate::engine::find::{self, Hit};
use crate::{Equatable, IndexedSequence, Sequence, SortKey};
use cl_core::{Result, SliceMut, Value};
use std::cmp::Ordering;

/// Compares the items of an [`IndexedSequence`] with those of another, or with their neighbours.
///
/// Each method takes at most one pass, ends soon after the answer is known, and needs next to no
/// scratch. Each `_into` form writes to the first element of `out`, and does not wait.
pub trait Compare: IndexedSequence {
    /// Whether `other` has the same length, and items that are `==` to these.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[1u32, 2])?.iter().eq(queue.range(1..3))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "equal")]
    fn eq(self, other: impl IndexedSequence<Item = Self::Item>) -> Result<bool>
    where
        Self::Item: Equatable,
    {
        Ok(self.len() == other.len() && all_equal(self, other, None)?)
    }

    /// As [`eq`](Self::eq), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut same = queue.zeroed(1)?;
    /// queue.upload(&[1u32, 2])?.iter().eq_into(queue.range(1..3), &mut same)?;
    /// assert!(same.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn eq_into<'o>(
        self,
        other: impl IndexedSequence<Item = Self::Item>,
        out: impl Into<SliceMut<'o, bool>>,
    ) -> Result<()>
    where
        Self::Item: Equatable,
    {
        if self.len() != other.len() {
            return write_one(self.queue(), false, out.into());
        }
        all_equal(self, other, Some(out.into())).map(drop)
    }

    /// The order, as a [`SortKey`], of the first items that differ, or else that of the lengths.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[1u32, 5])?.iter().cmp(queue.range(1..9))?.is_gt());
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "lexicographical_compare")]
    fn cmp(self, other: impl IndexedSequence<Item = Self::Item>) -> Result<Ordering>
    where
        Self::Item: SortKey,
    {
        Ok(Ord::cmp(&sign(self, other, None)?, &Some(0)))
    }

    /// As [`cmp`](Self::cmp), into `out`: -1 for `Less`, 0 for `Equal` and 1 for `Greater`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut sign = queue.zeroed(1)?;
    /// queue.upload(&[1u32, 2])?.iter().cmp_into(queue.range(1..9), &mut sign)?;
    /// assert_eq!(sign.read_at(0)?, -1);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn cmp_into<'o>(
        self,
        other: impl IndexedSequence<Item = Self::Item>,
        out: impl Into<SliceMut<'o, i8>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        sign(self, other, Some(out.into())).map(drop)
    }

    /// Whether no item is greater than the next, in the order of [`SortKey`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[2u32, 2, 5])?.iter().is_sorted()?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_sorted(self) -> Result<bool>
    where
        Self::Item: SortKey,
    {
        ascends(self, None)
    }

    /// As [`is_sorted`](Self::is_sorted), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut sorted = queue.zeroed(1)?;
    /// queue.upload(&[2u32, 2, 5])?.iter().is_sorted_into(&mut sorted)?;
    /// assert!(sorted.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_sorted_into<'o>(self, out: impl Into<SliceMut<'o, bool>>) -> Result<()>
    where
        Self::Item: SortKey,
    {
        ascends(self, Some(out.into())).map(drop)
    }

    /// Whether `in_order` is true of each item and the next. As in `std`, it gives a `bool`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[5u32, 2, 2])?.iter().is_sorted_by(cl!(|a, b| a >= b))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_sorted_by<B>(self, in_order: Func<(Self::Item, Self::Item), bool, B>) -> Result<bool>
    where
        B: Body<(Self::Item, Self::Item), bool>,
    {
        follows(self, in_order, None)
    }

    /// As [`is_sorted_by`](Self::is_sorted_by), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut sorted = queue.zeroed(1)?;
    /// queue.upload(&[5u32, 2, 2])?.iter().is_sorted_by_into(cl!(|a, b| a >= b), &mut sorted)?;
    /// assert!(sorted.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_sorted_by_into<'o, B: Body<(Self::Item, Self::Item), bool>>(
        self,
        in_order: Func<(Self::Item, Self::Item), bool, B>,
        out: impl Into<SliceMut<'o, bool>>,
    ) -> Result<()> {
        follows(self, in_order, Some(out.into())).map(drop)
    }

    /// Whether no item's key is greater than the next one's, in the order of [`SortKey`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[20u32, 31, 11])?.iter().is_sorted_by_key(cl!(|x| x % 10))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_sorted_by_key<K: SortKey, B>(self, key: Func<(Self::Item,), K, B>) -> Result<bool>
    where
        B: Body<(Self::Item,), K>,
    {
        self.map(key).is_sorted()
    }

    /// As [`is_sorted_by_key`](Self::is_sorted_by_key), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, mut sorted) = (queue.upload(&[20u32, 31, 11])?, queue.zeroed(1)?);
    /// values.iter().is_sorted_by_key_into(cl!(|x| x % 10), &mut sorted)?;
    /// assert!(sorted.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_sorted_by_key_into<'o, K: SortKey, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
        out: impl Into<SliceMut<'o, bool>>,
    ) -> Result<()> {
        self.map(key).is_sorted_into(out)
    }

    /// Whether all the items for which `predicate` is true come before the others.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[8u32, 7, 2])?.iter().is_partitioned(cl!(|x| x > 5))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_partitioned<B>(self, predicate: Func<(Self::Item,), bool, B>) -> Result<bool>
    where
        B: Body<(Self::Item,), bool>,
    {
        self.map(cl!(|item| !predicate(item))).is_sorted()
    }

    /// As [`is_partitioned`](Self::is_partitioned), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut parted = queue.zeroed(1)?;
    /// queue.upload(&[8u32, 7, 2])?.iter().is_partitioned_into(cl!(|x| x > 5), &mut parted)?;
    /// assert!(parted.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn is_partitioned_into<'o, B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, bool>>,
    ) -> Result<()> {
        self.map(cl!(|item| !predicate(item))).is_sorted_into(out)
    }
}

impl<S: IndexedSequence> Compare for S {}

fn all_equal<T: Equatable>(
    left: impl IndexedSequence<Item = T>,
    right: impl IndexedSequence<Item = T>,
    out: Option<SliceMut<'_, bool>>,
) -> Result<bool> {
    verdict(left.zip(right), cl!(|(a, b)| a == b), false, out)
}

fn ascends<T: SortKey>(
    items: impl IndexedSequence<Item = T>,
    out: Option<SliceMut<'_, bool>>,
) -> Result<bool> {
    let compare = T::compare();
    verdict(items.adjacent_pairs(), cl!(|(a, b)| compare(a, b).is_le()), false, out)
}

fn follows<T: Value>(
    items: impl IndexedSequence<Item = T>,
    in_order: Func<(T, T), bool, impl Body<(T, T), bool>>,
    out: Option<SliceMut<'_, bool>>,
) -> Result<bool> {
    verdict(items.adjacent_pairs(), cl!(|(a, b)| in_order(a, b)), false, out)
}

fn sign<T: SortKey>(
    left: impl IndexedSequence<Item = T>,
    right: impl IndexedSequence<Item = T>,
    out: Option<SliceMut<'_, i8>>,
) -> Result<Option<i8>> {
    let (compare, of_lengths) = (T::compare(), Ord::cmp(&left.len(), &right.len()) as i8);
    let orders = left.zip(right).map(cl!(|(a, b)| compare(a, b)));
    let finish = cl!(|hit: Hit<Ordering>| match hit {
        Some((_, order)) => Some(if order.is_lt() { -1 } else { 1 }),
        None => Some(of_lengths),
    });
    find::run(&orders.filter(cl!(|order| order.is_ne())), &finish, out)
}

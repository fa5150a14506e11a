//! Groups of equal keys, in any order.

use super::columns::Private;
use super::totals;
use crate::closure::{Body, Func};
use crate::keyed::{Dictionary, Encoded, Hashed, Index, ListMap, Slots, Store};
use crate::{KeyMap, KeySet, List, Lists, Sequence, SortKey, lists};
use cl_core::{Buffer, Element, Result, Value};
use std::fmt::Debug;

/// What rows can be grouped by: every [`SortKey`], and a [`List`] of one. Sealed.
///
/// Keys are equal when they sort equal, so -0 and +0 differ, and a NaN meets one with the same bits.
/// No value is reserved. A tuple that holds a list is not a key: number the lists first, with
/// [`distinct`](Group::distinct) and [`Lists::lower_bound_each`].
pub trait Key: Value {
    /// What holds many of them: a [`Buffer`], or [`Lists`].
    type Column: Debug + Send + Sync;
    #[doc(hidden)]
    type Map<V: Element>: Store<(Self, V)>;
    #[doc(hidden)]
    type Set: Store<Self>;
    #[doc(hidden)]
    type Index: Index<Self>;

    #[doc(hidden)]
    fn reduce<V: Element>(
        pairs: impl Sequence<Item = (Self, V)>,
        operator: Func<(V, V), V, impl Body<(V, V), V>>,
        _: Private,
    ) -> Result<(Self::Column, Buffer<V>)>;

    #[doc(hidden)]
    fn counts(
        keys: impl Sequence<Item = Self>,
        _: Private,
    ) -> Result<(Self::Column, Buffer<usize>)>;

    #[doc(hidden)]
    fn distinct(keys: impl Sequence<Item = Self>, _: Private) -> Result<Self::Column>;
}

impl<K: SortKey> Key for K {
    type Column = Buffer<K>;
    type Map<V: Element> = Slots<KeyMap<K, V>>;
    type Set = Slots<KeySet<K>>;
    type Index = Hashed<K>;

    fn reduce<V: Element>(
        pairs: impl Sequence<Item = (K, V)>,
        operator: Func<(V, V), V, impl Body<(V, V), V>>,
        _: Private,
    ) -> Result<(Buffer<K>, Buffer<V>)> {
        totals::reduce(pairs, operator)
    }

    fn counts(keys: impl Sequence<Item = K>, _: Private) -> Result<(Buffer<K>, Buffer<usize>)> {
        totals::counts(keys)
    }

    fn distinct(keys: impl Sequence<Item = K>, _: Private) -> Result<Buffer<K>> {
        totals::distinct(keys)
    }
}

impl<T: SortKey> Key for List<T> {
    type Column = Lists<T>;
    type Map<V: Element> = ListMap<T, V>;
    type Set = Dictionary<T>;
    type Index = Encoded<T>;

    fn reduce<V: Element>(
        pairs: impl Sequence<Item = (Self, V)>,
        operator: Func<(V, V), V, impl Body<(V, V), V>>,
        _: Private,
    ) -> Result<(Lists<T>, Buffer<V>)> {
        lists::groups::reduce(pairs, operator)
    }

    fn counts(keys: impl Sequence<Item = Self>, _: Private) -> Result<(Lists<T>, Buffer<usize>)> {
        lists::groups::counts(keys)
    }

    fn distinct(keys: impl Sequence<Item = Self>, _: Private) -> Result<Lists<T>> {
        Ok(lists::groups::counts(keys)?.0)
    }
}

/// Brings together the items of a [`Sequence`] that have equal [keys](Key), wherever they are.
///
/// Each call waits. Up to a few thousand groups take one pass, and scratch of under 2% of a long
/// input. More take three passes over rows that are split by their hashes, and nearly distinct keys a
/// sort. The scratch is never more than sorting a copy of the rows takes.
///
/// Keys that are lists first take one more pass, which stores 8 bytes and the value for each row. What
/// the tables leave of them is then copied and sorted.
pub trait Group: Sequence {
    /// For pairs of a key and a value: each key once, ascending, and the total of its values.
    ///
    /// The operator must be associative and commutative, and needs no identity. Float totals may differ
    /// in their last bits from run to run. [`sort_pairs`](crate::Sort::sort_pairs) and
    /// [`reduce_pairs`](crate::Runs::reduce_pairs) give the same bits every time.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (ids, amounts) = (queue.upload(&[70u64, 5, 70])?, queue.upload(&[1i64, 2, 3])?);
    /// let (ids, sums) = ids.iter().zip(&amounts).group_reduce(cl!(|a, b| a + b))?;
    /// assert_eq!((ids.to_vec()?, sums.to_vec()?), (vec![5, 70], vec![2, 4]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "group_by", alias = "groupby", alias = "aggregate", alias = "into_grouping_map")]
    fn group_reduce<K: Key, V: Element, B: Body<(V, V), V>>(
        self,
        operator: Func<(V, V), V, B>,
    ) -> Result<(K::Column, Buffer<V>)>
    where
        Self: Sequence<Item = (K, V)>,
    {
        K::reduce(self, operator, Private)
    }

    /// Each item once, ascending, and how often it comes.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (ids, counts) = queue.upload(&[70u64, 5, 70])?.iter().counts()?;
    /// assert_eq!((ids.to_vec()?, counts.to_vec()?), (vec![5, 70], vec![1, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "value_counts", alias = "unique_counts")]
    fn counts(self) -> Result<(<Self::Item as Key>::Column, Buffer<usize>)>
    where
        Self::Item: Key,
    {
        Key::counts(self, Private)
    }

    /// Each item once, ascending.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[70u64, 5, 70])?.iter().distinct()?.to_vec()?, [5, 70]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "unique", alias = "drop_duplicates")]
    fn distinct(self) -> Result<<Self::Item as Key>::Column>
    where
        Self::Item: Key,
    {
        Key::distinct(self, Private)
    }

    /// Pairs of a key and a value as a map, in which closures can look keys up. Of equal keys the last
    /// wins.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let prices = queue.upload(&[(70u64, 1u32), (5, 2), (70, 3)])?.iter().collect_map()?;
    /// let basket = queue.upload(&[70u64, 8, 5])?;
    /// assert_eq!(basket.iter().filter_map(cl!(|id| prices.get(&id))).sum()?, 5);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "static_map", alias = "HashMap")]
    fn collect_map<K: Key, V: Element>(self) -> Result<KeyMap<K, V>>
    where
        Self: Sequence<Item = (K, V)>,
    {
        KeyMap::of(self)
    }

    /// The items as a set, in which closures can look keys up.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let known = queue.upload(&[70u64, 5, 70])?.iter().collect_set()?;
    /// assert_eq!(queue.range(0..100u64).filter(cl!(|id| known.contains(&id))).count()?, 2);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "static_set", alias = "HashSet", alias = "isin")]
    fn collect_set(self) -> Result<KeySet<Self::Item>>
    where
        Self::Item: Key,
    {
        KeySet::of(self)
    }

    /// A copy of the items, which are lists. It takes a pass over the rows, and one over their values
    /// that is shared out evenly, however long a row is. Scratch is 8 to 32 bytes a row.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (names, rows) = (queue.upload_lists(&["al", "bob"])?, queue.upload(&[1u32, 1])?);
    /// let more = names.iter().chain(names.iter().gather(rows.iter())).collect_lists()?;
    /// assert_eq!(more.to_strings()?, ["al", "bob", "bob", "bob"]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "concatenate", alias = "take")]
    fn collect_lists<T: Element>(self) -> Result<Lists<T>>
    where
        Self: Sequence<Item = List<T>>,
    {
        lists::collect::collect(self)
    }
}

impl<S: Sequence> Group for S {}

//! Merges and set operations of two sorted sequences.

use super::room::trim;
use crate::closure::{Body, Func, cl};
use crate::engine::merge::Sides;
use crate::engine::merge::sets::Keep;
use crate::key::Ordered;
use crate::sequence::sink::{Fields, Sink, check_room};
use crate::{IndexedSequence, SortKey};
use cl_core::{Buffer, Element, Result, SliceMut};
use std::cmp::Ordering;

/// One operation in its three forms. The examples combine [1, 2, 2, 4] with [2, 3, 4].
macro_rules! operation {
    (
        $(#[$doc:meta])*
        $name:ident, $by:ident, $pairs:ident = $keep:expr;
        $(#[$pairs_doc:meta])*
        $ascending:literal, $descending:literal, $values:literal
    ) => {
        $(#[$doc])*
        ///
        /// ```
        /// # use cl_algorithms::prelude::*;
        /// # let queue = Queue::best()?;
        /// let (a, b) = (queue.upload(&[1u32, 2, 2, 4])?, queue.upload(&[2, 3, 4])?);
        #[doc = concat!("let items = a.iter().", stringify!($name), "(b.iter()).collect()?;")]
        #[doc = concat!("assert_eq!(items.to_vec()?, ", $ascending, ");")]
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        fn $name<S>(self, other: S) -> Merged<Self, S, impl Body<(Self::Item, Self::Item), Ordering>>
        where
            S: IndexedSequence<Item = Self::Item>,
            Self::Item: SortKey,
        {
            self.$by(other, Self::Item::compare())
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "),")]
        /// for items in the order of a comparator.
        ///
        /// ```
        /// # use cl_algorithms::prelude::*;
        /// # let queue = Queue::best()?;
        /// let (a, b) = (queue.upload(&[4u32, 2, 2, 1])?, queue.upload(&[4, 3, 2])?);
        #[doc = concat!("let items = a.iter().", stringify!($by), "(b.iter(), cl!(|x, y| y.cmp(&x)));")]
        #[doc = concat!("assert_eq!(items.collect()?.to_vec()?, ", $descending, ");")]
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        fn $by<S, B>(self, other: S, compare: Func<(Self::Item, Self::Item), Ordering, B>) -> Merged<Self, S, B>
        where
            S: IndexedSequence<Item = Self::Item>,
            B: Body<(Self::Item, Self::Item), Ordering>,
        {
            Merged { left: self, right: other, compare, keep: $keep }
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "),")]
        /// for pairs of a key and a value, in the order of their keys.
        ///
        /// ```
        /// # use cl_algorithms::prelude::*;
        /// # let queue = Queue::best()?;
        /// let (a, b) = (queue.upload(&[1u32, 2, 2, 4])?, queue.upload(&[2, 3, 4])?);
        /// let (a, b) = (a.iter().zip(queue.range(10..14u32)), b.iter().zip(queue.range(20..23)));
        #[doc = concat!("let (keys, values) = a.", stringify!($pairs), "(b).unzip()?;")]
        #[doc = concat!("assert_eq!(keys.to_vec()?, ", $ascending, ");")]
        #[doc = concat!("assert_eq!(values.to_vec()?, ", $values, ");")]
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        $(#[$pairs_doc])*
        fn $pairs<K, V, S>(self, other: S) -> Merged<Self, S, impl Body<((K, V), (K, V)), Ordering>>
        where
            Self: IndexedSequence<Item = (K, V)>,
            S: IndexedSequence<Item = (K, V)>,
            K: SortKey,
            V: Element,
        {
            Merged { left: self, right: other, compare: on_keys(K::compare()), keep: $keep }
        }
    };
}

/// Combines two sorted [`IndexedSequence`]s. The result is a [`Merged`], which says where to store it.
///
/// The set operations treat their inputs as multisets: the nth copy of an item in `self` pairs with
/// the nth in `other`, and a pair is stored as its item from `self`. To carry values, `zip` them to
/// the keys, and use a `_pairs` form, or a `_by` form whose comparator looks at the keys.
///
/// If an input is not sorted, or the comparator is not a total order, the result is unspecified.
pub trait Merge: IndexedSequence<Item: Element> {
    operation! {
        /// All the items of both, in order. Of equal items, those of `self` come first.
        #[doc(alias = "DeviceMerge")]
        merge, merge_by, merge_pairs = None;
        #[doc(alias = "merge_by_key")]
        "[1, 2, 2, 2, 3, 4, 4]", "[4, 4, 3, 2, 2, 2, 1]", "[10, 11, 12, 20, 21, 13, 22]"
    }

    operation! {
        /// Each item as often as the side that has more of it.
        #[doc(alias = "set_union")]
        union, union_by, union_pairs = Some(Keep::Union);
        #[doc(alias = "set_union_by_key")]
        "[1, 2, 2, 3, 4]", "[4, 3, 2, 2, 1]", "[10, 11, 12, 21, 13]"
    }

    operation! {
        /// Each item as often as the side that has less of it.
        #[doc(alias = "set_intersection")]
        intersection, intersection_by, intersection_pairs = Some(Keep::Intersection);
        #[doc(alias = "set_intersection_by_key")]
        "[2, 4]", "[4, 2]", "[11, 13]"
    }

    operation! {
        /// The items of `self` that pair with none of `other`.
        #[doc(alias = "set_difference")]
        difference, difference_by, difference_pairs = Some(Keep::Difference);
        #[doc(alias = "set_difference_by_key")]
        "[1, 2]", "[2, 1]", "[10, 12]"
    }

    operation! {
        /// The items of either side that pair with none of the other.
        #[doc(alias = "set_symmetric_difference")]
        symmetric_difference, symmetric_difference_by, symmetric_difference_pairs =
            Some(Keep::SymmetricDifference);
        #[doc(alias = "set_symmetric_difference_by_key")]
        "[1, 2, 3]", "[3, 2, 1]", "[10, 12, 21]"
    }

    /// Whether `self` has each item at least as often as `other` does. It takes one pass, and waits.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (a, b) = (queue.upload(&[1u32, 2, 2, 4])?, queue.upload(&[2, 2, 4, 4])?);
    /// assert!(a.iter().includes(b.slice(..3).iter())?);
    /// assert!(!a.iter().includes(b.iter())?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "is_superset")]
    fn includes(self, other: impl IndexedSequence<Item = Self::Item>) -> Result<bool>
    where
        Self::Item: SortKey,
    {
        self.includes_by(other, Self::Item::compare())
    }

    /// As [`includes`](Self::includes), for items in the order of a comparator.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (a, b) = (queue.upload(&[4u32, 2, 2, 1])?, queue.upload(&[4, 1])?);
    /// assert!(a.iter().includes_by(b.iter(), cl!(|x, y| y.cmp(&x)))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn includes_by<B>(
        self,
        other: impl IndexedSequence<Item = Self::Item>,
        compare: Func<(Self::Item, Self::Item), Ordering, B>,
    ) -> Result<bool>
    where
        B: Body<(Self::Item, Self::Item), Ordering>,
    {
        Ok(other.difference_by(self, compare).count()? == 0)
    }
}

impl<S: IndexedSequence<Item: Element>> Merge for S {}

/// What a method of [`Merge`] will give, once it is stored or counted.
///
/// A merge takes one pass, and does not wait. A set operation takes one pass (two on a CPU),
/// and waits for the count. Both need next to no scratch.
#[derive(Clone, Copy, Debug)]
#[must_use = "nothing is merged until the result is stored or counted"]
pub struct Merged<L: IndexedSequence, R, B: Copy> {
    left: L,
    right: R,
    compare: Func<(L::Item, L::Item), Ordering, B>,
    /// `None` keeps both items of a pair.
    keep: Option<Keep>,
}

impl<T, L, R, B> Merged<L, R, B>
where
    T: Element,
    L: IndexedSequence<Item = T>,
    R: IndexedSequence<Item = T>,
    B: Body<(T, T), Ordering>,
{
    /// The items, in a new buffer. That has room for the most that the operation could have given,
    /// unless it gave under a quarter of that.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let items = queue.range(0..3u32).union(queue.range(2..4)).collect()?;
    /// assert_eq!(items.to_vec()?, [0, 1, 2, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn collect(self) -> Result<Buffer<T>> {
        // SAFETY: the buffer is cut to the items that were written before anything reads it.
        let mut items = unsafe { self.left.queue().uninitialized(self.most())? };
        let count = self.store(&items.as_slice_mut())?;
        trim(items, count)
    }

    /// Writes the items to the start of `out`, and gives their number. If they do not fit, the
    /// error is [`Error::OutputTooShort`](crate::Error), and says how many there are.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut out = queue.zeroed(3)?;
    /// assert_eq!(queue.range(0..3u32).intersection(queue.range(1..5)).collect_into(&mut out)?, 2);
    /// assert_eq!(out.to_vec()?, [1, 2, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn collect_into<'o>(self, out: impl Into<SliceMut<'o, T>>) -> Result<usize> {
        self.store(&out.into())
    }

    /// The number of items. For a merge that is known, and nothing runs.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(0..3u32).intersection(queue.range(1..5)).count()?, 2);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn count(self) -> Result<usize> {
        let sides = Sides::new(&self.left, &self.right, &self.compare)?;
        // An empty slice takes nothing, and shares its program with `collect`.
        let count = |keep| sides.select(keep, &self.left.queue().zeroed(0)?.as_slice_mut());
        Ok(self.keep.map_or(Ok(usize::MAX), count)?.min(self.most()))
    }

    /// The most items that sorted inputs can give.
    fn most(&self) -> usize {
        let (left, right) = (self.left.len(), self.right.len());
        match self.keep {
            Some(Keep::Intersection) => left.min(right),
            Some(Keep::Difference) => left,
            _ => left.saturating_add(right),
        }
    }

    fn store(&self, sink: &impl Sink<T>) -> Result<usize> {
        let sides = Sides::new(&self.left, &self.right, &self.compare)?;
        let Some(keep) = self.keep else { return sides.merge(sink) };
        let count = sides.select(keep, sink)?.min(self.most());
        check_room(sink, count).map(|()| count)
    }
}

impl<K, V, L, R, B> Merged<L, R, B>
where
    K: Element,
    V: Element,
    L: IndexedSequence<Item = (K, V)>,
    R: IndexedSequence<Item = (K, V)>,
    B: Body<((K, V), (K, V)), Ordering>,
{
    /// As [`collect`](Self::collect), with the keys in one buffer and the values in another.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (a, b) = (queue.upload(&[(1u32, 10u32), (3, 30)])?, queue.upload(&[(2, 20)])?);
    /// let (keys, values) = a.iter().merge_pairs(b.iter()).unzip()?;
    /// assert_eq!((keys.to_vec()?, values.to_vec()?), (vec![1, 2, 3], vec![10, 20, 30]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn unzip(self) -> Result<(Buffer<K>, Buffer<V>)> {
        let (queue, most) = (self.left.queue(), self.most());
        // SAFETY: the buffers are cut to the items that were written before anything reads them.
        let (mut keys, mut values) =
            unsafe { (queue.uninitialized(most)?, queue.uninitialized(most)?) };
        let count = self.unzip_into((&mut keys, &mut values))?;
        Ok((trim(keys, count)?, trim(values, count)?))
    }

    /// As [`collect_into`](Self::collect_into), to one slice for the keys and one for the values.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (a, b) = (queue.upload(&[(1u32, 10u32), (3, 30)])?, queue.upload(&[(2, 20)])?);
    /// let (mut keys, mut values) = (queue.zeroed(3)?, queue.zeroed(3)?);
    /// a.iter().merge_pairs(b.iter()).unzip_into((&mut keys, &mut values))?;
    /// assert_eq!(values.to_vec()?, [10, 20, 30]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn unzip_into<'o>(
        self,
        (keys, values): (impl Into<SliceMut<'o, K>>, impl Into<SliceMut<'o, V>>),
    ) -> Result<usize> {
        self.store(&Fields::new((keys.into(), values.into())))
    }
}

/// Compares pairs by their keys.
pub(super) fn on_keys<K: Element, V: Element>(
    compare: Func<(K, K), Ordering, impl Body<(K, K), Ordering>>,
) -> Func<((K, V), (K, V)), Ordering, impl Body<((K, V), (K, V)), Ordering>> {
    cl!(|a: (K, V), b: (K, V)| compare(a.0, b.0))
}

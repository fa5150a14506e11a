//! Lazy sequences: descriptions of items that a kernel computes as it goes.
//!
//! A sequence starts from [`iter`](Iterate::iter), [`range`](Generate::range) or
//! [`repeat`](Generate::repeat). Adaptors such as [`map`](Sequence::map) only add to the
//! description. An algorithm then runs the whole of it in one kernel, with no buffer in between.
//!
//! Each adaptor is a stage of `sequence.cl`: a function from a position to an item, and to whether
//! that item passed the filters.

mod adjacent;
mod chain;
mod coordinates;
mod cut;
mod filter;
mod gather;
mod into_indexed;
mod iter;
mod lists;
mod map;
mod picked;
mod positions;
mod range;
mod reindex;
mod rows;
mod searches;
pub(crate) mod sink;
mod unknown_length;
mod zip;

pub use adjacent::{AdjacentPairs, Dedup};
pub use chain::Chain;
pub use coordinates::Coordinates;
pub use filter::{Filter, FilterMap};
pub use gather::Gather;
pub use into_indexed::IntoIndexed;
pub use iter::{Iter, Iterate};
pub use lists::ListIter;
pub use map::Map;
pub(crate) use picked::Picked;
pub use range::{Generate, Range, Repeat};
pub use reindex::{Strided, Take};
pub use rows::{Columns, Rows, zip};
pub use searches::Searches;
#[doc(hidden)]
pub use unknown_length::UnknownLength;
pub use zip::{Enumerate, Zip};

pub(crate) use adjacent::Preceded;
pub(crate) use cut::{DeviceLength, Positioned, Shorter, Unindexed};
pub(crate) use positions::{Numbered, Revisited, sample};
pub(crate) use rows::{for_tuples, same_length, same_queue};

use crate::closure::{Body, Func, Integer, cl};
use crate::codegen::{Blame, Stage};
use crate::{Equatable, Shaped};
use cl_core::{Fault, Queue, Result, Value};

/// What an engine needs to know of a sequence. It seals [`Sequence`].
#[doc(hidden)]
pub trait Positions: Stage {
    /// Whether a position may have no item.
    const FILTERED: bool;
    /// The size of the narrowest element that is read from memory in order, or 4 if none is.
    const SOURCE_BYTES: usize;

    fn queue(&self) -> &Queue;

    /// The stage stays in bounds for any position below this, and below its length on the device if it
    /// has one.
    fn positions(&self) -> usize;
}

/// Items that are computed on the device when an algorithm asks for them.
///
/// Sequences are cheap to copy. A closure may run more than once for an item, but never for one
/// that an earlier filter dropped.
pub trait Sequence: Positions + Copy {
    /// The type of the items.
    type Item: Value;

    /// Passes each item through `function`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let squares = queue.range(1..4u32).map(cl!(|x| x * x)).collect()?;
    /// assert_eq!(squares.to_vec()?, [1, 4, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "transform", alias = "DeviceTransform", alias = "tabulate")]
    fn map<U, B>(self, function: Func<(Self::Item,), U, B>) -> Map<Self, U, B>
    where
        U: Value,
        B: Body<(Self::Item,), U>,
    {
        Map { source: self, function }
    }

    /// Keeps the items for which `predicate` is true, in order.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let odd = queue.range(0..6u32).filter(cl!(|x| x % 2 == 1)).collect()?;
    /// assert_eq!(odd.to_vec()?, [1, 3, 5]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "copy_if", alias = "DeviceSelect", alias = "remove_copy_if")]
    fn filter<B>(self, predicate: Func<(Self::Item,), bool, B>) -> Filter<Self, B>
    where
        B: Body<(Self::Item,), bool>,
    {
        Filter { source: self, predicate }
    }

    /// Keeps the values that `function` gives as `Some`, in order.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let rest = queue.range(0..5u32).filter_map(cl!(|x| x.checked_sub(3))).collect()?;
    /// assert_eq!(rest.to_vec()?, [0, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "transform_if")]
    fn filter_map<U, B>(self, function: Func<(Self::Item,), Option<U>, B>) -> FilterMap<Self, U, B>
    where
        U: Value,
        B: Body<(Self::Item,), Option<U>>,
    {
        FilterMap { source: self, function }
    }

    /// These items, and then those of `other`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let both = queue.range(0..2u32).chain(queue.repeat(9, 2)).collect()?;
    /// assert_eq!(both.to_vec()?, [0, 1, 9, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Panics
    /// If together they are longer than `usize::MAX`.
    #[track_caller]
    fn chain<S: Sequence<Item = Self::Item>>(self, other: S) -> Chain<Self, S> {
        let len = self.positions().checked_add(other.positions());
        assert!(len.is_some(), "the chain is longer than `usize::MAX`");
        Chain(self, other)
    }
}

/// A [`Sequence`] with no filter in it, so that its length is known and its items have indices.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a sequence of known length",
    note = "the length is unknown after a filter: `collect` gives it one, as does a `Bounded` for its own methods",
    note = "if this is a buffer or slice, pass its `.iter()`"
)]
pub trait IndexedSequence: Sequence {
    /// The number of items.
    fn len(&self) -> usize {
        self.positions()
    }

    /// Whether there are no items.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Pairs the items with those of `other`: a sequence, a slice or a borrowed buffer. As in `std`,
    /// it ends where the shorter one does. The function [`zip`] takes up to 8, and checks their lengths.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (x, y) = (queue.upload(&[1, 2, 3])?, queue.upload(&[4, 5, 6])?);
    /// assert_eq!(x.iter().zip(&y).map(cl!(|(x, y)| x * y)).sum()?, 32);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn zip<S: IntoIndexed>(self, other: S) -> Zip<Self, S::Sequence> {
        Zip(self, other.into_indexed())
    }

    /// Pairs each item with its index, which comes first.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let pairs = queue.upload(&[7u8, 9])?.iter().enumerate().collect()?;
    /// assert_eq!(pairs.to_vec()?, [(0, 7), (1, 9)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn enumerate(self) -> Enumerate<Self> {
        Enumerate(self)
    }

    /// The items from last to first.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(0..3u32).rev().collect()?.to_vec()?, [2, 1, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "reverse_copy")]
    fn rev(self) -> Strided<Self> {
        Strided::new(self, self.len().wrapping_sub(1), u64::MAX, self.len())
    }

    /// The items after the first `count`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(0..4u32).skip(2).collect()?.to_vec()?, [2, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn skip(self, count: usize) -> Strided<Self> {
        Strided::new(self, count, 1, self.len().saturating_sub(count))
    }

    /// The first `count` items, or all if there are fewer.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(0..4u32).take(2).collect()?.to_vec()?, [0, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "copy_n")]
    fn take(self, count: usize) -> Take<Self> {
        Take { source: self, len: self.len().min(count) }
    }

    /// The first item and every `step`th after it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(0..7u32).step_by(3).collect()?.to_vec()?, [0, 3, 6]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `step` is 0.
    #[track_caller]
    fn step_by(self, step: usize) -> Strided<Self> {
        assert!(step > 0, "the step of `step_by` must not be 0");
        Strided::new(self, 0, step as u64, self.len().div_ceil(step))
    }

    /// The item at each of `indices`. An index that is out of range is a fault, so the algorithm
    /// that runs the sequence waits outside a batch, and returns [`Error::Fault`](crate::Error::Fault).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (values, rows) = (queue.upload(&[10u32, 20, 30])?, queue.upload(&[2u32, 0, 2])?);
    /// assert_eq!(values.iter().gather(rows.iter()).collect()?.to_vec()?, [30, 10, 30]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "gather_if", alias = "permutation_iterator")]
    #[track_caller]
    fn gather<I: Sequence<Item: Integer>>(self, indices: I) -> Gather<Self, I> {
        Gather { source: self, indices, blame: Blame::caller(Fault::IndexOutOfBounds) }
    }

    /// A view of the items as an array of that shape, in which the last axis is fastest. Nothing runs
    /// on the device. It is an error unless the shape holds just these items.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let squares = queue.range(1..7u32).map(cl!(|x| x * x)).shaped([2, 3])?;
    /// assert_eq!(squares.sum_axis(Axis(1))?.to_vec()?, [14, 77]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "reshape", alias = "into_shape_with_order")]
    fn shaped<const N: usize>(self, shape: [usize; N]) -> Result<Shaped<Self, N>> {
        Shaped::new(self, shape)
    }

    /// Each item but the last, with the one after it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let times = queue.upload(&[1u32, 4, 9])?;
    /// let gaps = times.iter().adjacent_pairs().map(cl!(|(a, b)| b - a)).collect()?;
    /// assert_eq!(gaps.to_vec()?, [3, 5]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "adjacent_difference", alias = "DeviceAdjacentDifference", alias = "windows")]
    fn adjacent_pairs(self) -> AdjacentPairs<Self> {
        AdjacentPairs(self)
    }

    /// Keeps the first of each run of equal items.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[7u32, 7, 2, 7])?;
    /// assert_eq!(values.iter().dedup().collect()?.to_vec()?, [7, 2, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "unique_copy", alias = "unique_count")]
    fn dedup(self) -> Dedup<Self, impl Body<(Self::Item, Self::Item), bool>>
    where
        Self::Item: Equatable,
    {
        self.dedup_by(cl!(|a, b| a == b))
    }

    /// Drops each item for which `same(item, the one before)` is true. `Vec::dedup_by` compares with
    /// the last item that it kept, which gives the same result if `same` is an equivalence.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[10u32, 11, 20])?;
    /// let firsts = values.iter().dedup_by(cl!(|a, b| a / 10 == b / 10)).collect()?;
    /// assert_eq!(firsts.to_vec()?, [10, 20]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn dedup_by<B>(self, same: Func<(Self::Item, Self::Item), bool, B>) -> Dedup<Self, B>
    where
        B: Body<(Self::Item, Self::Item), bool>,
    {
        Dedup { source: self, same }
    }

    /// Keeps the first of each run of items with equal keys.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[10u32, 11, 20])?;
    /// assert_eq!(values.iter().dedup_by_key(cl!(|x| x / 10)).collect()?.to_vec()?, [10, 20]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "unique_by_key", alias = "unique_by_key_copy")]
    fn dedup_by_key<K: Equatable, B: Body<(Self::Item,), K>>(
        self,
        key: Func<(Self::Item,), K, B>,
    ) -> Dedup<Self, impl Body<(Self::Item, Self::Item), bool>> {
        self.dedup_by(cl!(|a, b| key(a) == key(b)))
    }
}

/// The body of a [`Positions`] whose positions are those of the sequence `$source` in `self.$field`.
macro_rules! positions_of {
    ($field:tt: $source:ty, filtered = $filtered:expr) => {
        const FILTERED: bool = $filtered;
        const SOURCE_BYTES: usize = <$source>::SOURCE_BYTES;

        fn queue(&self) -> &cl_core::Queue {
            self.$field.queue()
        }

        fn positions(&self) -> usize {
            self.$field.positions()
        }
    };
}
use positions_of;

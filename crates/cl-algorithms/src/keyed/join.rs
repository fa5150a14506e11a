//! The rows of two sequences whose keys are equal.

use crate::algorithms::columns::Private;
use crate::prelude::*;
use crate::sequence::IntoIndexed;
use crate::{Key, List, Lists, Optional};
use cl_core::Result;
use std::fmt;

/// Left rows, and the right row of each.
pub(super) type Pairs<R> = (Buffer<usize>, Buffer<R>);

/// What a [`JoinIndex`] holds, for one kind of key.
pub trait Index<K>: Sized + Send + Sync {
    fn of(keys: impl Sequence<Item = K>) -> Result<Self>;
    /// How many differ.
    fn keys(&self) -> usize;
    fn inner_join(&self, left: impl Sequence<Item = K>) -> Result<Pairs<usize>>;
    fn left_join(&self, left: impl Sequence<Item = K>) -> Result<Pairs<Optional<usize>>>;
}

/// Pairs the rows of a [`Sequence`] of keys with those of another, where the [keys](crate::Key) are equal.
///
/// A row is a position before any filter, so it serves to [`gather`](IndexedSequence::gather) other
/// columns of the same table. Results are ordered by left row, and then by right row.
///
/// The right side goes into a hash table, so it should be the shorter one. The left side then takes
/// one pass of look-ups, and unless all rows match, a filter over 4 bytes for each. If right keys
/// repeat, they are sorted too, and the matches expanded as by [`flat_map`](crate::FlatMap::flat_map).
/// Each call waits. A result that no buffer can hold is [`Error::BufferTooLarge`](crate::Error) or
/// [`Error::OutOfMemory`](crate::Error), which say how large it is.
pub trait Join: Sequence<Item: Key> {
    /// The left and the right row of every pair of equal keys.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (asked, ids) = (queue.upload(&[9u64, 8, 70])?, queue.upload(&[70u64, 5, 70, 9])?);
    /// let (left, right) = asked.iter().inner_join(ids.iter())?;
    /// assert_eq!((left.to_vec()?, right.to_vec()?), (vec![0, 2, 2], vec![3, 0, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "hash_join", alias = "merge")]
    fn inner_join(
        self,
        right: impl JoinSide<Self::Item>,
    ) -> Result<(Buffer<usize>, Buffer<usize>)> {
        right.with_index(Private, |index| index.0.inner_join(self))
    }

    /// As [`inner_join`](Self::inner_join), but a left row without a partner comes once, with `None`.
    ///
    /// ```
    /// # use cl_algorithms::{Optional, prelude::*};
    /// # let queue = Queue::best()?;
    /// let (asked, ids) = (queue.upload(&[8u64, 70])?, queue.upload(&[70u64, 5, 70])?);
    /// let (left, right) = asked.iter().left_join(ids.iter())?;
    /// assert_eq!(left.to_vec()?, [0, 1, 1]);
    /// assert_eq!(right.to_vec()?, [Optional::None, Optional::Some(0), Optional::Some(2)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "left_outer_join")]
    fn left_join(
        self,
        right: impl JoinSide<Self::Item>,
    ) -> Result<(Buffer<usize>, Buffer<Optional<usize>>)> {
        right.with_index(Private, |index| index.0.left_join(self))
    }

    /// These keys as the right side of any number of joins.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let index = queue.upload(&[70u32, 5, 70, 9])?.iter().join_index()?;
    /// assert_eq!(queue.range(0..10u32).inner_join(&index)?.1.to_vec()?, [1, 3]);
    /// assert_eq!(queue.repeat(70u32, 1).inner_join(&index)?.1.to_vec()?, [0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn join_index(self) -> Result<JoinIndex<Self::Item>> {
        Index::of(self).map(JoinIndex)
    }
}

impl<S: Sequence<Item: Key>> Join for S {}

/// The right side of a join: a sequence or slice of keys, or a borrowed [`JoinIndex`], buffer or
/// [`Lists`]. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a right side for keys of type `{K}`",
    note = "pass a sequence of such keys, a `&Buffer` or `&Lists` of them, or a `&JoinIndex`"
)]
pub trait JoinSide<K: Key> {
    #[doc(hidden)]
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R>;
}

impl<K: Key, S: Sequence<Item = K>> JoinSide<K> for S {
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R> {
        join(&self.join_index()?)
    }
}

macro_rules! memory {
    ($($memory:ty: $key:ty),*) => {$(
        impl<T: SortKey> JoinSide<$key> for $memory {
            fn with_index<R>(
                self,
                _: Private,
                join: impl FnOnce(&JoinIndex<$key>) -> Result<R>,
            ) -> Result<R> {
                self.into_indexed().with_index(Private, join)
            }
        }
    )*};
}

memory!(Slice<'_, T>: T, &Slice<'_, T>: T, &SliceMut<'_, T>: T, &Buffer<T>: T, &Lists<T>: List<T>);

impl<K: Key> JoinSide<K> for &JoinIndex<K> {
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R> {
        join(self)
    }
}

/// See [`Join::join_index`]. It holds its own copy of the keys, of which up to 2^30 may differ.
pub struct JoinIndex<K: Key>(K::Index);

impl<K: Key> fmt::Debug for JoinIndex<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinIndex").field("keys", &self.0.keys()).finish_non_exhaustive()
    }
}

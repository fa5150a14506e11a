//! The order of keys, as indices.

use super::codes::{self, Whole};
use crate::sequence::same_length;
use crate::{IndexedSequence, SortKey};
use cl_core::{Buffer, Result, SliceMut};

/// The indices that would sort an [`IndexedSequence`] of keys. Equal keys keep their order.
///
/// It is a radix sort with at most one pass for each byte of the key, and does not wait. Scratch is one
/// index and two words of up to 8 bytes for each key. Keys of more than 8 bytes are read once for
/// each 8, or on a GPU merged if there are few, which takes two copies of them and their indices.
/// Each `_into` form writes to an `out` of the same length. For a comparator, see
/// [`argsort_by`](super::Collect::argsort_by).
pub trait Argsort: IndexedSequence<Item: SortKey> {
    /// The index of each key, from the smallest key up.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let keys = queue.upload(&[7u32, 2, 7, 1])?;
    /// assert_eq!(keys.iter().argsort()?.to_vec()?, [3, 1, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argsort(self) -> Result<Buffer<usize>> {
        codes::argsort(Whole, self, false)
    }

    /// As [`argsort`](Self::argsort), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut order = queue.zeroed(3)?;
    /// queue.upload(&[7u32, 2, 7])?.iter().argsort_into(&mut order)?;
    /// assert_eq!(order.to_vec()?, [1, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argsort_into<'o>(self, out: impl Into<SliceMut<'o, usize>>) -> Result<()> {
        to_slice(self, out.into(), false)
    }

    /// The index of each key, from the largest key down.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let keys = queue.upload(&[7u32, 2, 7, 1])?;
    /// assert_eq!(keys.iter().argsort_descending()?.to_vec()?, [0, 2, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argsort_descending(self) -> Result<Buffer<usize>> {
        codes::argsort(Whole, self, true)
    }

    /// As [`argsort_descending`](Self::argsort_descending), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut order = queue.zeroed(3)?;
    /// queue.upload(&[7u32, 2, 7])?.iter().argsort_descending_into(&mut order)?;
    /// assert_eq!(order.to_vec()?, [0, 2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn argsort_descending_into<'o>(self, out: impl Into<SliceMut<'o, usize>>) -> Result<()> {
        to_slice(self, out.into(), true)
    }
}

impl<S: IndexedSequence<Item: SortKey>> Argsort for S {}

fn to_slice(
    keys: impl IndexedSequence<Item: SortKey>,
    out: SliceMut<'_, usize>,
    descending: bool,
) -> Result<()> {
    same_length(keys.len(), out.len())?;
    codes::argsort_into(Whole, keys, out, descending)
}

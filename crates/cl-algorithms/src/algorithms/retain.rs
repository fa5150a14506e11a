//! Removing elements from a buffer.

use crate::closure::{Body, Func};
use crate::sealed::Sealed;
use crate::{Collect, Equatable, IndexedSequence, Iterate, Sequence};
use cl_core::{Buffer, Element, Result};

/// Shortens a [`Buffer`] or a [`Bounded`](crate::Bounded), and keeps the order of what remains.
///
/// Each method [`collect`](Collect::collect)s the remaining elements in new memory, at that cost,
/// except that a `Bounded` does not wait for their number.
/// After an error the buffer is as it was. A slice cannot shrink: use the adaptors of the same
/// names and [`filter`](Sequence::filter), or
/// [`partition_in_place`](crate::PartitionInPlace::partition_in_place).
pub trait Retain<T: Element>: Sealed {
    /// Keeps the elements for which `predicate` is true.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[5u32, 2, 8])?;
    /// values.retain(cl!(|x| x > 2))?;
    /// assert_eq!(values.to_vec()?, [5, 8]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "remove", alias = "remove_if")]
    fn retain<B: Body<(T,), bool>>(&mut self, predicate: Func<(T,), bool, B>) -> Result<()>;

    /// Keeps the first of each run of equal elements.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[7u32, 7, 2, 7])?;
    /// values.dedup()?;
    /// assert_eq!(values.to_vec()?, [7, 2, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "unique")]
    fn dedup(&mut self) -> Result<()>
    where
        T: Equatable;

    /// Removes each element for which `same(element, the one before)` is true; see
    /// [`IndexedSequence::dedup_by`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[10u32, 11, 20])?;
    /// values.dedup_by(cl!(|a, b| a / 10 == b / 10))?;
    /// assert_eq!(values.to_vec()?, [10, 20]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn dedup_by<B: Body<(T, T), bool>>(&mut self, same: Func<(T, T), bool, B>) -> Result<()>;

    /// Keeps the first of each run of elements with equal keys.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[10u32, 11, 20])?;
    /// values.dedup_by_key(cl!(|x| x / 10))?;
    /// assert_eq!(values.to_vec()?, [10, 20]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn dedup_by_key<K: Equatable, B: Body<(T,), K>>(&mut self, key: Func<(T,), K, B>)
    -> Result<()>;
}

impl<T: Element> Sealed for Buffer<T> {}

impl<T: Element> Retain<T> for Buffer<T> {
    fn retain<B: Body<(T,), bool>>(&mut self, predicate: Func<(T,), bool, B>) -> Result<()> {
        self.iter().filter(predicate).collect().map(|kept| *self = kept)
    }

    fn dedup(&mut self) -> Result<()>
    where
        T: Equatable,
    {
        let kept = self.iter().dedup().collect();
        kept.map(|kept| *self = kept)
    }

    fn dedup_by<B: Body<(T, T), bool>>(&mut self, same: Func<(T, T), bool, B>) -> Result<()> {
        self.iter().dedup_by(same).collect().map(|kept| *self = kept)
    }

    fn dedup_by_key<K: Equatable, B: Body<(T,), K>>(
        &mut self,
        key: Func<(T,), K, B>,
    ) -> Result<()> {
        let kept = self.iter().dedup_by_key(key).collect();
        kept.map(|kept| *self = kept)
    }
}

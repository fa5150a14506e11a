//! Sorting by the built-in order.

use super::codes::{self, Whole};
use crate::SortKey;
use crate::closure::{Body, Func, Integer};
use crate::engine::radix::Values;
use cl_core::{AsSliceMut, Element, Error, Result, SliceMut};
use std::ops::Range;

/// Stable radix sorts of a buffer or slice, in the order of [`SortKey`].
///
/// A sort does not wait. It makes at most one pass for each byte of the key, and one read to count
/// them. It leaves out bytes that are the same in all keys, and on a GPU it sorts a long input of evenly
/// spread keys in three passes, whatever their size. Scratch is one copy of what it sorts, and up to 5%
/// and 64 KiB more. The fields of a tuple or array are first packed into one word of up to 8 bytes, which
/// adds two passes and a second such word for each key. Longer keys go through
/// [`argsort`](super::Argsort::argsort), and are then moved once; a GPU merges short inputs instead.
pub trait Sort: AsSliceMut {
    /// Sorts from the smallest up.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[0.5f32, -2.0, 8.0])?;
    /// values.sort()?;
    /// assert_eq!(values.to_vec()?, [-2.0, 0.5, 8.0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "stable_sort", alias = "DeviceRadixSort")]
    fn sort(&mut self) -> Result<()>
    where
        Self::Item: SortKey,
    {
        codes::sort::<_, u8>(Whole, self.as_slice_mut(), None, false)
    }

    /// Sorts from the largest down.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3, 4])?;
    /// values.slice_mut(1..).sort_descending()?;
    /// assert_eq!(values.to_vec()?, [1, 4, 3, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_descending(&mut self) -> Result<()>
    where
        Self::Item: SortKey,
    {
        codes::sort::<_, u8>(Whole, self.as_slice_mut(), None, true)
    }

    /// Sorts these keys from the smallest up, and moves each of `values` with its key. Values of
    /// equal keys keep their order.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[2u32, 1, 2, 1])?, queue.upload(&[0u32, 1, 2, 3])?);
    /// keys.sort_pairs(&mut rows)?;
    /// assert_eq!(rows.to_vec()?, [1, 3, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "stable_sort_by_key")]
    fn sort_pairs<'v, V: Element>(&mut self, values: impl Into<SliceMut<'v, V>>) -> Result<()>
    where
        Self::Item: SortKey,
    {
        codes::sort(Whole, self.as_slice_mut(), Some(values.into()), false)
    }

    /// As [`sort_pairs`](Self::sort_pairs), from the largest key down. Values of equal keys still
    /// keep their order.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[2u32, 1, 2, 1])?, queue.upload(&[0u32, 1, 2, 3])?);
    /// keys.sort_pairs_descending(&mut rows)?;
    /// assert_eq!(rows.to_vec()?, [0, 2, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_pairs_descending<'v, V: Element>(
        &mut self,
        values: impl Into<SliceMut<'v, V>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        codes::sort(Whole, self.as_slice_mut(), Some(values.into()), true)
    }

    /// Sorts elements of any type by a key of each. The keys are computed first, into two words of
    /// scratch for each element, so a fault in `key` leaves the elements as they were.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[31u32, 20, 11, 40])?;
    /// values.sort_by_key(cl!(|x| x % 10))?;
    /// assert_eq!(values.to_vec()?, [20, 40, 31, 11]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "sort_by_cached_key")]
    fn sort_by_key<K: SortKey, B>(&mut self, key: Func<(Self::Item,), K, B>) -> Result<()>
    where
        B: Body<(Self::Item,), K>,
    {
        codes::sort_by_key(Whole, self.as_slice_mut(), key, false)
    }

    /// As [`sort_by_key`](Self::sort_by_key), from the largest key down.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[31u32, 20, 11, 40])?;
    /// values.sort_by_key_descending(cl!(|x| x % 10))?;
    /// assert_eq!(values.to_vec()?, [31, 11, 20, 40]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_by_key_descending<K: SortKey, B>(
        &mut self,
        key: Func<(Self::Item,), K, B>,
    ) -> Result<()>
    where
        B: Body<(Self::Item,), K>,
    {
        codes::sort_by_key(Whole, self.as_slice_mut(), key, true)
    }

    /// Sorts integers by a range of their bits, in one pass for each 8 of those. Bit 0 is the
    /// lowest. A sign bit keeps its meaning, so negative numbers come first if it is in the range.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[0x21u32, 0x13, 0x20, 0x112])?;
    /// values.sort_by_bits(4..8)?;
    /// assert_eq!(values.to_vec()?, [0x13, 0x112, 0x21, 0x20]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `bits` runs backwards, or past the integer's width.
    fn sort_by_bits(&mut self, bits: Range<u32>) -> Result<()>
    where
        Self::Item: SortKey + Integer,
    {
        by_bits(self.as_slice_mut(), Values::None, bits, false)
    }

    /// As [`sort_by_bits`](Self::sort_by_bits), from the largest down.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[0x21u32, 0x13, 0x20, 0x112])?;
    /// values.sort_by_bits_descending(4..8)?;
    /// assert_eq!(values.to_vec()?, [0x21, 0x20, 0x13, 0x112]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_by_bits_descending(&mut self, bits: Range<u32>) -> Result<()>
    where
        Self::Item: SortKey + Integer,
    {
        by_bits(self.as_slice_mut(), Values::None, bits, true)
    }

    /// As [`sort_by_bits`](Self::sort_by_bits), and moves each of `values` with its key.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[3u32, 6, 1])?, queue.upload(&[0u32, 1, 2])?);
    /// keys.sort_pairs_by_bits(&mut rows, 0..1)?;
    /// assert_eq!(rows.to_vec()?, [1, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_pairs_by_bits<'v, V: Element>(
        &mut self,
        values: impl Into<SliceMut<'v, V>>,
        bits: Range<u32>,
    ) -> Result<()>
    where
        Self::Item: SortKey + Integer,
    {
        by_bits(self.as_slice_mut(), Values::of(Some(values.into())), bits, false)
    }

    /// As [`sort_pairs_by_bits`](Self::sort_pairs_by_bits), from the largest key down.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut rows) = (queue.upload(&[3u32, 6, 1])?, queue.upload(&[0u32, 1, 2])?);
    /// keys.sort_pairs_by_bits_descending(&mut rows, 0..1)?;
    /// assert_eq!(rows.to_vec()?, [0, 2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sort_pairs_by_bits_descending<'v, V: Element>(
        &mut self,
        values: impl Into<SliceMut<'v, V>>,
        bits: Range<u32>,
    ) -> Result<()>
    where
        Self::Item: SortKey + Integer,
    {
        by_bits(self.as_slice_mut(), Values::of(Some(values.into())), bits, true)
    }
}

impl<S: AsSliceMut> Sort for S {}

fn by_bits<K: SortKey + Integer>(
    keys: SliceMut<'_, K>,
    values: Values<'_>,
    bits: Range<u32>,
    descending: bool,
) -> Result<()> {
    if bits.start > bits.end || bits.end > K::BITS {
        let problem = format!("{bits:?} is not a range within the key's 0..{}", K::BITS);
        return Err(Error::InvalidArgument { name: "bits", problem });
    }
    codes::sort_bits(Whole, keys, values, bits, descending)
}

//! Sorting by the built-in order.

use crate::SortKey;
use crate::engine::radix::{self, Column, Order};
use cl_core::{AsSliceMut, Element, Result, SliceMut};

/// Stable radix sorts of a buffer or slice, in the order of [`SortKey`].
///
/// A sort makes one pass for each byte of the key, needs scratch of at most 1.15 times what it
/// sorts, and does not wait.
pub trait Sort: AsSliceMut<Item: SortKey> {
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
    fn sort(&mut self) -> Result<()> {
        sort(self.as_slice_mut(), None, false)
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
    fn sort_descending(&mut self) -> Result<()> {
        sort(self.as_slice_mut(), None, true)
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
    fn sort_pairs<'v, V: Element>(&mut self, values: impl Into<SliceMut<'v, V>>) -> Result<()> {
        sort(self.as_slice_mut(), Some(Column::of(values.into())), false)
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
    ) -> Result<()> {
        sort(self.as_slice_mut(), Some(Column::of(values.into())), true)
    }
}

impl<S: AsSliceMut<Item: SortKey>> Sort for S {}

fn sort<K: SortKey>(
    keys: SliceMut<'_, K>,
    values: Option<Column<'_>>,
    descending: bool,
) -> Result<()> {
    let order = Order { key: K::SCALAR, descending, bits: 0..K::SCALAR.bits() };
    radix::run(Column::of(keys), values, &order)
}

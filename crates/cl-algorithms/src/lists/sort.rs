//! Sorting rows, and dropping repeated ones.

use super::bytes::{part, walked};
use super::keys::is_byte;
pub(crate) use super::order::Order;
use super::pieces::equal_starts;
use crate::prelude::*;
use crate::sequence::ListIter;
use crate::{List, Lists};
use cl_core::Result;

impl<T: SortKey> Lists<T> {
    /// Sorts the rows as slices order, and so text as `str` does. Items have the order of [`SortKey`].
    ///
    /// It costs an [`argsort`](Self::argsort) and a copy of the rows.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut names = queue.upload_lists(&["bob", "alf", "", "al"])?;
    /// names.sort()?;
    /// assert_eq!(names.to_strings()?, ["", "al", "alf", "bob"]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn sort(&mut self) -> Result<()> {
        *self = self.picked(self.order()?.rows.iter())?;
        Ok(())
    }

    /// The index of each row, in the order of [`sort`](Self::sort). Equal rows keep their order.
    ///
    /// It takes a radix sort of all rows, and a few more of those that start alike, and waits. Scratch is
    /// about 60 bytes a row, and a copy of the values unless they are `u8`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload_lists(&["b", "ab", "b", "a"])?.argsort()?.to_vec()?, [3, 1, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::LimitExceeded`](crate::Error::LimitExceeded) for 2^32 rows or more.
    pub fn argsort(&self) -> Result<Buffer<usize>> {
        self.order()?.rows.iter().map(cl!(|row| row as usize)).collect()
    }

    pub(crate) fn order(&self) -> Result<Order> {
        if is_byte::<T>() {
            // SAFETY: the values are bytes.
            let values = unsafe { self.values().bytes() };
            return Order::of(ListIter { values, offsets: self.offsets() });
        }
        // The items' codes, from their highest bytes down, have the same order.
        let (code, values, width) = (T::code(), self.values(), code_bytes::<T>());
        let byte = cl!(|k: usize| {
            let width = const { code_bytes::<T>() };
            code(values[k / width], 8 * (width - 1 - k % width) as i32) as u8
        });
        let bytes = self.queue().range(0..values.len() * width).map(byte.infallible()).collect()?;
        let offsets = self.offsets().iter().map(cl!(|offset| offset * width)).collect()?;
        Order::of(Lists::from_valid(bytes, offsets).iter())
    }
}

const fn code_bytes<T: SortKey>() -> usize {
    if T::CODE_BITS == 0 { 1 } else { T::CODE_BITS.div_ceil(8) as usize }
}

impl<T: Element> Lists<T> {
    /// A copy of these rows, which must exist.
    pub(super) fn picked(&self, rows: impl Sequence<Item = u32>) -> Result<Self> {
        let lists = self.iter();
        rows.map(cl!(|row: u32| lists[row as usize]).infallible()).collect_lists()
    }

    /// Keeps the first of each run of equal rows. It waits.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut words = queue.upload_lists(&["no", "no", "not", "no"])?;
    /// words.dedup()?;
    /// assert_eq!(words.to_strings()?, ["no", "not", "no"]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn dedup(&mut self) -> Result<()>
    where
        T: Equatable,
    {
        let (rows, queue, part) = (self.iter(), self.queue(), part::<T>());
        let pair = cl!(|i: usize| (rows[i], rows[i.saturating_sub(1)])).infallible();
        let is_long = cl!(|(row, last): (List<T>, List<T>)| {
            row.len() == last.len() && row.len() > const { walked::<T>() }
        });
        let skips = match queue.range(0..rows.len()).skip(1).map(pair).any(is_long)? {
            true => equal_starts(queue, rows.len(), pair)?,
            false => queue.zeroed(0)?,
        };
        let if_new = cl!(|i: usize| {
            let ((row, last), skip, size) =
                (pair(i), skips.get(i).unwrap_or(0), const { walked::<T>() });
            let is_new = i == 0
                || row.len() != last.len()
                || part(row, skip, size) != part(last, skip, size);
            is_new.then_some(row)
        });
        *self = queue.range(0..rows.len()).filter_map(if_new).collect_lists()?;
        Ok(())
    }
}

//! Reducing, scanning and sorting the values of each row.

use crate::Lists;
use crate::prelude::*;
use cl_core::Result;
use std::cmp::Ordering;

/// These are the calls of [`Segments`] and [`SortSegments`] on the values and offsets, and cost the
/// same: the work is shared out evenly, however long a row is.
impl<T: Element> Lists<T> {
    /// For each row, the total of `initial` and its values. To map them first, call
    /// [`reduce_segments`](Segments::reduce_segments) with the [offsets](Self::offsets).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut rows = queue.upload_lists(&[vec![3u32, 1], vec![], vec![5]])?;
    /// assert_eq!(rows.reduce_rows(0, cl!(|a, b| a + b))?.to_vec()?, [4, 0, 5]);
    /// rows.sort_rows()?;
    /// let sums = rows.inclusive_scan_rows(cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vecs()?, [vec![1, 4], vec![], vec![5]]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn reduce_rows<B: Body<(T, T), T>>(
        &self,
        initial: T,
        operator: Func<(T, T), T, B>,
    ) -> Result<Buffer<T>> {
        self.values.iter().reduce_segments(&self.offsets, initial, operator)
    }

    /// For each value, the total of its row up to and including it.
    pub fn inclusive_scan_rows<B: Body<(T, T), T>>(
        &self,
        operator: Func<(T, T), T, B>,
    ) -> Result<Self> {
        let values = self.values.iter().inclusive_scan_segments(&self.offsets, operator)?;
        Ok(Self { values, offsets: self.offsets.try_clone()? })
    }

    /// For each value, the total of `initial` and the values before it in its row.
    pub fn exclusive_scan_rows<B: Body<(T, T), T>>(
        &self,
        initial: T,
        operator: Func<(T, T), T, B>,
    ) -> Result<Self> {
        let values =
            self.values.iter().exclusive_scan_segments(&self.offsets, initial, operator)?;
        Ok(Self { values, offsets: self.offsets.try_clone()? })
    }

    /// Sorts the values of each row, from the smallest up.
    pub fn sort_rows(&mut self) -> Result<()>
    where
        T: SortKey,
    {
        self.values.sort_segments(&self.offsets)
    }

    /// Sorts the values of each row by a comparator.
    pub fn sort_rows_by<B: Body<(T, T), Ordering>>(
        &mut self,
        compare: Func<(T, T), Ordering, B>,
    ) -> Result<()> {
        self.values.sort_segments_by(&self.offsets, compare)
    }
}

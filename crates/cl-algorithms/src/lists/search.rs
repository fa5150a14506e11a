//! Searching sorted rows.

use super::keys::compare;
use crate::algorithms::batched_search::{Elements, Hit, hits, lowers, uppers};
use crate::engine::search;
use crate::prelude::*;
use crate::sequence::Searches;
use crate::{List, Lists};
use cl_core::Result;
use std::ops::Range;

/// These need rows in the order of [`sort`](Self::sort). One work-item makes each comparison. Those
/// for one row wait, and those that end in `_each` are lazy.
impl<T: SortKey> Lists<T> {
    /// The index of the first row that equals `row`, or else where it would go.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let names = queue.upload_lists(&["al", "bob", "bob"])?;
    /// assert_eq!((names.binary_search("bob")?, names.binary_search("b")?), (Ok(1), Err(1)));
    /// assert_eq!(names.equal_range("bob")?, 1..3);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn binary_search(&self, row: impl AsRef<[T]>) -> Result<Result<usize, usize>> {
        let (sought, compare) = (self.queue().upload(row.as_ref())?, compare::<T>());
        let rows = self.iter();
        let verdicts = rows.map(cl!(|row: List<T>| compare(row, &sought).is_lt()));
        let is_at = cl!(|index: usize| -> Hit {
            (index, index < rows.len() && compare(rows[index], &sought).is_eq())
        });
        let hit = search::run(&verdicts, &is_at.infallible(), None)?;
        let (index, found) = hit.expect("a search for the host always has a result");
        Ok(if found { Ok(index) } else { Err(index) })
    }

    /// The indices of the rows that equal `row`. Its ends are the lower and the upper bound.
    #[doc(alias = "lower_bound", alias = "upper_bound")]
    pub fn equal_range(&self, row: impl AsRef<[T]>) -> Result<Range<usize>> {
        let (sought, compare) = (self.queue().upload(row.as_ref())?, compare::<T>());
        let bound = |or_equal: bool| {
            self.partition_point(cl!(|row| {
                let order = compare(row, &sought);
                order.is_lt() || or_equal && order.is_eq()
            }))
        };
        let start = bound(false)?;
        Ok(start..bound(true)?.max(start))
    }

    /// For each needle, the number of rows that are less.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (names, asked) = (queue.upload_lists(&["al", "bob"])?, queue.upload_lists(&["bob", "b"])?);
    /// assert_eq!(names.lower_bound_each(asked.iter()).collect()?.to_vec()?, [1, 1]);
    /// assert_eq!(names.upper_bound_each(asked.iter()).collect()?.to_vec()?, [2, 1]);
    /// assert_eq!(names.binary_search_each(asked.iter()).collect()?.to_vec()?, [(1, true), (1, false)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "searchsorted")]
    pub fn lower_bound_each<S: Sequence<Item = List<T>>>(
        &self,
        needles: S,
    ) -> Searches<S, usize, impl Body<(usize, usize, List<T>), usize>> {
        lowers(self.elements(), needles, compare::<T>())
    }

    /// For each needle, the number of rows that are not greater.
    pub fn upper_bound_each<S: Sequence<Item = List<T>>>(
        &self,
        needles: S,
    ) -> Searches<S, usize, impl Body<(usize, usize, List<T>), usize>> {
        uppers(self.elements(), needles, compare::<T>())
    }

    /// For each needle, the number of rows that are less, and whether the next equals it.
    pub fn binary_search_each<S: Sequence<Item = List<T>>>(
        &self,
        needles: S,
    ) -> Searches<S, (usize, bool), impl Body<((usize, bool), usize, List<T>), (usize, bool)>> {
        hits(self.elements(), needles, compare::<T>())
    }

    fn elements(&self) -> Elements<List<T>, impl Body<(usize,), List<T>>> {
        let rows = self.iter();
        (cl!(|index: usize| rows[index]).infallible(), self.len())
    }
}

impl<T: Element> Lists<T> {
    /// The index of the first row for which `predicate` is false, if those come last. It waits.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let names = queue.upload_lists(&["al", "bo", "bob", "carol"])?;
    /// assert_eq!(names.partition_point(cl!(|name| name < b"c"))?, 3);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn partition_point<B: Body<(List<T>,), bool>>(
        &self,
        predicate: Func<(List<T>,), bool, B>,
    ) -> Result<usize> {
        let point = search::run(&self.iter().map(predicate), &cl!(|index: usize| index), None)?;
        Ok(point.expect("a search for the host always has a result"))
    }
}

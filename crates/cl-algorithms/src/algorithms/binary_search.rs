//! Searching sorted memory.

use crate::closure::{Body, Func, cl};
use crate::engine::search;
use crate::sequence::sink::check_room;
use crate::{Iterate, Sequence, SortKey};
use cl_core::{AsSlice, Result, Slice, SliceMut};
use std::ops::Range;

/// Searches a sorted buffer or slice, in one launch in which a work-group narrows the range together.
///
/// If the elements are not in the order that a method needs, its result is unspecified, but no
/// larger than the length. Each `_into` form writes to the first element of `out`, and does not wait.
pub trait BinarySearch: AsSlice {
    /// The index of the first element for which `predicate` is false. All those for which it is
    /// true must come first.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[2u32, 2, 5, 8])?;
    /// assert_eq!(values.partition_point(cl!(|x| x < 5))?, 2);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition_point<B>(&self, predicate: Func<(Self::Item,), bool, B>) -> Result<usize>
    where
        B: Body<(Self::Item,), bool>,
    {
        search::run(&self.as_slice().iter().map(predicate), &position(), None).map(always)
    }

    /// As [`partition_point`](Self::partition_point), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut point = queue.zeroed(1)?;
    /// queue.upload(&[2u32, 2, 5, 8])?.partition_point_into(cl!(|x| x < 5), &mut point)?;
    /// assert_eq!(point.read_at(0)?, 2);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition_point_into<'o, B>(
        &self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item,), bool>,
    {
        search::run(&self.as_slice().iter().map(predicate), &position(), Some(out.into())).map(drop)
    }

    /// The index of the first element that is not less than `value`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[1u32, 2, 2, 5])?.lower_bound(2)?, 1);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn lower_bound(&self, value: Self::Item) -> Result<usize>
    where
        Self::Item: SortKey,
    {
        self.partition_point(before(value, false))
    }

    /// As [`lower_bound`](Self::lower_bound), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut bound = queue.zeroed(1)?;
    /// queue.upload(&[1u32, 2, 2, 5])?.lower_bound_into(2, &mut bound)?;
    /// assert_eq!(bound.read_at(0)?, 1);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn lower_bound_into<'o>(
        &self,
        value: Self::Item,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        self.partition_point_into(before(value, false), out)
    }

    /// The index of the first element that is greater than `value`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[1u32, 2, 2, 5])?.upper_bound(2)?, 3);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn upper_bound(&self, value: Self::Item) -> Result<usize>
    where
        Self::Item: SortKey,
    {
        self.partition_point(before(value, true))
    }

    /// As [`upper_bound`](Self::upper_bound), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut bound = queue.zeroed(1)?;
    /// queue.upload(&[1u32, 2, 2, 5])?.upper_bound_into(2, &mut bound)?;
    /// assert_eq!(bound.read_at(0)?, 3);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn upper_bound_into<'o>(
        &self,
        value: Self::Item,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        self.partition_point_into(before(value, true), out)
    }

    /// The indices of the elements that equal `value`. If there are none, the range is empty, and
    /// starts where `value` could be inserted. It takes two launches.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[1u32, 2, 2, 5])?.equal_range(2)?, 1..3);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn equal_range(&self, value: Self::Item) -> Result<Range<usize>>
    where
        Self::Item: SortKey,
    {
        let mut ends = self.as_slice().queue().zeroed(2)?;
        self.equal_range_into(value, &mut ends)?;
        let ends = ends.to_vec()?;
        Ok(ends[0]..ends[1].max(ends[0]))
    }

    /// As [`equal_range`](Self::equal_range), into the first two elements of `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut ends = queue.zeroed(2)?;
    /// queue.upload(&[1u32, 2, 2, 5])?.equal_range_into(2, &mut ends)?;
    /// assert_eq!(ends.to_vec()?, [1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn equal_range_into<'o>(
        &self,
        value: Self::Item,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        let mut out = out.into();
        check_room(&out, 2)?;
        self.lower_bound_into(value, &mut out)?;
        self.upper_bound_into(value, out.slice_mut(1..))
    }

    /// `Ok` with the index of the first element that equals `value`, or else `Err` with the index
    /// at which it could be inserted.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[1u32, 2, 2, 5])?;
    /// assert_eq!(values.binary_search(2)?, Ok(1));
    /// assert_eq!(values.binary_search(3)?, Err(3));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn binary_search(&self, value: Self::Item) -> Result<Result<usize, usize>>
    where
        Self::Item: SortKey,
    {
        let items = self.as_slice();
        let verdicts = items.iter().map(before(value, false));
        let (index, found) = always(search::run(&verdicts, &is_at(items, value), None)?);
        Ok(if found { Ok(index) } else { Err(index) })
    }

    /// As [`binary_search`](Self::binary_search), into `out`: the index, and whether `value` is there.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut hit = queue.zeroed(1)?;
    /// queue.upload(&[1u32, 2, 2, 5])?.binary_search_into(5, &mut hit)?;
    /// assert_eq!(hit.read_at(0)?, (3, true));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn binary_search_into<'o>(
        &self,
        value: Self::Item,
        out: impl Into<SliceMut<'o, (usize, bool)>>,
    ) -> Result<()>
    where
        Self::Item: SortKey,
    {
        let items = self.as_slice();
        let verdicts = items.iter().map(before(value, false));
        search::run(&verdicts, &is_at(items, value), Some(out.into())).map(drop)
    }
}

impl<S: AsSlice> BinarySearch for S {}

fn position() -> Func<(usize,), usize, impl Body<(usize,), usize>> {
    cl!(|index| index)
}

/// One closure for both bounds, so that they share a program.
fn before<T: SortKey>(value: T, or_equal: bool) -> Func<(T,), bool, impl Body<(T,), bool>> {
    let compare = T::compare();
    cl!(|item| {
        let order = compare(item, value);
        order.is_lt() || or_equal && order.is_eq()
    })
}

type Hit = (usize, bool);

fn is_at<T: SortKey>(
    items: Slice<'_, T>,
    value: T,
) -> Func<(usize,), Hit, impl Body<(usize,), Hit>> {
    let compare = T::compare();
    cl!(|index| (index, index < items.len() && compare(items[index], value).is_eq())).infallible()
}

fn always<T>(result: Option<T>) -> T {
    result.expect("a search for the host always has a result")
}

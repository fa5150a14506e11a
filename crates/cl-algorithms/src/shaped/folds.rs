//! Reductions and scans along an axis.

use super::divisor::split_by;
use super::output::filled;
use super::{Arrangement, Axis, Output, Shaped, ShapedIter};
use crate::algorithms::extremes::{End, pick};
use crate::algorithms::tagged::{Tagging, with_tagging};
use crate::closure::{Body, Func, Number, cl};
use crate::codegen::Constant;
use crate::engine::lines::{self, Lines};
use crate::engine::map;
use crate::engine::scan::Kind;
use crate::key::Ordered;
use crate::sequence::sink::{Sink, Through};
use crate::{Collect, Generate, IndexedSequence, Iterate, Sequence, SortKey};
use cl_core::internal::{Scalar, Type};
use cl_core::{Buffer, Element, Error, Result, SliceMut, Value};

/// # Reductions and scans
///
/// A reduction has a result for each line, in the shape without that axis. A scan has one for each item.
/// An operator must be associative, and need not commute. They read the items once, with scratch of a
/// few percent at most, and do not wait. Except under the `single-pass` strategy, a scan of few, long
/// lines reads them twice. Totals of floats are as close, and repeat as exactly, as those of a sequence.
impl<S: IndexedSequence<Item: Element>, const N: usize, L: Arrangement> Shaped<S, N, L> {
    /// The sum of each line, which wraps for integers. `f16` and `bf16` are added in `f32`.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let m = queue.range(1..7u32).shaped([2, 3])?;
    /// assert_eq!(m.sum_axis(Axis(0))?.to_vec()?, [5, 7, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "mean_axis", alias = "DeviceSegmentedReduce")]
    pub fn sum_axis(self, axis: impl Into<Axis>) -> Result<Buffer<S::Item>>
    where
        S::Item: Number,
    {
        self.for_lines(axis, |axis, out| self.sum_axis_into(axis, out))
    }

    /// As [`sum_axis`](Self::sum_axis), into `out`.
    pub fn sum_axis_into(self, axis: impl Into<Axis>, out: impl Output<S::Item>) -> Result<()>
    where
        S::Item: Number,
    {
        if matches!(S::Item::device_type(), Type::Scalar(Scalar::F16 | Scalar::Bf16)) {
            self.map(cl!(|x| f32::cast_from(x))).sum_as(axis.into(), out)
        } else {
            self.sum_as(axis.into(), out)
        }
    }

    /// The total of `initial` and the items of each line, in order.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let m = queue.range(1..7u32).shaped([2, 3])?;
    /// assert_eq!(m.reduce_axis(Axis(1), 1, cl!(|a, b| a * b))?.to_vec()?, [6, 120]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "fold_axis", alias = "product_axis")]
    pub fn reduce_axis<B: Body<(S::Item, S::Item), S::Item>>(
        self,
        axis: impl Into<Axis>,
        initial: S::Item,
        operator: Func<(S::Item, S::Item), S::Item, B>,
    ) -> Result<Buffer<S::Item>> {
        self.for_lines(axis, |axis, out| self.reduce_axis_into(axis, initial, operator, out))
    }

    /// As [`reduce_axis`](Self::reduce_axis), into `out`.
    pub fn reduce_axis_into<B: Body<(S::Item, S::Item), S::Item>>(
        self,
        axis: impl Into<Axis>,
        initial: S::Item,
        operator: Func<(S::Item, S::Item), S::Item, B>,
        out: impl Output<S::Item>,
    ) -> Result<()> {
        let axis = axis.into();
        let sink = out.into_sink(&self.reduced(axis)?)?;
        let Some((items, lines)) = self.lines_for(axis, Some(initial), &sink)? else {
            return Ok(());
        };
        let sink = Through(cl!(|total| operator(initial, total)), &sink);
        lines::reduce(&items, lines, &operator, false, &sink)
    }

    /// The least item of each line, in the order of [`SortKey`]. It is an error if lines are empty.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// assert_eq!(values.shaped([2, 3])?.min_axis(Axis(1))?.to_vec()?, [4, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "amin")]
    pub fn min_axis(self, axis: impl Into<Axis>) -> Result<Buffer<S::Item>>
    where
        S::Item: SortKey,
    {
        self.for_lines(axis, |axis, out| self.min_axis_into(axis, out))
    }

    /// As [`min_axis`](Self::min_axis), into `out`.
    pub fn min_axis_into(self, axis: impl Into<Axis>, out: impl Output<S::Item>) -> Result<()>
    where
        S::Item: SortKey,
    {
        self.extreme(axis.into(), End::Least, out)
    }

    /// The greatest item of each line, in the order of [`SortKey`]. It is an error if lines are empty.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// assert_eq!(values.shaped([2, 3])?.max_axis(Axis(1))?.to_vec()?, [9, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "amax")]
    pub fn max_axis(self, axis: impl Into<Axis>) -> Result<Buffer<S::Item>>
    where
        S::Item: SortKey,
    {
        self.for_lines(axis, |axis, out| self.max_axis_into(axis, out))
    }

    /// As [`max_axis`](Self::max_axis), into `out`.
    pub fn max_axis_into(self, axis: impl Into<Axis>, out: impl Output<S::Item>) -> Result<()>
    where
        S::Item: SortKey,
    {
        self.extreme(axis.into(), End::Greatest, out)
    }

    /// Where in each line its first least item lies. It is an error if lines are empty.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// assert_eq!(values.shaped([2, 3])?.argmin_axis(Axis(1))?.to_vec()?, [0, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn argmin_axis(self, axis: impl Into<Axis>) -> Result<Buffer<usize>>
    where
        S::Item: SortKey,
    {
        self.for_lines(axis, |axis, out| self.argmin_axis_into(axis, out))
    }

    /// As [`argmin_axis`](Self::argmin_axis), into `out`.
    pub fn argmin_axis_into(self, axis: impl Into<Axis>, out: impl Output<usize>) -> Result<()>
    where
        S::Item: SortKey,
    {
        self.place_of_extreme(axis.into(), End::Least, out)
    }

    /// Where in each line its first greatest item lies. It is an error if lines are empty.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[4u32, 9, 9, 7, 2, 5])?;
    /// assert_eq!(values.shaped([2, 3])?.argmax_axis(Axis(1))?.to_vec()?, [1, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn argmax_axis(self, axis: impl Into<Axis>) -> Result<Buffer<usize>>
    where
        S::Item: SortKey,
    {
        self.for_lines(axis, |axis, out| self.argmax_axis_into(axis, out))
    }

    /// As [`argmax_axis`](Self::argmax_axis), into `out`.
    pub fn argmax_axis_into(self, axis: impl Into<Axis>, out: impl Output<usize>) -> Result<()>
    where
        S::Item: SortKey,
    {
        self.place_of_extreme(axis.into(), End::Greatest, out)
    }

    /// For each item, the total of its line up to and with it.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let m = queue.range(1..7u32).shaped([2, 3])?;
    /// let sums = m.inclusive_scan_axis(Axis(0), cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [1, 2, 3, 5, 7, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "cumsum", alias = "cumprod", alias = "cummax", alias = "accumulate")]
    pub fn inclusive_scan_axis<B: Body<(S::Item, S::Item), S::Item>>(
        self,
        axis: impl Into<Axis>,
        operator: Func<(S::Item, S::Item), S::Item, B>,
    ) -> Result<Buffer<S::Item>> {
        self.for_items(axis, |axis, out| self.inclusive_scan_axis_into(axis, operator, out))
    }

    /// As [`inclusive_scan_axis`](Self::inclusive_scan_axis), into `out`.
    pub fn inclusive_scan_axis_into<B: Body<(S::Item, S::Item), S::Item>>(
        self,
        axis: impl Into<Axis>,
        operator: Func<(S::Item, S::Item), S::Item, B>,
        out: impl Output<S::Item>,
    ) -> Result<()> {
        self.scan(axis.into(), Kind::Inclusive(None), operator, out)
    }

    /// For each item, the total of `initial` and the items before it in its line.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let m = queue.range(1..7u32).shaped([2, 3])?;
    /// let starts = m.exclusive_scan_axis(Axis(1), 0, cl!(|a, b| a + b))?;
    /// assert_eq!(starts.to_vec()?, [0, 1, 3, 0, 4, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn exclusive_scan_axis<B: Body<(S::Item, S::Item), S::Item>>(
        self,
        axis: impl Into<Axis>,
        initial: S::Item,
        operator: Func<(S::Item, S::Item), S::Item, B>,
    ) -> Result<Buffer<S::Item>> {
        self.for_items(axis, |axis, out| {
            self.exclusive_scan_axis_into(axis, initial, operator, out)
        })
    }

    /// As [`exclusive_scan_axis`](Self::exclusive_scan_axis), into `out`.
    pub fn exclusive_scan_axis_into<B: Body<(S::Item, S::Item), S::Item>>(
        self,
        axis: impl Into<Axis>,
        initial: S::Item,
        operator: Func<(S::Item, S::Item), S::Item, B>,
        out: impl Output<S::Item>,
    ) -> Result<()> {
        self.scan(axis.into(), Kind::Exclusive(&Constant(initial)), operator, out)
    }

    /// The new result of an `_into` form that gives one for each line.
    fn for_lines<R: Element>(
        self,
        axis: impl Into<Axis>,
        into: impl FnOnce(Axis, SliceMut<'_, R>) -> Result<()>,
    ) -> Result<Buffer<R>> {
        let axis = self.frame.axis(axis)?;
        let Lines { outer, inner, .. } = self.frame.lines(axis);
        // SAFETY: an `_into` form writes all of its output.
        unsafe { filled(self.queue(), outer * inner, |out| into(Axis(axis), out)) }
    }

    /// The same for one that gives a result for each item.
    pub(super) fn for_items<R: Element>(
        self,
        axis: impl Into<Axis>,
        into: impl FnOnce(Axis, SliceMut<'_, R>) -> Result<()>,
    ) -> Result<Buffer<R>> {
        let axis = self.frame.axis(axis)?;
        // SAFETY: an `_into` form writes all of its output.
        unsafe { filled(self.queue(), self.len(), |out| into(Axis(axis), out)) }
    }

    /// The shape of a reduction's result.
    fn reduced(self, axis: Axis) -> Result<[usize; N]> {
        Ok(self.frame.shape_with(self.frame.axis(axis)?, 1))
    }

    /// The items and lines to reduce, in the order of memory as far as that of the results allows.
    /// `None` if there is no item, and the sink then has `empty` for each line.
    fn lines_for<R: Element>(
        self,
        Axis(axis): Axis,
        empty: Option<R>,
        sink: &impl Sink<R>,
    ) -> Result<Option<(ShapedIter<S, N, L>, Lines)>> {
        let place = if L::IS_ROW_MAJOR { axis } else { self.frame.rank_in_memory(axis) };
        let frame = self.frame.moved(axis, place);
        match (frame.lines(place), empty) {
            (Lines { outer: 0, .. } | Lines { inner: 0, .. }, _) => Ok(None),
            (Lines { len: 0, outer, inner }, Some(empty)) => {
                map::run(&self.queue().repeat(empty, outer * inner), sink).map(|()| None)
            }
            (Lines { len: 0, .. }, None) => {
                let problem = format!("axis {axis} of {:?} has no item to choose", self.shape());
                Err(Error::InvalidArgument { name: "axis", problem })
            }
            (lines, _) => Ok(Some((Self { frame, ..self }.iter(), lines))),
        }
    }

    fn sum_as<R: Number>(self, axis: Axis, out: impl Output<R>) -> Result<()>
    where
        S::Item: Number,
    {
        let sink = out.into_sink(&self.reduced(axis)?)?;
        let Some((items, lines)) = self.lines_for(axis, Some(R::ZERO), &sink)? else {
            return Ok(());
        };
        let sink = Through(cl!(|total: S::Item| R::cast_from(total)), &sink);
        lines::reduce(&items, lines, &cl!(|a: S::Item, b: S::Item| a + b), true, &sink)
    }

    fn extreme(self, axis: Axis, end: End, out: impl Output<S::Item>) -> Result<()>
    where
        S::Item: SortKey,
    {
        let sink = out.into_sink(&self.reduced(axis)?)?;
        let Some((items, lines)) = self.lines_for(axis, None, &sink)? else { return Ok(()) };
        lines::reduce(&items, lines, &pick(end, S::Item::compare()), true, &sink)
    }

    fn place_of_extreme(self, axis: Axis, end: End, out: impl Output<usize>) -> Result<()>
    where
        S::Item: SortKey,
    {
        let sink = out.into_sink(&self.reduced(axis)?)?;
        let Some((items, lines)) = self.lines_for(axis, None, &sink)? else { return Ok(()) };
        with_tagging!(S::Item, items.len(), end == End::Greatest, |tagging| {
            place_of_first(items, lines, tagging, &sink)
        })
    }

    fn scan(
        self,
        axis: Axis,
        kind: Kind<'_>,
        operator: Func<(S::Item, S::Item), S::Item, impl Body<(S::Item, S::Item), S::Item>>,
        out: impl Output<S::Item>,
    ) -> Result<()> {
        let lines = self.frame.lines(self.frame.axis(axis)?);
        let sink = out.into_sink(&self.shape())?;
        if const { !L::IS_ROW_MAJOR } && self.frame.is_turned() {
            return lines::scan(&self.iter().collect()?.iter(), lines, kind, &operator, &sink);
        }
        lines::scan(&self.iter(), lines, kind, &operator, &sink)
    }
}

fn place_of_first<K: SortKey, T: Tagging<K>>(
    keys: impl IndexedSequence<Item = K>,
    lines @ Lines { len, inner, .. }: Lines,
    tagging: T,
    sink: &impl Sink<usize>,
) -> Result<()> {
    let (index, by_inner, by_len) = (tagging.index(), split_by(inner), split_by(len));
    let place = cl!(|first: T::Tagged| by_len(by_inner(index(first)).0).1);
    let tagged = keys.enumerate().map(tagging.tag());
    lines::reduce(&tagged, lines, &tagging.first(), true, &Through(place, sink))
}

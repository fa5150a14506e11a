//! Running totals.

use super::in_place::aliased;
use crate::closure::{Body, Func};
use crate::engine::scan::{self, Kind};
use crate::sequence::same_length;
use crate::{Carry, IndexedSequence, Iterate};
use cl_core::{AsSliceMut, Buffer, Element, Result, SliceMut};

/// Running totals of an [`IndexedSequence`].
///
/// The operator must be associative. It need not be commutative, nor have an identity. A scan
/// reads its input once (twice on a CPU), writes once, needs next to no
/// scratch, and does not wait. Float results have the same bits on every run, on one device and
/// strategy. Each `_into` form writes to an `out` of the same length.
pub trait Scan: IndexedSequence<Item: Element> {
    /// For each item, the total of the items up to and including it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let sums = queue.range(1..5u32).inclusive_scan(cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [1, 3, 6, 10]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "partial_sum", alias = "DeviceScan", alias = "transform_inclusive_scan")]
    fn inclusive_scan<B>(
        self,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_new(self, Kind::Inclusive(None), operator)
    }

    /// As [`inclusive_scan`](Self::inclusive_scan), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut sums = queue.zeroed(3)?;
    /// queue.range(1..4u32).inclusive_scan_into(cl!(|a, b| a + b), &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [1, 3, 6]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn inclusive_scan_into<'o, B>(
        self,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_slice(self, Kind::Inclusive(None), operator, out.into())
    }

    /// For each item, the total of `carry` and the items up to and including it, so that a scan can
    /// go on where another ended.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let sums = queue.range(1..4u32).inclusive_scan_from(10, cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [11, 13, 16]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "InclusiveScanInit")]
    fn inclusive_scan_from<B: Body<(Self::Item, Self::Item), Self::Item>>(
        self,
        carry: impl Carry<Self::Item>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>> {
        to_new(self, Kind::Inclusive(Some(&carry.into_stage()?)), operator)
    }

    /// As [`inclusive_scan_from`](Self::inclusive_scan_from), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut sums = queue.zeroed(3)?;
    /// queue.range(1..4u32).inclusive_scan_from_into(10, cl!(|a, b| a + b), &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [11, 13, 16]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn inclusive_scan_from_into<'o, B: Body<(Self::Item, Self::Item), Self::Item>>(
        self,
        carry: impl Carry<Self::Item>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()> {
        to_slice(self, Kind::Inclusive(Some(&carry.into_stage()?)), operator, out.into())
    }

    /// For each item, the total of `initial` and the items before it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let starts = queue.range(1..5u32).exclusive_scan(0, cl!(|a, b| a + b))?;
    /// assert_eq!(starts.to_vec()?, [0, 1, 3, 6]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "transform_exclusive_scan")]
    fn exclusive_scan<B>(
        self,
        initial: impl Carry<Self::Item>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_new(self, Kind::Exclusive(&initial.into_stage()?), operator)
    }

    /// As [`exclusive_scan`](Self::exclusive_scan), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut starts = queue.zeroed(3)?;
    /// queue.range(1..4u32).exclusive_scan_into(10, cl!(|a, b| a + b), &mut starts)?;
    /// assert_eq!(starts.to_vec()?, [10, 11, 13]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn exclusive_scan_into<'o, B>(
        self,
        initial: impl Carry<Self::Item>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_slice(self, Kind::Exclusive(&initial.into_stage()?), operator, out.into())
    }
}

impl<S: IndexedSequence<Item: Element>> Scan for S {}

/// Replaces the elements of a buffer or slice by their running totals, as [`Scan`] makes them and at
/// the same cost.
pub trait ScanInPlace: AsSliceMut {
    /// Replaces each element by the total of those up to and including it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3])?;
    /// values.inclusive_scan_in_place(cl!(|a, b| a + b))?;
    /// assert_eq!(values.to_vec()?, [1, 3, 6]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn inclusive_scan_in_place<B: Body<(Self::Item, Self::Item), Self::Item>>(
        &mut self,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<()> {
        let (items, out) = aliased(self);
        items.iter().inclusive_scan_into(operator, out)
    }

    /// Replaces each element by the total of `initial` and those before it.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3])?;
    /// values.exclusive_scan_in_place(0, cl!(|a, b| a + b))?;
    /// assert_eq!(values.to_vec()?, [0, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn exclusive_scan_in_place<B: Body<(Self::Item, Self::Item), Self::Item>>(
        &mut self,
        initial: impl Carry<Self::Item>,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<()> {
        let (items, out) = aliased(self);
        items.iter().exclusive_scan_into(initial, operator, out)
    }
}

impl<S: AsSliceMut> ScanInPlace for S {}

fn to_new<T: Element>(
    items: impl IndexedSequence<Item = T>,
    kind: Kind<'_>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
) -> Result<Buffer<T>> {
    // SAFETY: a scan that succeeds writes every element.
    let mut totals = unsafe { items.queue().uninitialized(items.len())? };
    to_slice(items, kind, operator, totals.as_slice_mut())?;
    Ok(totals)
}

fn to_slice<T: Element>(
    items: impl IndexedSequence<Item = T>,
    kind: Kind<'_>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
    out: SliceMut<'_, T>,
) -> Result<()> {
    same_length(items.len(), out.len())?;
    scan::run(&items, kind, &operator, &out)
}

//! Running totals.

use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::engine::scan::{self, Kind};
use cl_core::{Buffer, Element, Error, Result, SliceMut};

/// Running totals of an [`IndexedSequence`].
///
/// The operator must be associative. It need not be commutative, nor have an identity. A scan
/// reads its input once (twice unless the strategy is `single-pass`), writes once, needs next to no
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
        initial: Self::Item,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Buffer<Self::Item>>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_new(self, Kind::Exclusive(initial), operator)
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
        initial: Self::Item,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        to_slice(self, Kind::Exclusive(initial), operator, out.into())
    }
}

impl<S: IndexedSequence<Item: Element>> Scan for S {}

fn to_new<T: Element>(
    items: impl IndexedSequence<Item = T>,
    kind: Kind<T>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
) -> Result<Buffer<T>> {
    // SAFETY: a scan that succeeds writes every element.
    let mut totals = unsafe { items.queue().uninitialized(items.len())? };
    to_slice(items, kind, operator, totals.as_slice_mut())?;
    Ok(totals)
}

fn to_slice<T: Element>(
    items: impl IndexedSequence<Item = T>,
    kind: Kind<T>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
    out: SliceMut<'_, T>,
) -> Result<()> {
    if items.len() != out.len() {
        return Err(Error::LengthMismatch { left: items.len(), right: out.len() });
    }
    scan::run(&items, kind, &operator, &out)
}

//! Totals by bin, for items in any order.

use super::codes::{Whole, Word, sort_bits};
use crate::closure::{Body, Func, Integer, Number, cl};
use crate::engine::radix::Values;
use crate::{BatchedSearch, Iterate, Segments, Sequence, Unzip};
use cl_core::{Buffer, Element, Result, SliceMut};

/// Folds a [`Sequence`] of pairs, each a bin number and a value, into one total for each bin.
///
/// A bin's values are combined in the order of the sequence, so the operator must be associative,
/// but need not be commutative. Float results have the same bits on every run, on one device and
/// strategy. A value whose bin number is negative or too large is left out, as in a histogram.
///
/// It stores the pairs, sorts them in one pass for each 8 bits of the number of bins, and reduces
/// the segments. That takes scratch of twice their size, and waits after a filter or outside a
/// batch. For integer sums, [`for_each`](super::ForEach::for_each) with atomics needs no scratch.
pub trait ReduceByIndex<I: Integer, T: Element>: Sequence<Item = (I, T)> {
    /// For each of `bins` bins, the total of `initial` and its values.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (shops, sales) = (queue.upload(&[2u32, 0, 2])?, queue.upload(&[10u32, 20, 30])?);
    /// let totals = shops.iter().zip(sales.iter()).reduce_by_index(3, 0, cl!(|a, b| a + b))?;
    /// assert_eq!(totals.to_vec()?, [20, 0, 40]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "scatter_reduce", alias = "group_by")]
    fn reduce_by_index<B: Body<(T, T), T>>(
        self,
        bins: usize,
        initial: T,
        operator: Func<(T, T), T, B>,
    ) -> Result<Buffer<T>> {
        // SAFETY: a reduction that succeeds writes every total.
        let mut totals = unsafe { self.queue().uninitialized(bins)? };
        self.reduce_by_index_into(initial, operator, &mut totals)?;
        Ok(totals)
    }

    /// As [`reduce_by_index`](Self::reduce_by_index), with a bin for each element of `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (shops, sales) = (queue.upload(&[1u32, 0, 7])?, queue.upload(&[10u32, 20, 30])?);
    /// let mut totals = queue.zeroed(2)?;
    /// shops.iter().zip(sales.iter()).reduce_by_index_into(1, cl!(|a, b| a + b), &mut totals)?;
    /// assert_eq!(totals.to_vec()?, [21, 11]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn reduce_by_index_into<'o, B: Body<(T, T), T>>(
        self,
        initial: T,
        operator: Func<(T, T), T, B>,
        out: impl Into<SliceMut<'o, T>>,
    ) -> Result<()> {
        let out = out.into();
        let (values, offsets) = match u32::try_from(out.len()) {
            Ok(bins) => grouped(self, bins),
            Err(_) => grouped(self, out.len() as u64),
        }?;
        values.iter().reduce_segments_into(&offsets, initial, operator, out)
    }
}

impl<I: Integer, T: Element, S: Sequence<Item = (I, T)>> ReduceByIndex<I, T> for S {}

/// The values in the order of their bins, and where each bin starts. Those in no bin come last.
fn grouped<I: Integer, T: Element, W: Word>(
    pairs: impl Sequence<Item = (I, T)>,
    bins: W,
) -> Result<(Buffer<T>, Buffer<usize>)> {
    let limit = u64::cast_from(bins);
    let clamp = cl!(|(bin, value): (I, T)| (W::cast_from(u64::cast_from(bin).min(limit)), value));
    let (mut numbers, mut values) = pairs.map(clamp).unzip()?;
    let bits = 0..u64::BITS - limit.leading_zeros();
    sort_bits(Whole, numbers.as_slice_mut(), Values::of(Some(values.as_slice_mut())), bits, false)?;
    Ok((values, numbers.bucket_offsets(limit as usize)?))
}

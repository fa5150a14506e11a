//! Counting by bin.

use super::bins;
use crate::engine::histogram;
use crate::samples::Channels;
use crate::{Integer, Samples, Sequence};
use cl_core::internal::{Scalar, Type};
use cl_core::{Buffer, Error, Result, Slice, SliceMut, Value};
use std::ops::RangeBounds;

type Sample<S> = <<S as Sequence>::Item as Samples>::Sample;

/// Counts the numbers of a [`Sequence`] by bin, in one pass with no scratch and no wait. A number
/// that falls in no bin, such as NaN, is not counted.
///
/// Items that are arrays have a channel for each element, and the result holds the bins of one
/// channel after those of the last. To give each channel other bins, `map` the items to bin numbers.
/// Each `_into` form overwrites `out`, whose length decides the number of bins.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let pixels = queue.upload(&[[0u8, 200, 9], [90, 255, 130]])?;
/// assert_eq!(pixels.iter().histogram_even(2, 0..=255)?.to_vec()?, [2, 0, 0, 2, 1, 1]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
pub trait Histogram: Sequence<Item: Samples> {
    /// How often each integer of `0..bins` occurs.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let numbers = queue.upload(&[2u32, 0, 2, 7])?;
    /// assert_eq!(numbers.iter().histogram(3)?.to_vec()?, [1, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceHistogram", alias = "bincount")]
    fn histogram(self, bins: usize) -> Result<Buffer<usize>>
    where
        Sample<Self>: Integer,
    {
        to_new(self, bins, |counts| self.histogram_into(counts))
    }

    /// As [`histogram`](Self::histogram), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut counts = queue.zeroed(3)?;
    /// queue.upload(&[2u32, 0, 2, 7])?.iter().histogram_into(&mut counts)?;
    /// assert_eq!(counts.to_vec()?, [1, 0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn histogram_into<'o>(self, out: impl Into<SliceMut<'o, usize>>) -> Result<()>
    where
        Sample<Self>: Integer,
    {
        let out = out.into();
        bins_in::<Self>(&out)?;
        histogram::run(&self, &bins::numbered(), out)
    }

    /// The counts in `bins` bins of one width that cover `range`.
    ///
    /// Integers are placed exactly. A float within rounding of an inner edge can fall on either
    /// side of it, and the end of a range such as `0.0..=1.0` is in the last bin.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let ages = queue.upload(&[3u32, 41, 49, 100])?;
    /// assert_eq!(ages.iter().histogram_even(4, 0..100)?.to_vec()?, [1, 2, 0, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `range` is empty. For floats, also if its width is 0 or not finite.
    #[doc(alias = "HistogramEven", alias = "MultiHistogramEven")]
    fn histogram_even(
        self,
        bins: usize,
        range: impl RangeBounds<Sample<Self>>,
    ) -> Result<Buffer<usize>> {
        to_new(self, bins, |counts| self.histogram_even_into(range, counts))
    }

    /// As [`histogram_even`](Self::histogram_even), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut counts = queue.zeroed(2)?;
    /// queue.upload(&[3u32, 41, 99])?.iter().histogram_even_into(0..100, &mut counts)?;
    /// assert_eq!(counts.to_vec()?, [2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn histogram_even_into<'o>(
        self,
        range: impl RangeBounds<Sample<Self>>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()> {
        let out = out.into();
        let count = bins_in::<Self>(&out)?;
        match Sample::<Self>::device_type() {
            Type::Scalar(Scalar::F64) => {
                histogram::run(&self, &bins::even_floats::<_, f64>(count, range)?, out)
            }
            Type::Scalar(scalar) if scalar.is_float() => {
                histogram::run(&self, &bins::even_floats::<_, f32>(count, range)?, out)
            }
            _ => match bins::by_shift(count, &range)? {
                Some(bin_of) => histogram::run(&self, &bin_of, out),
                None => histogram::run(&self, &bins::even_integers(count, range)?, out),
            },
        }
    }

    /// The count in `edges[i]..edges[i + 1]` for each `i`. Each number costs a binary search. If the
    /// edges decrease, the bin that it is counted in, if any, is unspecified.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (ages, edges) = (queue.upload(&[3u32, 18, 41, 70])?, queue.upload(&[0, 18, 65])?);
    /// assert_eq!(ages.iter().histogram_edges(&edges)?.to_vec()?, [1, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no edge.
    #[doc(alias = "HistogramRange", alias = "MultiHistogramRange")]
    fn histogram_edges<'e>(
        self,
        edges: impl Into<Slice<'e, Sample<Self>>>,
    ) -> Result<Buffer<usize>> {
        let edges = edges.into();
        to_new(self, edges.len().saturating_sub(1), |counts| {
            self.histogram_edges_into(edges, counts)
        })
    }

    /// As [`histogram_edges`](Self::histogram_edges), into `out`. It is an error unless there is
    /// one more edge than `out` has bins.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (edges, mut counts) = (queue.upload(&[0u32, 18, 65])?, queue.zeroed(2)?);
    /// queue.upload(&[3, 18, 41])?.iter().histogram_edges_into(&edges, &mut counts)?;
    /// assert_eq!(counts.to_vec()?, [1, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn histogram_edges_into<'e, 'o>(
        self,
        edges: impl Into<Slice<'e, Sample<Self>>>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()> {
        let (edges, out) = (edges.into(), out.into());
        let count = bins_in::<Self>(&out)?;
        if edges.len() != count + 1 {
            let problem = format!("{count} bins need {}, not {}", count + 1, edges.len());
            return Err(Error::InvalidArgument { name: "edges", problem });
        }
        histogram::run(&self, &bins::between(edges), out)
    }
}

impl<S: Sequence<Item: Samples>> Histogram for S {}

fn to_new<S: Histogram>(
    items: S,
    bins: usize,
    fill: impl FnOnce(&mut Buffer<usize>) -> Result<()>,
) -> Result<Buffer<usize>> {
    // SAFETY: a histogram that succeeds writes every count.
    let mut counts =
        unsafe { items.queue().uninitialized(bins.saturating_mul(S::Item::CHANNELS))? };
    fill(&mut counts)?;
    Ok(counts)
}

/// The bins that `out` has for each channel.
fn bins_in<S: Histogram>(out: &SliceMut<'_, usize>) -> Result<usize> {
    let (len, channels) = (out.len(), S::Item::CHANNELS);
    if !len.is_multiple_of(channels) {
        let problem = format!("{len} counts cannot be shared evenly among {channels} channels");
        return Err(Error::InvalidArgument { name: "out", problem });
    }
    Ok(len / channels)
}

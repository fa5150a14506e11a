//! Uniform, normal and Bernoulli draws.

use super::{Philox, require};
use crate::{Float, Func, HostBody, Integer, Number, cl};
use cl_core::Result;
use std::ops::{Bound, Range, RangeBounds};

/// A function from an index to a value.
type Draw<T, B> = Func<(usize,), T, B>;

/// A probability as a share of the values of 63 bits, of which 1 is representable too.
pub(super) const CERTAIN: u64 = 1 << 63;

impl Philox {
    /// Integers from `range`, all equally likely to within one part in 2<sup>64</sup>.
    ///
    /// ```
    /// let step = cl_algorithms::random::Philox::new(1).uniform_integer(-1..=1)?;
    /// assert!((0..100).all(|index| [-1, 0, 1].contains(&step(index))));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty.
    #[doc(alias = "uniform_int_distribution")]
    pub fn uniform_integer<T: Integer, R: RangeBounds<T>>(
        self,
        range: R,
    ) -> Result<Draw<T, impl HostBody<(usize,), T> + use<T, R>>> {
        let included = |bound: Bound<&T>, limit: T, inwards: i128| match bound {
            Bound::Included(value) => exact(*value),
            Bound::Excluded(value) => exact(*value) + inwards,
            Bound::Unbounded => exact(limit),
        };
        let first = included(range.start_bound(), T::MIN, 1);
        let last = included(range.end_bound(), T::MAX, -1);
        require(first <= last, "range", || format!("{first}..={last} is empty"))?;
        let (first, span, bits) = (first as u64, (last - first) as u64, self.bits());
        Ok(cl!(|index| {
            // The 128 bits as a fraction, times `span + 1`, by long multiplication.
            let mut offset = 0u64;
            for digit in bits(index) {
                let digit = digit as u64;
                let low = digit * (span & 0xffff_ffff) + digit + (offset & 0xffff_ffff);
                offset = digit * (span >> 32) + (low >> 32) + (offset >> 32);
            }
            T::cast_from(first + offset)
        }))
    }

    /// Floats spread evenly over `range`, never its end. They have the same bits on every device.
    ///
    /// ```
    /// let angle = cl_algorithms::random::Philox::new(1).uniform(0.0..360.0f32)?;
    /// assert!((0..100).all(|index| (0.0..360.0).contains(&angle(index))));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty, or its width is not finite.
    #[doc(alias = "uniform_real_distribution")]
    pub fn uniform<T: Float>(self, range: Range<T>) -> Result<Draw<T, impl HostBody<(usize,), T>>> {
        let Range { start, end } = range;
        let width = end - start;
        require(start < end && width < T::INFINITY, "range", || {
            format!("{start}..{end} must have a positive, finite width")
        })?;
        let (grain, words) = (T::EPSILON / T::cast_from(2), self.words());
        let spare_bits = 64 - u64::cast_from(T::ONE / grain).ilog2();
        Ok(cl!(|index| {
            let value = start + T::cast_from(words(index)[0] >> spare_bits) * grain * width;
            // What rounds up to the end makes up for the start, which nothing rounds up to.
            if value < end { value } else { start }
        }))
    }

    /// Normally distributed floats, by the Box-Muller transform. Their last bits can differ between
    /// devices, as those of `ln` and `cos` do.
    ///
    /// ```
    /// let height = cl_algorithms::random::Philox::new(1).normal(170.0, 10.0)?;
    /// let mean = (0..1000).map(|index| height(index)).sum::<f64>() / 1000.0;
    /// assert!((169.0..171.0).contains(&mean));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a parameter is not finite, or the deviation is negative.
    #[doc(alias = "normal_distribution")]
    pub fn normal<T: Float>(
        self,
        mean: T,
        standard_deviation: T,
    ) -> Result<Draw<T, impl HostBody<(usize,), T>>> {
        require(T::is_finite(mean), "mean", || format!("{mean} is not finite"))?;
        require(
            (T::ZERO..T::INFINITY).contains(&standard_deviation),
            "standard_deviation",
            || format!("{standard_deviation} must be finite and not negative"),
        )?;
        let [mean, deviation] = [mean, standard_deviation].map(T::Wide::cast_from);
        let [grain, turn] =
            [1.0, std::f64::consts::TAU].map(|x| T::Wide::cast_from(x / 2f64.powi(64)));
        let words = self.words();
        Ok(cl!(|index| {
            let [first, second] = words(index);
            let logarithm = (T::Wide::cast_from(first | 1) * grain).ln();
            let radius = (logarithm + logarithm).abs().sqrt();
            T::cast_from(mean + deviation * radius * (T::Wide::cast_from(second) * turn).cos())
        }))
    }

    /// `true` with the given probability. The device needs no `f64`.
    ///
    /// ```
    /// let heads = cl_algorithms::random::Philox::new(1).bernoulli(0.5)?;
    /// assert!((450..550).contains(&(0..1000).filter(|&index| heads(index)).count()));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the probability is not within `0.0..=1.0`.
    #[doc(alias = "bernoulli_distribution")]
    pub fn bernoulli(self, probability: f64) -> Result<Draw<bool, impl HostBody<(usize,), bool>>> {
        require((0.0..=1.0).contains(&probability), "probability", || {
            format!("{probability} is not between 0 and 1")
        })?;
        let (threshold, words) = ((probability * CERTAIN as f64) as u64, self.words());
        Ok(cl!(|index| words(index)[0] >> 1 < threshold))
    }
}

fn exact<T: Integer>(value: T) -> i128 {
    if value < T::ZERO { i64::cast_from(value).into() } else { u64::cast_from(value).into() }
}

//! From a sample to its bin in a histogram. [`NO_BIN`] is the bin of a sample outside them all.

use crate::closure::{Body, Float, Func, Integer, Number, cl};
use cl_core::{Error, Result, Slice};
use std::ops::{Bound, RangeBounds};

const NO_BIN: u64 = u64::MAX;

pub(super) fn numbered<T: Integer>() -> Func<(T,), u64, impl Body<(T,), u64>> {
    // A negative number becomes larger than any buffer's length.
    cl!(|number| u64::cast_from(number))
}

pub(super) fn between<T: Number>(edges: Slice<'_, T>) -> Func<(T,), u64, impl Body<(T,), u64>> {
    cl!(|sample| {
        let (mut passed, mut left) = (0, edges.len());
        while left > 0 {
            let reach = left - left / 2;
            passed += if edges[passed + reach - 1] <= sample { reach } else { 0 };
            left /= 2;
        }
        // Below the first edge, this wraps to `NO_BIN`.
        passed as u64 - 1
    })
    .infallible()
}

/// The ends of a range, and whether the upper one is in it.
fn ends<T: Number>(range: &impl RangeBounds<T>) -> Result<(T, T, bool)> {
    let low = match range.start_bound() {
        Bound::Included(&low) => low,
        Bound::Unbounded => T::MIN,
        Bound::Excluded(_) => return Err(bad_range("it must include its start".into())),
    };
    let (high, closed) = match range.end_bound() {
        Bound::Included(&high) => (high, true),
        Bound::Excluded(&high) => (high, false),
        Bound::Unbounded => (T::MAX, true),
    };
    if low < high || closed && low == high {
        return Ok((low, high, closed));
    }
    Err(bad_range(format!("there is no number from {low} to {high}")))
}

fn bad_range(problem: String) -> Error {
    Error::InvalidArgument { name: "range", problem }
}

/// Even bins of floats, worked out in `F`.
pub(super) fn even_floats<T: Number, F: Float>(
    bins: usize,
    range: impl RangeBounds<T>,
) -> Result<Func<(T,), u64, impl Body<(T,), u64>>> {
    let (low, high, closed) = ends(&range)?;
    let [low, high] = [low, high].map(F::cast_from);
    let (scale, last) = (F::cast_from(bins) / (high - low), bins.saturating_sub(1) as u64);
    if !(high - low < F::INFINITY && scale < F::INFINITY) {
        return Err(bad_range(format!("{low} to {high} cannot be cut into {bins} finite bins")));
    }
    Ok(cl!(|sample| {
        let x = F::cast_from(sample);
        let inside = x >= low && (x < high || closed && x == high);
        if inside { u64::cast_from((x - low) * scale).min(last) } else { const { NO_BIN } }
    }))
}

/// The least integer of a range, and how far above it the greatest lies.
fn low_and_last<T: Number>(range: &impl RangeBounds<T>) -> Result<(u64, u64)> {
    let (low, high, closed) = ends(range)?;
    let [low, high] = [low, high].map(u64::cast_from);
    Ok((low, high.wrapping_sub(low) - u64::from(!closed)))
}

/// Even bins of integers, if each holds the same power of two of them.
pub(super) fn by_shift<T: Number, R: RangeBounds<T>>(
    bins: usize,
    range: &R,
) -> Result<Option<Func<(T,), u64, impl Body<(T,), u64> + use<T, R>>>> {
    let (low, last) = low_and_last(range)?;
    let shift = (0..8 * size_of::<T>() as u32)
        .find(|shift| (bins as u128) << shift == u128::from(last) + 1);
    // A sample below the range wraps round to above it.
    Ok(shift.map(|shift| {
        cl!(|sample| {
            if const { size_of::<T>() <= 4 } {
                return ((u32::cast_from(sample) - low as u32) >> shift) as u64;
            }
            (u64::cast_from(sample) - low) >> shift
        })
    }))
}

/// Even bins of integers: exactly `(sample - low) * bins / width`, with no division on the device.
///
/// `bins / width` becomes a whole number and a fraction that is rounded up. With twice the bits of
/// a sample, its error is too small to move any sample across an edge.
pub(super) fn even_integers<T: Number>(
    bins: usize,
    range: impl RangeBounds<T>,
) -> Result<Func<(T,), u64, impl Body<(T,), u64>>> {
    let (low, last) = low_and_last(&range)?;
    let (bins, width) = (bins as u128, u128::from(last) + 1);
    let (whole, rest) = ((bins / width) as u64, (bins % width) << 64);
    let (upper, lower) = ((rest / width) as u64, ((rest % width) << 64).div_ceil(width) as u64);
    let rounded = upper + u64::from(lower > 0 && size_of::<T>() <= 4);
    let high_word = cl!(|a: u64, b: u64| {
        let (a0, a1, b0, b1) = (a as u32 as u64, a >> 32, b as u32 as u64, b >> 32);
        let middle = a0 * b1 + (a0 * b0 >> 32);
        a1 * b1 + (middle >> 32) + (a1 * b0 + middle as u32 as u64 >> 32)
    });
    Ok(cl!(|sample| {
        if const { size_of::<T>() <= 4 } {
            let offset = u32::cast_from(sample) - low as u32;
            let bin = offset as u64 * whole + high_word(offset as u64, rounded);
            return if offset <= last as u32 { bin } else { const { NO_BIN } };
        }
        let offset = u64::cast_from(sample) - low;
        let (_, carry) = (offset * upper).overflowing_add(high_word(offset, lower));
        let bin = offset * whole + high_word(offset, upper) + carry as u64;
        if offset <= last { bin } else { const { NO_BIN } }
    }))
}

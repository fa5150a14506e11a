//! Selection by a comparator: pivots from a sorted sample leave few items to sort.
//!
//! The shortlist engine is of no use here. It trusts its order, and compares padding.

use super::batched_search::element;
use super::merge::on_keys;
use super::winners::check_k;
use crate::closure::{Body, Func, cl};
use crate::prelude::*;
use crate::sequence::Picked;
use cl_core::{Error, Result};
use std::cmp::Ordering;

/// Fewer items than this are simply sorted.
const WORTH_A_SAMPLE: usize = 1 << 14;
const MOST_SAMPLES: usize = 1 << 14;
const LEAST_STEP: usize = 16;

fn samples(len: usize) -> usize {
    (len / LEAST_STEP).min(MOST_SAMPLES)
}

/// An item from each of [`samples`] equal stretches, at a place that looks random, in a stable order.
fn sorted_sample<T: Element>(
    items: impl IndexedSequence<Item = T>,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
) -> Result<Buffer<T>> {
    let positions = spread(items.queue(), items.len())?;
    Picked::new(items, &positions).sorted_by(compare)
}

fn spread(queue: &Queue, len: usize) -> Result<Buffer<u64>> {
    let (count, len) = (samples(len) as u64, len as u64);
    let place = cl!(|i: u64| {
        let (start, end) = (i * len / count, (i + 1) * len / count);
        let mixed = i * 0x9E37_79B9_7F4A_7C15;
        start + (((mixed ^ mixed >> 32) * 0xBF58_476D_1CE4_E5B9) >> 24) % (end - start).max(1)
    });
    queue.range(0..count).map(place.infallible()).collect()
}

/// At least `k` items, which start with the `k` greatest, from the greatest down.
pub(super) fn greatest<T: Element>(
    items: impl IndexedSequence<Item = T>,
    k: usize,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
) -> Result<Buffer<T>> {
    let (len, descending) = (items.len(), cl!(|a: T, b: T| compare(b, a)));
    check_k(k, len)?;
    if k == 0 {
        return items.queue().zeroed(0);
    }
    // Five deviations above the number of samples among the greatest.
    let likely = k / (len / samples(len).max(1));
    let rank = likely + 5 * likely.isqrt() + 8;
    if len >= WORTH_A_SAMPLE && rank < samples(len) / 2 {
        // Positions break ties, so that equal items do not lengthen the list.
        let entries = items.zip(items.queue().range(0..len));
        let sample = sorted_sample(entries, on_keys(descending))?;
        let sampled = element(sample.as_slice());
        let reaches = cl!(|entry: (T, usize)| {
            let limit = sampled(rank);
            let order = compare(entry.0, limit.0);
            order.is_gt() || order.is_eq() && entry.1 <= limit.1
        });
        let listed = entries.filter(reaches).map(cl!(|entry| entry.0)).sorted_by(descending)?;
        if listed.len() >= k {
            return Ok(listed);
        }
    }
    items.sorted_by(descending)
}

/// Puts at `index` what a sort would, with no greater item before it and no smaller one after it.
pub(super) fn nth<T: Element>(
    mut items: SliceMut<'_, T>,
    index: usize,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
) -> Result<T> {
    let len = items.len();
    if index >= len {
        return Err(Error::IndexOutOfBounds { index, len });
    }
    let mut unsorted = 0..len;
    if len >= WORTH_A_SAMPLE {
        let sample = sorted_sample(items.iter(), compare)?;
        // At least four deviations to either side.
        let (last, margin) = (sample.len() - 1, 2 * sample.len().isqrt());
        let likely = (index as u128 * sample.len() as u128 / len as u128) as usize;
        let (low, high) = (likely.saturating_sub(margin), last.min(likely + margin));
        let sampled = element(sample.as_slice());
        let near = items.partition3_in_place(cl!(|item: T| {
            if compare(item, sampled(low)).is_lt() {
                Ordering::Less
            } else if compare(item, sampled(high)).is_gt() {
                Ordering::Greater
            } else {
                Ordering::Equal
            }
        }))?;
        let ends = sample.slice(low..=high).iter().step_by(high - low);
        unsorted = match index {
            _ if index < near.start => 0..near.start,
            _ if index >= near.end => near.end..len,
            // Between equal pivots there is nothing to order.
            _ if near.len() > len / 4
                && ends.is_sorted_by(cl!(|a, b| compare(a, b).is_eq()))? =>
            {
                0..0
            }
            _ => near,
        };
    }
    items.slice_mut(unsorted).sort_by(compare)?;
    items.read_at(index)
}

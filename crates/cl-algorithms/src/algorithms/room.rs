//! How much memory to take for the items that a filter is yet to keep.

use crate::sequence::sample;
use crate::{Collect, Generate, Reduce, Sequence};
use cl_core::{Buffer, Element, Error, Queue, Result};

/// Less memory than this is not worth the wait for a sample.
const WORTH_SAVING: usize = 64 << 20;
const SAMPLES: usize = 1 << 14;
/// Room is given back, or not taken, unless this part of it is needed.
const LEAST_USE: usize = 4;

/// Has `fill` store what `items` keeps, in new buffers with the room that it is given. They take
/// `columns` bytes for each item. If the room is too little, `fill` says how much it needs.
pub(super) fn with_room<S: Sequence, R>(
    items: S,
    columns: &[usize],
    fill: impl Fn(usize) -> Result<R>,
) -> Result<R> {
    let (queue, most) = (items.queue(), items.positions());
    if const { !S::FILTERED } {
        return fill(most);
    }
    let is_large = most.saturating_mul(columns.iter().sum()) >= WORTH_SAVING;
    // What lies in the pool has been taken already.
    let is_pooled = || columns.iter().all(|bytes| queue.has_pooled(most.saturating_mul(*bytes)));
    let likely = if is_large && !is_pooled() { likely_room(items)? } else { most };
    let room = if likely < most / LEAST_USE { likely } else { most };
    match fill(room) {
        Err(Error::OutputTooShort { needed, .. }) if room < most => fill(needed),
        Err(Error::BufferTooLarge { .. } | Error::OutOfMemory { .. }) => fill(items.count()?),
        outcome => outcome,
    }
}

pub(super) fn likely_room(items: impl Sequence) -> Result<usize> {
    Ok(most_likely(sample(&items, SAMPLES, 0).count()?, SAMPLES, items.positions()))
}

/// The positions among `len` from which the room for a filter is guessed.
pub fn sampled_places(queue: &Queue, len: usize) -> Result<Vec<usize>> {
    sample(&queue.range(0..len), SAMPLES, 0).collect()?.to_vec()
}

/// How many of `len` positions may be like the `found` among `draws`: five deviations above what
/// those suggest.
pub(super) fn most_likely(found: usize, draws: usize, len: usize) -> usize {
    (found + 5 * found.isqrt() + 16).saturating_mul(len.div_ceil(draws))
}

/// Keeps the first `count` items, and gives back the room of the others if that is most of it.
pub(super) fn trim<T: Element>(mut items: Buffer<T>, count: usize) -> Result<Buffer<T>> {
    let room = items.len();
    items.truncate(count);
    if count < room / LEAST_USE {
        items.shrink_to_fit()?;
    }
    Ok(items)
}

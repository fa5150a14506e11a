//! The order of keys whose codes have more than 64 bits.

use super::batched_search::element;
use super::codes::{Extent, Whole, in_order, sort_bits};
use super::sort_by::with_items;
use crate::closure::{Body, Func, cl};
use crate::engine::radix::{Column, Values};
use crate::engine::select::Rejected;
use crate::engine::{map, select};
use crate::plan::Destination;
use crate::prelude::*;
use crate::sequence::sink::Placed;
use crate::sequence::{DeviceLength, Picked};
use cl_core::{Result, SliceMut};

/// Up to this length, tiles merge keys in fewer launches than a sort for each word takes.
const MOST_MERGED: usize = 1 << 18;
const LARGEST_MERGED_KEY: usize = 32;
/// From this length on, a CPU gains enough from the leading word to build more programs.
const WORTH_SETTLING_TIES: usize = 1 << 17;
/// Stands in the order for a key whose leading word is another's too.
const TIED: usize = usize::MAX;

pub(super) fn merges<K>(queue: &Queue, len: usize) -> Result<bool> {
    let suits = len <= MOST_MERGED && size_of::<K>() <= LARGEST_MERGED_KEY;
    Ok(suits && queue.strategy()? != Strategy::Cpu)
}

/// `order` is as long as `keys`.
pub(super) fn argsort_into<K: SortKey>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    order: SliceMut<'_, usize>,
    descending: bool,
) -> Result<()> {
    let is_long = extent.length().is_none()
        && (WORTH_SETTLING_TIES..=u32::MAX as usize).contains(&keys.len());
    if merges::<K>(keys.queue(), keys.len())? {
        by_merging(extent, keys, order, descending)
    } else if is_long && keys.queue().strategy()? == Strategy::Cpu {
        by_leading_word(keys, order, descending)
    } else {
        by_words(extent, keys, order, descending)
    }
}

/// The word of a key's code that starts at bit `from`.
fn word_at<K: SortKey>(from: u32) -> Func<(K,), u64, impl Body<(K,), u64>> {
    let code = K::code();
    cl!(|key| code(key, from as i32))
}

/// Where each word of the code starts, from the lowest up, and its bits.
fn words_of<K: SortKey>() -> impl Iterator<Item = (u32, u32)> {
    (0..K::CODE_BITS).step_by(64).map(|from| (from, (K::CODE_BITS - from).min(64)))
}

fn by_merging<K: SortKey>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    order: SliceMut<'_, usize>,
    descending: bool,
) -> Result<()> {
    let (mut rows, compare) = (extent.cut(keys.enumerate()).collect()?, in_order::<K>(descending));
    let by_key = cl!(|a: (usize, K), b: (usize, K)| compare(a.1, b.1));
    with_items(extent, rows.as_slice_mut(), by_key, |sorting| sorting.whole())?;
    extent.cut(rows.iter().map(cl!(|row: (usize, K)| row.0))).collect_into(order).map(drop)
}

/// One stable sort for each word.
fn by_words<K: SortKey>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    mut order: SliceMut<'_, usize>,
    descending: bool,
) -> Result<()> {
    for (from, bits) in words_of::<K>() {
        let words = keys.map(word_at(from));
        let (mut words, values): (_, fn(_) -> _) = match from {
            0 => (extent.cut(words).collect()?, Values::Origins),
            _ => (extent.cut(Picked::new(words, &order)).collect()?, Values::Given),
        };
        let values = values(Column::of(order.as_slice_mut()));
        sort_bits(extent, words.as_slice_mut(), values, 0..bits, descending)?;
    }
    Ok(())
}

/// Sorts by the leading word. Only the keys that tie in it then take a sort for each word, and go
/// back to the places that they had among them. Positions fit in 32 bits.
fn by_leading_word<K: SortKey>(
    keys: impl IndexedSequence<Item = K>,
    mut order: SliceMut<'_, usize>,
    descending: bool,
) -> Result<()> {
    let (queue, len) = (keys.queue(), keys.len());
    let mut leading = keys.map(word_at(K::CODE_BITS - 64)).collect()?;
    queue.range(0..len).collect_into(order.as_slice_mut())?;
    let values = Values::Given(Column::of(order.as_slice_mut()));
    sort_bits(Whole, leading.as_slice_mut(), values, 0..64, descending)?;

    let (order, word) = (order.into_slice(), element(leading.as_slice()));
    let ties = cl!(|at: usize| (at > 0 && word(at - 1) == word(at))
        || (at + 1 < len && word(at + 1) == word(at)));
    // SAFETY: the order is borrowed exclusively, and only a call that reads the same index writes
    // it. Of each list, only the first `count` are read.
    let (sink, mut positions, count) = unsafe {
        (order.assume_exclusive(), queue.uninitialized::<u32>(len)?, queue.uninitialized(1)?)
    };
    let (rows, counted) = (order.iter().enumerate(), Destination::Length(&count, None));
    let listed =
        rows.filter_map(cl!(|(at, position)| if ties(at) { Some(position as u32) } else { None }));
    select::pack(&listed, &positions.as_slice_mut(), Rejected::Dropped, counted)?;
    map::run(&rows.map(cl!(|(at, position)| if ties(at) { TIED } else { position })), &sink)?;
    drop(leading);

    let tied = DeviceLength::new(len, Some(&count));
    for (from, bits) in words_of::<K>() {
        let mut words = tied.cut(Picked::new(keys.map(word_at(from)), &positions)).collect()?;
        let values = Values::Given(Column::of(positions.as_slice_mut()));
        sort_bits(tied, words.as_slice_mut(), values, 0..bits, descending)?;
    }
    // SAFETY: as above.
    let mut places = unsafe { queue.uninitialized::<usize>(len)? };
    let marked =
        rows.filter_map(cl!(|(at, position)| if position == TIED { Some(at) } else { None }));
    select::pack(&marked, &places.as_slice_mut(), Rejected::Dropped, counted)?;
    let settled = places.iter().zip(positions.iter().map(cl!(|position| position as usize)));
    map::run(&tied.cut(settled), &Placed(sink))
}

//! The stable order of rows of bytes, in rounds of radix sorts.
//!
//! The first round sorts all rows by their first bytes. Those whose keys tie, and that have more bytes,
//! form a *group*. In each later round a row finds how far it goes along with a random one of its group,
//! the *pivot*. Its key is its group, that length and the side to which it leaves, and its next few bytes.
//! So a shared prefix costs one round however long it is, and rounds grow with the logarithm of the rows.

use super::bytes::{Bytes, WALKED_BYTES, common, part, word};
use super::pieces::equal_starts;
use crate::codegen::within;
use crate::engine::map;
use crate::hash::{hash, new_seed};
use crate::prelude::*;
use crate::sequence::ListIter;
use crate::sequence::sink::{Fields, Placed};
use cl_core::Result;

/// The lowest bits of a key tell how many of its bytes the row has, or that it has more.
const COUNT_BITS: u32 = 4;
const MOST_BYTES: u32 = 7;

pub(crate) struct Order {
    /// The row at each place.
    pub(crate) rows: Buffer<u32>,
    /// Whether that differs from the one before.
    pub(crate) is_new: Buffer<bool>,
}

/// The rows whose order is still open, by their groups.
struct Ties {
    /// In the first round there are none: each row is at its own.
    places: Buffer<u32>,
    rows: Buffer<u32>,
    groups: Buffer<u32>,
    /// Where each group starts among them, and the bytes that its rows share. One more marks the end.
    heads: Buffer<(u32, usize)>,
}

/// The fields of a round's keys.
#[derive(Clone, Copy)]
struct Format {
    /// For the length along the pivot, which counts downwards for a row that is greater.
    side_bits: u32,
    bytes: u32,
}

fn bits(number: usize) -> u32 {
    usize::BITS - number.leading_zeros()
}

impl Order {
    pub(super) fn of(text: ListIter<'_, u8>) -> Result<Self> {
        let (queue, len) = (text.values.queue(), text.len());
        let _span = tracing::debug_span!("order of lists", len).entered();
        within("rows in a sort of lists", len, u32::MAX as usize)?;
        let mut order = Self { rows: queue.zeroed(len)?, is_new: queue.zeroed(len)? };
        let (rows, heads) = (queue.range(0..len as u32).collect()?, queue.zeroed(1)?);
        let mut ties = Ties { places: queue.zeroed(0)?, rows, groups: queue.zeroed(0)?, heads };
        let (word, mut format) = (word(), Format { side_bits: 0, bytes: MOST_BYTES });
        let opening = cl!(|row: Bytes| word(row).swap_bytes() >> 8 << const { COUNT_BITS }
            | row.len().min(8) as u64);
        let mut keys = text.map(opening).collect()?;
        loop {
            keys.sort_pairs(&mut ties.rows)?;
            order.note(&ties, &keys)?;
            let Some(open) = ties.left(&keys, format)? else { return Ok(order) };
            ties = open;
            (keys, format) = ties.keys(text)?;
        }
    }

    fn note(&mut self, Ties { places, rows, .. }: &Ties, keys: &Buffer<u64>) -> Result<()> {
        let is_first = is_first(keys);
        let note = cl!(|i: usize| {
            let place = places.get(i).unwrap_or(i as u32) as usize;
            ((place, rows[i]), (place, is_first(i)))
        });
        let sinks = (Placed(self.rows.as_slice_mut()), Placed(self.is_new.as_slice_mut()));
        map::run(&keys.queue().range(0..keys.len()).map(note.infallible()), &Fields::new(sinks))
    }
}

/// Whether a key differs from the one before. It holds at both ends.
fn is_first(keys: &Buffer<u64>) -> Func<(usize,), bool, impl Body<(usize,), bool>> {
    cl!(|i: usize| i == 0 || i >= keys.len() || keys[i] != keys[i - 1]).infallible()
}

impl Ties {
    fn keys(&self, text: ListIter<'_, u8>) -> Result<(Buffer<u64>, Format)> {
        let Self { rows, groups, heads, .. } = self;
        let (queue, seed, group_bits) = (rows.queue(), new_seed(), bits(heads.len() - 2));
        let (hash, common, part, word) = (hash::<u32>(), common(), part::<u8>(), word());
        let rests = cl!(|i: usize| -> (Bytes, Bytes) {
            let group = groups[i];
            let ((first, shared), (end, _)) = (heads[group as usize], heads[group as usize + 1]);
            let pivot = first as u64 + ((hash(group, seed) as u64 * (end - first) as u64) >> 32);
            let (row, pivot) = (text[rows[i] as usize], text[rows[pivot as usize] as usize]);
            (part(row, shared, usize::MAX), part(pivot, shared, usize::MAX))
        })
        .infallible();

        // A row that goes along so far counts as less, and a key keeps room for one byte.
        let furthest = usize::MAX >> (group_bits + 1 + 8 + COUNT_BITS);
        let follow = |skips: &Buffer<usize>| {
            let follow = cl!(|i: usize| {
                let ((row, pivot), skip) = (rests(i), skips.get(i).unwrap_or(0));
                let piece = part(row, skip, const { WALKED_BYTES });
                let along = (skip + common(piece, part(pivot, skip, usize::MAX))).min(furthest);
                let next = word(part(row, along, 8)).swap_bytes();
                let is_greater = along < furthest.min(row.len())
                    && pivot.get(along).is_none_or(|byte| (byte as u64) < next >> 56);
                (along * 2 + is_greater as usize, next & !255 | (row.len() - along).min(8) as u64)
            });
            let (sides, nexts) = queue.range(0..rows.len()).map(follow).unzip()?;
            sides.iter().max().map(|most| (sides, nexts, most.unwrap_or(0) / 2))
        };
        let (mut sides, mut keys, mut most) = follow(&queue.zeroed(0)?)?;
        if most >= WALKED_BYTES {
            (sides, keys, most) = follow(&equal_starts(queue, rows.len(), rests)?)?;
        }

        let side_bits = bits(most) + 1;
        let bytes = ((u64::BITS - group_bits - side_bits - COUNT_BITS) / 8).min(MOST_BYTES);
        let key = cl!(|((next, side), group): ((u64, usize), u32)| {
            let side = (side / 2) as u64 ^ (side as u64 % 2 * ((1 << side_bits) - 1));
            let start =
                ((group as u64) << side_bits | side) << (8 * bytes) | next >> (64 - 8 * bytes);
            start << const { COUNT_BITS } | (next & 255).min(bytes as u64 + 1)
        });
        let in_place = keys.as_slice_mut();
        map::run(&in_place.iter().zip(&sides).zip(groups).map(key), &in_place)?;
        Ok((keys, Format { side_bits, bytes }))
    }

    /// Those that are still open once the rows are in the order of `keys`.
    fn left(
        &self,
        keys: &Buffer<u64>,
        Format { side_bits, bytes }: Format,
    ) -> Result<Option<Self>> {
        let (Self { places, rows, heads, .. }, queue) = (self, keys.queue());
        let starts_run = is_first(keys);
        let is_open = cl!(|i: usize| {
            keys[i] % const { 1 << COUNT_BITS } > bytes as u64
                && !(starts_run(i) && starts_run(i + 1))
        });
        let open = queue.range(0..keys.len()).filter(is_open.infallible());
        let (places, rows, keys) = open
            .map(cl!(|i| (places.get(i).unwrap_or(i as u32), rows[i], keys[i])).infallible())
            .unzip()?;
        if keys.is_empty() {
            return Ok(None);
        }
        let starts_run = is_first(&keys);
        let head = cl!(|i: usize| {
            let start = keys[i.min(keys.len() - 1)] >> (8 * bytes + const { COUNT_BITS });
            let (group, ones) = (start >> side_bits, (1u64 << side_bits) - 1);
            let along = (start & ones).min(!start & ones);
            (i as u32, heads[group as usize].1 + along as usize + bytes as usize)
        });
        let heads =
            queue.range(0..keys.len() + 1).filter(starts_run).map(head.infallible()).collect()?;
        let steps = queue.range(0..keys.len()).map(cl!(|i| (i > 0 && starts_run(i)) as u32));
        Ok(Some(Self { places, rows, groups: steps.inclusive_scan(cl!(|a, b| a + b))?, heads }))
    }
}

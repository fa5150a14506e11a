//! Totals by keys that are lists.
//!
//! Each key becomes a *code* of 64 bits, from which it can be had back. Equal keys mostly get one code, so
//! the hash tables can shorten the rows. What they leave is sorted by the true keys, and totalled again.
//!
//! | key | its code |
//! |---|---|
//! | of up to 7 bytes | those, and in the highest byte their number plus 1 |
//! | longer | [`SPAN`], the position of these bytes in the [`Pool`], and their number |
//! | too long for that | [`BY_ROW`], and its position in the sequence |

use super::bytes::{Bytes, WALKED_BYTES, bytes_of, hash, part, word};
use super::collect::{concatenated, positioned};
use super::pool::Pool;
use super::sort::Order;
use crate::algorithms::runs::add;
use crate::algorithms::totals;
use crate::closure::native::expression;
use crate::engine::hash::Listed;
use crate::engine::map;
use crate::hash::new_seed;
use crate::prelude::*;
use crate::sequence::sink::Placed;
use crate::sequence::{Numbered, Revisited};
use crate::{List, Lists};
use cl_core::Result;

const SPAN: u64 = 1 << 63;
const BY_ROW: u64 = 1 << 62;
const LEN_BITS: u32 = 23;

/// A table remembers where the first keys lay, so that later ones take the same position. Frequent keys
/// come while it is empty, so it may as well fill up.
const ROWS_PER_SLOT: usize = 8;
const SLOTS: std::ops::RangeInclusive<usize> = 1 << 10..=1 << 26;
const PROBES: usize = 4;

pub(crate) fn reduce<T: SortKey, V: Element>(
    pairs: impl Sequence<Item = (List<T>, V)>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<(Lists<T>, Buffer<V>)> {
    let keys = pairs.map(cl!(|(key, _): (List<T>, V)| key));
    let listed = {
        let table = table_for(keys)?;
        let code = coder(keys, &table);
        let coded = cl!(|(row, (key, value)): (usize, (List<T>, V))| (code(row, key), value));
        let coded = positioned(Numbered(pairs).map(coded))?;
        totals::shortened(coded.iter().filter(cl!(|(code, _): (u64, V)| code != 0)), operator)?
    };
    finish(decoded(keys, &listed.keys)?, &listed.totals, operator)
}

pub(crate) fn counts<T: SortKey>(
    keys: impl Sequence<Item = List<T>>,
) -> Result<(Lists<T>, Buffer<usize>)> {
    let Listed { keys: codes, totals, .. } = {
        let table = table_for(keys)?;
        let code = coder(keys, &table);
        let codes =
            positioned(Numbered(keys).map(cl!(|(row, key): (usize, List<T>)| code(row, key))))?;
        totals::counted(codes.iter().filter(cl!(|code| code != 0)))?
    };
    finish(decoded(keys, &codes)?, &totals, add())
}

fn table_for(keys: impl Sequence) -> Result<Buffer<u32>> {
    let slots = (keys.positions() / ROWS_PER_SLOT).clamp(*SLOTS.start(), *SLOTS.end());
    keys.queue().zeroed(slots + PROBES)
}

/// It fills the table as it goes. No code is 0.
fn coder<T: Element>(
    keys: impl Sequence<Item = List<T>>,
    table: &Buffer<u32>,
) -> Func<(usize, List<T>), u64, impl Body<(usize, List<T>), u64>> {
    let (pool, seed, slots) = (Pool::<_, T>::of(keys), new_seed(), (table.len() - PROBES) as u64);
    let (position_of, list_at) = (pool.position(), pool.list());
    let (bytes_of, word, hash) = (bytes_of::<T>(), word(), hash());
    // SAFETY: it checks the index, and nothing but this closure uses the table.
    let claim: Func<(List<u32>, usize, u32), u32, _> =
        unsafe { expression(|| "a1 < a0.len ? claim_once(a0.item + a1, a2) : 0") };
    cl!(|row: usize, key: List<T>| {
        let bytes = bytes_of(key);
        if bytes.len() < 8 {
            return word(bytes) | (bytes.len() as u64 + 1) << 56;
        }
        let (mut position, len) = (position_of(bytes) as u64, bytes.len() as u64);
        if len >> const { LEN_BITS } != 0 || position >> const { 63 - LEN_BITS } != 0 {
            return const { BY_ROW } | row as u64;
        }
        if bytes.len() <= const { WALKED_BYTES } {
            // A slot has a position plus 1. A key that lies too far for that can only read it.
            let own = if position < u32::MAX as u64 { position as u32 + 1 } else { 0 };
            let mut slot = ((hash(bytes, seed) as u64 * slots) >> 32) as usize;
            let end = slot + const { PROBES };
            while slot < end {
                let held = claim(&table, slot, own);
                if held != 0 && list_at(held as usize - 1, bytes.len()) == bytes {
                    (position, slot) = (held as u64 - 1, end);
                }
                slot += 1;
            }
        }
        position << const { LEN_BITS } | len | const { SPAN }
    })
}

/// The key of each code.
fn decoded<T: Element>(
    keys: impl Sequence<Item = List<T>>,
    codes: &Buffer<u64>,
) -> Result<Lists<T>> {
    let (pool, queue) = (Pool::<_, T>::of(keys), codes.queue());
    let (position_of, list_at) = (pool.position(), pool.list());
    let is_by_row = cl!(|code: u64| code >> 62 == 1);
    let mut far = queue.zeroed::<(usize, usize)>(0)?;
    if pool.len() >> LEN_BITS != 0 && codes.iter().any(is_by_row)? {
        far = queue.zeroed(codes.len())?;
        let (places, bytes_of) = (codes.iter().filter(is_by_row), bytes_of::<T>());
        let rows =
            Revisited { source: keys, places: places.map(cl!(|code| code ^ const { BY_ROW })) };
        let span = cl!(|(i, key): (usize, List<T>)| (
            i,
            (position_of(bytes_of(key)), bytes_of(key).len())
        ));
        map::run(&Numbered(rows).map(span), &Placed(far.as_slice_mut()))?;
    }
    let (own_bytes, part) = (bytes_of::<u64>(), part::<u8>());
    let key = cl!(|i: usize| -> Bytes {
        let code = codes[i];
        match code >> 62 {
            0 => part(own_bytes(&codes), 8 * i, (code >> 56) as usize - 1),
            1 => list_at(far[i].0, far[i].1),
            _ => {
                let position = (code ^ const { SPAN }) >> const { LEN_BITS };
                list_at(position as usize, code as usize % const { 1 << LEN_BITS })
            }
        }
    });
    // SAFETY: each code stands for the bytes of a list of `T`.
    unsafe { concatenated(queue, codes.len(), key.infallible()) }
}

fn finish<T: SortKey, V: Element>(
    keys: Lists<T>,
    totals: &Buffer<V>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<(Lists<T>, Buffer<V>)> {
    let Order { rows, is_new } = keys.order()?;
    let firsts = rows
        .iter()
        .zip(&is_new)
        .filter_map(cl!(|(row, is_new): (u32, bool)| is_new.then_some(row)));
    let keys = keys.picked(firsts)?;
    let totals = rows.iter().map(cl!(|row: u32| totals[row as usize]).infallible());
    if keys.len() == rows.len() {
        return Ok((keys, totals.collect()?));
    }
    let ranks = is_new.iter().map(cl!(|is_new| is_new as u32)).inclusive_scan(cl!(|a, b| a + b))?;
    Ok((keys, ranks.iter().reduce_pairs(totals, operator)?.1))
}

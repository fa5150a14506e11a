//! The launches of `radix_onesweep.cl`.

use super::Sort;
use crate::engine::scratch;
use cl_core::{Arg, Result};

/// A word of the board has 29 bits for a count.
const LARGEST_PORTION: usize = (1 << 29) - 1;
/// A board of this many tiles is too small to be worth more launches.
const FEW_TILES: usize = 16;

pub(super) fn run(sort: &Sort<'_>) -> Result<()> {
    let Sort { call, len, .. } = *sort;
    let (queue, layout) = (call.queue(), call.layout());
    let (digits, tile) = (1 << layout.digit_bits, layout.tile());
    let most_tiles = sort.table_rows(digits * 4).max(FEW_TILES).min(LARGEST_PORTION / tile);
    let tiles = len.div_ceil(tile).div_ceil(len.div_ceil(tile * most_tiles));
    let board_words = (tiles + 1) * digits;
    let board = scratch(queue, board_words, 4)?;

    let to_clear = Some((&board, board_words));
    let plan = sort.plan(to_clear)?;
    let (starts, rows) = match &plan {
        Some(plan) => (&plan.totals, sort.counted_rows()),
        None => (&sort.count_all_digits(None, to_clear)?, sort.pass_count()),
    };
    // SAFETY: these rows were counted.
    unsafe { call.launch("start_digits", rows, [call.arg(starts)])? };

    let portions = len.div_ceil(tiles * tile);
    sort.passes(plan.as_ref(), |from, to, pass| {
        (0..portions).try_for_each(|portion| {
            let start = portion * tiles * tile;
            let count = (len - start).min(tiles * tile);
            let args = from.args(start).chain(to.args(0)).chain([Arg::value(count as u32)]);
            let args = args.chain(pass.iter().cloned());
            let args = args.chain([portion, portions].map(|number| Arg::value(number as u32)));
            let args = args.chain([call.arg(starts), call.arg(&board)]);
            // SAFETY: the board has a row for each tile of the portion, and the starts were counted
            // from these very keys, so every place is below `len`.
            unsafe { call.launch("sweep", count.div_ceil(tile), args) }
        })
    })
}

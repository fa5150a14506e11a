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

    // A row for each pass that a whole key would take, and one for portions to alternate with.
    let spare_row = sort.order.key.bits().div_ceil(layout.digit_bits) as usize;
    let starts = queue.zeroed::<u8>((spare_row + 1) * digits * sort.index_bytes())?.into_block();
    let chunks = layout.chunks(len);
    let sizes = [len, chunks.len].map(|size| Arg::value(size as u64));
    let count = sort.data.args(0).chain(sizes).chain(sort.order_args()).chain([
        Arg::value(sort.order.bits.start),
        Arg::value(sort.key_mask()),
        call.arg(&starts),
        call.arg(&board),
        Arg::value(board_words as u32),
    ]);
    // SAFETY: the data holds `len` items, and the two tables have the sizes that are passed.
    unsafe {
        call.launch("count_all_digits", chunks.count, count)?;
        call.launch("start_digits", sort.pass_count(), [call.arg(&starts)])?;
    }

    let mut epoch = 0u32;
    sort.passes(|number, from, to, pass| {
        let mut rows = [number as u32, spare_row as u32];
        for start in (0..len).step_by(tiles * tile) {
            let portion = (len - start).min(tiles * tile);
            epoch = epoch % 3 + 1;
            let args = from.args(start).chain(to.args(0)).chain([Arg::value(portion as u32)]);
            let args =
                args.chain(pass.clone()).chain([call.arg(&starts)]).chain(rows.map(Arg::value));
            let args = args.chain([call.arg(&board), Arg::value(epoch)]);
            // SAFETY: the board has a row for each tile of the portion, and the starts were counted
            // from these very keys, so every place is below `len`.
            unsafe { call.launch("sweep", portion.div_ceil(tile), args)? };
            rows.reverse();
        }
        Ok(())
    })
}

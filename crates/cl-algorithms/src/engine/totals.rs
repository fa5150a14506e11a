//! The totals of a sequence's chunks; see `chunk_totals.cl`.

use super::{Call, Chunks, Layout, Place, scratch};
use crate::codegen::Generator;
use crate::policy::Strategy;
use cl_core::internal::Block;
use cl_core::{Arg, Result};
use cl_kernels::algorithms as source;

/// Appends what scans the tiles of a sequence, once `Total`, `lift` and `combine` are defined.
/// A single pass goes on with look-back, and anything else with chunk totals.
pub(super) fn append_sources(generator: &mut Generator, layout: &Layout) {
    append_tiles(generator, layout);
    let single_pass = layout.strategy == Strategy::SinglePass;
    generator.append(if single_pass { source::LOOK_BACK } else { source::CHUNK_TOTALS });
}

/// The part of [`append_sources`] that totals a tile, and in a single pass publishes that.
pub(super) fn append_tiles(generator: &mut Generator, layout: &Layout) {
    let board: &[_] = if layout.strategy == Strategy::SinglePass {
        &[source::COHERENT, source::BOARD]
    } else {
        &[]
    };
    for part in [source::TILE, source::GROUP_SCAN, source::TILE_SCAN].iter().chain(board) {
        generator.append(part);
    }
}

/// Totals the first `chunks.count` chunks of `len` items, and delivers the total of them all.
///
/// # Safety
/// The program holds `chunk_totals.cl`, with a `Total` of `total_bytes`, over at least `len` items.
pub(super) unsafe fn total_chunks(
    call: &Call<'_>,
    len: usize,
    chunks: Chunks,
    total_bytes: usize,
    place: Option<Place<'_>>,
) -> Result<Block> {
    let totals = scratch(call.queue(), chunks.count, total_bytes)?;
    let tail = || [call.arg(&totals)].into_iter().chain(call.result_args(place));
    let sizes = [Arg::value(len as u64), Arg::value(chunks.len as u64)];
    // SAFETY: there is a total for each group, and the first kernel writes those the second reads.
    unsafe {
        call.launch("total_chunks", chunks.count, sizes.into_iter().chain(tail()))?;
        if chunks.count > 1 {
            let count = Arg::value(chunks.count as u32);
            call.launch("scan_totals", 1, [count].into_iter().chain(tail()))?;
        }
    }
    Ok(totals)
}

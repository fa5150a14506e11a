//! Packs the kept items of a sequence. `single-pass` reads the input once, the others twice;
//! scratch is one count for each tile or chunk.

use super::board::Board;
use super::sink::{Sink, check_room};
use super::totals::{append_sources, total_chunks};
use super::{Blueprint, Call, Input, Shape, declare_index, index_bytes, is_wide};
use crate::Sequence;
use crate::codegen::Stage;
use crate::policy::{Engine, Strategy};
use cl_core::{Arg, Element, Result};
use cl_kernels::algorithms as source;

/// Waits, and gives the number of kept items. It is an error if the sink has no room for them.
pub(crate) fn run<T: Element>(
    sequence: &impl Sequence<Item = T>,
    sink: &impl Sink<T>,
) -> Result<usize> {
    let stages: [(_, &dyn Stage); _] = [("load", sequence), ("store", sink)];
    let kept = launch(Input::of(sequence), &stages, sink.capacity())?;
    check_room(sink, kept).map(|()| kept)
}

/// As [`run`], and packs the items that the sequence's last filter drops into `rejected`, which
/// needs room for every position.
pub(crate) fn run_both<T: Element>(
    sequence: &impl Sequence<Item = T>,
    sink: &impl Sink<T>,
    rejected: &impl Sink<T>,
) -> Result<usize> {
    check_room(rejected, sequence.positions())?;
    let stages: [(_, &dyn Stage); _] =
        [("load", sequence), ("store", sink), ("store_rejected", rejected)];
    let kept = launch(Input::of(sequence), &stages, sink.capacity())?;
    check_room(sink, kept).map(|()| kept)
}

fn launch(
    input: Input<'_>,
    stages: &[(&'static str, &dyn Stage)],
    capacity: usize,
) -> Result<usize> {
    let Input { queue, len, item, .. } = input;
    let _span = tracing::debug_span!("select", len).entered();
    if len == 0 {
        return Ok(0);
    }
    let wide = is_wide(len);
    let count_bytes = index_bytes(wide);
    let blueprint = Blueprint {
        engine: Engine::Select,
        stages,
        variant: wide.into(),
        shape: Shape::streaming(item.bytes, true),
        local_bytes: &|layout| layout.tile_scan_bytes(count_bytes) + layout.tile() * item.bytes,
        write: &|generator, layout| {
            input.declare(generator);
            declare_index(generator, wide);
            generator.append(source::SELECT_OPERATOR);
            append_sources(generator, layout);
            generator.append(source::SELECT);
        },
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let sizes = [Arg::value(len as u64), Arg::value(capacity as u64)].into_iter();
    if call.layout().strategy == Strategy::SinglePass {
        let tiles = len.div_ceil(call.layout().tile());
        let board = Board::take(queue, tiles, count_bytes)?;
        // SAFETY: the board has an entry for each tile, and the kernel heeds the sink's capacity.
        unsafe { call.launch("select_tiles", tiles, sizes.chain(board.args(&call)))? };
    } else {
        let chunks = call.layout().chunks(len);
        // SAFETY: every chunk gets a count, and the kernel heeds the sink's capacity.
        unsafe {
            let counts = total_chunks(&call, len, chunks, count_bytes, None)?;
            let args = sizes.chain([Arg::value(chunks.len as u64), call.arg(&counts)]);
            call.launch("select_chunks", chunks.count, args)?;
        }
    }
    Ok(call.report()?.count)
}

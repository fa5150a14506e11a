//! Reduces each run of equal keys. `single-pass` reads the input once, the others twice; scratch is
//! one total for each tile or chunk.

use super::board::Board;
use super::sink::{Sink, check_room};
use super::totals::{append_sources, total_chunks};
use super::{Blueprint, Call, Input, ItemType, Shape, index_bytes, is_wide};
use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::codegen::Stage;
use crate::policy::{Engine, Strategy};
use crate::sequence::Dedup;
use cl_core::{Arg, Element, Result};
use cl_kernels::algorithms as source;

/// Waits, and gives the number of runs, each of which starts at a pair that `heads` keeps. It is an
/// error if a sink has no room for them.
pub(crate) fn run<K: Element, V: Element>(
    heads: &Dedup<impl IndexedSequence<Item = (K, V)>, impl Body<((K, V), (K, V)), bool>>,
    operator: &Func<(V, V), V, impl Body<(V, V), V>>,
    keys: &impl Sink<K>,
    totals: &impl Sink<V>,
) -> Result<usize> {
    let stages: [(_, &dyn Stage); _] =
        [("load", heads), ("operator", operator), ("store_key", keys), ("store_value", totals)];
    let types = [ItemType::of::<K>(), ItemType::of::<V>()];
    let capacity = keys.capacity().min(totals.capacity());
    let runs = launch(Input::of(heads), &stages, types, align_of::<V>(), capacity)?;
    check_room(keys, runs).and(check_room(totals, runs)).map(|()| runs)
}

fn launch(
    input: Input<'_>,
    stages: &[(&'static str, &dyn Stage)],
    [key, value]: [ItemType; 2],
    value_align: usize,
    capacity: usize,
) -> Result<usize> {
    let Input { queue, len, item, .. } = input;
    let _span = tracing::debug_span!("reduce by key", len).entered();
    if len == 0 {
        return Ok(0);
    }
    let wide = is_wide(len);
    let align = index_bytes(wide).max(value_align);
    let total_bytes = align + value.bytes.next_multiple_of(align);
    let run = Shape::streaming(input.source_bytes.max(item.bytes / 4), true).run;
    let blueprint = Blueprint {
        engine: Engine::ByKey,
        stages,
        variant: wide.into(),
        shape: Shape { item_bytes: item.bytes, run, rakes: true, total: Some(value) },
        local_bytes: &|layout| {
            layout.tile_scan_bytes(total_bytes) + layout.tile() * (key.bytes + value.bytes)
        },
        write: &|generator, layout| {
            input.declare(generator);
            key.declare(generator, "Key");
            value.declare(generator, "Value");
            if wide { ItemType::of::<u64>() } else { ItemType::of::<u32>() }
                .declare(generator, "Index");
            generator.append(source::BY_KEY_OPERATOR);
            append_sources(generator, layout);
            generator.append(source::BY_KEY);
        },
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let sizes = [len, capacity].map(|size| Arg::value(size as u64)).into_iter();
    // SAFETY: each tile or chunk has room for a `Total`, and the kernels heed the capacity.
    unsafe {
        if call.layout().strategy == Strategy::SinglePass {
            let tiles = len.div_ceil(call.layout().tile());
            let board = Board::take(queue, tiles, total_bytes)?;
            call.launch("reduce_tiles_by_key", tiles, sizes.chain(board.args(&call)))?;
        } else {
            let chunks = call.layout().chunks(len);
            let totals = total_chunks(&call, len, chunks, total_bytes, None)?;
            let args = sizes.chain([Arg::value(chunks.len as u64), call.arg(&totals)]);
            call.launch("reduce_chunks_by_key", chunks.count, args)?;
        }
    }
    Ok(call.report()?.count)
}

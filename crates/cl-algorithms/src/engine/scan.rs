//! Running totals. `single-pass` reads the input once, the others twice; scratch is one total for
//! each tile or chunk.

use super::board::Board;
use super::sink::{Sink, check_room};
use super::totals::{append_sources, total_chunks};
use super::{Blueprint, Call, Chunks, Input, Shape};
use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::codegen::{Constant, Stage};
use crate::policy::{Engine, Strategy};
use cl_core::{Arg, Element, Result};
use cl_kernels::algorithms as source;

/// Which total an item is replaced by.
#[derive(Clone, Copy)]
pub(crate) enum Kind<T> {
    /// That of the items up to it, after the carry if there is one.
    Inclusive(Option<T>),
    /// That of this carry and the items before it.
    Exclusive(T),
}

/// The sink may be the memory that the sequence reads at the same index.
pub(crate) fn run<T: Element, B: Body<(T, T), T>>(
    sequence: &impl IndexedSequence<Item = T>,
    kind: Kind<T>,
    operator: &Func<(T, T), T, B>,
    sink: &impl Sink<T>,
) -> Result<()> {
    let (carry, exclusive) = match kind {
        Kind::Inclusive(carry) => (carry.map(Constant), false),
        Kind::Exclusive(carry) => (Some(Constant(carry)), true),
    };
    let carry = carry.as_ref().map(|carry| carry as &dyn Stage);
    run_from(sequence, carry, exclusive, operator, sink)
}

/// As [`run`], with a carry whose name is an expression for a `T`. An exclusive scan needs one.
pub(crate) fn run_from<T: Element, B: Body<(T, T), T>>(
    sequence: &impl IndexedSequence<Item = T>,
    carry: Option<&dyn Stage>,
    exclusive: bool,
    operator: &Func<(T, T), T, B>,
    sink: &impl Sink<T>,
) -> Result<()> {
    check_room(sink, sequence.len())?;
    let mut stages: Vec<(_, &dyn Stage)> =
        vec![("load", sequence), ("operator", operator), ("store", sink)];
    stages.extend(carry.map(|carry| ("CARRY", carry)));
    launch(Input::of(sequence), &stages, exclusive)
}

fn launch(input: Input<'_>, stages: &[(&'static str, &dyn Stage)], exclusive: bool) -> Result<()> {
    let Input { queue, len, item, .. } = input;
    let _span = tracing::debug_span!("scan", len).entered();
    if len == 0 {
        return Ok(());
    }
    let blueprint = Blueprint {
        engine: Engine::Scan,
        stages,
        variant: exclusive.into(),
        shape: Shape { total: Some(item), ..Shape::streaming(item.bytes, true) },
        local_bytes: &|layout| layout.tile_scan_bytes(item.bytes),
        write: &|generator, layout| {
            input.declare(generator);
            generator.define("EXCLUSIVE", u8::from(exclusive));
            generator.append(source::SCAN_OPERATOR);
            append_sources(generator, layout);
            generator.append(source::SCAN_BLOCK);
            generator.append(source::SCAN);
        },
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let len_arg = Arg::value(len as u64);
    if call.layout().strategy == Strategy::SinglePass {
        let tiles = len.div_ceil(call.layout().tile());
        let board = Board::take(queue, tiles, item.bytes)?;
        // SAFETY: the board has an entry for each tile, and the sink has room.
        unsafe {
            call.launch("scan_tiles", tiles, [len_arg].into_iter().chain(board.args(&call)))?
        };
    } else {
        let chunks = call.layout().chunks(len);
        let earlier = Chunks { count: chunks.count - 1, ..chunks };
        // SAFETY: every chunk but the last gets a total, and those are all that the scan reads.
        unsafe {
            let totals = total_chunks(&call, len, earlier, item.bytes, None)?;
            let args = [len_arg, Arg::value(chunks.len as u64), call.arg(&totals)];
            call.launch("scan_chunks", chunks.count, args)?;
        }
    }
    call.finish()
}

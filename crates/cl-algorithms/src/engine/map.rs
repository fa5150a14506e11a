//! Hands each kept item of a sequence to a sink, at its own index. One pass, no scratch.

use super::sink::{Sink, check_room};
use super::{Blueprint, Call, Input, Shape};
use crate::Sequence;
use crate::codegen::Stage;
use crate::policy::Engine;
use cl_core::{Arg, Result};
use cl_kernels::algorithms as source;

pub(crate) fn run<S: Sequence>(sequence: &S, sink: &impl Sink<S::Item>) -> Result<()> {
    check_room(sink, sequence.positions())?;
    launch(Input::of(sequence), sink)
}

fn launch(input: Input<'_>, sink: &dyn Stage) -> Result<()> {
    let _span = tracing::debug_span!("map", len = input.len).entered();
    if input.len == 0 {
        return Ok(());
    }
    // A GPU gains nothing from more searches at once: they push each other out of its cache.
    let (engine, shape) = match input.stage.overlaps_reads() {
        true => (Engine::Bisect, Shape::single(input.item.bytes)),
        false => (Engine::Map, Shape::streaming(input.item.bytes, false)),
    };
    let blueprint = Blueprint {
        engine,
        stages: &[("load", input.stage), ("store", sink)],
        variant: 0,
        shape,
        local_bytes: &|_| 0,
        write: &|generator, _| {
            input.declare(generator);
            generator.append(source::TILE);
            generator.append(source::MAP);
        },
    };
    let call = Call::open(input.queue, &blueprint, 0)?;
    let chunks = call.layout().chunks(input.len);
    let sizes = [Arg::value(input.len as u64), Arg::value(chunks.len as u64)];
    // SAFETY: the sequence has `len` positions, and `run` saw that the sink has room for them.
    unsafe { call.launch("map", chunks.count, sizes)? };
    call.finish()
}

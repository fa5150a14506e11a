//! Hands each kept item of a sequence to a sink, at its own index. One pass, no scratch.

use super::{Items, boxes};
use crate::plan::prelude::*;

kernels! {
    map(chunks: Chunks) in Map;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Map {
    items: Items,
    overlaps_reads: bool,
}

impl Planner for Map {
    type Job<'a> = usize;

    fn shape(self) -> (Engine, Shape) {
        // A GPU gains nothing from more searches at once: they push each other out of its cache.
        match self.overlaps_reads {
            true => (Engine::Bisect, Shape::single(self.items.ty.bytes)),
            false => (Engine::Map, Shape::streaming(self.items.ty.bytes, false)),
        }
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.items.define(generator);
    }

    fn plan<'a>(self, layout: &Layout, len: Self::Job<'a>) -> Plan<'a> {
        let (mut plan, chunks) = (Plan::default(), layout.chunks(len));
        plan.launch(chunks.count, map { chunks });
        plan
    }
}

pub(crate) fn run<S: Sequence>(items: &S, sink: &impl Sink<S::Item>) -> Result<()> {
    run_noting(items, sink, None)
}

/// Also assigns the true number of positions to `length`, unless its bound is 0.
pub(crate) fn run_noting<S: Sequence>(
    items: &S,
    sink: &impl Sink<S::Item>,
    length: Option<&dyn Stage>,
) -> Result<()> {
    let len = items.positions();
    let _span = tracing::debug_span!("map", len).entered();
    check_room(sink, len)?;
    if len == 0 {
        return Ok(());
    }
    if length.is_none() && boxes::try_run(items, sink)? {
        return Ok(());
    }
    let stages = stages![Load: items, Store: sink; NotedLength: length];
    let planner = Map { items: Items::of::<S>(), overlaps_reads: items.overlaps_reads() };
    // SAFETY: the sequence has `len` positions, and the sink has room for them.
    unsafe { planner.run(items.queue(), &stages, len) }.map(drop)
}

//! Running totals. It reads the items once with look-back, and otherwise twice; scratch is one total
//! for each tile or chunk.

use super::{Items, totals};
use crate::closure::cl;
use crate::codegen::Binder;
use crate::plan::prelude::*;

kernels! {
    scan_tiles(len: Length, published: Published) in Scan + LookBack;
    scan_chunks(chunks: Chunks, totals: Memory<Total>) in Scan;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scan {
    items: Items,
    exclusive: bool,
}

impl Planner for Scan {
    /// The length, the sequence and the sink.
    type Job<'a> = (usize, [&'a dyn Stage; 2]);
    const OPERATOR: &[Source] = &[Source::ScanOperator];

    fn shape(self) -> (Engine, Shape) {
        let ty = self.items.ty;
        (Engine::Scan, Shape { total: Some(ty), ..Shape::scanned(ty.bytes) })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        layout.tile_scan_bytes(self.items.ty.bytes) + layout.turned_bytes(self.items.ty.bytes)
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.items.define(generator);
        generator.define("EXCLUSIVE", u8::from(self.exclusive));
    }

    fn plan<'a>(self, layout: &Layout, (len, [items, sink]): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, total) = (Plan::default(), Total::like(self.items.ty));
        // A group that stands in for another could find that one's items overwritten.
        let may_wait = layout.strategy == Strategy::SinglePass;
        if layout.looks_back && (may_wait || !Binder::share_memory(items, sink)) {
            let tiles = len.div_ceil(layout.tile());
            let published = plan.published(tiles, total);
            plan.launch(layout.groups_for(tiles), scan_tiles { len: Length(len), published });
        } else {
            let chunks = layout.chunks(len);
            // The last chunk needs no total, if the host knows which that is.
            let count = chunks.count - usize::from(!layout.has_device_length);
            let totals =
                totals::plan(&mut plan, Chunks { count, ..chunks }, total, Outcome::NOWHERE);
            plan.launch(chunks.count, scan_chunks { chunks, totals });
        }
        plan
    }
}

/// Which total an item is replaced by. A carry's name is an expression for an item.
#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    /// That of the items up to it, after the carry if there is one.
    Inclusive(Option<&'a dyn Stage>),
    /// That of this carry and the items before it.
    Exclusive(&'a dyn Stage),
}

impl<'a> Kind<'a> {
    /// The carry, and whether it is exclusive.
    pub(super) fn parts(self) -> (Option<&'a dyn Stage>, bool) {
        match self {
            Self::Inclusive(carry) => (carry, false),
            Self::Exclusive(carry) => (Some(carry), true),
        }
    }
}

/// The sink may be the memory that the sequence reads at the same index.
pub(crate) fn run<T: Element, S: IndexedSequence<Item = T>>(
    items: &S,
    kind: Kind<'_>,
    operator: &Func<(T, T), T, impl Body<(T, T), T>>,
    sink: &impl Sink<T>,
) -> Result<()> {
    let (len, (carry, exclusive)) = (items.len(), kind.parts());
    let _span = tracing::debug_span!("scan", len).entered();
    check_room(sink, len)?;
    if len == 0 {
        return Ok(());
    }
    let stages = stages![Load: items, Operator: operator, Store: sink; Carry: carry];
    let planner = Scan { items: Items::of::<S>(), exclusive };
    // SAFETY: the sequence has `len` positions, and the sink has room for them.
    unsafe { planner.run(items.queue(), &stages, (len, [items, sink])) }.map(drop)
}

/// The inclusive scan of counts, which stops at `u64::MAX` and so never decreases.
pub(crate) fn running_sums(
    counts: &impl IndexedSequence<Item = u64>,
    sink: &impl Sink<u64>,
) -> Result<()> {
    run(counts, Kind::Inclusive(None), &cl!(|a: u64, b: u64| a.saturating_add(b)), sink)
}

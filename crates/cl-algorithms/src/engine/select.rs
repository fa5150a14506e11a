//! Packs the kept items of a sequence. It reads them once with look-back, and otherwise twice;
//! scratch is one count for each tile or chunk.

use super::{Items, totals};
use crate::Configure;
use crate::plan::BULKY_BYTES;
use crate::plan::prelude::*;

/// What the union `Staged` takes beyond a tile's items: a spare word of 16 bytes, and its alignment.
const STAGED_SLACK: usize = 32;

c_names!(Bulky);

kernels! {
    select_tiles(len: Length, capacity: usize, published: Published, outcome: Outcome)
        in Select + LookBack;
    select_chunks(chunks: Chunks, capacity: usize, totals: Memory<Total>) in Select;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Select {
    items: Items,
    index: ItemType,
    /// If tiles hold only positions, the type of the true items.
    bulky: Option<ItemType>,
    has_cuts: bool,
}

/// What becomes of the items that a sequence's last filter drops.
#[derive(Clone, Copy)]
pub(crate) enum Rejected<'a> {
    Dropped,
    /// They go to this sink, which has room for every position.
    Packed(&'a dyn Stage),
    /// This sink, which takes any index, gets the number of items that were kept before each.
    Cuts(&'a dyn Stage),
}

impl Planner for Select {
    /// The positions, and the capacity of the sink.
    type Job<'a> = (usize, usize, Destination<'a>);
    const OPERATOR: &[Source] = &[Source::SelectOperator];

    fn shape(self) -> (Engine, Shape) {
        let shape = Shape::scanned(self.items.ty.bytes);
        if self.has_cuts && self.items.ty.bytes == 1 {
            // In runs of 16 they stay four to a word, but those spill where registers are few.
            return (Engine::Select, Shape { percent: 300, cramped: Some((8, 200)), ..shape });
        }
        (Engine::Select, self.bulky.map_or(shape, |_| Shape { run: 1, percent: 20, ..shape }))
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        layout.tile_scan_bytes(self.index.bytes)
            + layout.tile() * self.items.ty.bytes
            + STAGED_SLACK
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.items.define(generator);
        Index::define(generator, self.index);
        generator.define("CUTS", u8::from(self.has_cuts));
        if let Some(bulky) = self.bulky {
            Bulky::define(generator, bulky);
            generator.define("BY_POSITION", 1);
        }
    }

    fn plan<'a>(self, layout: &Layout, (len, capacity, count): Self::Job<'a>) -> Plan<'a> {
        let mut plan = Plan::default();
        let (outcome, total) = (plan.outcome(count), Total::like(self.index));
        if layout.looks_back {
            let tiles = len.div_ceil(layout.tile());
            let (len, published) = (Length(len), plan.published(tiles, total));
            plan.launch(
                layout.groups_for(tiles),
                select_tiles { len, capacity, published, outcome },
            );
        } else {
            let chunks = layout.chunks(len);
            let totals = totals::plan(&mut plan, chunks, total, outcome);
            plan.launch(chunks.count, select_chunks { chunks, capacity, totals });
        }
        plan
    }
}

/// Waits, and gives the number of kept items. It is an error if the sink has no room for them.
pub(crate) fn run<T: Element>(
    items: &impl Sequence<Item = T>,
    sink: &impl Sink<T>,
) -> Result<usize> {
    pack(items, sink, Rejected::Dropped, Destination::COUNT)
}

/// As [`run`], and packs the items that the sequence's last filter drops into `rejected`, which
/// needs room for every position.
pub(crate) fn run_both<T: Element>(
    items: &impl Sequence<Item = T>,
    sink: &impl Sink<T>,
    rejected: &impl Sink<T>,
) -> Result<usize> {
    check_room(rejected, items.positions())?;
    pack(items, sink, Rejected::Packed(rejected), Destination::COUNT)
}

/// Stores the first items that fit, and counts all. Without positions it writes no count.
pub(crate) fn pack<S: Sequence<Item: Element>>(
    items: &S,
    sink: &impl Sink<S::Item>,
    rejected: Rejected<'_>,
    count: Destination<'_>,
) -> Result<usize> {
    let len = items.positions();
    let _span = tracing::debug_span!("select", len).entered();
    if len == 0 {
        return Ok(0);
    }
    let (rejected, has_cuts) = match rejected {
        Rejected::Dropped => (None, false),
        Rejected::Packed(sink) => (Some(sink), false),
        Rejected::Cuts(sink) => (Some(sink), true),
    };
    let stages =
        stages![Load: items, Store: sink; StoreRejected: rejected, CheckRoom: count.room_check()];
    let index = ItemType::index(len);
    let mut planner = Select { items: Items::of::<S>(), index, bulky: None, has_cuts };
    if size_of::<S::Item>() > BULKY_BYTES && items.queue().strategy()? != Strategy::Cpu {
        planner.bulky = Some(std::mem::replace(&mut planner.items.ty, ItemType::of::<u64>()));
    }
    // SAFETY: the sequence has `len` positions, and the kernels heed the sink's capacity.
    let kept = unsafe { planner.run(items.queue(), &stages, (len, sink.capacity(), count))? }.count;
    check_room(sink, kept).map(|()| kept)
}

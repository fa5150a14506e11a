//! Any number of outputs for each item, in tiles of equal work. Scratch is a word for each tile.

use super::segments::Offset;
use super::{Items, strips};
use crate::plan::prelude::*;

groups! {
    /// Outputs and offsets, and the number of offsets before each of their tiles.
    Path { len: usize, offset_count: Length, splits: Memory<u64> } then FIT_PATH;
}

kernels! {
    split_path(path: Path, outcome: Outcome) in SegmentPath;
    expand(path: Path) in Expand;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Expand {
    items: Items,
    output: ItemType,
}

impl Planner for Expand {
    /// The numbers of outputs and of items. Where a count is wanted, both are bounds.
    type Job<'a> = ([usize; 2], Destination<'a>);

    fn shape(self) -> (Engine, Shape) {
        (Engine::Segments, strips::shape(self.items.ty.bytes.max(self.output.bytes)))
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.items.define(generator);
        Output::define(generator, self.output);
        Offset::define(generator, ItemType::of::<u64>());
        strips::define(generator, layout);
        Path::define(generator);
    }

    fn plan<'a>(self, layout: &Layout, ([len, offsets], count): Self::Job<'a>) -> Plan<'a> {
        let mut plan = Plan::default();
        let outcome = plan.outcome(count);
        // A path whose length overflows has no room for its splits.
        let steps = len.checked_add(offsets);
        let tiles = steps.map_or(usize::MAX - 1, |steps| steps.div_ceil(strips::span(layout)));
        let splits = plan.scratch(tiles.saturating_add(1), ULONG);
        let path = Path { len, offset_count: Length(offsets), splits };
        plan.launch(layout.groups_over(tiles.saturating_add(1)), split_path { path, outcome });
        plan.launch(layout.groups_for(tiles), expand { path });
        plan
    }
}

/// Stores the first `len` of what `produce` makes of each item and each number below its count.
///
/// # Safety
/// `ends` never decrease, and there is one for each position of `items`. The sink has room for `len`,
/// which is the last of them unless their number is on the device.
pub(crate) unsafe fn run<S: Sequence, U: Element>(
    items: &S,
    ends: &dyn Stage,
    produce: &Func<(S::Item, usize), U, impl Body<(S::Item, usize), U>>,
    sink: &dyn Stage,
    len: usize,
    count: Destination<'_>,
) -> Result<()> {
    let _span = tracing::debug_span!("expand", len).entered();
    let check = count.room_check();
    let stages =
        stages![Load: items, LoadOffset: ends, Produce: produce, Store: sink; CheckRoom: check];
    let planner = Expand { items: Items::of::<S>(), output: ItemType::of::<U>() };
    let job = ([len, items.positions()], count);
    // SAFETY: the caller makes the promises that the kernels need.
    unsafe { planner.run(items.queue(), &stages, job) }.map(drop)
}

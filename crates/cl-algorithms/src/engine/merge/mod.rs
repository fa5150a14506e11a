//! Merge path: sorted ranges are cut into tiles of equal work, which are merged apart.

pub(crate) mod lines;
pub(crate) mod sets;
pub(crate) mod sort;

use super::{Items, strips};
use crate::plan::prelude::*;
use std::cmp::Ordering;
use std::marker::PhantomData;

/// Up to this many tiles for each compute unit, each group finds its own cuts.
const UNPLANNED_TILES: usize = 20;

c_names!(Job);

kernels! {
    plan_merge(left_len: usize, right_len: usize, jobs: Memory<Job>) in MergeTile;
    merge_tiles(len: Length, jobs: Memory<Job>, spare: Memory<Item>) in MergeTile;
    merge_unplanned(left_len: usize, right_len: usize) in MergeTile;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Merge {
    items: Items,
    index: ItemType,
}

impl Merge {
    /// `count` items of the merge of two ranges, which go to `out`.
    fn job(self) -> Record {
        let at = Index::like(self.index);
        record!(Job { left: at, left_end: at, right: at, out: at, count: UINT, from_spare: UINT })
    }

    /// Every strip starts with a binary search, so those of wide items take more room.
    fn strips(self) -> Shape {
        let bytes = self.items.ty.bytes;
        Shape { percent: if bytes > 8 { 170 } else { 100 }, ..strips::shape(bytes) }
    }

    /// Defines what `merge_path.cl` and `merge_tile.cl` expect.
    fn define_path(self, generator: &mut Generator, layout: &Layout, is_sorting: bool) {
        self.items.define(generator);
        Index::define(generator, self.index);
        self.job().define(generator);
        strips::define(generator, layout);
        generator.define("SORTING", u8::from(is_sorting));
    }
}

impl Planner for Merge {
    type Job<'a> = [usize; 2];

    fn shape(self) -> (Engine, Shape) {
        (Engine::Merge, self.strips())
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        strips::local_bytes(layout, self.items.ty.bytes, 0)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.define_path(generator, layout, false);
    }

    fn plan<'a>(self, layout: &Layout, [left_len, right_len]: Self::Job<'a>) -> Plan<'a> {
        let (mut plan, len) = (Plan::default(), left_len + right_len);
        let tiles = len.div_ceil(strips::span(layout));
        if !pays_to_plan(layout, tiles, UNPLANNED_TILES) {
            plan.launch(tiles, merge_unplanned { left_len, right_len });
            return plan;
        }
        let jobs = plan.scratch(tiles, self.job().ty());
        plan.launch(layout.groups_over(tiles), plan_merge { left_len, right_len, jobs });
        plan.launch(tiles, merge_tiles { len: Length(len), jobs, spare: Memory::NULL });
        plan
    }
}

/// Whether a launch of its own is to find the cuts of so many tiles.
fn pays_to_plan(layout: &Layout, tiles: usize, most_unplanned: usize) -> bool {
    layout.strategy == Strategy::Cpu || tiles > most_unplanned * layout.compute_units
}

/// Two sequences of `T`, and the order that they are sorted in.
pub(crate) struct Sides<'a, T> {
    queue: &'a Queue,
    planner: Merge,
    lengths: [usize; 2],
    stages: [&'a dyn Stage; 3],
    item: PhantomData<T>,
}

impl<'a, T: Element> Sides<'a, T> {
    pub(crate) fn new<L: IndexedSequence<Item = T>>(
        left: &'a L,
        right: &'a impl IndexedSequence<Item = T>,
        compare: &'a Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    ) -> Result<Self> {
        let (queue, lengths) = (left.queue(), [left.len(), right.len()]);
        if queue != right.queue() {
            return Err(Error::QueueMismatch);
        }
        // Only sequences that read no memory can be this long.
        let (needed, limit) = (left.len().saturating_add(right.len()) as u64, isize::MAX as u64);
        if needed > limit {
            return Err(Error::LimitExceeded { what: "items in a merge", needed, limit });
        }
        let planner = Merge { items: Items::of::<L>(), index: ItemType::index(needed as usize) };
        Ok(Self { queue, planner, lengths, stages: [left, right, compare], item: PhantomData })
    }

    fn stages<'b>(&'b self, sink: &'b dyn Stage) -> Vec<(Role, &'b dyn Stage)> {
        let [left, right, compare] = self.stages;
        stages![Load: left, LoadRight: right, Compare: compare, Store: sink]
    }

    /// Stores all the items in order, and gives their number. One pass.
    pub(crate) fn merge(&self, sink: &impl Sink<T>) -> Result<usize> {
        let len = self.lengths[0] + self.lengths[1];
        let _span = tracing::debug_span!("merge", len).entered();
        check_room(sink, len)?;
        if len > 0 {
            // SAFETY: each job stays inside the sequences, and the sink has room.
            unsafe { self.planner.run(self.queue, &self.stages(sink), self.lengths)? };
        }
        Ok(len)
    }
}

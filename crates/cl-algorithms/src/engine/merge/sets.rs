//! Operations on sorted multisets. With look-back it reads them once. Otherwise one pass counts each
//! tile's results, and another stores them.

use super::{Merge, Sides, pays_to_plan};
use crate::Iterate;
use crate::engine::{scan, strips};
use crate::plan::prelude::*;

/// Which items are wanted once equal ones on the two sides have paired up: from the lowest bit, lone
/// ones on the left, pairs, and lone ones on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    Union = 0b111,
    Intersection = 0b010,
    Difference = 0b001,
    SymmetricDifference = 0b101,
}

/// For each compute unit. A cut inside a long run of copies takes a group too long for more.
const UNPLANNED_TILES: usize = 3;

c_names!(Cut);

kernels! {
    cut_sets(left_len: usize, right_len: usize, cuts: Memory<Cut>) in MergeSets;
    select_sets(cuts: Memory<Cut>, capacity: usize, published: Published, outcome: Outcome)
        in MergeSets + LookBack;
    select_unplanned(left_len: usize, right_len: usize, capacity: usize, published: Published,
        outcome: Outcome) in MergeSets + LookBack;
    walk_sets(cuts: Memory<Cut>, totals: Memory<u64>, capacity: usize) in MergeSets;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sets(Merge, Keep);

#[derive(Clone, Copy)]
struct Walk<'a> {
    lengths: [usize; 2],
    capacity: usize,
    /// The cuts and the totals of the tiles, if there are two passes. The first has no capacity.
    shared: Option<(&'a Buffer<u8>, &'a Buffer<u64>)>,
}

impl Sets {
    fn cut(self) -> Record {
        record!(Cut { left: Index::like(self.0.index), right: Index::like(self.0.index) })
    }
}

impl Planner for Sets {
    type Job<'a> = Walk<'a>;

    fn shape(self) -> (Engine, Shape) {
        // Long strips make up for the search that starts each, and for the wait in look-back.
        let (engine, shape) = self.0.shape();
        (engine, Shape { percent: if shape.item_bytes <= 4 { 140 } else { 180 }, ..shape })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        strips::local_bytes(layout, self.0.items.ty.bytes, self.cut().ty().bytes)
            + layout.group_scan_bytes(self.0.index.bytes)
    }

    /// A group waits for its cuts, its items and earlier tiles in turn, so four or five should share a unit.
    fn register_cap(self, layout: &Layout, kernels: &[&Declaration]) -> Option<u32> {
        let most = if self.0.items.ty.bytes <= 2 { 48 } else { 56 };
        let is_plain = self.0.items.ty.bytes <= 8 && self.0.index.bytes == 4;
        let is_long = kernels.iter().any(|kernel| kernel.name == select_sets::DECLARATION.name);
        (is_plain && is_long && layout.strategy == Strategy::SinglePass).then_some(most)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.0.define_path(generator, layout, false);
        self.cut().define(generator);
        generator.define("KEEP", self.1 as u32);
    }

    fn plan<'a>(self, layout: &Layout, walk: Self::Job<'a>) -> Plan<'a> {
        let Walk { lengths: [left_len, right_len], capacity, shared } = walk;
        let mut plan = Plan::default();
        // A rehearsal plans the jobs of another device.
        let shared = shared.filter(|_| !layout.looks_back);
        let tiles = (left_len + right_len).div_ceil(strips::span(layout));
        let cuts = match shared {
            Some((cuts, _)) => plan.whole(cuts),
            None if pays_to_plan(layout, tiles, UNPLANNED_TILES) => {
                plan.scratch(tiles + 1, self.cut().ty())
            }
            None => Memory::NULL,
        };
        if !cuts.is_null() && (shared.is_none() || capacity == 0) {
            plan.launch(layout.groups_over(tiles + 1), cut_sets { left_len, right_len, cuts });
        }
        if let Some((_, totals)) = shared {
            let totals = plan.whole(totals);
            plan.launch(tiles, walk_sets { cuts, totals, capacity });
        } else {
            let published = plan.published(tiles, Total::like(self.0.index));
            let outcome = plan.outcome(Destination::COUNT);
            match cuts.is_null() {
                true => plan.launch(
                    tiles,
                    select_unplanned { left_len, right_len, capacity, published, outcome },
                ),
                false => plan.launch(tiles, select_sets { cuts, capacity, published, outcome }),
            }
        }
        plan
    }
}

impl<T: Element> Sides<'_, T> {
    /// Stores as many of the items that `keep` wants as the sink has room for, waits, and gives the
    /// number of them all.
    pub(crate) fn select(&self, keep: Keep, sink: &impl Sink<T>) -> Result<usize> {
        let (queue, lengths, planner) = (self.queue, self.lengths, Sets(self.planner, keep));
        let (len, stages) = (lengths[0] + lengths[1], self.stages(sink));
        let _span = tracing::debug_span!("merge_sets", len).entered();
        if len == 0 {
            return Ok(0);
        }
        let mut program = Program::new(queue, planner, &stages)?;
        let walk = Walk { lengths, capacity: sink.capacity(), shared: None };
        if program.layout().looks_back {
            // SAFETY: each tile stays inside the sequences, and heeds the capacity.
            return Ok(unsafe { program.run(walk)? }.count);
        }
        let layout = program.settle(&[cut_sets::DECLARATION, walk_sets::DECLARATION])?;
        let tiles = len.div_ceil(strips::span(&layout));
        // SAFETY: the first walk writes a cut before each tile and after the last, and each tile's
        // count. The second heeds the capacity.
        unsafe {
            let cuts = queue.uninitialized((tiles + 1).saturating_mul(planner.cut().ty().bytes))?;
            let totals = queue.uninitialized(tiles)?;
            let walk = Walk { shared: Some((&cuts, &totals)), ..walk };
            program.run(Walk { capacity: 0, ..walk })?;
            scan::running_sums(&totals.iter(), &totals.as_slice().assume_exclusive())?;
            if walk.capacity > 0 {
                program.run(walk)?;
            }
            Ok(usize::try_from(totals.read_at(tiles - 1)?).unwrap_or(usize::MAX))
        }
    }
}

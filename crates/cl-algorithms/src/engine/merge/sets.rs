//! Operations on sorted multisets: one pass counts each tile's results, and another stores them.

use super::{Merge, Sides};
use crate::Iterate;
use crate::engine::{scan, strips};
use crate::plan::prelude::*;

/// Which items are wanted once equal ones on the two sides have paired up: from the lowest bit, lone
/// ones on the left, pairs, and lone ones on the right.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    Union = 0b111,
    Intersection = 0b010,
    Difference = 0b001,
    SymmetricDifference = 0b101,
}

c_names!(Cut);

kernels! {
    cut_sets(left_len: usize, right_len: usize, cuts: Memory<Cut>) in MergeSets;
    walk_sets(cuts: Memory<Cut>, keep: u32, totals: Memory<u64>, capacity: usize) in MergeSets;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sets(Merge);

/// With a `capacity` of 0 it cuts the tiles and counts. Otherwise it stores.
#[derive(Clone, Copy)]
struct Walk<'a> {
    lengths: [usize; 2],
    keep: Keep,
    cuts: &'a Buffer<u8>,
    totals: &'a Buffer<u64>,
    capacity: usize,
}

impl Sets {
    fn cut(self) -> Record {
        record!(Cut { left: Index::like(self.0.index), right: Index::like(self.0.index) })
    }
}

impl Planner for Sets {
    type Job<'a> = Walk<'a>;

    fn shape(self) -> (Engine, Shape) {
        self.0.shape()
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        strips::local_bytes(layout, self.0.items.ty.bytes, self.cut().ty().bytes)
            + layout.group_scan_bytes(self.0.index.bytes)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.0.define_path(generator, layout, false);
        self.cut().define(generator);
    }

    fn plan<'a>(self, layout: &Layout, walk: Self::Job<'a>) -> Plan<'a> {
        let Walk { lengths: [left_len, right_len], keep, capacity, .. } = walk;
        let (mut plan, tiles) = (Plan::default(), walk.totals.len());
        let (cuts, totals) = (plan.whole(walk.cuts), plan.whole(walk.totals));
        if capacity == 0 {
            plan.launch(layout.groups_over(tiles + 1), cut_sets { left_len, right_len, cuts });
        }
        plan.launch(tiles, walk_sets { cuts, keep: keep as u32, totals, capacity });
        plan
    }
}

impl<T: Element> Sides<'_, T> {
    /// Stores as many of the items that `keep` wants as the sink has room for, waits, and gives the
    /// number of them all.
    pub(crate) fn select(&self, keep: Keep, sink: &impl Sink<T>) -> Result<usize> {
        let (queue, lengths, planner) = (self.queue, self.lengths, Sets(self.planner));
        let (len, stages) = (lengths[0] + lengths[1], self.stages(sink));
        let _span = tracing::debug_span!("merge_sets", len).entered();
        if len == 0 {
            return Ok(0);
        }
        let mut program = Program::new(queue, planner, &stages)?;
        let layout = program.settle(KERNELS)?;
        let tiles = len.div_ceil(strips::span(&layout));
        // SAFETY: the first walk writes a cut before each tile and after the last, and each tile's
        // count. The second heeds the capacity.
        unsafe {
            let cuts = queue.uninitialized((tiles + 1).saturating_mul(planner.cut().ty().bytes))?;
            let totals = queue.uninitialized(tiles)?;
            let walk = Walk { lengths, keep, cuts: &cuts, totals: &totals, capacity: 0 };
            program.run(walk)?;
            scan::running_sums(&totals.iter(), &totals.as_slice().assume_exclusive())?;
            if sink.capacity() > 0 {
                program.run(Walk { capacity: sink.capacity(), ..walk })?;
            }
            Ok(usize::try_from(totals.read_at(tiles - 1)?).unwrap_or(usize::MAX))
        }
    }
}

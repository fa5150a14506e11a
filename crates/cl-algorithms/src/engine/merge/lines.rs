//! Stable merge sort of lines of one length, of which it keeps the start; see `sort_lines.cl`.
//!
//! Lines that fit a tile take one pass and no scratch. Longer ones take one more for each doubling, and
//! up to two copies of the items.

use super::{Job, Merge};
use crate::engine::{Items, numbered, reciprocal, strips};
use crate::plan::prelude::*;
use std::cmp::Ordering;

groups! {
    /// Each of `lines` has `len` items, of which the first `kept` are wanted. It is cut into `count`
    /// pieces of `size`.
    Pieces { lines: usize, len: usize, kept: usize, count: usize, size: usize };
    /// A group sorts `lines_each` pieces. A bundle of `len` items is one of them, or as many as fit one
    /// strip, with a bit of `walls` before each. It fills `strips`, but for `padding` places.
    Bundles {
        lines_each: u32,
        len: u32,
        strips: u32,
        walls: u32,
        padding: u32,
        by_len: u32,
        by_kept: u32,
    };
}

kernels! {
    sort_pieces(pieces: Pieces, bundles: Bundles, batches: usize, rooms: Memory<Item>, target: Memory<Item>)
        in SortLines;
    plan_lines(pieces: Pieces, run: usize, source: Memory<Item>, jobs: Memory<Job>) in SortLines;
    merge_pieces(
        pieces: Pieces, jobs_each: u32, jobs: Memory<Job>, source: Memory<Item>, target: Memory<Item>, is_last: bool
    ) in SortLines;
}

/// What is sorted.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) count: usize,
    pub(crate) len: usize,
    pub(crate) kept: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SortLines(Merge);

impl Pieces {
    fn new(Rows { count: lines, len, kept }: Rows, span: usize) -> Self {
        let size = len.div_ceil(len.div_ceil(span));
        Self { lines, len, kept, count: len.div_ceil(size), size }
    }

    fn bundles(self, layout: &Layout) -> Bundles {
        let (items, is_whole) = (strips::items(layout), self.count == 1);
        let lines = if is_whole { (items / self.size).max(1) } else { 1 };
        let (len, span) = (lines * self.size, strips::span(layout));
        let strips = len.div_ceil(items);
        let lines_each = match layout.strategy {
            _ if !is_whole => 1,
            Strategy::Cpu => span / self.size,
            _ => layout.group / strips * lines,
        };
        Bundles {
            lines_each: lines_each as u32,
            len: len as u32,
            strips: strips as u32,
            walls: (1..lines).map(|line| 1 << (line * self.size)).sum(),
            padding: (strips * items - len) as u32,
            by_len: reciprocal(len),
            by_kept: reciprocal(self.kept),
        }
    }
}

impl Planner for SortLines {
    type Job<'a> = Rows;

    fn shape(self) -> (Engine, Shape) {
        // A key with its position is sorted in tiles as long as those of the key alone.
        let shape = self.0.strips();
        let longer = Shape { percent: 200, cramped: Some((shape.run, 170)), ..shape };
        (Engine::MergeSort, if (5..=8).contains(&shape.item_bytes) { longer } else { shape })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        strips::local_bytes(layout, self.0.items.ty.bytes, 0)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.0.define_path(generator, layout, true);
        Pieces::define(generator);
        Bundles::define(generator);
    }

    fn plan<'a>(self, layout: &Layout, rows: Self::Job<'a>) -> Plan<'a> {
        let (mut plan, item) = (Plan::default(), Item::like(self.0.items.ty));
        let (pieces, is_cpu) =
            (Pieces::new(rows, strips::span(layout)), layout.strategy == Strategy::Cpu);
        let (bundles, passes) = (pieces.bundles(layout), pieces.count.next_power_of_two().ilog2());
        let batches = rows.count.div_ceil(bundles.lines_each as usize) * pieces.count;
        let groups = if is_cpu { batches.min(layout.most_groups) } else { batches };
        let mut scratch = |is_needed: bool, len| match is_needed {
            true => plan.scratch(len, item),
            false => Memory::NULL,
        };
        let rooms = scratch(is_cpu, groups * 2 * pieces.size);
        let mut source = scratch(passes > 0, rows.count * rows.len);
        let mut target = scratch(passes > u32::from(!is_cpu), rows.count * rows.len);
        plan.launch(
            numbered(groups),
            sort_pieces { pieces, bundles, batches, rooms, target: source },
        );
        if passes == 0 {
            return plan;
        }
        let jobs = plan.scratch(batches, self.0.job().ty());
        for pass in 0..passes {
            let (run, is_last) = (pieces.size << pass, pass + 1 == passes);
            let each = if is_last { rows.kept.div_ceil(pieces.size) } else { pieces.count };
            plan.launch(layout.groups_over(batches), plan_lines { pieces, run, source, jobs });
            let jobs_each = each as u32;
            let merge = merge_pieces { pieces, jobs_each, jobs, source, target, is_last };
            plan.launch(numbered(rows.count * each), merge);
            (source, target) = (target, source);
        }
        plan
    }
}

/// Gives the first `rows.kept` of each sorted row to the sink, which may be the memory that the sequence
/// reads if all are kept.
pub(crate) fn run<T: Element, S: IndexedSequence<Item = T>>(
    items: &S,
    rows: Rows,
    compare: &Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    sink: &impl Sink<T>,
) -> Result<()> {
    let _span = tracing::debug_span!("sort_lines", rows.count, rows.len, rows.kept).entered();
    assert!(rows.count * rows.len == items.len() && rows.kept <= rows.len);
    check_room(sink, rows.count * rows.kept)?;
    if rows.count * rows.kept == 0 {
        return Ok(());
    }
    let stages = stages![Load: items, Store: sink, Compare: compare];
    let planner = SortLines(Merge { items: Items::of::<S>(), index: ItemType::index(items.len()) });
    // SAFETY: the sequence has the rows, and the sink has room. Each pass reads what the one before wrote.
    unsafe { planner.run(items.queue(), &stages, rows) }.map(drop)
}

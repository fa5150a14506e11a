//! Stable merge sort, of everything or of each segment; see `sort_edges.cl`.
//!
//! Scratch is one copy of the items, and for segments a bit for each item.

use super::{Job, Merge, UNPLANNED_TILES, merge_tiles, pays_to_plan};
use crate::engine::segments::{Offset, Offsets};
use crate::engine::{Items, strips};
use crate::plan::prelude::*;
use std::cmp::Ordering;
use std::ops::Range;

c_names!(Edge);

groups! {
    /// Without segments the length is all of it. `heads` has a bit for each item that starts one.
    Tiling { len: Length, edges: Memory<Edge>, heads: Memory<u32>, offset_count: usize };
}

kernels! {
    survey_segments(tiling: Tiling, longest: usize, findings: Pointer<u32>, left_over: Memory<u64>)
        in SortEdges;
    place_edges(tiling: Tiling, longest: usize, findings: Pointer<u32>, outcome: Outcome) in SortEdges;
    sort_tiles(tiling: Tiling, spare: Memory<Item>) in SortTile;
    plan_pass(tiling: Tiling, pass: u32, job_count: usize, jobs: Memory<Job>, spare: Memory<Item>)
        in SortEdges;
    pass_unplanned(tiling: Tiling, pass: u32, spare: Memory<Item>) in SortEdges;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MergeSort {
    merge: Merge,
    /// The type of the offsets, if there are segments.
    offset: Option<ItemType>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Whole,
    Survey(&'a Survey),
    /// With the most passes that a segment takes.
    Segments(&'a Survey, u32),
}

/// What `survey_segments` and `place_edges` find out.
struct Survey {
    offset_count: usize,
    /// Segments of this length are left over.
    longest: usize,
    edges: Buffer<u8>,
    /// It ends in two findings: the most passes that a segment takes, and the number left over.
    heads: Buffer<u32>,
    left_over: Buffer<[u64; 2]>,
}

impl MergeSort {
    /// `start..end` is the segment that crosses the edge of a tile, or is empty. One that is left to
    /// another sort takes no passes.
    fn edge(self) -> Record {
        let index = Index::like(self.merge.index);
        record!(Edge { position: index, start: index, end: index, passes: index })
    }

    /// Segments up to this length are never cut by the edge of a tile.
    fn slack(self, layout: &Layout) -> usize {
        self.offset.map_or(0, |_| strips::span(layout) / 16)
    }

    fn tiles(self, layout: &Layout, len: usize) -> usize {
        len.div_ceil(strips::span(layout) - self.slack(layout))
    }
}

impl Planner for MergeSort {
    type Job<'a> = (usize, Step<'a>);

    fn shape(self) -> (Engine, Shape) {
        (self.offset.map_or(Engine::MergeSort, |_| Engine::SortSegments), self.merge.shape().1)
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        strips::local_bytes(layout, self.merge.items.ty.bytes, 8)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.merge.define_path(generator, layout, true);
        self.edge().define(generator);
        Tiling::define(generator);
        generator.define("SEGMENTED", u8::from(self.offset.is_some()));
        generator.define("SLACK", self.slack(layout));
        self.offset.inspect(|offset| Offset::define(generator, *offset));
    }

    fn plan<'a>(self, layout: &Layout, (len, step): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, tiles) = (Plan::default(), self.tiles(layout, len));
        let mut tiling =
            Tiling { len: Length(len), edges: Memory::NULL, heads: Memory::NULL, offset_count: 0 };
        if let Step::Survey(survey) | Step::Segments(survey, _) = step {
            (tiling.edges, tiling.heads) = (plan.whole(&survey.edges), plan.whole(&survey.heads));
            tiling.offset_count = survey.offset_count;
        }
        let (job_count, passes) = match step {
            Step::Whole => (tiles, tiles.next_power_of_two().ilog2()),
            Step::Segments(_, passes) => (2 * (tiles - 1), passes),
            Step::Survey(survey @ &Survey { longest, .. }) => {
                let findings = tiling.heads.from(survey.heads.len() - 2);
                let (left_over, outcome) =
                    (plan.whole(&survey.left_over), plan.outcome(Destination::COUNT));
                let groups = survey.offset_count.div_ceil(strips::span(layout));
                plan.launch(groups, survey_segments { tiling, longest, findings, left_over });
                plan.launch(
                    layout.groups_over(tiles + 1),
                    place_edges { tiling, longest, findings, outcome },
                );
                return plan;
            }
        };
        let uses_spare = passes > 0 || layout.strategy == Strategy::Cpu;
        let spare = plan.scratch(if uses_spare { len } else { 1 }, Item::like(self.merge.items.ty));
        plan.launch(layout.groups_for(tiles), sort_tiles { tiling, spare });
        let (planners, mergers) = (layout.groups_over(job_count), layout.groups_for(job_count));
        if !pays_to_plan(layout, tiles, UNPLANNED_TILES) {
            (0..passes)
                .for_each(|pass| plan.launch(mergers, pass_unplanned { tiling, pass, spare }));
            return plan;
        }
        let jobs = plan.scratch(job_count.max(1), self.merge.job().ty());
        for pass in 0..passes {
            plan.launch(planners, plan_pass { tiling, pass, job_count, jobs, spare });
            plan.launch(mergers, merge_tiles { len: Length(len), jobs, spare });
        }
        plan
    }
}

/// Items that are sorted in place.
pub(crate) struct Sorting<'a> {
    queue: &'a Queue,
    merge: Merge,
    len: usize,
    stages: Vec<(Role, &'a dyn Stage)>,
}

impl<'a> Sorting<'a> {
    /// `sink` writes the memory that `items` reads.
    pub(crate) fn new<T: Element, S: IndexedSequence<Item = T>>(
        items: &'a S,
        sink: &'a impl Sink<T>,
        compare: &'a Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    ) -> Result<Self> {
        let (queue, len) = (items.queue(), items.len());
        check_room(sink, len)?;
        let stages = stages![Load: items, Store: sink, Compare: compare];
        let merge = Merge { items: Items::of::<S>(), index: ItemType::index(len) };
        Ok(Self { queue, merge, len, stages })
    }

    pub(crate) fn whole(&self) -> Result<()> {
        let Self { queue, merge, len, ref stages } = *self;
        let _span = tracing::debug_span!("merge_sort", len).entered();
        if len > 1 {
            // SAFETY: the sink holds every item. Each pass reads the side that the one before wrote.
            unsafe { MergeSort { merge, offset: None }.run(queue, stages, (len, Step::Whole))? };
        }
        Ok(())
    }

    /// Waits until the offsets are checked, and sorts each segment. If `leaves_long`, it gives back
    /// those that a radix sort would do faster, in which it has kept the order of equal items.
    pub(crate) fn segments(
        &self,
        offsets: Offsets<'_>,
        leaves_long: bool,
    ) -> Result<Vec<Range<usize>>> {
        let (queue, merge, len, offset_count) = (self.queue, self.merge, self.len, offsets.len);
        let _span = tracing::debug_span!("sort_segments", len, offsets = offset_count).entered();
        if offset_count == 0 {
            return Ok(Vec::new());
        }
        let stages = [&self.stages[..], &offsets.stages()].concat();
        let planner = MergeSort { merge, offset: Some(offsets.ty) };
        let mut program = Program::new(queue, planner, &stages)?;
        let mut kernels = [KERNELS, &[merge_tiles::DECLARATION]].concat();
        if program.layout().strategy == Strategy::Cpu {
            kernels.retain(|kernel| kernel.name != pass_unplanned::DECLARATION.name);
        }
        let layout = program.settle(&kernels)?;
        // From here on a segment fills the device by itself.
        let tiles = if layout.strategy == Strategy::Cpu { 4 } else { 1024 };
        let longest = if leaves_long { tiles * strips::span(&layout) } else { usize::MAX };
        let edge_bytes = (planner.tiles(&layout, len) + 1) * planner.edge().ty().bytes;
        let heads = queue.zeroed(len / 32 + 4)?;
        // SAFETY: the survey writes every edge, and as many segments as it counts. If it refuses the
        // offsets, the read of its findings gives that fault, also in a batch. Otherwise the offsets
        // cannot change, so the edges are right.
        let long = unsafe {
            let edges = queue.uninitialized(edge_bytes)?;
            let left_over = queue.uninitialized((len / longest).max(1))?;
            let survey = Survey { offset_count, longest, edges, heads, left_over };
            let findings = program.run((len, Step::Survey(&survey)))?.count;
            let (passes, long) = (findings as u32 & 0xff, findings >> 8);
            if len > 1 {
                program.run((len, Step::Segments(&survey, passes)))?;
            }
            survey.left_over.slice(..long).to_vec()?
        };
        Ok(long.into_iter().map(|[start, end]| start as usize..end as usize).collect())
    }
}

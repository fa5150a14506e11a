//! Stable merge sort, of everything or of each segment; see `sort_edges.cl`.
//!
//! Scratch is one copy of the items, and for segments a bit for each item.

use super::{declare_path, jobs};
use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::codegen::Stage;
use crate::engine::segments::Offsets;
use crate::engine::sink::{Sink, check_room};
use crate::engine::{Blueprint, Call, Input, Layout, index_bytes, is_wide, scratch, share};
use crate::policy::{Engine, Strategy};
use cl_core::internal::Block;
use cl_core::{Arg, Buffer, Element, Result};
use cl_kernels::algorithms as source;
use std::cmp::Ordering;
use std::ops::Range;

/// Items that are sorted in place.
pub(crate) struct Sorting<'a> {
    input: Input<'a>,
    stages: [(&'static str, &'a dyn Stage); 3],
}

impl<'a> Sorting<'a> {
    /// `sink` writes the memory that `items` reads.
    pub(crate) fn new<T: Element, B: Body<(T, T), Ordering>>(
        items: &'a impl IndexedSequence<Item = T>,
        sink: &'a impl Sink<T>,
        compare: &'a Func<(T, T), Ordering, B>,
    ) -> Result<Self> {
        check_room(sink, items.len())?;
        let stages: [(_, &dyn Stage); _] = [("load", items), ("store", sink), ("compare", compare)];
        Ok(Self { input: Input::of(items), stages })
    }

    pub(crate) fn whole(&self) -> Result<()> {
        let len = self.input.len;
        let _span = tracing::debug_span!("merge_sort", len).entered();
        if len < 2 {
            return Ok(());
        }
        self.call(None, |call| {
            let tiles = len.div_ceil(share::span(call.layout()));
            let passes = tiles.next_power_of_two().ilog2();
            // SAFETY: without segments the length is all the tiling, and a tile is a job.
            unsafe { self.sort(call, &[Arg::value(len as u64)], tiles, tiles, passes) }
        })
    }

    /// Waits until the offsets are checked, and sorts each segment. If `leaves_long`, it gives back
    /// those that a radix sort would do faster, in which it has kept the order of equal items.
    pub(crate) fn segments(
        &self,
        offsets: Offsets<'_>,
        leaves_long: bool,
    ) -> Result<Vec<Range<usize>>> {
        let len = self.input.len;
        let _span = tracing::debug_span!("sort_segments", len, offsets = offsets.len()).entered();
        if offsets.len() == 0 {
            return Ok(Vec::new());
        }
        let survey =
            self.call(Some(offsets), |call| Survey::new(call, len, offsets, leaves_long))?;
        let [passes, long] = survey.findings.read_at(0)?;
        if len > 1 {
            let (tiling, tiles) = (survey.tiling(), survey.tiles);
            self.call(Some(offsets), |call| {
                // SAFETY: the offsets passed the survey and cannot change, so its edges are right.
                unsafe { self.sort(call, &tiling, tiles, 2 * (tiles - 1), passes) }
            })?;
        }
        let long = survey.left_over.slice(..long as usize).to_vec()?;
        Ok(long.into_iter().map(|[start, end]| start as usize..end as usize).collect())
    }

    /// Opens a call for `launch`, and finishes it.
    fn call<R>(
        &self,
        offsets: Option<Offsets<'_>>,
        launch: impl FnOnce(&Call<'_>) -> Result<R>,
    ) -> Result<R> {
        let input = self.input;
        let stages: Vec<_> = self.stages.into_iter().chain(offsets.map(Offsets::stage)).collect();
        let blueprint = Blueprint {
            engine: if offsets.is_some() { Engine::SortSegments } else { Engine::MergeSort },
            stages: &stages,
            variant: is_wide(input.len).into(),
            shape: share::shape(input.item.bytes),
            local_bytes: &|layout| share::local_bytes(layout, input.item.bytes, 8),
            write: &|generator, layout| {
                declare_path(generator, layout, input, input.len);
                offsets.inspect(|offsets| offsets.declare(generator));
                generator.define("SORTING", 1);
                generator.define("SEGMENTED", u8::from(offsets.is_some()));
                generator.define("SLACK", offsets.map_or(0, |_| slack(layout)));
                for part in [source::MERGE_TILE, source::SORT_EDGES, source::SORT_TILE] {
                    generator.append(part);
                }
            },
        };
        let call = Call::open(input.queue, &blueprint, 0)?;
        let launched = launch(&call)?;
        call.finish().map(|()| launched)
    }

    /// # Safety
    /// `tiling` are the `TILING_PARAMETERS` of `tiles` tiles, which make `job_count` jobs, and no
    /// segment takes more than `passes`.
    unsafe fn sort(
        &self,
        call: &Call<'_>,
        tiling: &[Arg<'_>],
        tiles: usize,
        job_count: usize,
        passes: u32,
    ) -> Result<()> {
        let Input { queue, len, item, .. } = self.input;
        let uses_spare = passes > 0 || call.layout().strategy == Strategy::Cpu;
        let spare = scratch(queue, if uses_spare { len } else { 1 }, item.bytes)?;
        let jobs = jobs(call, job_count.max(1), len)?;
        let (tiling, memory) = (|| tiling.iter().cloned(), || [call.arg(&jobs), call.arg(&spare)]);
        // SAFETY: the sink and the spare array hold every item. Each pass reads a segment from the
        // side on which the launch before wrote all of it.
        unsafe {
            call.launch("sort_tiles", tiles, tiling().chain([call.arg(&spare)]))?;
            for pass in 0..passes {
                let plan = tiling().chain([Arg::value(pass), Arg::value(job_count as u64)]);
                let planners = job_count.div_ceil(call.layout().group);
                call.launch("plan_pass", planners, plan.chain(memory()))?;
                call.launch("merge_tiles", job_count, memory())?;
            }
        }
        Ok(())
    }
}

/// Segments up to this length are never cut by the edge of a tile.
fn slack(layout: &Layout) -> usize {
    share::span(layout) / 16
}

/// What `survey_segments` and `place_edges` find out.
struct Survey {
    len: usize,
    offset_count: usize,
    tiles: usize,
    edges: Block,
    heads: Buffer<u32>,
    /// The most passes that a segment takes, and the number that are left over.
    findings: Buffer<[u32; 2]>,
    left_over: Buffer<[u64; 2]>,
}

impl Survey {
    fn new(call: &Call<'_>, len: usize, offsets: Offsets<'_>, leaves_long: bool) -> Result<Self> {
        let (queue, layout) = (call.queue(), call.layout());
        let span = share::span(layout);
        let tiles = len.div_ceil(span - slack(layout));
        // From here on a segment fills the device by itself.
        let longest = match layout.strategy {
            _ if !leaves_long => usize::MAX,
            Strategy::Cpu => span * 4,
            _ => span * 1024,
        };
        let survey = Self {
            len,
            offset_count: offsets.len(),
            tiles,
            edges: scratch(queue, tiles + 1, 4 * index_bytes(is_wide(len)))?,
            heads: queue.zeroed(len / 32 + 2)?,
            findings: queue.zeroed(1)?,
            // SAFETY: any bits are valid, and only the entries that were counted are read.
            left_over: unsafe { queue.uninitialized((len / longest).max(1))? },
        };
        let args = || survey.tiling().into_iter().chain([Arg::value(longest as u64)]);
        let lists = [Arg::buffer(&survey.findings), Arg::buffer(&survey.left_over)];
        // SAFETY: the tables have the sizes that `sort_edges.cl` asks for.
        unsafe {
            call.launch("survey_segments", offsets.len().div_ceil(span), args().chain(lists))?;
            call.launch("place_edges", (tiles + 1).div_ceil(layout.group), args())?;
        }
        Ok(survey)
    }

    /// The `TILING_PARAMETERS`.
    fn tiling(&self) -> [Arg<'_>; 4] {
        let [len, offset_count] = [self.len, self.offset_count].map(|size| Arg::value(size as u64));
        [len, Arg::block(self.heads.queue(), &self.edges), Arg::buffer(&self.heads), offset_count]
    }
}

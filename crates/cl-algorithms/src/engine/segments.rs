//! Work on segments that offsets give, in tiles of equal work; see `segment_path.cl`.
//!
//! Scratch is a word for each tile, and two totals for each work-group.

use super::scan::{self, Kind};
use super::sink::{Sink, check_room};
use super::{Blueprint, Call, Input, Layout, Shape, scratch, share};
use crate::closure::{Body, Func, Integer, cl};
use crate::codegen::{Constant, Generator, Stage};
use crate::policy::Engine;
use crate::sequence::Iter;
use crate::{IndexedSequence, Iterate};
use cl_core::internal::Block;
use cl_core::{Arg, Buffer, Element, Result};
use cl_kernels::algorithms as source;

/// Offsets in memory, so that every kernel sees the same ones.
#[derive(Clone, Copy)]
pub(crate) struct Offsets<'a>(Input<'a>);

impl<'a> Offsets<'a> {
    pub(crate) fn of<O: Integer>(offsets: &'a Iter<'_, O>) -> Self {
        Self(Input::of(offsets))
    }

    pub(crate) fn len(self) -> usize {
        self.0.len
    }

    pub(super) fn stage(self) -> (&'static str, &'a dyn Stage) {
        ("load_offset", self.0.stage)
    }

    /// Appends `offsets.cl`, which makes the call wait to see whether they were refused.
    pub(super) fn declare(self, generator: &mut Generator) {
        generator.may_fault();
        self.0.item.declare(generator, "Offset");
        generator.append(source::OFFSETS);
    }
}

/// What is made of each segment.
#[derive(Clone, Copy)]
pub(crate) enum Fold<T> {
    /// One total, which starts from this value.
    Reduce(T),
    Scan(Kind<T>),
}

impl<T> Fold<T> {
    /// The number of results, for that many items and offsets.
    pub(crate) fn results(&self, items: usize, offsets: usize) -> usize {
        if matches!(self, Self::Reduce(_)) { offsets.saturating_sub(1) } else { items }
    }
}

/// Waits, because the offsets may be refused.
pub(crate) fn fold<T: Element, B: Body<(T, T), T>>(
    items: &impl IndexedSequence<Item = T>,
    offsets: Offsets<'_>,
    fold: Fold<T>,
    operator: &Func<(T, T), T, B>,
    sink: &impl Sink<T>,
) -> Result<()> {
    let (initial, reduces, exclusive) = match fold {
        Fold::Reduce(initial) => (Some(initial), true, false),
        Fold::Scan(Kind::Inclusive(initial)) => (initial, false, false),
        Fold::Scan(Kind::Exclusive(initial)) => (Some(initial), false, true),
    };
    check_room(sink, fold.results(items.len(), offsets.len()))?;
    let initial = initial.map(Constant);
    let mut stages: Vec<(_, &dyn Stage)> =
        vec![("load", items), offsets.stage(), ("operator", operator), ("store", sink)];
    stages.extend(initial.as_ref().map(|initial| ("INITIAL", initial as &dyn Stage)));
    let total_bytes = size_of::<T>().next_multiple_of(4) + align_of::<T>().max(4);
    launch_fold(Input::of(items), offsets, &stages, [reduces, exclusive], total_bytes)
}

fn launch_fold(
    input: Input<'_>,
    offsets: Offsets<'_>,
    stages: &[(&'static str, &dyn Stage)],
    [reduces, exclusive]: [bool; 2],
    total_bytes: usize,
) -> Result<()> {
    let Input { queue, len, item, .. } = input;
    let _span = tracing::debug_span!("fold_segments", len, offsets = offsets.len()).entered();
    if offsets.len() == 0 && (reduces || len == 0) {
        return Ok(());
    }
    let blueprint = Blueprint {
        engine: Engine::Segments,
        stages,
        variant: u64::from(reduces) << 1 | u64::from(exclusive),
        shape: Shape { total: Some(item), ..share::shape(item.bytes) },
        local_bytes: &|layout| {
            share::local_bytes(layout, item.bytes, 4) + layout.group_scan_bytes(total_bytes)
        },
        write: &|generator, layout| {
            input.declare(generator);
            declare_path(generator, layout, offsets);
            generator.define("REDUCE", u8::from(reduces));
            generator.define("EXCLUSIVE", u8::from(exclusive));
            for part in [
                source::SEGMENT_TOTAL,
                source::GROUP_SCAN,
                source::SCAN_BLOCK,
                source::SEGMENT_FOLD,
            ] {
                generator.append(part);
            }
        },
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let path = Path::split(&call, len, offsets)?;
    let chunk = call.layout().chunks(path.steps).len.div_ceil(share::span(call.layout()));
    let chunks = path.tiles.div_ceil(chunk);
    let seams = scratch(queue, chunks, 2 * total_bytes)?;
    let args = |last: u32| {
        path.args(&call).chain([Arg::value(chunk as u64), call.arg(&seams), Arg::value(last)])
    };
    // SAFETY: each chunk has a seam, which the first fold writes, and the sink has room. The
    // kernels stay in bounds whatever the offsets are.
    unsafe {
        call.launch("check_path", path.tiles.div_ceil(call.layout().group), path.args(&call))?;
        if reduces || chunks > 1 {
            call.launch("fold_chunks", chunks, args(0))?;
            call.launch("join_seams", 1, args(chunks as u32))?;
        }
        if !reduces {
            call.launch("fold_chunks", chunks, args(1))?;
        }
    }
    call.finish()
}

/// The number of outputs that each item of a sequence makes.
pub(crate) struct Expansion {
    ends: Buffer<u64>,
    len: usize,
}

impl Expansion {
    /// Waits for the total, which stops at `usize::MAX`.
    pub(crate) fn new(mut counts: Buffer<u64>) -> Result<Self> {
        running_sums(&mut counts)?;
        let len = counts.len().checked_sub(1).map_or(Ok(0), |last| counts.read_at(last))?;
        Ok(Self { ends: counts, len: usize::try_from(len).unwrap_or(usize::MAX) })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Stores what `produce` makes of each item and each number below its count.
    pub(crate) fn run<S: IndexedSequence, U: Element, B: Body<(S::Item, usize), U>>(
        &self,
        items: &S,
        produce: &Func<(S::Item, usize), U, B>,
        sink: &impl Sink<U>,
    ) -> Result<()> {
        let _span = tracing::debug_span!("expand", len = self.len).entered();
        assert_eq!(items.len(), self.ends.len());
        check_room(sink, self.len)?;
        if self.len == 0 {
            return Ok(());
        }
        let (input, ends) = (Input::of(items), self.ends.iter());
        let offsets = Offsets::of(&ends);
        let blueprint = Blueprint {
            engine: Engine::Segments,
            stages: &[("load", items), offsets.stage(), ("produce", produce), ("store", sink)],
            variant: 0,
            shape: share::shape(input.item.bytes.max(size_of::<U>())),
            local_bytes: &|_| 0,
            write: &|generator, layout| {
                input.declare(generator);
                generator.without_faults(|generator| declare_path(generator, layout, offsets));
                generator.append(source::EXPAND);
            },
        };
        let call = Call::open(input.queue, &blueprint, 0)?;
        let path = Path::split(&call, self.len, offsets)?;
        // SAFETY: the ends never decrease, there is one for each item, and the sink has room for
        // the last.
        unsafe { call.launch("expand", path.tiles, path.args(&call))? };
        call.finish()
    }
}

/// Replaces counts by their inclusive scan, which stops at `u64::MAX`.
pub(super) fn running_sums(counts: &mut Buffer<u64>) -> Result<()> {
    let (counts, add) = (counts.as_slice_mut(), cl!(|a: u64, b: u64| a.saturating_add(b)));
    scan::run(&counts.iter(), Kind::Inclusive(None), &add, &counts)
}

fn declare_path(generator: &mut Generator, layout: &Layout, offsets: Offsets<'_>) {
    share::declare(generator, layout);
    offsets.declare(generator);
    generator.append(source::SEGMENT_PATH);
}

/// Items and offsets, cut into tiles.
struct Path {
    len: usize,
    steps: usize,
    tiles: usize,
    splits: Block,
}

impl Path {
    fn split(call: &Call<'_>, len: usize, offsets: Offsets<'_>) -> Result<Self> {
        // A path whose length overflows has no room for its splits.
        let steps = len.checked_add(offsets.len());
        let tiles = steps.map_or(usize::MAX, |steps| steps.div_ceil(share::span(call.layout())));
        let splits = scratch(call.queue(), tiles.saturating_add(1), 8)?;
        let path = Self { len, steps: len + offsets.len(), tiles, splits };
        let groups = (tiles + 1).div_ceil(call.layout().group);
        // SAFETY: there is room for a split before each tile, and after the last.
        unsafe { call.launch("split_path", groups, path.args(call))? };
        Ok(path)
    }

    /// The `PATH_PARAMETERS`.
    fn args<'a>(&'a self, call: &'a Call<'_>) -> impl Iterator<Item = Arg<'a>> {
        let sizes = [self.len, self.steps - self.len].map(|size| Arg::value(size as u64));
        sizes.into_iter().chain([call.arg(&self.splits)])
    }
}

//! Reduces or scans segments that offsets give, in tiles of equal work; see `segment_path.cl`.
//!
//! Scratch is a word for each tile, and two totals for each work-group.

use super::scan::Kind;
use super::{Items, strips};
use crate::closure::Integer;
use crate::codegen::Blame;
use crate::plan::prelude::*;
use crate::sequence::Iter;
use cl_core::Fault;

c_names!(Offset, Seam);

groups! {
    /// Items and offsets, and the number of offsets before each of their tiles.
    Path { len: usize, offset_count: Length, splits: Memory<u64> } then FIT_PATH;
}

kernels! {
    split_path(path: Path, outcome: Outcome) in SegmentPath;
    check_path(path: Path) in SegmentFold;
    fold_chunks(path: Path, chunks: Chunks, seams: Memory<Seam>, writes: bool) in SegmentFold;
    join_seams(path: Path, chunks: Chunks, seams: Memory<Seam>) in SegmentFold;
}

impl Path {
    /// Defines what `segment_path.cl` expects.
    pub(super) fn define_all(generator: &mut Generator, layout: &Layout, offset: ItemType) {
        strips::define(generator, layout);
        Offset::define(generator, offset);
        Self::define(generator);
    }

    /// Cuts `len` items and their offsets into tiles, and gives the number of those.
    pub(super) fn split(
        plan: &mut Plan<'_>,
        layout: &Layout,
        [len, offsets]: [usize; 2],
        outcome: Outcome,
    ) -> (Self, usize) {
        // A path whose length overflows has no room for its splits.
        let steps = len.checked_add(offsets);
        let tiles = steps.map_or(usize::MAX - 2, |steps| steps.div_ceil(strips::span(layout)));
        let splits = plan.scratch(tiles.saturating_add(2), ULONG);
        let path = Self { len, offset_count: Length(offsets), splits };
        plan.launch(layout.groups_over(tiles.saturating_add(1)), split_path { path, outcome });
        (path, tiles)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Segments {
    items: Items,
    offset: ItemType,
    reduces: bool,
    exclusive: bool,
}

impl Segments {
    fn total(self) -> Record {
        record!(Total { value: Item::like(self.items.ty), state: UINT })
    }

    /// What a chunk leaves open at its end, and the part of a segment that it found open at its start.
    fn seam(self) -> Record {
        let total = self.total().ty();
        record!(Seam { closing: total, opening: total })
    }
}

impl Planner for Segments {
    /// The numbers of items and of offsets.
    type Job<'a> = [usize; 2];

    fn shape(self) -> (Engine, Shape) {
        (
            Engine::Segments,
            Shape { total: Some(self.items.ty), ..strips::shape(self.items.ty.bytes) },
        )
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        strips::local_bytes(layout, self.items.ty.bytes, 4)
            + layout.group_scan_bytes(self.total().ty().bytes)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.items.define(generator);
        Path::define_all(generator, layout, self.offset);
        self.total().define(generator);
        self.seam().define(generator);
        generator.define("REDUCE", u8::from(self.reduces));
        generator.define("EXCLUSIVE", u8::from(self.exclusive));
    }

    fn plan<'a>(self, layout: &Layout, [len, offsets]: Self::Job<'a>) -> Plan<'a> {
        let mut plan = Plan::default();
        let (path, tiles) = Path::split(&mut plan, layout, [len, offsets], Outcome::NOWHERE);
        let steps = layout.chunks(len.saturating_add(offsets)).size;
        let chunks = Chunks::of_size(tiles, steps.div_ceil(strips::span(layout)));
        let seams = plan.scratch(chunks.count, self.seam().ty());
        let joins = usize::from(self.reduces || chunks.count > 1);
        plan.launch(layout.groups_over(tiles), check_path { path });
        plan.launch(joins * chunks.count, fold_chunks { path, chunks, seams, writes: false });
        plan.launch(joins, join_seams { path, chunks, seams });
        if !self.reduces {
            plan.launch(chunks.count, fold_chunks { path, chunks, seams, writes: true });
        }
        plan
    }
}

/// Offsets in memory, so that every kernel sees the same ones. Bad ones are a fault.
pub(crate) struct Offsets<'a> {
    pub(super) stage: &'a dyn Stage,
    pub(super) ty: ItemType,
    pub(super) blame: Blame,
    pub(crate) len: usize,
}

impl<'a> Offsets<'a> {
    #[track_caller]
    pub(crate) fn of<O: Integer>(offsets: &'a Iter<'_, O>) -> Self {
        let blame = Blame::caller(Fault::InvalidOffsets);
        Self { stage: offsets, ty: ItemType::of::<O>(), blame, len: offsets.len() }
    }

    pub(super) fn stages(&self) -> [(Role, &dyn Stage); 2] {
        [(Role::LoadOffset, self.stage), (Role::FaultSite, &self.blame)]
    }
}

/// What is made of each segment.
#[derive(Clone, Copy)]
pub(crate) enum Fold<'a> {
    /// One total, which starts from this value.
    Reduce(&'a dyn Stage),
    Scan(Kind<'a>),
}

impl Fold<'_> {
    /// The number of results, for that many items and offsets.
    pub(crate) fn results(self, items: usize, offsets: usize) -> usize {
        if matches!(self, Self::Reduce(_)) { offsets.saturating_sub(1) } else { items }
    }
}

/// If the offsets are refused, some results may be left unwritten.
pub(crate) fn fold<T: Element, S: IndexedSequence<Item = T>>(
    items: &S,
    offsets: Offsets<'_>,
    fold: Fold<'_>,
    operator: &Func<(T, T), T, impl Body<(T, T), T>>,
    sink: &impl Sink<T>,
) -> Result<()> {
    let (len, (reduces, (initial, exclusive))) = match fold {
        Fold::Reduce(initial) => (items.len(), (true, (Some(initial), false))),
        Fold::Scan(kind) => (items.len(), (false, kind.parts())),
    };
    let _span = tracing::debug_span!("fold_segments", len, offsets = offsets.len).entered();
    check_room(sink, fold.results(len, offsets.len))?;
    if offsets.len == 0 && (reduces || len == 0) {
        return Ok(());
    }
    let mut stages = stages![Load: items, Operator: operator, Store: sink; Initial: initial];
    stages.extend(offsets.stages());
    let planner = Segments { items: Items::of::<S>(), offset: offsets.ty, reduces, exclusive };
    // SAFETY: the sink has room, and the kernels stay in bounds whatever the offsets are.
    unsafe { planner.run(items.queue(), &stages, [len, offsets.len]) }.map(drop)
}

//! Reduces or scans segments that offsets give, in tiles of equal work; see `segment_tile.cl`.
//!
//! Scratch is a total for each tile with look-back, and otherwise two for each chunk.

mod each;

use self::each::Each;
use super::Items;
use super::scan::Kind;
use crate::closure::Integer;
use crate::codegen::Blame;
use crate::plan::prelude::*;
use crate::sequence::Iter;
use cl_core::Fault;

/// The offsets that a work-item checks.
const CHECKED_EACH: usize = 8;
const REDUCED_RUN_BYTES: usize = 64;

c_names!(Offset, Seam, State);

groups! {
    /// The numbers of items and of offsets.
    Segmented { len: usize, offset_count: usize };
}

kernels! {
    fold_tiles(all: Segmented, published: Published) in SegmentTile + LookBack;
    fold_chunks(all: Segmented, chunks: Chunks, seams: Memory<Seam>, writes: bool) in SegmentFold;
    join_seams(chunks: Chunks, seams: Memory<Seam>) in SegmentFold;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Segments {
    items: Items,
    offset: ItemType,
    reduces: bool,
    exclusive: bool,
}

impl Segments {
    /// No wider than an item's alignment, for a compiler that `crashes_choosing_padded_bytes`.
    fn state(self) -> ItemType {
        ItemType::unsigned(self.items.ty.align.min(4))
    }

    fn total(self) -> Record {
        record!(Total { value: Item::like(self.items.ty), state: State::like(self.state()) })
    }

    /// What a chunk leaves open at its end, and the part of a segment that it found open at its
    /// start. That segment ends at offset number `cut`, or this is 0.
    fn seam(self) -> Record {
        let total = self.total().ty();
        record!(Seam { closing: total, opening: total, cut: ULONG })
    }

    fn define_job(self, generator: &mut Generator) {
        self.items.define(generator);
        Offset::define(generator, self.offset);
        Segmented::define(generator);
        generator.define("REDUCE", u8::from(self.reduces));
        generator.define("EXCLUSIVE", u8::from(self.exclusive));
    }
}

impl Planner for Segments {
    type Job<'a> = Segmented;
    const OPERATOR: &[Source] = &[Source::SegmentTotal];

    fn shape(self) -> (Engine, Shape) {
        let ty = self.items.ty;
        let shape = Shape { total: Some(ty), ..Shape::scanned(ty.bytes) };
        let shape = match (self.reduces, ty.bytes) {
            // It stores no runs, so they can be longer than one load, and their totals fewer.
            (true, bytes) => {
                Shape { run: 1 << (REDUCED_RUN_BYTES / bytes).clamp(1, 16).ilog2(), ..shape }
            }
            // Its items stay in registers through the search, so more groups should share a unit.
            (false, 4..) => Shape { percent: shape.percent * 3 / 5, ..shape },
            (false, _) => shape,
        };
        (Engine::Segments, shape)
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let heads = layout.tile().div_ceil(32) * 4;
        let turned = layout.turned_bytes(self.items.ty.bytes);
        layout.tile_scan_bytes(self.total().ty().bytes) + heads + turned
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.define_job(generator);
        State::define(generator, self.state());
        self.total().define(generator);
        self.seam().define(generator);
        generator.define("CHECKED_EACH", CHECKED_EACH);
    }

    fn plan<'a>(self, layout: &Layout, all: Self::Job<'a>) -> Plan<'a> {
        let mut plan = Plan::default();
        let checkers = match layout.strategy {
            Strategy::Cpu => usize::from(all.len == 0),
            _ => layout.groups_over(all.offset_count.div_ceil(CHECKED_EACH)),
        };
        if layout.looks_back {
            let tiles = all.len.div_ceil(layout.tile());
            let published = plan.published(tiles, self.total().ty());
            plan.launch(tiles + checkers, fold_tiles { all, published });
            return plan;
        }
        let chunks = layout.chunks(all.len);
        let (groups, joins) = (chunks.count + checkers, chunks.count > 1);
        let seams = plan.scratch(chunks.count.max(1), self.seam().ty());
        let fold = |writes| fold_chunks { all, chunks, seams, writes };
        plan.launch(
            if self.reduces { groups } else { usize::from(joins) * chunks.count },
            fold(false),
        );
        plan.launch(joins.into(), join_seams { chunks, seams });
        if !self.reduces {
            plan.launch(groups, fold(true));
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
    let stages_with = |role| {
        let mut stages = stages![Load: items, Operator: operator, Store: sink];
        stages.extend(initial.map(|initial| (role, initial)).into_iter().chain(offsets.stages()));
        stages
    };
    let planner = Segments { items: Items::of::<S>(), offset: offsets.ty, reduces, exclusive };
    let (queue, all) = (items.queue(), Segmented { len, offset_count: offsets.len });
    let each = Each { segments: planner, commutes: reduces && operator.commutes() };
    // SAFETY: the sink has room, and the kernels stay in bounds whatever the offsets are.
    unsafe {
        if !each.try_run(queue, &stages_with(Role::Carry), all)? {
            planner.run(queue, &stages_with(Role::Initial), all)?;
        }
    }
    Ok(())
}

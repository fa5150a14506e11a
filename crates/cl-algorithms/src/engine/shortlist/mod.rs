//! Narrows a search for the first items of a sort to a short list, in one pass; see `shortlist.cl`.

mod odds;

pub(crate) use self::odds::Sample;
use super::{Items, ranks};
use crate::plan::prelude::*;
use std::cmp::Ordering;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Every call draws other positions, so that no input is unlucky for good.
static DRAWN: AtomicU64 = AtomicU64::new(0);

/// For each compute unit, if a list that fills its room is ranked. Most lists fill less than half.
const MOST_COMPARISONS: usize = 1 << 21;

const RANKERS_PER_UNIT: usize = 8;

c_names!(Position);

groups! {
    /// It counts items past its room too.
    Shortlist { items: Memory<Item>, positions: Memory<Position>, room: u32, count: Memory<u64> };
}

kernels! {
    draw_samples(len: usize, each: u32, seed: u64, firsts: Memory<Total>) in Shortlist;
    choose_limit(firsts: Memory<Total>, rank: u32, list: Shortlist) in Shortlist;
    list_up_to(chunks: Chunks, limits: Pointer<Total>, list: Shortlist) in Shortlist;
    mend_list(len: usize, k: u32, list: Shortlist) in Shortlist;
    rank_list(len: usize, k: u32, list: Shortlist, items: Pointer<Item>, positions: Pointer<Position>)
        in Shortlist;
}

/// Where the first `k` go, in order, if the list is short enough to rank.
pub(crate) enum Out<'a, T> {
    Items(SliceMut<'a, T>),
    Positions(SliceMut<'a, usize>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Listing(Items);

#[derive(Clone, Copy)]
struct Job<'a> {
    len: usize,
    k: usize,
    sample: Sample,
    items: Slice<'a, u8>,
    positions: &'a Buffer<usize>,
    count: &'a Buffer<u64>,
    /// The bytes of an [`Out`], and whether they are for items.
    out: (Slice<'a, u8>, bool),
}

impl Listing {
    fn total(self) -> Record {
        record!(Total { position: ULONG, item: Item::like(self.0.ty) })
    }
}

impl Planner for Listing {
    type Job<'a> = Job<'a>;

    fn shape(self) -> (Engine, Shape) {
        (Engine::Shortlist, Shape::streaming(self.0.ty.bytes, false))
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let total = self.total().ty().bytes;
        layout.group_scan_bytes(total).max(ranks::local_bytes(layout, total))
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        ranks::define(generator, layout, self.total().ty().bytes);
        self.0.define(generator);
        Position::define(generator, ItemType::of::<usize>());
        self.total().define(generator);
        Shortlist::define(generator);
    }

    fn plan<'a>(self, layout: &Layout, job: Self::Job<'a>) -> Plan<'a> {
        let Job { len, k, sample: Sample { groups, each, rank, room }, .. } = job;
        let (mut plan, chunks) = (Plan::default(), layout.chunks(len));
        let firsts = plan.scratch(groups + 1, self.total().ty());
        let (items, positions) = (plan.whole(job.items), plan.whole(job.positions));
        let list = Shortlist { items, positions, room: room as u32, count: plan.whole(job.count) };
        let seed = DRAWN.fetch_add((groups * each) as u64, Relaxed);
        plan.launch(groups, draw_samples { len, each: each as u32, seed, firsts });
        plan.launch(groups, choose_limit { firsts, rank: rank as u32, list });
        plan.launch(chunks.count, list_up_to { chunks, limits: firsts.from(groups), list });
        let (k, (out, wants_items)) = (k as u32, job.out);
        if ranks::are_few(layout, room, MOST_COMPARISONS) {
            let (items, positions) = match wants_items {
                true => (plan.bytes(out, self.0.ty.bytes), Pointer::NULL),
                false => (Pointer::NULL, plan.bytes(out, size_of::<usize>())),
            };
            let groups = ranks::groups(layout, room).min(RANKERS_PER_UNIT * layout.compute_units);
            plan.launch(groups, rank_list { len, k, list, items, positions });
        } else {
            plan.launch(1, mend_list { len, k, list });
        }
        plan
    }
}

/// Items and their positions, in any order. Only the first `count` of each may be read.
pub(crate) struct List<T> {
    pub(crate) items: Buffer<T>,
    pub(crate) positions: Buffer<usize>,
    /// From `k` to the length of the buffers.
    pub(crate) count: Buffer<u64>,
}

/// Fills `out` with the first `k` of a stable sort, or else gives a list that has them. `compare` is
/// a total order.
pub(crate) fn run<T: Element, S: IndexedSequence<Item = T>>(
    source: &S,
    compare: &Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    sample: Sample,
    out: Out<'_, T>,
) -> Result<Option<List<T>>> {
    let (queue, len, room) = (source.queue(), source.len(), sample.room);
    // SAFETY: only a kernel uses the bytes, and it stores whole elements.
    let (k, out) = unsafe {
        match out {
            Out::Items(items) => (items.len(), (items.into_slice().bytes(), true)),
            Out::Positions(places) => (places.len(), (places.into_slice().bytes(), false)),
        }
    };
    if out.0.queue() != queue {
        return Err(Error::QueueMismatch);
    }
    let _span = tracing::debug_span!("shortlist", len, k).entered();
    assert!((1..=len.min(room)).contains(&k) && room < 1 << 31 && sample.rank < sample.groups);
    // SAFETY: the kernels heed the room, and leave a count of entries that they have written.
    // Ranks are below `k`, and `out` is borrowed exclusively.
    unsafe {
        let (items, positions) = (queue.uninitialized::<T>(room)?, queue.uninitialized(room)?);
        let (count, bytes) = (queue.uninitialized(1)?, items.as_slice().bytes());
        let job = Job { len, k, sample, items: bytes, positions: &positions, count: &count, out };
        let stages = stages![Load: source, Compare: compare];
        let mut program = Program::new(queue, Listing(Items::of::<S>()), &stages)?;
        program.run(job)?;
        let is_ranked = ranks::are_few(&program.layout(), room, MOST_COMPARISONS);
        Ok((!is_ranked).then_some(List { items, positions, count }))
    }
}

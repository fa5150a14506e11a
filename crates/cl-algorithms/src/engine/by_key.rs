//! Reduces each run of equal keys. It reads them once with look-back, and otherwise twice; scratch is
//! one total for each tile or chunk.

use super::{Items, Key, Value, totals};
use crate::closure::cl;
use crate::equality::Equatable;
use crate::plan::prelude::*;

kernels! {
    reduce_tiles_by_key(len: Length, capacity: usize, published: Published, outcome: Outcome)
        in ByKey + LookBack;
    reduce_chunks_by_key(chunks: Chunks, capacity: usize, totals: Memory<Total>) in ByKey;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ByKey {
    pairs: Items,
    key: ItemType,
    value: ItemType,
    index: ItemType,
}

impl ByKey {
    fn total(self) -> Record {
        record!(Total { heads: Index::like(self.index), value: Value::like(self.value) })
    }
}

impl Planner for ByKey {
    /// The positions, and the capacity of the sinks.
    type Job<'a> = (usize, usize, Destination<'a>);
    const OPERATOR: &[Source] = &[Source::ByKeyOperator];

    fn shape(self) -> (Engine, Shape) {
        let Items { ty, source_bytes, .. } = self.pairs;
        let run = Shape::streaming(source_bytes.max(ty.bytes / 4), true).run;
        let shape = Shape::scanned(ty.bytes);
        let cramped = (ty.bytes > 16).then_some((1, shape.percent));
        (Engine::ByKey, Shape { run, total: Some(self.value), cramped, ..shape })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let staged = layout.tile() * (self.key.bytes + self.value.bytes);
        layout.tile_scan_bytes(self.total().ty().bytes) + staged
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        Items { filtered: true, ..self.pairs }.define(generator);
        Key::define(generator, self.key);
        Value::define(generator, self.value);
        Index::define(generator, self.index);
        self.total().define(generator);
    }

    fn plan<'a>(self, layout: &Layout, (len, capacity, count): Self::Job<'a>) -> Plan<'a> {
        let mut plan = Plan::default();
        let (outcome, total) = (plan.outcome(count), self.total().ty());
        if layout.looks_back {
            let tiles = len.div_ceil(layout.tile());
            let (len, published) = (Length(len), plan.published(tiles, total));
            let kernel = reduce_tiles_by_key { len, capacity, published, outcome };
            plan.launch(layout.groups_for(tiles), kernel);
        } else {
            let chunks = layout.chunks(len);
            let totals = totals::plan(&mut plan, chunks, total, outcome);
            plan.launch(chunks.count, reduce_chunks_by_key { chunks, capacity, totals });
        }
        plan
    }
}

/// Counts the runs. If that goes to the host, it is an error unless both sinks have room for them.
/// Otherwise they must take any index. Without pairs it writes no count.
pub(crate) fn run<K: Element + Equatable, V: Element, S: IndexedSequence<Item = (K, V)>>(
    pairs: S,
    operator: &Func<(V, V), V, impl Body<(V, V), V>>,
    sinks: (&impl Sink<K>, &impl Sink<V>),
    count: Destination<'_>,
) -> Result<usize> {
    run_by(pairs, cl!(|(a, _), (b, _)| a == b), operator, sinks, count)
}

/// As [`run`], where a run goes on while `same(pair, the one before)` is true.
pub(crate) fn run_by<K: Element, V: Element, S: IndexedSequence<Item = (K, V)>>(
    pairs: S,
    same: Func<((K, V), (K, V)), bool, impl Body<((K, V), (K, V)), bool>>,
    operator: &Func<(V, V), V, impl Body<(V, V), V>>,
    (keys, totals): (&impl Sink<K>, &impl Sink<V>),
    count: Destination<'_>,
) -> Result<usize> {
    let (len, heads) = (pairs.len(), pairs.dedup_by(same));
    let _span = tracing::debug_span!("reduce by key", len).entered();
    if len == 0 {
        return Ok(0);
    }
    let stages = stages![Load: &heads, Operator: operator, StoreKey: keys, StoreValue: totals; CheckRoom: count.room_check()];
    let [key, value] = [ItemType::of::<K>(), ItemType::of::<V>()];
    // NVIDIA's compiler keeps a total on the stack if there is a gap between its members.
    let index = if value.align >= 8 { ItemType::unsigned(8) } else { ItemType::index(len) };
    let planner = ByKey { pairs: Items::of::<S>(), key, value, index };
    let job = (len, keys.capacity().min(totals.capacity()), count);
    // SAFETY: the sequence has `len` positions, and the kernels heed the sinks' capacity.
    let runs = unsafe { planner.run(pairs.queue(), &stages, job)? }.count;
    check_room(keys, runs).and(check_room(totals, runs)).map(|()| runs)
}

//! Totals by key in hash tables; see `hash_list.cl`.

mod parts;
mod serial;
mod table;

use super::{Items, Key, Value, ranks};
use crate::SortKey;
use crate::hash::hash;
use crate::plan::prelude::*;
use table::Atomics;

/// Tiles of larger rows would hold few, and take long to build.
const LARGEST_ROW: usize = 128;
/// For each compute unit, in ordering a list.
const MOST_COMPARISONS: usize = 1 << 19;
/// No count of the kernels can wrap below this.
const LONGEST_LIST: usize = 1 << 30;
const SHORTEST_LIST: usize = 256;

/// The words of a list's tally. The last starts one for each part.
const TALLY: [&str; 4] = ["LISTED", "REPEATS", "TAKEN", "PART_SIZES"];

c_names!(Pair);

groups! {
    /// Where groups and spilled rows go.
    List { keys: Memory<Key>, values: Memory<Value>, room: u32, tally: Memory<u32> };
}

kernels! {
    order_list(list: List, keys: Memory<Key>, totals: Memory<Value>, room: u32, outcome: Outcome)
        in HashOrder;
}

/// What a sample says of some rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// The most rows that the filters keep.
    pub(crate) rows: usize,
    /// Near the truth if the groups are of one size, and otherwise too low.
    pub(crate) groups: usize,
    pub(crate) most_groups: usize,
}

/// Keys with their totals.
pub(crate) struct Listed<K, V> {
    pub(crate) keys: Buffer<K>,
    pub(crate) totals: Buffer<V>,
    pub(crate) state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    Ascending,
    Distinct,
    /// A key may be there more than once.
    Repeating,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Hash {
    items: Items,
    key: ItemType,
    value: ItemType,
    pair: ItemType,
    /// Whether an item is a bare key, which counts as 1.
    counts: bool,
    /// Whether totals are rounded, so that no long chain of additions is allowed.
    has_floats: bool,
    atomics: Option<Atomics>,
    /// Whether the groups are too many for one table in local memory.
    splits: bool,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    len: usize,
    /// Without one, a plan takes under 2% of the input as scratch.
    estimate: Option<Estimate>,
    /// The bytes of the keys and the totals: of the list, and for ordering a short one.
    columns: [[Slice<'a, u8>; 2]; 2],
}

impl Hash {
    fn listed_bytes(self) -> usize {
        self.key.bytes + self.value.bytes
    }

    /// Of `len` rows, as they are stored in columns.
    fn input_bytes(self, len: usize) -> usize {
        len.saturating_mul(if self.counts { self.key.bytes } else { self.listed_bytes() })
    }

    /// The room of the list, or `None` if this method does not suit.
    fn list_room(self, layout: &Layout, len: usize, estimate: Option<Estimate>) -> Option<usize> {
        let room = match layout.strategy {
            Strategy::Cpu => serial::list_room(self, layout, len, estimate),
            _ => parts::list_room(self, layout, len, estimate),
        };
        room.map(|room| room.clamp(SHORTEST_LIST, LONGEST_LIST))
    }

    /// A room of at most `wanted` that keeps the scratch below a sort's, beside `others` bytes.
    fn affordable(self, wanted: usize, rows: usize, others: usize) -> usize {
        let spare = (self.input_bytes(rows) / 8).saturating_mul(15).saturating_sub(others);
        wanted.min(spare / self.listed_bytes()).min(rows / 2)
    }
}

impl Planner for Hash {
    type Job<'a> = Job<'a>;

    fn shape(self) -> (Engine, Shape) {
        let Items { ty, source_bytes, .. } = self.items;
        let run = Shape::streaming(source_bytes.max(self.pair.bytes / 4).max(4), false).run;
        // A table needs registers for each row, so it takes fewer narrow ones than a split does.
        let is_wide = self.atomics.is_some() && run == 1;
        let percent = if self.splits || is_wide { 100 } else { 50 };
        let shape = Shape::single(ty.bytes.max(self.pair.bytes / 2));
        (Engine::Hash, Shape { run, percent, cramped: Some((1, percent)), ..shape })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let own = match layout.strategy {
            Strategy::Cpu => serial::local_bytes(self),
            _ => parts::local_bytes(self, layout),
        };
        own.max(ranks::local_bytes(layout, self.key.bytes))
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.items.define(generator);
        Key::define(generator, self.key);
        Value::define(generator, self.value);
        Pair::define(generator, self.pair);
        List::define(generator);
        generator.define("COUNTS", u8::from(self.counts));
        generator.define("SPLITS", u8::from(self.splits));
        TALLY.iter().enumerate().for_each(|(place, name)| generator.define(name, place));
        ranks::define(generator, layout, self.key.bytes);
        match layout.strategy {
            Strategy::Cpu => serial::define(self, generator, layout),
            _ => parts::define(self, generator, layout),
        }
    }

    fn plan<'a>(self, layout: &Layout, job: Self::Job<'a>) -> Plan<'a> {
        let mut plan = Plan::default();
        let [(keys, values, room), ordered] = job.columns.map(|[keys, totals]| {
            (plan.whole(keys), plan.whole(totals), keys.len() / self.key.bytes)
        });
        // A short call saves a fill, since its first kernel has no other use for the list.
        let is_cleared_later = layout.strategy != Strategy::Cpu && !self.splits;
        let tally = if is_cleared_later { Plan::scratch } else { Plan::zeroed };
        let tally = tally(&mut plan, TALLY.len() + layout.group, UINT);
        let list = List { keys, values, room: room as u32, tally };
        match layout.strategy {
            Strategy::Cpu => serial::plan(self, layout, &mut plan, job, list),
            _ => parts::plan(self, layout, &mut plan, job, list),
        }
        let ((keys, totals, room), outcome) = (ordered, plan.outcome(Destination::COUNT));
        let kernel = order_list { list, keys, totals, room: room as u32, outcome };
        plan.launch(ranks::groups(layout, room).min(2 * layout.most_groups), kernel);
        plan
    }
}

/// Totals the values of equal keys, and waits. It gives `None` if the groups are too many for it:
/// without an estimate, for a table in local memory.
///
/// # Safety
/// An item is a `(K, V)`, or if it `counts`, a `K` whose value is the `usize` 1. There are positions.
pub(crate) unsafe fn run<S: Sequence, K: SortKey, V: Element>(
    items: &S,
    counts: bool,
    operator: &Func<(V, V), V, impl Body<(V, V), V>>,
    estimate: Option<Estimate>,
) -> Result<Option<Listed<K, V>>> {
    let (queue, len) = (items.queue(), items.positions());
    let _span = tracing::debug_span!("hash", len, ?estimate).entered();
    let [key, value, pair] = [ItemType::of::<K>(), ItemType::of::<V>(), ItemType::of::<(K, V)>()];
    if pair.bytes > LARGEST_ROW {
        return Ok(None);
    }
    let atomics = Atomics::of::<K>(queue.device(), operator.plain());
    let (hash_of, compare, code_of, key_of) =
        (hash::<K>(), K::compare(), K::code(), K::from_code());
    let stages = stages![
        Load: items, Operator: operator, HashOf: &hash_of, Compare: &compare;
        CodeOf: atomics.and(Some(&code_of)), KeyOf: atomics.and(Some(&key_of))
    ];
    let has_floats = V::device_type().holds_floats();
    for splits in [false, true] {
        let planner =
            Hash { items: Items::of::<S>(), key, value, pair, counts, has_floats, atomics, splits };
        if splits && estimate.is_none() {
            break;
        }
        let mut program = Program::new(queue, planner, &stages)?;
        let layout = program.layout();
        let Some(room) = planner.list_room(&layout, len, estimate) else { continue };
        let most_ordered = room.min((MOST_COMPARISONS * layout.compute_units.max(1)).isqrt());
        // SAFETY: each is cut to what the kernels wrote before anything else reads it.
        let columns = |room| unsafe {
            Ok::<_, Error>((queue.uninitialized::<K>(room)?, queue.uninitialized::<V>(room)?))
        };
        let [list, ordered] = [columns(room)?, columns(most_ordered)?];
        // SAFETY: the kernels heed both rooms, and store only keys and totals of the items.
        let count = unsafe {
            let columns =
                [&list, &ordered].map(|c| [c.0.as_slice().bytes(), c.1.as_slice().bytes()]);
            program.run(Job { len, estimate, columns })?.count
        };
        let (state, (mut keys, mut totals)) = match (count / 2, count % 2 == 1) {
            (listed, _) if listed > room => continue,
            (_, true) => (State::Repeating, list),
            (listed, _) if listed > most_ordered => (State::Distinct, list),
            _ => (State::Ascending, ordered),
        };
        keys.truncate(count / 2);
        totals.truncate(count / 2);
        return Ok(Some(Listed { keys, totals, state }));
    }
    Ok(None)
}

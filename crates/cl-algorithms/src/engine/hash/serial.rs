//! The plan of the `cpu` strategy; see `hash_serial.cl`.

use super::{Estimate, Hash, Job, List};
use crate::engine::{Key, Value};
use crate::hash::new_seed;
use crate::plan::prelude::*;

/// A larger table in local memory would take longer to clear than it saves.
const MOST_LOCAL_SLOTS: usize = 1 << 16;
const FEWEST_SLOTS: usize = 16;
/// A collision is a branch that the CPU guesses wrong, so a table is best nearly empty.
const SLOTS_PER_GROUP: usize = 4;

c_names!(Slot);

kernels! {
    total_serially(chunks: Chunks, seed: u64, bits: u32, limit: u32, tables: Memory<Slot>, list: List)
        in HashSerial;
}

fn slot(hash: Hash) -> Record {
    record!(Slot { key: Key::like(hash.key), is_used: UCHAR, total: Value::like(hash.value) })
}

pub(super) fn local_bytes(hash: Hash) -> usize {
    FEWEST_SLOTS * slot(hash).ty().bytes
}

fn local_slots(hash: Hash, layout: &Layout) -> usize {
    1 << (layout.local_room / slot(hash).ty().bytes).clamp(FEWEST_SLOTS, MOST_LOCAL_SLOTS).ilog2()
}

pub(super) fn define(hash: Hash, generator: &mut Generator, layout: &Layout) {
    slot(hash).define(generator);
    generator.define("SLOTS", local_slots(hash, layout));
}

/// The chunks, and the slots in the table of each.
fn sizes(hash: Hash, layout: &Layout, len: usize, estimate: Option<Estimate>) -> (Chunks, usize) {
    let chunks = layout.chunks(len);
    let (groups, most) = match estimate.filter(|_| hash.splits) {
        None => (len.min(chunks.size), local_slots(hash, layout)),
        Some(Estimate { rows, groups, .. }) => {
            (groups, hash.input_bytes(rows) / chunks.count / slot(hash).ty().bytes)
        }
    };
    let wanted = groups.saturating_mul(2 * SLOTS_PER_GROUP);
    (chunks, 1 << wanted.min(most).clamp(FEWEST_SLOTS, 1 << 30).ilog2())
}

fn limit(slots: usize) -> usize {
    slots * 5 / 8
}

pub(super) fn list_room(
    hash: Hash,
    layout: &Layout,
    len: usize,
    estimate: Option<Estimate>,
) -> Option<usize> {
    let (chunks, slots) = sizes(hash, layout, len, estimate);
    let Some(Estimate { rows, groups, most_groups }) = estimate else {
        return Some(hash.input_bytes(len) / 64 / hash.listed_bytes());
    };
    let tables = chunks.count * slots * slot(hash).ty().bytes;
    let room = hash.affordable(most_groups.saturating_mul(chunks.count), rows, tables);
    (hash.splits && groups <= limit(slots) && groups * chunks.count <= room).then_some(room)
}

pub(super) fn plan(hash: Hash, layout: &Layout, plan: &mut Plan<'_>, job: Job<'_>, list: List) {
    let (chunks, slots) = sizes(hash, layout, job.len, job.estimate);
    let tables = match hash.splits {
        true => plan.scratch(chunks.count * slots, slot(hash).ty()),
        false => Memory::NULL,
    };
    let (seed, bits, limit) = (new_seed(), slots.ilog2(), limit(slots) as u32);
    plan.launch(chunks.count, total_serially { chunks, seed, bits, limit, tables, list });
}

//! The plan of the `cpu` strategy; see `hash_serial.cl`.

use super::{Estimate, Hash, Job, List, Pair};
use crate::hash::new_seed;
use crate::plan::prelude::*;

/// A larger table in local memory would take longer to clear than it saves.
const MOST_LOCAL_SLOTS: usize = 1 << 16;
const FEWEST_SLOTS: usize = 16;
/// In scratch, where a collision costs more than a miss of the cache, until the tables are huge.
const SLOTS_PER_GROUP: usize = 8;
const FEWEST_PER_GROUP: usize = 3;
const ROOMY_BYTES: usize = 16 << 20;
/// How many floats a total takes in turn, on average.
const MEAN_CHAIN: usize = 1 << 11;

kernels! {
    hash_serially(chunks: Chunks, seed: u64, size: u32, limit: u32, tables: Memory<Pair>, list: List)
        in HashSerial;
}

pub(super) fn local_bytes(hash: Hash) -> usize {
    FEWEST_SLOTS * hash.pair.bytes
}

fn local_slots(hash: Hash, layout: &Layout) -> usize {
    (layout.local_room / hash.pair.bytes).clamp(FEWEST_SLOTS, MOST_LOCAL_SLOTS)
}

pub(super) fn define(hash: Hash, generator: &mut Generator, layout: &Layout) {
    generator.define("SLOTS", local_slots(hash, layout));
    generator.define("HAS_FLOATS", u8::from(hash.has_floats));
    generator.define("MEAN_CHAIN", MEAN_CHAIN);
}

/// The chunks, and the slots in the table of each.
fn sizes(hash: Hash, layout: &Layout, len: usize, estimate: Option<Estimate>) -> (Chunks, usize) {
    let chunks = layout.chunks(len);
    let (groups, most) = match estimate.filter(|_| hash.splits) {
        None => (len.min(chunks.size), local_slots(hash, layout)),
        Some(Estimate { rows, groups, most_groups }) => (
            groups.max(most_groups.min(4 * groups).min(local_slots(hash, layout))),
            hash.input_bytes(rows) / chunks.count / hash.pair.bytes,
        ),
    };
    let roomy = groups.saturating_mul(SLOTS_PER_GROUP).min(ROOMY_BYTES / hash.pair.bytes);
    (
        chunks,
        roomy.max(groups.saturating_mul(FEWEST_PER_GROUP)).min(most).clamp(FEWEST_SLOTS, 1 << 30),
    )
}

/// A table in local memory gives up while another would still be quicker.
fn limit(hash: Hash, slots: usize) -> usize {
    if hash.splits { slots / 4 * 3 } else { slots / 3 }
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
    let tables = chunks.count * slots * hash.pair.bytes;
    let wanted = most_groups.saturating_mul(chunks.count).saturating_add(2 * rows / MEAN_CHAIN);
    let room = hash.affordable(wanted, rows, tables);
    (hash.splits && groups <= limit(hash, slots) && groups * chunks.count <= room).then_some(room)
}

pub(super) fn plan(hash: Hash, layout: &Layout, plan: &mut Plan<'_>, job: Job<'_>, list: List) {
    let (chunks, slots) = sizes(hash, layout, job.len, job.estimate);
    let tables = match hash.splits {
        true => plan.scratch(chunks.count * slots, Pair::like(hash.pair)),
        false => Memory::NULL,
    };
    let (seed, size, limit) = (new_seed(), slots as u32, limit(hash, slots) as u32);
    plan.launch(chunks.count, hash_serially { chunks, seed, size, limit, tables, list });
}

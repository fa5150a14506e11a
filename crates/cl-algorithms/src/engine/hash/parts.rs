//! The plans of the tiled strategies; see `hash_parts.cl`.

use super::table::Table;
use super::{Estimate, Hash, Job, List};
use crate::hash::new_seed;
use crate::plan::prelude::*;

/// The parts for the groups of a few hundred chunks. More would leave less for the table.
const FEW_PARTS: usize = 128;
/// Shorter pieces would take more time, and more scratch to describe, than a sort.
const SHORTEST_PIECE: usize = 8;
/// The most floats that a work-item adds up in turn.
const LONGEST_CHAIN: usize = 1 << 13;
const SMALLEST_REGION: usize = 64;
/// Rows are numbered in 32 bits, and those of a tile in 16.
const MOST_ROWS: usize = 1 << 31;
const LARGEST_TILE: usize = 1 << 15;

c_names!(Row, RowWord);

groups! {
    /// The regions, where each starts, and its piece of each part.
    Parts {
        rows: Memory<RowWord>, room: u32, starts: Memory<u32>, pieces: Memory<u32>, count: u32,
    };
}

kernels! {
    hash_chunks(chunks: Chunks, seed: u64, limit: u32, parts: Parts, list: List) in HashParts;
    split_tiles(chunks: Chunks, seed: u64, parts: Parts, list: List) in HashParts;
    hash_parts(chunks: Chunks, seed: u64, limit: u32, parts: Parts, list: List) in HashParts;
}

fn row(hash: Hash) -> ItemType {
    if hash.splits { hash.items.ty } else { hash.pair }
}

fn row_word(hash: Hash) -> ItemType {
    ItemType::unsigned(1 << row(hash).bytes.trailing_zeros().min(3))
}

fn most_parts(hash: Hash, layout: &Layout) -> usize {
    let most = if hash.splits { layout.tile() / SHORTEST_PIECE } else { FEW_PARTS };
    most.clamp(1, layout.group)
}

/// The pieces whose bounds a group holds at once. No fewer words hold the counts of the parts.
fn described(hash: Hash, layout: &Layout) -> usize {
    if hash.splits { 2 * layout.group } else { FEW_PARTS + 8 }
}

/// The local memory that is neither a table nor a tile.
fn fixed_bytes(hash: Hash, layout: &Layout) -> usize {
    layout.group_scan_bytes(4) + 8 * described(hash, layout)
}

fn table(hash: Hash, layout: &Layout) -> Table {
    Table::new(hash, layout.local_room.saturating_sub(fixed_bytes(hash, layout)), layout.group)
}

pub(super) fn local_bytes(hash: Hash, layout: &Layout) -> usize {
    if layout.tile() > LARGEST_TILE {
        return usize::MAX;
    }
    let staged = usize::from(hash.splits) * layout.tile() * row(hash).bytes;
    fixed_bytes(hash, layout) + staged.max(table(hash, layout).bytes)
}

pub(super) fn define(hash: Hash, generator: &mut Generator, layout: &Layout) {
    Index::define(generator, ItemType::of::<u32>());
    Row::define(generator, row(hash));
    RowWord::define(generator, row_word(hash));
    Parts::define(generator);
    generator.define("MOST_PARTS", most_parts(hash, layout));
    generator.define("DESCRIBED", format_args!("{}u", described(hash, layout)));
    generator.define("WALKED_RUNS", if hash.splits { layout.runs.div_ceil(2) } else { 1 });
    table(hash, layout).define(hash, generator);
}

/// The sizes of a plan.
struct Sizes {
    chunks: Chunks,
    parts: usize,
    /// The rows of all regions.
    room: usize,
    /// The most groups of a chunk.
    limit: usize,
}

impl Sizes {
    fn new(hash: Hash, layout: &Layout, len: usize, estimate: Option<Estimate>) -> Self {
        let (most, most_parts) = (table(hash, layout).limit, most_parts(hash, layout));
        if let (true, Some(Estimate { rows, groups, .. })) = (hash.splits, estimate) {
            // Tables are quickest while they are nearly empty, and all units should end together.
            let wanted = (groups.saturating_mul(8) / most).next_multiple_of(layout.most_groups);
            let whole_waves = most_parts / layout.most_groups * layout.most_groups;
            let parts = match whole_waves {
                0 => most_parts,
                _ => wanted.clamp(layout.most_groups, whole_waves),
            };
            return Self {
                chunks: Chunks::of_size(len, layout.tile()),
                parts,
                room: rows,
                limit: most,
            };
        }
        let longest = if hash.has_floats { LONGEST_CHAIN * layout.group } else { usize::MAX };
        let chunks = Chunks::of_size(len, layout.chunks(len).size.min(longest));
        let cheap =
            (hash.input_bytes(len) / 80 / hash.pair.bytes / chunks.count).max(SMALLEST_REGION);
        let limit = estimate.map_or(cheap, |estimate| 2 * estimate.groups).min(most);
        let room = limit * chunks.count;
        Self {
            chunks,
            parts: most_parts.min(chunks.count).min(layout.compute_units.max(1)),
            room,
            limit,
        }
    }

    fn scratch_bytes(&self, hash: Hash) -> usize {
        self.room * row(hash).bytes + 4 * (self.parts + 1) * self.chunks.count
    }
}

pub(super) fn list_room(
    hash: Hash,
    layout: &Layout,
    len: usize,
    estimate: Option<Estimate>,
) -> Option<usize> {
    let sizes = Sizes::new(hash, layout, len, estimate);
    let short = hash.input_bytes(len) / 512 / hash.listed_bytes();
    let Some(Estimate { rows, groups, most_groups }) = estimate else {
        return (sizes.room <= MOST_ROWS).then_some(short.max(sizes.limit));
    };
    if !hash.splits {
        let is_roomier = sizes.limit > Sizes::new(hash, layout, len, None).limit;
        let suits = is_roomier && groups <= sizes.limit && sizes.room <= (rows / 4).min(MOST_ROWS);
        return suits.then_some(short.max(2 * sizes.limit));
    }
    // Each slice of a large part may list all the groups of that.
    let wanted = most_groups.saturating_mul(2).saturating_add(rows / 64);
    let room = hash.affordable(wanted, rows, sizes.scratch_bytes(hash));
    (len <= MOST_ROWS && groups <= (sizes.parts * sizes.limit * 3 / 4).min(room * 2 / 3))
        .then_some(room)
}

pub(super) fn plan(hash: Hash, layout: &Layout, plan: &mut Plan<'_>, job: Job<'_>, list: List) {
    let Sizes { chunks, parts: count, room, limit } =
        Sizes::new(hash, layout, job.len, job.estimate);
    let word = row_word(hash);
    let parts = Parts {
        rows: plan.scratch(room * (row(hash).bytes / word.bytes), RowWord::like(word)),
        room: room as u32,
        starts: plan.scratch(chunks.count, UINT),
        pieces: plan.scratch(count * chunks.count, UINT),
        count: count as u32,
    };
    let seed = new_seed();
    if hash.splits {
        plan.launch(layout.groups_for(chunks.count), split_tiles { chunks, seed, parts, list });
    } else {
        plan.launch(chunks.count, hash_chunks { chunks, seed, limit: limit as u32, parts, list });
    }
    let (groups, limit) =
        (if hash.splits { layout.most_groups } else { count }, table(hash, layout).limit);
    plan.launch(groups, hash_parts { chunks, seed, limit: limit as u32, parts, list });
}

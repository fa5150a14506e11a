//! Orders a few thousand entries by counting; see `ranks.cl`.

use crate::plan::prelude::*;

/// The entries of one group.
const RANKED: usize = 16;
/// The most entries that a work-item stages at once.
const MOST_STAGED: usize = 4;

fn staged_each(layout: &Layout, entry_bytes: usize) -> usize {
    (layout.local_room / 2 / (layout.group * entry_bytes)).clamp(1, MOST_STAGED)
}

pub(super) fn local_bytes(layout: &Layout, entry_bytes: usize) -> usize {
    layout.group * staged_each(layout, entry_bytes) * entry_bytes + 4 * RANKED
}

pub(super) fn define(generator: &mut Generator, layout: &Layout, entry_bytes: usize) {
    generator.define("RANKED", RANKED.min(layout.group));
    generator.define("RANKS_STAGED", staged_each(layout, entry_bytes));
}

/// Whether `len` entries take at most so many comparisons for each compute unit.
pub(super) fn are_few(layout: &Layout, len: usize, comparisons: usize) -> bool {
    layout.strategy != Strategy::Cpu && len <= (comparisons * layout.compute_units).isqrt()
}

pub(super) fn groups(layout: &Layout, len: usize) -> usize {
    len.div_ceil(RANKED.min(layout.group))
}

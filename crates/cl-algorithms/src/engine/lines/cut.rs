//! How lines are cut into the blocks that groups take.

use crate::engine::{numbered, reciprocal};
use crate::plan::prelude::*;

/// A block spans up to this many neighbouring lines whole, unless its items are bulky.
pub(super) const NARROW: usize = 4;
/// Where work-items take a line in turn, each should add up the first number of items. It makes do with
/// the second, so that neighbours read neighbouring memory, and the third keeps floats close.
const EACH: [usize; 3] = [64, 16, 8 << 10];
/// The most rows of such a block, which a small division then shares out.
const MOST_ROWS: usize = 1 << 20;
/// The most floats that one work-item adds up one after another, and the same if they are all of a line.
const CHAIN: [usize; 2] = [1 << 10, 16 << 10];
/// A CPU's loop over fewer bytes of each row waits for memory.
const LEAST_SERIAL_BYTES: usize = 4 << 10;
/// With so many blocks for each worker, none is idle for long.
const BLOCKS_EACH: usize = 4;

groups! {
    /// `outer * inner` lines of `len` items, which lie `inner` apart.
    Lines { outer: usize, len: usize, inner: usize } then FIT_LINES;
    /// A block has up to `rows` items of `width` neighbouring lines, in each of `slices` outer
    /// positions. There are `chunks` blocks along a line, and `across` side by side. Only lines of
    /// one chunk share a block with other slices.
    Cut {
        width: u32,
        rows: u32,
        slices: u32,
        chunks: u32,
        across: u32,
        /// The work-items that share a column, or where each walks whole lines, all that do.
        parts: u32,
        /// For small divisions.
        by_width: u32,
        by_rows: u32,
        by_parts: u32,
        /// A bit at each multiple of `rows`.
        heads: u64,
    } then FIT_CUT;
}

/// What [`Cut::serial`] goes by.
#[derive(Clone, Copy)]
pub(super) struct Serial {
    /// The most totals that a work-item holds.
    pub(super) columns: usize,
    pub(super) item_bytes: usize,
    pub(super) scans: bool,
    /// Whether a work-item keeps floats close by itself, in blocks.
    pub(super) in_blocks: bool,
}

/// All of `inner` if there is room, and otherwise a power of two, which keeps to aligned addresses.
fn within(inner: usize, room: usize) -> usize {
    if room >= inner { inner } else { 1 << room.ilog2() }
}

impl Lines {
    /// The totals of their chunks.
    pub(super) fn partials(self, cut: Cut) -> Self {
        Self { len: cut.chunks as usize, ..self }
    }

    pub(super) fn items(self) -> usize {
        self.outer * self.len * self.inner
    }
}

impl Cut {
    fn new(lines: Lines, [width, rows, slices]: [usize; 3], parts: usize) -> Self {
        let number = |count| numbered(count) as u32;
        Self {
            width: number(width),
            rows: number(rows),
            slices: number(if rows < lines.len { 1 } else { slices.clamp(1, lines.outer) }),
            chunks: number(lines.len.div_ceil(rows)),
            across: number(lines.inner.div_ceil(width)),
            parts: number(parts),
            by_width: reciprocal(width),
            by_rows: reciprocal(rows),
            by_parts: reciprocal(parts),
            heads: (0..u64::BITS).step_by(rows).map(|row| 1 << row).sum(),
        }
    }

    pub(super) fn blocks(self, lines: Lines) -> usize {
        let slabs = lines.outer.div_ceil(self.slices as usize);
        numbered(slabs * self.chunks as usize * self.across as usize)
    }

    /// Blocks that fit a tile, which has room for two rows of `widest`. Those of long lines are no wider.
    pub(super) fn in_tiles(lines: Lines, layout: &Layout, widest: usize) -> Self {
        let (Lines { outer, len, inner }, strip) = (lines, layout.runs);
        let width = within(inner, widest.max(layout.group / (outer * len).div_ceil(strip)));
        let parts = layout.group / width;
        let most = parts * strip;
        // Few chunks share a line evenly, and many keep to aligned addresses.
        let rows = match len.div_ceil(most) {
            1 => len,
            chunks @ ..=4 => len.div_ceil(chunks).next_multiple_of(strip),
            _ => most,
        };
        Self::new(lines, [width, rows, most / len], parts)
    }

    /// Blocks of whole lines, of which each work-item walks `turns`.
    pub(super) fn for_walks(lines: Lines, layout: &Layout, turns: usize) -> Self {
        let (Lines { len, inner, .. }, group) = (lines, layout.group);
        match group / inner {
            0 => Self::new(lines, [inner.min(group * turns), len, 1], group),
            slices => Self::new(lines, [inner, len, slices * turns], slices * inner),
        }
    }

    /// Blocks whose work-items take the items of a line in turn, `at_once` at a time. `None` if lines are
    /// too short for neighbours to read neighbouring memory.
    pub(super) fn in_turn(
        lines: Lines,
        layout: &Layout,
        widest: usize,
        at_once: usize,
    ) -> Option<Self> {
        let (Lines { outer, len, inner }, group, [each, least, most]) = (lines, layout.group, EACH);
        let most_parts = (len / each).max((len / least).min(group.min(32) / inner));
        let most_parts = 1 << most_parts.max(1).ilog2();
        let with = |widest: usize| {
            let width = within(inner, widest.max(group / most_parts));
            let parts = most_parts.min(group / width);
            let wanted = layout.most_groups / (outer * inner.div_ceil(width));
            let chunks = wanted.min(len / (parts * each)).max(1);
            let rows = len.div_ceil(chunks).next_multiple_of(parts * at_once);
            let rows = rows.min(parts * most).min(MOST_ROWS).min(len);
            Self::new(lines, [width, rows, group / (parts * width)], parts)
        };
        let wide = with(widest);
        let fills = wide.blocks(lines) >= layout.compute_units;
        let cut = if fills { wide } else { with((widest / 4).max(NARROW)) };
        (len >= least && (cut.parts * cut.width) as usize >= NARROW).then_some(cut)
    }

    /// A block for each work-item. Lines are cut only to give all of them work, or to keep floats close.
    pub(super) fn serial(lines: Lines, layout: &Layout, serial: Serial) -> Self {
        let (Lines { outer, len, inner }, columns) = (lines, serial.columns);
        let workers = layout.compute_units * layout.group;
        let least = LEAST_SERIAL_BYTES.div_ceil(serial.item_bytes).min(columns);
        let across =
            (BLOCKS_EACH * workers).div_ceil(outer).min(inner / least).max(inner.div_ceil(columns));
        // A scan of cut lines reads them twice, so it makes do with fewer blocks.
        let (across, chunks) = match inner.div_ceil(columns) {
            _ if outer * across >= workers * if serial.scans { 1 } else { BLOCKS_EACH } => {
                (across, 1)
            }
            fewest => (fewest, (2 * BLOCKS_EACH * workers).div_ceil(outer * fewest)),
        };
        let width = inner.div_ceil(across).next_multiple_of(16).min(columns).min(inner);
        let longest = match CHAIN {
            _ if !layout.rounds() => 1 << 30,
            [chain, _] if serial.in_blocks => 4 * chain * chain,
            [chain, lone] if len > lone => chain,
            [_, lone] => lone,
        };
        let rows = len.div_ceil(chunks).max(layout.smallest_chunk / width).clamp(16, longest);
        Self::new(lines, [width, rows.min(len), layout.smallest_chunk / (len * width)], 1)
    }
}

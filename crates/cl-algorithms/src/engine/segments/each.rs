//! A work-group for each segment, where they are of middling length; see `segment_each.cl`.
//!
//! Scratch is a total for each helper.

use super::{Segmented, Segments};
use crate::plan::prelude::*;

/// The most items of a mean segment for each work-item. Longer ones leave most of the device idle.
const LONGEST_SHARE: usize = 16;
/// Past these, tiles of equal work scan faster.
const MOST_SCANNED_ITEMS: usize = 1 << 23;
const MOST_SCANNED_BYTES: usize = 16;
/// So many need fewer work-items than any device can number.
const MOST_REDUCED_ITEMS: usize = 1 << 30;
/// The least and the most tiles of a piece. One group adds them up in turn, so floats allow few.
const PIECE_TILES: (usize, usize) = (4, 512);
/// The helpers should all run at once, since memory idles while they search.
const HELPERS_PER_UNIT: usize = 8;

kernels! {
    fold_each(all: Segmented, piece: usize, helpers: u32, published: Published) in SegmentEach;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Each {
    pub(super) segments: Segments,
    /// Whether it reduces, and may take the items in any order.
    pub(super) commutes: bool,
}

impl Planner for Each {
    type Job<'a> = Segmented;
    const OPERATOR: &[Source] = &[Source::ScanOperator];

    fn shape(self) -> (Engine, Shape) {
        let ty = self.segments.items.ty;
        // On an H100 a work-item takes 8 items, or to keep their order 16, in up to 128 bytes.
        let words = ty.bytes.div_ceil(4);
        let percent = if self.commutes { 14 * words.min(4) } else { 27 * words.min(2) };
        (Engine::Segments, Shape { total: Some(ty), percent, ..Shape::single(ty.bytes) })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let (bytes, staged) =
            (self.segments.items.ty.bytes, if self.commutes { 1 } else { layout.tile() });
        layout.group_scan_bytes(bytes) + staged * bytes
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.segments.define_job(generator);
        generator.define("COMMUTES", u8::from(self.commutes));
    }

    fn suits(self, layout: &Layout, all: Self::Job<'_>) -> bool {
        let (mean, ty) = (all.len / all.offset_count.max(1), self.segments.items.ty);
        let is_middling = (layout.group..=LONGEST_SHARE * layout.group).contains(&mean);
        if !layout.looks_back || !is_middling {
            return false;
        }
        if self.segments.reduces {
            return all.len <= MOST_REDUCED_ITEMS;
        }
        // Offsets out of order make two groups write one place, and half of each enum is no enum.
        all.len <= MOST_SCANNED_ITEMS && ty.bytes <= MOST_SCANNED_BYTES && !ty.holds_enum()
    }

    fn plan<'a>(self, layout: &Layout, all: Self::Job<'a>) -> Plan<'a> {
        let most_helpers = HELPERS_PER_UNIT * layout.compute_units.max(1);
        let tiles = all.len.div_ceil(most_helpers * layout.tile());
        let piece = tiles.clamp(PIECE_TILES.0, PIECE_TILES.1) * layout.tile();
        let helpers = if all.len > piece { all.len.div_ceil(piece) } else { 0 };
        let mut plan = Plan::default();
        let published = plan.published(helpers, Total::like(self.segments.items.ty));
        let kernel = fold_each { all, piece, helpers: helpers as u32, published };
        plan.launch(helpers + all.offset_count + 1, kernel);
        plan
    }
}

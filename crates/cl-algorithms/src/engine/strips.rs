//! Tiles in which each work-item owns a strip of neighbouring items; see `strips.cl`.

use crate::plan::prelude::*;

/// A strip's items are marked in one word.
const MOST_ITEMS: usize = 31;
/// What a CPU sorts in registers.
const CPU_ITEMS: usize = 8;

pub(super) fn shape(item_bytes: usize) -> Shape {
    Shape { rakes: true, ..Shape::single(item_bytes) }
}

pub(super) fn items(layout: &Layout) -> usize {
    if layout.strategy == Strategy::Cpu { CPU_ITEMS } else { layout.runs.min(MOST_ITEMS) }
}

/// The items of a tile. On a CPU that is the smallest chunk.
pub(super) fn span(layout: &Layout) -> usize {
    match layout.strategy {
        Strategy::Cpu => layout.chunks(1).size.min(1 << 24),
        _ => layout.group * items(layout),
    }
}

/// Local memory for a tile and its overhang, and `strip_bytes` more for each work-item.
pub(super) fn local_bytes(layout: &Layout, item_bytes: usize, strip_bytes: usize) -> usize {
    match layout.strategy {
        Strategy::Cpu => 0,
        _ => (span(layout) + items(layout) + 1) * item_bytes + layout.group * strip_bytes,
    }
}

pub(super) fn define(generator: &mut Generator, layout: &Layout) {
    generator.define("ITEMS", items(layout));
    generator.define("SPAN", span(layout));
}

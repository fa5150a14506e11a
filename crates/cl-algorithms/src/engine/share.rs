//! The tiles of `share.cl`.

use super::{Layout, Shape};
use crate::codegen::Generator;
use crate::policy::Strategy;

/// A share's items are marked in one word.
const MOST_ITEMS: usize = 31;
/// What a CPU sorts in registers.
const CPU_ITEMS: usize = 8;

pub(super) fn shape(item_bytes: usize) -> Shape {
    Shape { item_bytes, run: 1, rakes: true, total: None }
}

fn items(layout: &Layout) -> usize {
    if layout.strategy == Strategy::Cpu { CPU_ITEMS } else { layout.runs.min(MOST_ITEMS) }
}

/// The items of a tile. On a CPU that is the smallest chunk.
pub(super) fn span(layout: &Layout) -> usize {
    match layout.strategy {
        Strategy::Cpu => layout.chunks(1).len.min(1 << 24),
        _ => layout.group * items(layout),
    }
}

/// Local memory for a tile and its overhang, and `share_bytes` more for each work-item.
pub(super) fn local_bytes(layout: &Layout, item_bytes: usize, share_bytes: usize) -> usize {
    match layout.strategy {
        Strategy::Cpu => 0,
        _ => (span(layout) + items(layout) + 1) * item_bytes + layout.group * share_bytes,
    }
}

pub(super) fn declare(generator: &mut Generator, layout: &Layout) {
    generator.define("ITEMS", items(layout));
    generator.define("SPAN", span(layout));
    generator.append(cl_kernels::algorithms::SHARE);
}

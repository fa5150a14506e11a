//! The sort of the `cpu` strategy: one split into buckets, which are then sorted apart.

use super::passes::{Columns, Order, Slot, Sort};
use crate::plan::prelude::*;

const DIGITS: usize = 256;
/// The words in a row of the table of `radix_cpu.cl`.
const ROW: usize = DIGITS + 3;

kernels! {
    sort_step(which: u32, data: Columns, spare: Columns, chunks: Chunks, order: Order, key_mask: u64,
        table: Memory<u64>) in RadixCpu;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Survey,
    Count,
    Split,
    Sort,
}

const STEPS: [Step; 4] = [Step::Survey, Step::Count, Step::Split, Step::Sort];

pub(super) fn define(generator: &mut Generator, layout: &Layout) {
    generator.define("DIGITS", DIGITS);
    generator.define("TABLE_ROW", ROW);
    generator.define("SMALLEST_CHUNK", layout.smallest_chunk.min(1 << 30));
    generator.define("CELL_BITS", layout.local_room.clamp(DIGITS, 1 << 16).ilog2());
    for step in STEPS {
        generator.define(&format!("STEP_{step:?}").to_uppercase(), step as u32);
    }
}

impl Sort<'_, '_> {
    pub(super) fn on_a_cpu(&mut self) {
        let Self { data, spare, slot: Slot { order, low_bit, high_bit, .. }, .. } = *self;
        let chunks = self.chunks_with_rows(ULONG.array(ROW));
        let table = self.plan.scratch((chunks.count + 2) * ROW, ULONG);
        let key_mask = u64::MAX >> (64 - (high_bit - low_bit)) << low_bit;
        for step in STEPS {
            let groups = if step == Step::Sort { DIGITS } else { chunks.count };
            let which = step as u32;
            self.plan
                .launch(groups, sort_step { which, data, spare, chunks, order, key_mask, table });
        }
    }
}

//! Copies lists end to end, with the same work for each part of the output. Scratch is a word for
//! each block of that.

use super::Items;
use crate::List;
use crate::plan::prelude::*;

kernels! {
    find_rows(rows: usize, blocks: usize, firsts: Memory<u64>) in Concatenate;
    copy_rows(len: usize, firsts: Memory<u64>, out: Memory<u8>) in Concatenate;
}

/// What a work-item stores at once.
const STORED_BYTES: usize = 16;
/// So many neighbouring work-items search the same few rows.
const SPANS_IN_A_BLOCK: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Concatenate(Items);

/// The bytes of a work-item, and of a block.
fn sizes(layout: &Layout) -> (usize, usize) {
    match layout.strategy {
        Strategy::Cpu => [layout.smallest_chunk.max(1).next_multiple_of(STORED_BYTES); 2].into(),
        _ => (STORED_BYTES, STORED_BYTES * SPANS_IN_A_BLOCK),
    }
}

impl Planner for Concatenate {
    /// The number of rows, and the output.
    type Job<'a> = (usize, Slice<'a, u8>);

    fn shape(self) -> (Engine, Shape) {
        (Engine::Map, Shape::single(self.0.ty.bytes))
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.0.define(generator);
        generator.include(cl_kernels::closure::TEXT);
        let (span, block) = sizes(layout);
        generator.define("SPAN", span);
        generator.define("BLOCK", block);
    }

    fn plan<'a>(self, layout: &Layout, (rows, out): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, len, (span, block)) = (Plan::default(), out.len(), sizes(layout));
        let blocks = len.div_ceil(block);
        let (firsts, out) = (plan.scratch(blocks + 1, ULONG), plan.whole(out));
        plan.launch(layout.groups_over(blocks + 1), find_rows { rows, blocks, firsts });
        plan.launch(layout.groups_over(len.div_ceil(span)), copy_rows { len, firsts, out });
        plan
    }
}

/// Writes all of `out`.
///
/// # Safety
/// The rows are the bytes of lists of `T`. `offsets` has the sum of their lengths before each row, and
/// then that of all, which is the size of `out`.
pub(crate) unsafe fn run<T: Element, S: IndexedSequence<Item = List<u8>>>(
    rows: &S,
    offsets: &impl IndexedSequence<Item = u64>,
    out: &mut Buffer<T>,
) -> Result<()> {
    // SAFETY: only kernels use the bytes.
    let out = unsafe { out.as_slice().bytes() };
    let _span = tracing::debug_span!("concatenate", len = out.len()).entered();
    if out.is_empty() {
        return Ok(());
    }
    let stages = stages![Load: rows, LoadOffset: offsets];
    // SAFETY: the caller makes the promises that the kernels need.
    unsafe { Concatenate(Items::of::<S>()).run(rows.queue(), &stages, (rows.len(), out)) }.map(drop)
}

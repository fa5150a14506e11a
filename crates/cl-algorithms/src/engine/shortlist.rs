//! The steps that narrow a search for the smallest items to a few blocks; see `shortlist.cl`.

use super::Items;
use crate::Integer;
use crate::plan::prelude::*;

/// Both searches that remain must be this many times shorter, or a sort is as quick.
const LEAST_GAIN: usize = 4;

c_names!(Position);

kernels! {
    find_minima(chunks: Chunks, parts: u32, minima: Memory<Item>) in Shortlist;
    copy_blocks(chunks: Chunks, block: u32, blocks: Memory<Position>, len: usize, shortlist: Memory<Item>)
        in Shortlist;
    pair_up(chunks: Chunks, items: Memory<Item>, positions: Memory<Position>, numbers: bool)
        in Shortlist;
    trace_back(chunks: Chunks, block: u32, blocks: Memory<Position>, positions: Memory<Position>)
        in Shortlist;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shortlist(Items);

/// Each buffer of items is given as its bytes.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    /// The smallest item of each block.
    FindMinima { minima: Slice<'a, u8> },
    /// The items of some blocks, end to end.
    CopyBlocks { blocks: &'a Buffer<usize>, shortlist: Slice<'a, u8> },
    /// Makes pairs to sort: it numbers the positions, or else makes an item of each position.
    PairUp { items: Slice<'a, u8>, positions: &'a Buffer<usize>, numbers: bool },
    /// Turns positions among those items into positions in the sequence.
    TraceBack { blocks: &'a Buffer<usize>, positions: &'a Buffer<usize> },
}

impl Planner for Shortlist {
    /// The length of the sequence, and of a block.
    type Job<'a> = (usize, usize, Step<'a>);

    fn shape(self) -> (Engine, Shape) {
        (Engine::Shortlist, Shape::streaming(self.0.ty.bytes, true))
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        layout.group * (layout.runs + 1) * self.0.ty.bytes
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.0.define(generator);
        Position::define(generator, ItemType::of::<usize>());
    }

    fn plan<'a>(self, layout: &Layout, (len, size, step): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, block) = (Plan::default(), size as u32);
        match step {
            Step::FindMinima { minima } => {
                let chunks = Chunks::of_size(len, layout.chunks(len).size.next_multiple_of(size));
                let parts = (size / (layout.runs * layout.run)) as u32;
                let minima = plan.whole(minima);
                plan.launch(chunks.count, find_minima { chunks, parts, minima });
            }
            Step::CopyBlocks { blocks, shortlist } => {
                let chunks = layout.chunks(blocks.len() * size);
                let (blocks, shortlist) = (plan.whole(blocks), plan.whole(shortlist));
                plan.launch(chunks.count, copy_blocks { chunks, block, blocks, len, shortlist });
            }
            Step::PairUp { items, positions, numbers } => {
                let chunks = layout.chunks(positions.len());
                let (items, positions) = (plan.whole(items), plan.whole(positions));
                plan.launch(chunks.count, pair_up { chunks, items, positions, numbers });
            }
            Step::TraceBack { blocks, positions } => {
                let chunks = layout.chunks(positions.len());
                let (blocks, positions) = (plan.whole(blocks), plan.whole(positions));
                plan.launch(chunks.count, trace_back { chunks, block, blocks, positions });
            }
        }
        plan
    }
}

/// A sequence, cut into blocks of `size` items.
pub(crate) struct Blocks<'a> {
    program: Program<'a, Shortlist>,
    len: usize,
    pub(crate) size: usize,
}

impl Blocks<'_> {
    pub(crate) fn count(&self) -> usize {
        self.len.div_ceil(self.size)
    }

    /// # Safety
    /// What the step writes has its length and the items' type, and what it reads are positions.
    pub(crate) unsafe fn run(&mut self, step: Step<'_>) -> Result<()> {
        // SAFETY: the size suits the layout, which is settled. The caller vouches for the rest.
        unsafe { self.program.run((self.len, self.size, step)) }.map(drop)
    }
}

/// Gives `narrow` the blocks that suit a search for `k` items, unless a sort of them all is quicker.
pub(crate) fn with_blocks<S: IndexedSequence<Item: Integer>, R>(
    items: &S,
    k: usize,
    narrow: impl FnOnce(Blocks<'_>) -> Result<R>,
) -> Result<Option<R>> {
    let (len, stages) = (items.len(), stages![Load: items]);
    let _span = tracing::debug_span!("shortlist", len, k).entered();
    let mut program = Program::new(items.queue(), Shortlist(Items::of::<S>()), &stages)?;
    if block_size(&program.layout(), len, k).is_some() {
        program.settle(KERNELS)?;
    }
    let size = block_size(&program.layout(), len, k);
    size.map(|size| narrow(Blocks { program, len, size })).transpose()
}

/// As near as the kernel comes to `sqrt(len / k)`, or `None` if a sort is quicker.
fn block_size(layout: &Layout, len: usize, k: usize) -> Option<usize> {
    let part = layout.runs * layout.run;
    // A sort of a short sequence costs little more than its launches.
    let (most, short) = match layout.strategy {
        Strategy::Cpu => (1 << 12, 2 * layout.chunks(1).size),
        _ => (layout.group.min(32), layout.tile() * layout.group),
    };
    let size = part << ((len / k).isqrt() / part).clamp(1, most).ilog2();
    let pays = len > short && (LEAST_GAIN..=len / k / LEAST_GAIN).contains(&size);
    // The number of a block is sorted as an item.
    (pays && len / size < u32::MAX as usize).then_some(size)
}

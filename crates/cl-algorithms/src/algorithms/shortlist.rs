//! Finds the few smallest items of a long sequence in one pass, whatever their distribution.
//!
//! Cut the sequence into blocks, and rank those by their smallest item and then by position. The
//! first `k` blocks hold the first `k` items of a stable sort, because an item of any other block
//! comes after the smallest of each of them. That leaves two searches of about `sqrt(len * k)`
//! items: among the blocks' minima, and then among the items of the blocks that won.

use super::codes::{Whole, Word, sort_bits};
use crate::engine::radix::Column;
use crate::engine::shortlist::{self, Blocks, Step};
use crate::{IndexedSequence, Iterate, Unzip};
use cl_core::{Buffer, Queue, Result};

/// The positions of the first `k` items of a stable sort, for `k` from 1 to the length. The bits from
/// `bits` up are the same in every item.
pub(super) fn smallest<W: Word>(
    items: impl IndexedSequence<Item = W>,
    k: usize,
    bits: u32,
) -> Result<Buffer<usize>> {
    let queue = items.queue();
    match shortlist::with_blocks(&items, k, |blocks| narrow::<W>(queue, blocks, k, bits))? {
        Some(positions) => Ok(positions),
        None => items.enumerate().unzip().and_then(|(at, items)| first_by(items, at, k, bits)),
    }
}

/// The first `k` of `positions`, in the order of `keys`. Every sort here is this one program.
fn first_by<W: Word>(
    mut keys: Buffer<W>,
    mut positions: Buffer<usize>,
    k: usize,
    bits: u32,
) -> Result<Buffer<usize>> {
    let column = Column::of(positions.as_slice_mut());
    sort_bits(Whole, keys.as_slice_mut(), Some(column), 0..bits, false)?;
    positions.truncate(k);
    Ok(positions)
}

fn narrow<W: Word>(
    queue: &Queue,
    mut all: Blocks<'_>,
    k: usize,
    bits: u32,
) -> Result<Buffer<usize>> {
    let smallest = |all: &mut Blocks<'_>, items: Buffer<W>| {
        if let Some(found) =
            shortlist::with_blocks(&items.iter(), k, |b| narrow::<W>(queue, b, k, bits))?
        {
            return Ok(found);
        }
        // SAFETY: the step writes every position.
        unsafe {
            let positions = queue.uninitialized(items.len())?;
            all.run(Step::PairUp {
                items: items.as_slice().bytes(),
                positions: &positions,
                numbers: true,
            })?;
            first_by(items, positions, k, bits)
        }
    };
    // SAFETY: each buffer has the length that its step fills, and is read only after that. The
    // positions that a step follows are a sort's permutation of those that exist.
    unsafe {
        let minima = queue.uninitialized::<W>(all.count())?;
        all.run(Step::FindMinima { minima: minima.as_slice().bytes() })?;
        let (blocks, numbers) = (smallest(&mut all, minima)?, queue.uninitialized::<W>(k)?);
        // Back in their first order, so that equal items stay in theirs and any padding comes last.
        all.run(Step::PairUp {
            items: numbers.as_slice().bytes(),
            positions: &blocks,
            numbers: false,
        })?;
        let blocks = first_by(numbers, blocks, k, all.count().ilog2() + 1)?;

        let shortlist = queue.uninitialized::<W>(k * all.size)?;
        all.run(Step::CopyBlocks { blocks: &blocks, shortlist: shortlist.as_slice().bytes() })?;
        let positions = smallest(&mut all, shortlist)?;
        all.run(Step::TraceBack { blocks: &blocks, positions: &positions })?;
        Ok(positions)
    }
}

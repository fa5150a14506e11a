//! Finds the few smallest items of a long sequence in one pass, whatever their distribution.
//!
//! Cut the sequence into blocks, and rank those by their smallest item and then by position. The
//! first `k` blocks hold the first `k` items of a stable sort, because an item of any other block
//! comes after the smallest of each of them. That leaves two searches of about `sqrt(len * k)`
//! items: among the blocks' minima, and then among the items of the blocks that won.

use super::radix::Column;
use super::{Blueprint, Call, Input, ItemType, Layout, Shape};
use crate::algorithms::codes::sort_bits;
use crate::policy::{Engine, Strategy};
use crate::{Collect, Generate, IndexedSequence, Integer, Iterate, SortKey};
use cl_core::{Arg, Buffer, Result};
use cl_kernels::algorithms as source;

/// Both searches that remain must be this many times shorter, or a sort is as quick.
const LEAST_GAIN: usize = 4;

/// Whether `k` can be few enough among `len` for a shortlist to pay.
fn can_pay(len: usize, k: usize) -> bool {
    len / k >= LEAST_GAIN * LEAST_GAIN
}

/// The positions of the first `k` items of a stable sort, for `k` from 1 to the length. `W` is
/// unsigned, and its bits from `bits` up are the same in every item.
pub(crate) fn smallest<W: Integer + SortKey>(
    items: impl IndexedSequence<Item = W>,
    k: usize,
    bits: u32,
) -> Result<Buffer<usize>> {
    if can_pay(items.len(), k)
        && let Some(positions) = by_blocks::<W>(Input::of(&items), k, bits)?
    {
        return Ok(positions);
    }
    let (mut keys, mut positions) =
        (items.collect()?, items.queue().range(0..items.len()).collect()?);
    sort_bits(keys.as_slice_mut(), Some(Column::of(positions.as_slice_mut())), 0..bits, false)?;
    positions.truncate(k);
    Ok(positions)
}

fn by_blocks<W: Integer + SortKey>(
    input: Input<'_>,
    k: usize,
    bits: u32,
) -> Result<Option<Buffer<usize>>> {
    let Input { queue, len, item, .. } = input;
    let _span = tracing::debug_span!("shortlist", len, k).entered();
    let blueprint = Blueprint {
        engine: Engine::Shortlist,
        stages: &[("load", input.stage)],
        variant: 0,
        shape: Shape::streaming(item.bytes, true),
        local_bytes: &|layout| layout.group * (layout.runs + 1) * item.bytes,
        write: &|generator, _| {
            input.declare(generator);
            ItemType::of::<usize>().declare(generator, "Position");
            generator.append(source::TILE);
            generator.append(source::SHORTLIST);
        },
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let layout = call.layout();
    let Some(parts) = parts_in_a_block(layout, len, k) else { return Ok(None) };
    let block = parts * layout.runs * layout.run;
    let launch = |name, count: usize, multiple, args: &[Arg<'_>]| {
        let chunk = layout.chunks(count).len.next_multiple_of(multiple);
        let sizes = [count, chunk].map(|size| Arg::value(size as u64));
        // SAFETY: each buffer below has the length that its kernel fills or is given, and the
        // positions that a kernel follows are a sort's permutation of those that exist.
        unsafe { call.launch(name, count.div_ceil(chunk), sizes.iter().chain(args).cloned()) }
    };

    // SAFETY: the next launch writes every element.
    let minima = unsafe { queue.uninitialized::<W>(len.div_ceil(block))? };
    launch("find_minima", len, block, &[Arg::value(parts as u32), Arg::buffer(&minima)])?;
    let mut blocks = smallest(minima.iter(), k, bits)?;
    // Back in their first order, so that equal items stay in theirs and any padding comes last.
    sort_bits(blocks.as_slice_mut(), None, 0..minima.len().ilog2() + 1, false)?;
    drop(minima);

    // SAFETY: the next launch writes every element.
    let shortlist = unsafe { queue.uninitialized::<W>(k * block)? };
    let [size, list] = [Arg::value(block as u32), Arg::buffer(&blocks)];
    let args = [size.clone(), list.clone(), Arg::value(len as u64), Arg::buffer(&shortlist)];
    launch("copy_blocks", shortlist.len(), 1, &args)?;
    let positions = smallest(shortlist.iter(), k, bits)?;
    launch("trace_back", k, 1, &[size, list, Arg::buffer(&positions)])?;
    call.finish().map(|()| Some(positions))
}

/// As near as the kernel comes to blocks of `sqrt(len / k)` items, or `None` if a sort is quicker.
fn parts_in_a_block(layout: &Layout, len: usize, k: usize) -> Option<usize> {
    let part = layout.runs * layout.run;
    let most = if layout.strategy == Strategy::Cpu { 1 << 12 } else { layout.group.min(32) };
    let parts = 1 << ((len / k).isqrt() / part).clamp(1, most).ilog2();
    // A sort of so few tiles costs little more than its launches.
    let is_short = len <= layout.tile() * layout.group;
    (!is_short && (LEAST_GAIN..=len / k / LEAST_GAIN).contains(&(parts * part))).then_some(parts)
}

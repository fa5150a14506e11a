//! Operations on sorted multisets: one pass counts each tile's results, and another stores them.

use super::{Sides, declare_path};
use crate::engine::segments::running_sums;
use crate::engine::sink::Sink;
use crate::engine::{Blueprint, Call, index_bytes, is_wide, scratch, share};
use crate::policy::Engine;
use cl_core::{Arg, Element, Result};
use cl_kernels::algorithms as source;

/// Which items are wanted, once equal ones on the two sides have paired up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keep {
    pub(crate) lone_left: bool,
    pub(crate) pairs: bool,
    pub(crate) lone_right: bool,
}

impl<T: Element> Sides<'_, T> {
    /// Stores as many of the wanted items as the sink has room for, waits, and gives the number of
    /// them all.
    pub(crate) fn select(&self, keep: Keep, sink: &impl Sink<T>) -> Result<usize> {
        let (len, input) = (self.len(), self.left);
        let _span = tracing::debug_span!("merge_sets", len).entered();
        if len == 0 {
            return Ok(0);
        }
        let index = index_bytes(is_wide(len));
        let blueprint = Blueprint {
            engine: Engine::Merge,
            stages: &self.stages(sink),
            variant: 2 | u64::from(is_wide(len)),
            shape: share::shape(input.item.bytes),
            local_bytes: &|layout| {
                share::local_bytes(layout, input.item.bytes, 2 * index)
                    + layout.group_scan_bytes(index)
            },
            write: &|generator, layout| {
                declare_path(generator, layout, input, len);
                generator.append(source::GROUP_SCAN);
                generator.append(source::MERGE_SETS);
            },
        };
        let call = Call::open(input.queue, &blueprint, 0)?;
        let tiles = len.div_ceil(share::span(call.layout()));
        let cuts = scratch(input.queue, tiles + 1, 2 * index)?;
        // SAFETY: the first walk writes every count.
        let mut totals = unsafe { input.queue.uninitialized::<u64>(tiles)? };
        let keep = [keep.lone_right, keep.pairs, keep.lone_left];
        let keep = keep.into_iter().fold(0u32, |bits, bit| bits << 1 | u32::from(bit));
        let walk = |totals: &mut _, capacity: usize| {
            let tail = [Arg::buffer_mut(totals), Arg::value(capacity as u64)];
            let args = [call.arg(&cuts), Arg::value(keep)].into_iter().chain(tail);
            // SAFETY: each tile has its cuts and a total, and the kernel heeds the capacity.
            unsafe { call.launch("walk_sets", tiles, args) }
        };
        let cut = self.lengths().into_iter().chain([call.arg(&cuts)]);
        // SAFETY: there is room for a cut before each tile, and after the last.
        unsafe { call.launch("cut_sets", (tiles + 1).div_ceil(call.layout().group), cut)? };
        walk(&mut totals, 0)?;
        running_sums(&mut totals)?;
        if sink.capacity() > 0 {
            walk(&mut totals, sink.capacity())?;
        }
        call.finish()?;
        Ok(usize::try_from(totals.read_at(tiles - 1)?).unwrap_or(usize::MAX))
    }
}

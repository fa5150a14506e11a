//! Counts the samples of a sequence by bin. One pass, no scratch.

use super::Items;
use crate::Samples;
use crate::plan::prelude::*;

/// Samples for each bin that make it worth a CPU's while to start another table of bytes.
const SAMPLES_PER_TABLE: usize = 64;

/// Every work-group adds to the same few counts at its end, so a GPU takes no more for each unit.
const TABLES_PER_UNIT: usize = 3;

c_names!(Sample, Count);

kernels! {
    count_few(chunks: Chunks, bins: usize, copies: u32, counts: Pointer<Count>) in Histogram;
    count_many(chunks: Chunks, bins: usize, copies: u32, counts: Pointer<Count>) in Histogram;
    count_values(chunks: Chunks, bins: usize, counts: Pointer<Count>) in Histogram;
    count_in_bytes(chunks: Chunks, bins: usize, counts: Pointer<Count>) in HistogramBytes;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Histogram {
    items: Items,
    sample: ItemType,
}

impl Histogram {
    fn channels(self) -> usize {
        self.items.ty.bytes / self.sample.bytes
    }

    /// Counters in local memory.
    fn slots(self, layout: &Layout) -> usize {
        match layout.strategy {
            Strategy::Cpu => 4096,
            _ => 1 << (layout.tile() * self.items.ty.bytes.div_ceil(4)).clamp(64, 8192).ilog2(),
        }
    }
}

impl Planner for Histogram {
    type Job<'a> = (usize, Slice<'a, usize>);

    fn shape(self) -> (Engine, Shape) {
        (Engine::Histogram, Shape::streaming(self.items.ty.bytes, false))
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        self.slots(layout) * 4
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.items.define(generator);
        Sample::define(generator, self.sample);
        Count::define(generator, ItemType::of::<usize>());
        generator.define("CHANNELS", self.channels());
        generator.define("SLOTS", self.slots(layout));
        generator.define("BYTES", layout.local_room);
    }

    fn plan<'a>(self, layout: &Layout, (len, out): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, chunks) = (Plan::default(), layout.chunks(len));
        let (bins, counts) = (out.len() / self.channels(), plan.slice(out));
        let is_cpu = layout.strategy == Strategy::Cpu;
        let few = if is_cpu {
            chunks
        } else {
            layout.chunks_up_to(len, TABLES_PER_UNIT * layout.compute_units)
        };
        if !is_cpu && self.sample.bytes == 1 && self.slots(layout) >= 256 * self.channels() {
            plan.launch(few.count, count_values { chunks: few, bins, counts });
            return plan;
        }
        // A copy for each bank, or on a CPU enough that an increment need not wait for the last one.
        let most_copies = if is_cpu { 4 } else { 32 };
        match (self.slots(layout) / out.len())
            .checked_ilog2()
            .map(|bits| most_copies.min(1 << bits))
        {
            Some(copies) => plan.launch(few.count, count_few { chunks: few, bins, copies, counts }),
            None if is_cpu && out.len() < layout.local_room => {
                let tables = layout.compute_units.max(len / SAMPLES_PER_TABLE / bins);
                let chunks = layout.chunks_up_to(len, tables);
                plan.launch(chunks.count, count_in_bytes { chunks, bins, counts });
            }
            None => plan.launch(chunks.count, count_many { chunks, bins, copies: 1, counts }),
        }
        plan
    }
}

/// Fills `counts`, whose length is a multiple of the number of channels. A sample whose bin is out
/// of range is not counted.
pub(crate) fn run<T: Samples, S: Sequence<Item = T>>(
    items: &S,
    bin_of: &Func<(T::Sample,), u64, impl Body<(T::Sample,), u64>>,
    mut counts: SliceMut<'_, usize>,
) -> Result<()> {
    let len = items.positions();
    let _span = tracing::debug_span!("histogram", len).entered();
    if counts.queue() != items.queue() {
        return Err(Error::QueueMismatch);
    }
    counts.as_slice_mut().zero()?;
    if len == 0 || counts.is_empty() {
        return Ok(());
    }
    let planner = Histogram { items: Items::of::<S>(), sample: ItemType::of::<T::Sample>() };
    let stages = stages![Load: items, BinOf: bin_of];
    // SAFETY: the counts are borrowed exclusively, and the kernels drop any bin that they lack.
    unsafe { planner.run(items.queue(), &stages, (len, counts.as_slice())) }.map(drop)
}

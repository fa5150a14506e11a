//! Counts the samples of a sequence by bin. One pass, no scratch.

use super::{Blueprint, Call, Input, ItemType, Layout, Shape};
use crate::Sequence;
use crate::closure::{Body, Func, Number};
use crate::codegen::Stage;
use crate::policy::{Engine, Strategy};
use cl_core::{Arg, Element, Error, Result, SliceMut};
use cl_kernels::algorithms as source;

/// What a histogram counts: a [`Number`], or an array with one for each channel. Sealed.
#[diagnostic::on_unimplemented(
    message = "a histogram counts numbers or arrays of them, not `{Self}`"
)]
pub trait Samples: Element + Channels {
    /// The number in each channel.
    type Sample: Number;
}

/// The hidden part of [`Samples`].
pub trait Channels {
    const CHANNELS: usize;
}

impl<T: Number> Samples for T {
    type Sample = T;
}

impl<T: Number> Channels for T {
    const CHANNELS: usize = 1;
}

impl<T: Number, const N: usize> Samples for [T; N] {
    type Sample = T;
}

impl<T: Number, const N: usize> Channels for [T; N] {
    const CHANNELS: usize = N;
}

/// Fills `counts`, whose length is a multiple of the number of channels. A sample whose bin is out
/// of range is not counted.
pub(crate) fn run<T: Samples, B: Body<(T::Sample,), u64>>(
    items: &impl Sequence<Item = T>,
    bin_of: &Func<(T::Sample,), u64, B>,
    counts: SliceMut<'_, usize>,
) -> Result<()> {
    launch(Input::of(items), ItemType::of::<T::Sample>(), bin_of, counts)
}

fn launch(
    input: Input<'_>,
    sample: ItemType,
    bin_of: &dyn Stage,
    mut counts: SliceMut<'_, usize>,
) -> Result<()> {
    let _span = tracing::debug_span!("histogram", len = input.len).entered();
    if counts.queue() != input.queue {
        return Err(Error::QueueMismatch);
    }
    counts.as_slice_mut().zero()?;
    if input.len == 0 || counts.is_empty() {
        return Ok(());
    }
    let channels = input.item.bytes / sample.bytes;
    let slots = |layout: &Layout| match layout.strategy {
        Strategy::Cpu => 4096,
        _ => 1 << (layout.tile() * input.item.bytes.div_ceil(4)).clamp(64, 8192).ilog2(),
    };
    let blueprint = Blueprint {
        engine: Engine::Histogram,
        stages: &[("load", input.stage), ("bin_of", bin_of)],
        variant: 0,
        shape: Shape::streaming(input.item.bytes, false),
        local_bytes: &|layout| slots(layout) * 4,
        write: &|generator, layout| {
            input.declare(generator);
            sample.declare(generator, "Sample");
            ItemType::of::<usize>().declare(generator, "Count");
            generator.define("CHANNELS", channels);
            generator.define("SLOTS", slots(layout));
            generator.append(source::TILE);
            generator.append(source::HISTOGRAM);
        },
    };
    let call = Call::open(input.queue, &blueprint, 0)?;
    let (layout, (block, start)) = (call.layout(), counts.as_slice().location());
    // A copy for each bank, or on a CPU enough that an increment need not wait for the last one.
    let most_copies = if layout.strategy == Strategy::Cpu { 4 } else { 32 };
    let (kernel, copies) = match (slots(layout) / counts.len()).checked_ilog2() {
        Some(bits) => ("count_few", most_copies.min(1u32 << bits)),
        None => ("count_many", 1),
    };
    let chunks = layout.chunks(input.len);
    let sizes = [input.len, chunks.len, counts.len() / channels].map(|n| Arg::value(n as u64));
    let tail = [Arg::value(copies), call.arg(block), Arg::value(start as u64)];
    // SAFETY: the kernel drops any bin that `counts` lacks, and the copies fit in the slots.
    unsafe { call.launch(kernel, chunks.count, sizes.into_iter().chain(tail))? };
    call.finish()
}

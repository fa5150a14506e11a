//! Stores values at the indices that come with them; see `scatter.cl`.

use super::{Blueprint, Call, Input, ItemType, Shape, is_wide, scratch};
use crate::codegen::{Binder, Generator, Stage};
use crate::policy::Engine;
use crate::{Integer, Sequence};
use cl_core::{Arg, Element, Feature, Result, SliceMut};
use cl_kernels::algorithms as source;

/// Waits, since an index may be out of range.
pub(crate) fn run<I: Integer, T: Element>(
    pairs: &impl Sequence<Item = (I, T)>,
    out: SliceMut<'_, T>,
) -> Result<()> {
    let has_atomics = match size_of::<T>() {
        8 => pairs.queue().device().supports(Feature::Int64Atomics),
        bytes => bytes == 4,
    };
    let one_word = has_atomics && align_of::<T>() == size_of::<T>();
    let owners = if one_word { 0 } else { out.len() };
    launch(Input::of(pairs), &Target(out), ItemType::of::<T>(), one_word, owners)
}

struct Target<'a, T>(SliceMut<'a, T>);

impl<T: Element> Stage for Target<'_, T> {
    fn emit(&self, generator: &mut Generator) -> String {
        let slice = generator.slice_argument::<T>();
        generator.define("TARGET_LEN", slice.len);
        generator.may_fault();
        slice.pointer
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice_mut(&self.0);
    }
}

fn launch(
    input: Input<'_>,
    target: &dyn Stage,
    value: ItemType,
    one_word: bool,
    owners: usize,
) -> Result<()> {
    let Input { queue, len, item, .. } = input;
    let _span = tracing::debug_span!("scatter", len).entered();
    if len == 0 {
        return Ok(());
    }
    let wide = if one_word { value.bytes == 8 } else { is_wide(len) };
    if wide {
        queue.device().require(Feature::Int64Atomics)?;
    }
    let word = if wide { ItemType::of::<u64>() } else { ItemType::of::<u32>() };
    let blueprint = Blueprint {
        engine: Engine::Map,
        stages: &[("load", input.stage), ("TARGET", target)],
        variant: wide.into(),
        // Neighbouring work-items take neighbouring items, so that ordered indices coalesce.
        shape: Shape::single(item.bytes),
        local_bytes: &|_| 0,
        write: &|generator, _| {
            input.declare(generator);
            value.declare(generator, "Value");
            word.declare(generator, "Word");
            generator.define("WIDE_WORD", u8::from(wide));
            generator.define("ONE_WORD", u8::from(one_word));
            generator.append(source::TILE);
            generator.append(source::SCATTER);
        },
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let chunks = call.layout().chunks(len);
    let owners = scratch(queue, owners.max(1), word.bytes)?;
    for &claims in if one_word { &[0u32][..] } else { &[1, 0] } {
        let sizes = [len, chunks.len].map(|size| Arg::value(size as u64));
        let args = sizes.into_iter().chain([Arg::value(claims), call.arg(&owners)]);
        // SAFETY: the kernel checks each index, and has an owner for each element if it needs one.
        unsafe { call.launch("scatter", chunks.count, args)? };
    }
    call.finish()
}

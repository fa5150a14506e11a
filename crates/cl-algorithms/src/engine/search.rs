//! Finds where a partitioned sequence turns false, in one launch of one work-group.

use super::{Blueprint, Call, Input, ItemType, Place, Shape};
use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::codegen::Stage;
use crate::policy::Engine;
use cl_core::{Arg, Element, Result, SliceMut};
use cl_kernels::algorithms as source;

/// What `finish` makes of the position, on the device.
pub(crate) fn to_host<R: Element, B: Body<(usize,), R>>(
    verdicts: &impl IndexedSequence<Item = bool>,
    finish: &Func<(usize,), R, B>,
) -> Result<R> {
    // SAFETY: the kernel always writes what `finish` gives, an `R`.
    let result = |call: Call<'_>| Ok(unsafe { call.report()?.result() });
    launch(Input::of(verdicts), finish, ItemType::of::<R>(), None, result)
}

/// As [`to_host`], but into the first element of `out`.
pub(crate) fn to_device<R: Element, B: Body<(usize,), R>>(
    verdicts: &impl IndexedSequence<Item = bool>,
    finish: &Func<(usize,), R, B>,
    out: SliceMut<'_, R>,
) -> Result<()> {
    let place = Some(Place::first(out)?);
    launch(Input::of(verdicts), finish, ItemType::of::<R>(), place, |call| call.finish())
}

fn launch<X>(
    input: Input<'_>,
    finish: &dyn Stage,
    output: ItemType,
    place: Option<Place<'_>>,
    end: impl FnOnce(Call<'_>) -> Result<X>,
) -> Result<X> {
    let _span = tracing::debug_span!("search", len = input.len).entered();
    let blueprint = Blueprint {
        engine: Engine::Search,
        stages: &[("load", input.stage), ("finish", finish)],
        variant: 0,
        shape: Shape::single(1),
        local_bytes: &|_| 0,
        write: &|generator, _| {
            output.declare(generator, "Output");
            generator.append(source::SEARCH);
        },
    };
    let call = Call::open(input.queue, &blueprint, output.bytes)?;
    // A round divides the range by one more than the number of probes, rounding down.
    let rounds = input.len.checked_ilog(call.layout().group + 1).map_or(0, |rounds| rounds + 1);
    let sizes = [Arg::value(input.len as u64), Arg::value(rounds)];
    // SAFETY: every probe is below `len`, and the result has a place of its type.
    unsafe { call.launch("partition_point", 1, sizes.into_iter().chain(call.result_args(place)))? };
    end(call)
}

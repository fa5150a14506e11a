//! Finds the first kept item of a sequence, and reads little beyond it. Scratch is one word for each
//! chunk.

use super::{Blueprint, Call, Chunks, Input, ItemType, Place, Shape};
use crate::Sequence;
use crate::closure::{Body, Func};
use crate::codegen::Stage;
use crate::policy::Engine;
use cl_core::{Arg, Element, Result, SliceMut};
use cl_kernels::algorithms as source;

/// The position of the first kept item, and that item.
pub(crate) type Hit<T> = Option<(usize, T)>;

/// Gives what `finish` makes of the hit. With an `out`, it writes that to the first element instead,
/// unless it is `None`, and does not wait.
pub(crate) fn run<S: Sequence, R: Element>(
    sequence: &S,
    finish: &Func<(Hit<S::Item>,), Option<R>, impl Body<(Hit<S::Item>,), Option<R>>>,
    out: Option<SliceMut<'_, R>>,
) -> Result<Option<R>> {
    let types = [ItemType::of::<Hit<S::Item>>(), ItemType::of::<Option<R>>(), ItemType::of::<R>()];
    let place = out.map(Place::first).transpose()?;
    launch(Input::of(sequence), finish, types, place, |call| {
        if place.is_some() {
            return call.finish().map(|()| None);
        }
        let report = call.report()?;
        // SAFETY: a count of 1 says that the kernel wrote the value that `finish` gave, an `R`.
        Ok((report.count == 1).then(|| unsafe { report.result() }))
    })
}

fn launch<X>(
    input: Input<'_>,
    finish: &dyn Stage,
    [hit, answer, output]: [ItemType; 3],
    place: Option<Place<'_>>,
    end: impl FnOnce(Call<'_>) -> Result<X>,
) -> Result<X> {
    let Input { queue, len, item, source_bytes, .. } = input;
    let _span = tracing::debug_span!("find", len).entered();
    // Only verdicts stay in registers, so runs suit the narrowest column that is read.
    let item_bytes = source_bytes.max(item.bytes / 4);
    let blueprint = Blueprint {
        engine: Engine::Find,
        stages: &[("load", input.stage), ("finish", finish)],
        variant: 0,
        shape: Shape::streaming(item_bytes, false),
        local_bytes: &|_| 0,
        write: &|generator, _| {
            input.declare(generator);
            hit.declare(generator, "Hit");
            answer.declare(generator, "Answer");
            output.declare(generator, "Output");
            generator.append(source::TILE);
            generator.append(source::FIND);
        },
    };
    let call = Call::open(queue, &blueprint, output.bytes)?;
    let chunks = if len == 0 { Chunks { count: 0, len } } else { call.layout().chunks(len) };
    let board = queue.zeroed::<u32>(1 + chunks.count)?;
    let shared = || [Arg::value(chunks.len as u64), Arg::buffer(&board)];
    // SAFETY: the board has a word for each chunk, a hit lies below `len`, and the result has a
    // place of its type.
    unsafe {
        if len > 0 {
            let args = [Arg::value(len as u64)].into_iter().chain(shared());
            call.launch("search_chunks", chunks.count, args)?;
        }
        let args = [Arg::value(chunks.count as u32)].into_iter().chain(shared());
        call.launch("conclude", 1, args.chain(call.result_args(place)))?;
    }
    end(call)
}

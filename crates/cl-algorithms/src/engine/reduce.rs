//! Folds a sequence into one value. One pass, with one total of scratch for each work-group.

use super::board::Board;
use super::totals::{append_tiles, total_chunks};
use super::{Blueprint, Call, Input, ItemType, Place, Shape};
use crate::Sequence;
use crate::closure::{Body, Func};
use crate::codegen::{Constant, Stage, Unchanged};
use crate::policy::{Engine, Strategy};
use cl_core::{Arg, Element, Result, SliceMut};
use cl_kernels::algorithms as source;
use std::marker::PhantomData;

/// A reduction of items of type `T` to an `R`.
pub(crate) struct Reduction<'a, T, R = T> {
    operator: &'a dyn Stage,
    finish: &'a dyn Stage,
    commutative: bool,
    identity: Option<Constant<T>>,
    result: PhantomData<R>,
}

impl<'a, T: Element> Reduction<'a, T> {
    /// Folds in order, with an associative operator.
    pub(crate) fn new<B: Body<(T, T), T>>(operator: &'a Func<(T, T), T, B>) -> Self {
        Self {
            operator,
            finish: &Unchanged,
            commutative: false,
            identity: None,
            result: PhantomData,
        }
    }

    /// Lets the items be taken in any order, which is faster.
    pub(crate) fn commutative(self) -> Self {
        Self { commutative: true, ..self }
    }

    /// Puts `identity` in the place of the items that a filter drops, which is faster.
    pub(crate) fn with_identity(self, identity: T) -> Self {
        Self { identity: Some(Constant(identity)), ..self }
    }

    /// Passes the total through `finish`, on the device.
    pub(crate) fn then<R: Element, B: Body<(T,), R>>(
        self,
        finish: &'a Func<(T,), R, B>,
    ) -> Reduction<'a, T, R> {
        let Self { operator, commutative, identity, .. } = self;
        Reduction { operator, finish, commutative, identity, result: PhantomData }
    }
}

impl<T: Element, R: Element> Reduction<'_, T, R> {
    /// The result, or `None` if there was no item.
    pub(crate) fn to_host(&self, sequence: &impl Sequence<Item = T>) -> Result<Option<R>> {
        let result = |call: Call<'_>| {
            let report = call.report()?;
            // SAFETY: a count of 1 says that `deliver` wrote what `finish` gave, an `R`.
            Ok((report.count == 1).then(|| unsafe { report.result() }))
        };
        Ok(self.launch(Input::of(sequence), None, result)?.flatten())
    }

    /// Writes the result to the first element of `out`, or nothing if there was no item.
    pub(crate) fn to_device(
        &self,
        sequence: &impl Sequence<Item = T>,
        out: SliceMut<'_, R>,
    ) -> Result<()> {
        let place = Some(Place::first(out)?);
        self.launch(Input::of(sequence), place, |call| call.finish()).map(drop)
    }

    fn launch<X>(
        &self,
        input: Input<'_>,
        place: Option<Place<'_>>,
        end: impl FnOnce(Call<'_>) -> Result<X>,
    ) -> Result<Option<X>> {
        let _span = tracing::debug_span!("reduce", len = input.len).entered();
        if input.len == 0 {
            return Ok(None);
        }
        let mut stages =
            vec![("load", input.stage), ("operator", self.operator), ("finish", self.finish)];
        let identity = self.identity.as_ref().filter(|_| input.filtered);
        stages.extend(identity.map(|identity| ("IDENTITY", identity as &dyn Stage)));
        let flagged = input.filtered && identity.is_none();
        let total_bytes = size_of::<T>() + if flagged { align_of::<T>() } else { 0 };
        // Nothing is stored, so runs suit the narrowest column that is read.
        let run = Shape::streaming(input.source_bytes.max(size_of::<T>() / 8), false).run;
        let blueprint = Blueprint {
            engine: Engine::Reduce,
            stages: &stages,
            variant: self.commutative.into(),
            shape: Shape {
                item_bytes: size_of::<T>(),
                run,
                rakes: !self.commutative,
                total: Some(input.item),
            },
            local_bytes: &|layout| match self.commutative {
                true => layout.group_scan_bytes(total_bytes) + total_bytes,
                false => layout.tile_scan_bytes(total_bytes),
            },
            write: &|generator, layout| {
                input.declare(generator);
                ItemType::of::<R>().declare(generator, "Output");
                word_of(align_of::<T>()).declare(generator, "Flag");
                generator.define("COMMUTATIVE", u8::from(self.commutative));
                generator.append(source::REDUCE);
                append_tiles(generator, layout);
                generator.append(source::CHUNK_TOTALS);
            },
        };
        let call = Call::open(input.queue, &blueprint, size_of::<R>())?;
        let chunks = call.layout().chunks(input.len);
        if call.layout().strategy == Strategy::SinglePass {
            let board = Board::take(input.queue, chunks.count, total_bytes)?;
            let sizes = [input.len, chunks.len].map(|size| Arg::value(size as u64));
            let args = sizes.into_iter().chain(board.args(&call)).chain(call.result_args(place));
            // SAFETY: the board has an entry for each chunk, and `place` holds an `R`.
            unsafe { call.launch("total_in_one_pass", chunks.count, args)? };
        } else {
            // SAFETY: the blueprint has these sources and this `Total`, and `place` holds an `R`.
            unsafe { total_chunks(&call, input.len, chunks, total_bytes, place)? };
        }
        end(call).map(Some)
    }
}

/// The widest unsigned integer of at most `bytes`.
fn word_of(bytes: usize) -> ItemType {
    match bytes {
        1 => ItemType::of::<u8>(),
        2 => ItemType::of::<u16>(),
        4 => ItemType::of::<u32>(),
        _ => ItemType::of::<u64>(),
    }
}

//! A function of each item.

use super::{IndexedSequence, Positions, Sequence, positions_of};
use crate::closure::{Body, Func};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Value;

/// See [`Sequence::map`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Map<S: Sequence, U, B: Copy> {
    pub(super) source: S,
    pub(super) function: Func<(S::Item,), U, B>,
}

impl<S: Sequence, U: Value, B: Body<(S::Item,), U>> Stage for Map<S, U, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (input, output) = (generator.name_of::<S::Item>(), generator.name_of::<U>());
        let (source, function) = (self.source.emit(generator), self.function.emit(generator));
        generator.stage("MAP_STAGE", &[&input, &output, &source, &function])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        self.function.bind(binder);
    }

    fn overlaps_reads(&self) -> bool {
        self.source.overlaps_reads()
    }
}

impl<S: Sequence, U: Value, B: Body<(S::Item,), U>> Positions for Map<S, U, B> {
    positions_of!(source: S, filtered = S::FILTERED);
}

impl<S: Sequence, U: Value, B: Body<(S::Item,), U>> Sequence for Map<S, U, B> {
    type Item = U;
}

impl<S: IndexedSequence, U: Value, B: Body<(S::Item,), U>> IndexedSequence for Map<S, U, B> {}

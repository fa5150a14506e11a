//! The items at given indices.

use super::{IndexedSequence, Positions, Sequence, positions_of};
use crate::closure::Integer;
use crate::codegen::{Binder, Blame, Generator, Stage};

/// See [`IndexedSequence::gather`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Gather<S, I> {
    pub(super) source: S,
    pub(super) indices: I,
    pub(super) blame: Blame,
}

impl<S: IndexedSequence, I: Sequence<Item: Integer>> Stage for Gather<S, I> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (index, item) = (generator.name_of::<I::Item>(), generator.name_of::<S::Item>());
        let (indices, source) = (self.indices.emit(generator), self.source.emit(generator));
        let (len, site) = (generator.value_argument::<u64>(), self.blame.emit(generator));
        generator.adaptor("LOOK_UP_STAGE", &[&index, &item, &indices, &source, &len, &site])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.indices.bind(binder);
        self.source.bind(binder);
        binder.value(&(self.source.len() as u64));
        self.blame.bind(binder);
    }
}

impl<S: IndexedSequence, I: Sequence<Item: Integer>> Positions for Gather<S, I> {
    positions_of!(indices: I, filtered = I::FILTERED);
}

impl<S: IndexedSequence, I: Sequence<Item: Integer>> Sequence for Gather<S, I> {
    type Item = S::Item;
}

impl<S: IndexedSequence, I: IndexedSequence<Item: Integer>> IndexedSequence for Gather<S, I> {}

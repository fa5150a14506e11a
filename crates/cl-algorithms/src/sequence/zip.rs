//! Sequences side by side.

use super::{IndexedSequence, Positions, Sequence, positions_of};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::{Queue, Value};

/// See [`IndexedSequence::zip`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Zip<A, B>(pub(super) A, pub(super) B);

fn pair<A: Value, B: Value>(generator: &mut Generator, left: &str, right: &str) -> String {
    let pair = generator.name_of::<(A, B)>();
    let (left_item, right_item) = (generator.name_of::<A>(), generator.name_of::<B>());
    generator.stage("ZIP_STAGE", &[&pair, &left_item, &right_item, left, right])
}

impl<A: IndexedSequence, B: IndexedSequence> Stage for Zip<A, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (left, right) = (self.0.emit(generator), self.1.emit(generator));
        pair::<A::Item, B::Item>(generator, &left, &right)
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
        self.1.bind(binder);
    }
}

impl<A: IndexedSequence, B: IndexedSequence> Positions for Zip<A, B> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize =
        if A::SOURCE_BYTES < B::SOURCE_BYTES { A::SOURCE_BYTES } else { B::SOURCE_BYTES };

    fn queue(&self) -> &Queue {
        self.0.queue()
    }

    fn positions(&self) -> usize {
        self.0.len().min(self.1.len())
    }
}

impl<A: IndexedSequence, B: IndexedSequence> Sequence for Zip<A, B> {
    type Item = (A::Item, B::Item);
}

impl<A: IndexedSequence, B: IndexedSequence> IndexedSequence for Zip<A, B> {}

/// See [`IndexedSequence::enumerate`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Enumerate<S>(pub(super) S);

impl<S: IndexedSequence> Stage for Enumerate<S> {
    fn emit(&self, generator: &mut Generator) -> String {
        let index = generator.name_of::<usize>();
        let indices = generator.stage("RANGE_STAGE", &[&index, "0"]);
        let items = self.0.emit(generator);
        pair::<usize, S::Item>(generator, &indices, &items)
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
    }
}

impl<S: IndexedSequence> Positions for Enumerate<S> {
    positions_of!(0: S, filtered = false);
}

impl<S: IndexedSequence> Sequence for Enumerate<S> {
    type Item = (usize, S::Item);
}

impl<S: IndexedSequence> IndexedSequence for Enumerate<S> {}

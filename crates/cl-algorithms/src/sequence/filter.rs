//! Adaptors that drop items.

use super::{Positions, Sequence, positions_of};
use crate::closure::{Body, Func};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Value;

/// See [`Sequence::filter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Filter<S: Sequence, B: Copy> {
    pub(super) source: S,
    pub(super) predicate: Func<(S::Item,), bool, B>,
}

impl<S: Sequence, B: Body<(S::Item,), bool>> Stage for Filter<S, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let item = generator.name_of::<S::Item>();
        let (source, predicate) = (self.source.emit(generator), self.predicate.emit(generator));
        generator.stage("FILTER_STAGE", &[&item, &source, &predicate])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        self.predicate.bind(binder);
    }
}

impl<S: Sequence, B: Body<(S::Item,), bool>> Positions for Filter<S, B> {
    positions_of!(source: S, filtered = true);
}

impl<S: Sequence, B: Body<(S::Item,), bool>> Sequence for Filter<S, B> {
    type Item = S::Item;
}

/// See [`Sequence::filter_map`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct FilterMap<S: Sequence, U, B: Copy> {
    pub(super) source: S,
    pub(super) function: Func<(S::Item,), Option<U>, B>,
}

impl<S: Sequence, U: Value, B: Body<(S::Item,), Option<U>>> Stage for FilterMap<S, U, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (input, output) = (generator.name_of::<S::Item>(), generator.name_of::<U>());
        let maybe = generator.name_of::<Option<U>>();
        let (source, function) = (self.source.emit(generator), self.function.emit(generator));
        generator.stage("FILTER_MAP_STAGE", &[&input, &output, &maybe, &source, &function])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        self.function.bind(binder);
    }
}

impl<S: Sequence, U: Value, B: Body<(S::Item,), Option<U>>> Positions for FilterMap<S, U, B> {
    positions_of!(source: S, filtered = true);
}

impl<S: Sequence, U: Value, B: Body<(S::Item,), Option<U>>> Sequence for FilterMap<S, U, B> {
    type Item = U;
}

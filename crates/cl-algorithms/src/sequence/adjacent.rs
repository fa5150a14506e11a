//! Adaptors that look at an item's neighbour.

use super::{IndexedSequence, Positions, Sequence, positions_of};
use crate::closure::{Body, Func};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Queue;

/// See [`IndexedSequence::adjacent_pairs`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct AdjacentPairs<S>(pub(super) S);

impl<S: IndexedSequence> Positions for AdjacentPairs<S> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = S::SOURCE_BYTES;

    fn queue(&self) -> &Queue {
        self.0.queue()
    }

    fn positions(&self) -> usize {
        self.0.len().saturating_sub(1)
    }
}

/// For each item, the one before it and itself. The first stands before itself.
#[derive(Clone, Copy)]
pub(crate) struct Preceded<S>(pub(crate) S);

impl<S: IndexedSequence> Positions for Preceded<S> {
    positions_of!(0: S, filtered = false);
}

macro_rules! pairs_of_neighbours {
    ($($sequence:ident $macro_name:literal),*) => {$(
        impl<S: IndexedSequence> Stage for $sequence<S> {
            fn emit(&self, generator: &mut Generator) -> String {
                let pair = generator.name_of::<(S::Item, S::Item)>();
                let (item, source) = (generator.name_of::<S::Item>(), self.0.emit(generator));
                generator.adaptor($macro_name, &[&pair, &item, &source])
            }

            fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
                self.0.bind(binder);
            }
        }

        impl<S: IndexedSequence> Sequence for $sequence<S> {
            type Item = (S::Item, S::Item);
        }

        impl<S: IndexedSequence> IndexedSequence for $sequence<S> {}
    )*};
}

pairs_of_neighbours!(AdjacentPairs "FOLLOWED_STAGE", Preceded "PRECEDED_STAGE");

/// See [`IndexedSequence::dedup`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Dedup<S: Sequence, B: Copy> {
    pub(super) source: S,
    pub(super) same: Func<(S::Item, S::Item), bool, B>,
}

impl<S: IndexedSequence, B: Body<(S::Item, S::Item), bool>> Stage for Dedup<S, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let pair = generator.name_of::<(S::Item, S::Item)>();
        let item = generator.name_of::<S::Item>();
        let (pairs, same) = (Preceded(self.source).emit(generator), self.same.emit(generator));
        generator.adaptor("DEDUP_STAGE", &[&pair, &item, &pairs, &same])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        self.same.bind(binder);
    }
}

impl<S: IndexedSequence, B: Body<(S::Item, S::Item), bool>> Positions for Dedup<S, B> {
    positions_of!(source: S, filtered = true);
}

impl<S: IndexedSequence, B: Body<(S::Item, S::Item), bool>> Sequence for Dedup<S, B> {
    type Item = S::Item;
}

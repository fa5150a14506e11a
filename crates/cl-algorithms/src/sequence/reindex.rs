//! Evenly spaced parts of a sequence.

use super::{IndexedSequence, Positions, Sequence};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Queue;

/// See [`IndexedSequence::rev`], [`skip`](IndexedSequence::skip) and
/// [`step_by`](IndexedSequence::step_by).
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Strided<S> {
    source: S,
    first: u64,
    /// Wraps, so that `u64::MAX` steps back.
    step: u64,
    len: usize,
}

impl<S> Strided<S> {
    pub(super) fn new(source: S, first: usize, step: u64, len: usize) -> Self {
        Self { source, first: first as u64, step, len }
    }
}

impl<S: IndexedSequence> Stage for Strided<S> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, source) = (generator.name_of::<S::Item>(), self.source.emit(generator));
        let (first, step) = (generator.value_argument::<u64>(), generator.value_argument::<u64>());
        generator.stage("STRIDED_STAGE", &[&item, &source, &first, &step])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        binder.value(&self.first);
        binder.value(&self.step);
    }
}

/// See [`IndexedSequence::take`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Take<S> {
    pub(super) source: S,
    pub(super) len: usize,
}

impl<S: IndexedSequence> Stage for Take<S> {
    fn emit(&self, generator: &mut Generator) -> String {
        self.source.emit(generator)
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
    }
}

macro_rules! part_of_source {
    ($($sequence:ident),*) => {$(
        impl<S: IndexedSequence> Positions for $sequence<S> {
            const FILTERED: bool = false;
            const SOURCE_BYTES: usize = S::SOURCE_BYTES;

            fn queue(&self) -> &Queue {
                self.source.queue()
            }

            fn positions(&self) -> usize {
                self.len
            }
        }

        impl<S: IndexedSequence> Sequence for $sequence<S> {
            type Item = S::Item;
        }

        impl<S: IndexedSequence> IndexedSequence for $sequence<S> {}
    )*};
}

part_of_source!(Strided, Take);

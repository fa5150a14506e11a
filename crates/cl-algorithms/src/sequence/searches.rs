//! A binary search for each item.

use super::{IndexedSequence, Positions, Sequence, positions_of};
use crate::closure::{Body, Func};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Element;

/// See [`BatchedSearch`](crate::BatchedSearch).
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Searches<S: Sequence, U, B: Copy> {
    pub(crate) needles: S,
    /// The number of elements that are searched.
    pub(crate) len: usize,
    /// One step of a search; see `bisect.cl`.
    pub(crate) narrow: Func<(U, usize, S::Item), U, B>,
}

impl<S: Sequence, U: Element, B: Body<(U, usize, S::Item), U>> Stage for Searches<S, U, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (needle, state) = (generator.name_of::<S::Item>(), generator.name_of::<U>());
        let (needles, narrow) = (self.needles.emit(generator), self.narrow.emit(generator));
        let len = generator.value_argument::<u64>();
        generator.include(cl_kernels::algorithms::BISECT);
        generator.stage("BISECT_STAGE", &[&needle, &state, &needles, &narrow, &len])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.needles.bind(binder);
        self.narrow.bind(binder);
        binder.value(&(self.len as u64));
    }

    fn overlaps_reads(&self) -> bool {
        true
    }
}

impl<S: Sequence, U: Element, B: Body<(U, usize, S::Item), U>> Positions for Searches<S, U, B> {
    positions_of!(needles: S, filtered = S::FILTERED);
}

impl<S: Sequence, U: Element, B: Body<(U, usize, S::Item), U>> Sequence for Searches<S, U, B> {
    type Item = U;
}

impl<S: IndexedSequence, U: Element, B: Body<(U, usize, S::Item), U>> IndexedSequence
    for Searches<S, U, B>
{
}

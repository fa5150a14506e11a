//! The items at positions that the library itself worked out.

use super::{IndexedSequence, Positions, Sequence};
use crate::closure::Integer;
use crate::codegen::{Binder, Generator, Stage};
use cl_core::{Queue, Slice};

/// The item of a sequence at each of some positions. A position past the end gives the last item,
/// so there is no fault to wait for.
#[derive(Clone, Copy)]
pub(crate) struct Picked<'a, S, P> {
    source: S,
    positions: Slice<'a, P>,
}

impl<'a, S: IndexedSequence, P: Integer> Picked<'a, S, P> {
    pub(crate) fn new(source: S, positions: impl Into<Slice<'a, P>>) -> Self {
        let positions = positions.into();
        assert!(positions.is_empty() || !source.is_empty(), "there is nothing to pick");
        Self { source, positions }
    }
}

impl<S: IndexedSequence, P: Integer> Stage for Picked<'_, S, P> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, source) = (generator.name_of::<S::Item>(), self.source.emit(generator));
        let positions = generator.slice_argument::<P>().pointer;
        let len = generator.value_argument::<u64>();
        let position = format!("min((ulong){positions}[index], {len} - 1)");
        generator.stage("REINDEX_STAGE", &[&item, &source, &position])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        binder.slice(self.positions);
        binder.value(&(self.source.len() as u64));
    }
}

impl<S: IndexedSequence, P: Integer> Positions for Picked<'_, S, P> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = size_of::<P>();

    fn queue(&self) -> &Queue {
        self.source.queue()
    }

    fn positions(&self) -> usize {
        self.positions.len()
    }
}

impl<S: IndexedSequence, P: Integer> Sequence for Picked<'_, S, P> {
    type Item = S::Item;
}

impl<S: IndexedSequence, P: Integer> IndexedSequence for Picked<'_, S, P> {}

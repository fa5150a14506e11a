//! The points of a grid.

use super::{IndexedSequence, Positions, Sequence};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::{Extents, Queue, Result};

/// See [`Generate::coordinates`](super::Generate::coordinates).
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Coordinates<'a, const N: usize> {
    queue: &'a Queue,
    sizes: [usize; N],
    len: usize,
}

impl<'a, const N: usize> Coordinates<'a, N> {
    pub(super) fn new(queue: &'a Queue, extents: Extents<N>) -> Result<Self> {
        Ok(Self { queue, sizes: extents.into(), len: extents.linear()? })
    }
}

impl<const N: usize> Stage for Coordinates<'_, N> {
    fn emit(&self, generator: &mut Generator) -> String {
        let item = generator.name_of::<[usize; N]>();
        let sizes = generator.value_argument::<[usize; N]>();
        generator.adaptor("COORDINATES_STAGE", &[&item, &N.to_string(), &sizes])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.value(&self.sizes);
    }
}

impl<const N: usize> Positions for Coordinates<'_, N> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = 4;

    fn queue(&self) -> &Queue {
        self.queue
    }

    fn positions(&self) -> usize {
        self.len
    }
}

impl<const N: usize> Sequence for Coordinates<'_, N> {
    type Item = [usize; N];
}

impl<const N: usize> IndexedSequence for Coordinates<'_, N> {}

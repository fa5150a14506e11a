//! One sequence after another.

use super::{IndexedSequence, Positions, Sequence};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Queue;

/// See [`Sequence::chain`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Chain<A, B>(pub(super) A, pub(super) B);

impl<A: Sequence, B: Sequence<Item = A::Item>> Stage for Chain<A, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        // Either side may have its length on the device.
        let outer = generator.device_length.take();
        let mut side = |stage: &dyn Stage| {
            let (name, bound) = (stage.emit(generator), generator.value_argument::<u64>());
            (name, generator.device_length.take(), bound)
        };
        let ((front, seam, front_bound), (back, rest, back_bound)) = (side(&self.0), side(&self.1));
        let is_on_device = seam.is_some() || rest.is_some();
        let (seam, rest) = (seam.unwrap_or(front_bound), rest.unwrap_or(back_bound));
        generator.device_length = is_on_device.then(|| format!("({seam} + {rest})")).or(outer);
        let item = generator.name_of::<A::Item>();
        generator.adaptor("CHAIN_STAGE", &[&item, &front, &back, &seam])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
        binder.value(&(self.0.positions() as u64));
        self.1.bind(binder);
        binder.value(&(self.1.positions() as u64));
    }
}

impl<A: Sequence, B: Sequence<Item = A::Item>> Positions for Chain<A, B> {
    const FILTERED: bool = A::FILTERED || B::FILTERED;
    const SOURCE_BYTES: usize = A::SOURCE_BYTES;

    fn queue(&self) -> &Queue {
        self.0.queue()
    }

    fn positions(&self) -> usize {
        self.0.positions() + self.1.positions()
    }
}

impl<A: Sequence, B: Sequence<Item = A::Item>> Sequence for Chain<A, B> {
    type Item = A::Item;
}

impl<A: IndexedSequence, B: IndexedSequence<Item = A::Item>> IndexedSequence for Chain<A, B> {}

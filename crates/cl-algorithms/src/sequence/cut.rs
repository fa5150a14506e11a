//! Sequences whose length lives on the device.
//!
//! Such a stage leaves its length with the generator, and the engine's kernels take that in place of
//! the bound that the host gave them. So no position past it is ever loaded.

use super::{IndexedSequence, Positions, Sequence, positions_of};
use crate::codegen::{Binder, Blame, Generator, Stage};
use cl_core::{Buffer, Queue};

/// A bound that the host knows, and perhaps a word with the true value, which may be above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceLength<'a> {
    pub(crate) bound: usize,
    pub(crate) word: Option<&'a Buffer<u64>>,
}

impl<'a> DeviceLength<'a> {
    pub(crate) fn new(bound: usize, word: Option<&'a Buffer<u64>>) -> Self {
        Self { bound, word }
    }

    /// The first items of `source`. Its `len` is then only a bound, so it must not reach the user, nor
    /// an adaptor that works out positions from that.
    pub(crate) fn cut<S: Sequence>(self, source: S) -> Cut<'a, S> {
        Cut { source, length: self }
    }
}

/// It ends the items of the engine's call.
impl Stage for DeviceLength<'_> {
    fn emit(&self, generator: &mut Generator) -> String {
        let own = generator.length_argument();
        let shorter = generator.device_length.take().map(|other| format!("min({other}, {own})"));
        generator.device_length = Some(shorter.unwrap_or(own.clone()));
        own
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.length(self.bound, self.word);
    }
}

/// See [`DeviceLength::cut`].
#[derive(Clone, Copy)]
pub(crate) struct Cut<'a, S> {
    source: S,
    length: DeviceLength<'a>,
}

impl<S: Sequence> Stage for Cut<'_, S> {
    fn emit(&self, generator: &mut Generator) -> String {
        let source = self.source.emit(generator);
        self.length.emit(generator);
        source
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        self.length.bind(binder);
    }
}

impl<S: Sequence> Positions for Cut<'_, S> {
    const FILTERED: bool = S::FILTERED;
    const SOURCE_BYTES: usize = S::SOURCE_BYTES;

    fn queue(&self) -> &Queue {
        self.source.queue()
    }

    fn positions(&self) -> usize {
        self.source.positions().min(self.length.bound)
    }
}

impl<S: Sequence> Sequence for Cut<'_, S> {
    type Item = S::Item;
}

impl<S: IndexedSequence> IndexedSequence for Cut<'_, S> {}

/// A cut sequence as the user may have it: its length is as unknown as after a filter.
#[derive(Clone, Copy)]
pub(crate) struct Unindexed<S>(pub(crate) S);

/// An item for every position of a map, which has a zero wherever a filter dropped one.
#[derive(Clone, Copy)]
pub(crate) struct Positioned<S>(pub(crate) S);

macro_rules! same_stage {
    ($($wrapper:ident filtered = $filtered:literal),*) => {$(
        impl<S: Sequence> Stage for $wrapper<S> {
            fn emit(&self, generator: &mut Generator) -> String {
                let (item, source) = (generator.name_of::<S::Item>(), self.0.emit(generator));
                generator.adaptor("ALL_KEPT_STAGE", &[&item, &source])
            }

            fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
                self.0.bind(binder);
            }

            fn overlaps_reads(&self) -> bool {
                self.0.overlaps_reads()
            }
        }

        impl<S: Sequence> Positions for $wrapper<S> {
            positions_of!(0: S, filtered = $filtered);
        }

        impl<S: Sequence> Sequence for $wrapper<S> {
            type Item = S::Item;
        }
    )*};
}

same_stage!(Unindexed filtered = true, Positioned filtered = false);

/// One item: the lesser of two lengths. It is a fault if they differ.
#[derive(Clone, Copy)]
pub(crate) struct Shorter<'a>(
    pub(crate) &'a Queue,
    pub(crate) [DeviceLength<'a>; 2],
    pub(crate) Blame,
);

impl Stage for Shorter<'_> {
    fn emit(&self, generator: &mut Generator) -> String {
        let [left, right] = [(); 2].map(|()| generator.length_argument());
        let site = self.2.emit(generator);
        generator.adaptor("SHORTER_STAGE", &[&left, &right, &site])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.1.iter().for_each(|length| length.bind(binder));
        self.2.bind(binder);
    }
}

impl Positions for Shorter<'_> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = 4;

    fn queue(&self) -> &Queue {
        self.0
    }

    fn positions(&self) -> usize {
        1
    }
}

impl Sequence for Shorter<'_> {
    type Item = u64;
}

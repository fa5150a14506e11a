//! The items of a filtered sequence by their positions, which are those before any filter.

use super::{Generate, Positions, Sequence, positions_of};
use crate::closure::cl;
use crate::codegen::{Binder, Generator, Stage};

/// Each kept item, after its position.
#[derive(Clone, Copy)]
pub(crate) struct Numbered<S>(pub(crate) S);

impl<S: Sequence> Stage for Numbered<S> {
    fn emit(&self, generator: &mut Generator) -> String {
        let pair = generator.name_of::<(usize, S::Item)>();
        let (item, source) = (generator.name_of::<S::Item>(), self.0.emit(generator));
        generator.adaptor("NUMBERED_STAGE", &[&pair, &item, &source])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
    }
}

impl<S: Sequence> Positions for Numbered<S> {
    positions_of!(0: S, filtered = S::FILTERED);
}

impl<S: Sequence> Sequence for Numbered<S> {
    type Item = (usize, S::Item);
}

/// The item of `source` at each of `places` where it has one.
#[derive(Clone, Copy)]
pub(crate) struct Revisited<S, P> {
    pub(crate) source: S,
    pub(crate) places: P,
}

impl<S: Sequence, P: Sequence<Item = u64>> Stage for Revisited<S, P> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, source) = (generator.name_of::<S::Item>(), self.source.emit(generator));
        // A length on the device ends the source's positions, and not these.
        let length = generator.device_length.take().unwrap_or("ULONG_MAX".into());
        let end = format!("min({}, (ulong){length})", generator.value_argument::<u64>());
        let places = self.places.emit(generator);
        generator.adaptor("REVISITED_STAGE", &[&item, &source, &end, &places])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        binder.value(&(self.source.positions() as u64));
        self.places.bind(binder);
    }
}

impl<S: Sequence, P: Sequence<Item = u64>> Positions for Revisited<S, P> {
    const FILTERED: bool = true;
    /// Each item comes from another part of memory, so runs gain nothing.
    const SOURCE_BYTES: usize = 16;

    fn queue(&self) -> &cl_core::Queue {
        self.source.queue()
    }

    fn positions(&self) -> usize {
        self.places.positions()
    }
}

impl<S: Sequence, P: Sequence<Item = u64>> Sequence for Revisited<S, P> {
    type Item = S::Item;
}

/// What `source` keeps at `draws` positions that `seed` picks at random, some perhaps twice.
pub(crate) fn sample<S: Sequence>(
    source: &S,
    draws: usize,
    seed: u64,
) -> impl Sequence<Item = S::Item> {
    let len = source.positions() as u64;
    let places = source.queue().range(0..draws as u64).map(cl!(|draw: u64| {
        let mixed = (seed + draw) * 0x9E37_79B9_7F4A_7C15;
        let mixed = (mixed ^ mixed >> 32) * 0xD6E8_FEB8_6659_FD93;
        (mixed ^ mixed >> 32) % len.max(1)
    }));
    Revisited { source: *source, places }
}

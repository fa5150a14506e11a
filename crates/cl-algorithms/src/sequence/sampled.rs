//! Whether a filtered sequence keeps its items, at some of its positions.

use super::{Positions, Sequence};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Queue;

/// 1 or 0 for each whole `step` positions, from one of them that looks random.
#[derive(Clone, Copy)]
pub(crate) struct Sampled<S> {
    pub(crate) source: S,
    pub(crate) step: u64,
}

impl<S: Sequence> Stage for Sampled<S> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, source) = (generator.name_of::<S::Item>(), self.source.emit(generator));
        // A length on the device ends the source's positions, and not these.
        let end = generator.device_length.take().unwrap_or("ULONG_MAX".into());
        let step = generator.value_argument::<u64>();
        generator.adaptor("SAMPLED_STAGE", &[&item, &source, &step, &end])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        binder.value(&self.step);
    }
}

impl<S: Sequence> Positions for Sampled<S> {
    const FILTERED: bool = false;
    /// Each item comes from another part of memory, so runs gain nothing.
    const SOURCE_BYTES: usize = 16;

    fn queue(&self) -> &Queue {
        self.source.queue()
    }

    fn positions(&self) -> usize {
        self.source.positions() / self.step as usize
    }
}

impl<S: Sequence> Sequence for Sampled<S> {
    type Item = u32;
}

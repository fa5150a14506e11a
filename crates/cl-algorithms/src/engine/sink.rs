//! Where engines put their items.

use crate::codegen::{Binder, Generator, Stage};
use cl_core::{Element, SliceMut, Value};
use std::marker::PhantomData;

/// A stage that takes an item of type `T` and an index.
///
/// # Safety
/// It stays in bounds for every index below `capacity`.
pub(crate) unsafe trait Sink<T>: Stage {
    fn capacity(&self) -> usize;
}

impl<T: Element> Stage for SliceMut<'_, T> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, word) = (generator.name_of::<T>(), generator.word_of::<T>());
        let slice = generator.streamed_argument::<T>();
        generator.stage("SLICE_SINK", &[&item, &word, &slice.pointer])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice_mut(self);
    }
}

// SAFETY: it writes the element at the index.
unsafe impl<T: Element> Sink<T> for SliceMut<'_, T> {
    fn capacity(&self) -> usize {
        self.len()
    }
}

/// Drops every item.
pub(crate) struct Discard<T>(pub(crate) PhantomData<T>);

impl<T: Value> Stage for Discard<T> {
    fn emit(&self, generator: &mut Generator) -> String {
        let item = generator.name_of::<T>();
        generator.stage("DISCARD_SINK", &[&item])
    }

    fn bind<'a>(&'a self, _: &mut Binder<'a>) {}
}

// SAFETY: it writes nothing.
unsafe impl<T: Value> Sink<T> for Discard<T> {
    fn capacity(&self) -> usize {
        usize::MAX
    }
}

/// An error unless `sink` has room for `needed` items.
pub(crate) fn check_room<T>(sink: &impl Sink<T>, needed: usize) -> cl_core::Result<()> {
    match sink.capacity() {
        len if len < needed => Err(cl_core::Error::OutputTooShort { len, needed }),
        _ => Ok(()),
    }
}

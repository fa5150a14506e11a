//! Where engines put their items.

use crate::closure::{Body, Func};
use crate::codegen::{Binder, Generator, Stage};
use crate::sequence::for_tuples;
use cl_core::{Buffer, Element, SliceMut, Value};
use std::marker::PhantomData;

/// A stage that takes an item of type `T` and an index.
///
/// # Safety
/// It stays in bounds for every index below `capacity`.
pub unsafe trait Sink<T>: Stage {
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

/// Its name is a word in memory that a kernel assigns to.
pub(crate) struct Word<'a>(pub(crate) &'a Buffer<u64>);

impl Stage for Word<'_> {
    fn emit(&self, generator: &mut Generator) -> String {
        format!("{}[0]", generator.slice_argument::<u64>().pointer)
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice(self.0.as_slice());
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

/// Fills a slice from its end.
pub(crate) struct Backward<'a, T>(pub(crate) SliceMut<'a, T>);

/// Fills a slice, and drops what does not fit.
pub(crate) struct Clipped<'a, T>(pub(crate) SliceMut<'a, T>);

/// Takes values with their places in a slice, no two of which should be the same.
pub(crate) struct Placed<'a, T>(pub(crate) SliceMut<'a, T>);

macro_rules! over_a_slice {
    ($($sink:ident takes $item:ty, $macro_name:literal;)*) => {$(
        impl<T: Element> Stage for $sink<'_, T> {
            fn emit(&self, generator: &mut Generator) -> String {
                let (item, slice) = (generator.name_of::<$item>(), generator.slice_argument::<T>());
                generator.adaptor($macro_name, &[&item, &slice.pointer, &slice.len])
            }

            fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
                binder.slice_mut(&self.0);
            }
        }
    )*};
}

over_a_slice! {
    Backward takes T, "BACKWARD_SINK";
    Clipped takes T, "CLIPPED_SINK";
    Placed takes (usize, T), "PLACED_SINK";
}

// SAFETY: it writes the element that is as far from the last as the index is from 0.
unsafe impl<T: Element> Sink<T> for Backward<'_, T> {
    fn capacity(&self) -> usize {
        self.0.len()
    }
}

// SAFETY: it checks the index.
unsafe impl<T: Element> Sink<T> for Clipped<'_, T> {
    fn capacity(&self) -> usize {
        usize::MAX
    }
}

// SAFETY: it ignores the index, and checks the place.
unsafe impl<T: Element> Sink<(usize, T)> for Placed<'_, T> {
    fn capacity(&self) -> usize {
        usize::MAX
    }
}

/// Gives what a closure makes of each item to a sink.
pub(crate) struct Through<'a, T, U, B, S>(pub(crate) Func<(T,), U, B>, pub(crate) &'a S);

impl<T: Value, U: Value, B: Body<(T,), U>, S: Sink<U>> Stage for Through<'_, T, U, B, S> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (input, output) = (generator.name_of::<T>(), generator.name_of::<U>());
        let (function, sink) = (self.0.emit(generator), self.1.emit(generator));
        generator.adaptor("MAP_SINK", &[&input, &output, &function, &sink])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
        self.1.bind(binder);
    }
}

// SAFETY: it passes the index on.
unsafe impl<T: Value, U: Value, B: Body<(T,), U>, S: Sink<U>> Sink<T> for Through<'_, T, U, B, S> {
    fn capacity(&self) -> usize {
        self.1.capacity()
    }
}

/// Takes tuples of type `Row` apart, for a tuple of sinks.
pub(crate) struct Fields<Sinks, Row>(Sinks, PhantomData<Row>);

impl<Sinks, Row> Fields<Sinks, Row> {
    pub(crate) fn new(sinks: Sinks) -> Self {
        Self(sinks, PhantomData)
    }
}

macro_rules! fields {
    ($($field:tt $sink:ident $item:ident),*) => {
        impl<$($sink: Sink<$item>, $item: Value),*> Stage for Fields<($($sink,)*), ($($item,)*)> {
            fn emit(&self, generator: &mut Generator) -> String {
                let row = generator.name_of::<($($item,)*)>();
                let sinks = generator.stage("DISCARD_SINK", &[&row]);
                $(
                    let item = generator.name_of::<$item>();
                    let (sink, field) = (self.0.$field.emit(generator), concat!("f", $field));
                    let sinks = generator.adaptor("FIELD_SINK", &[&row, &item, &sinks, &sink, field]);
                )*
                sinks
            }

            fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
                $(self.0.$field.bind(binder);)*
            }
        }

        // SAFETY: each sink is given the index, which is below its own capacity.
        unsafe impl<$($sink: Sink<$item>, $item: Value),*> Sink<($($item,)*)>
            for Fields<($($sink,)*), ($($item,)*)>
        {
            fn capacity(&self) -> usize {
                usize::MAX$(.min(self.0.$field.capacity()))*
            }
        }
    };
}

for_tuples!(fields);

/// An error unless `sink` has room for `needed` items.
pub(crate) fn check_room<T>(sink: &impl Sink<T>, needed: usize) -> cl_core::Result<()> {
    match sink.capacity() {
        len if len < needed => Err(cl_core::Error::OutputTooShort { len, needed }),
        _ => Ok(()),
    }
}

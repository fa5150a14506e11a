//! Memory where a sequence is expected.
//!
//! A buffer is no sequence itself, or `buffer.dedup()` would be the adaptor.

use super::{IndexedSequence, Iter, Iterate};
use crate::codegen::Binder;
use cl_core::{Buffer, Element, Queue, Slice, SliceMut, Value};

/// An [`IndexedSequence`], or a `&Buffer`, [`Slice`], `&Slice` or `&SliceMut`, which stands for its
/// [`iter`](Iterate::iter). Sealed.
pub trait IntoIndexed: Lend + Copy {
    /// The type of the items.
    type Item: Value;
    /// The sequence that it stands for.
    type Sequence: IndexedSequence<Item = Self::Item>;

    /// The sequence. Nothing runs on the device.
    fn into_indexed(self) -> Self::Sequence;
}

/// The hidden part of [`IntoIndexed`]: what its sequence would lend, for as long as `self` lives.
pub trait Lend {
    fn lend_queue(&self) -> &Queue;
    fn lend_arguments<'a>(&'a self, binder: &mut Binder<'a>);
}

impl<S: IndexedSequence> IntoIndexed for S {
    type Item = S::Item;
    type Sequence = S;

    fn into_indexed(self) -> S {
        self
    }
}

impl<S: IndexedSequence> Lend for S {
    fn lend_queue(&self) -> &Queue {
        self.queue()
    }

    fn lend_arguments<'a>(&'a self, binder: &mut Binder<'a>) {
        self.bind(binder);
    }
}

macro_rules! memory {
    ($($memory:ty),*) => {$(
        impl<'a, T: Element> IntoIndexed for $memory {
            type Item = T;
            type Sequence = Iter<'a, T>;

            fn into_indexed(self) -> Iter<'a, T> {
                Slice::from(self).iter()
            }
        }

        impl<'a, T: Element> Lend for $memory {
            fn lend_queue(&self) -> &Queue {
                Slice::from(*self).queue()
            }

            fn lend_arguments<'b>(&'b self, binder: &mut Binder<'b>) {
                binder.slice(Slice::from(*self));
            }
        }
    )*};
}

memory!(Slice<'a, T>, &'a Slice<'_, T>, &'a Buffer<T>, &'a SliceMut<'_, T>);

//! The elements of a buffer or slice.

use super::{IndexedSequence, Positions, Sequence};
use crate::Shaped;
use crate::codegen::{Binder, Generator, Stage};
use crate::sealed::Sealed;
use cl_core::{Buffer, Element, Queue, Result, Slice, SliceMut};

/// Starts a [`Sequence`] from device memory.
pub trait Iterate<'a>: Sealed {
    /// The type of the elements.
    type Element: Element;

    /// The elements, by value.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[1u32, 2, 3])?;
    /// assert_eq!(values.slice(1..).iter().sum()?, 5);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn iter(self) -> Iter<'a, Self::Element>;

    /// A view of the elements as an array of that shape, in which the last axis is fastest. It is an
    /// error unless the shape holds just these elements.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[1u32, 2, 3, 4, 5, 6])?;
    /// assert_eq!(values.shaped([2, 3])?.sum_axis(Axis(0))?.to_vec()?, [5, 7, 9]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "reshape", alias = "mdspan")]
    fn shaped<const N: usize>(self, shape: [usize; N]) -> Result<Shaped<Iter<'a, Self::Element>, N>>
    where
        Self: Sized,
    {
        self.iter().shaped(shape)
    }
}

macro_rules! iterate {
    ($($memory:ty),*) => {$(
        impl<'a, T: Element> Sealed for $memory {}

        impl<'a, T: Element> Iterate<'a> for $memory {
            type Element = T;

            fn iter(self) -> Iter<'a, T> {
                Iter(self.into())
            }
        }
    )*};
}

iterate!(Slice<'a, T>, &'a Buffer<T>, &'a SliceMut<'_, T>);

/// See [`Iterate::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Iter<'a, T>(Slice<'a, T>);

impl<T: Element> Stage for Iter<'_, T> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, word) = (generator.name_of::<T>(), generator.word_of::<T>());
        let slice = generator.streamed_argument::<T>();
        generator.stage("SLICE_STAGE", &[&item, &word, &slice.pointer])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice(self.0);
    }
}

impl<T: Element> Positions for Iter<'_, T> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = size_of::<T>();

    fn queue(&self) -> &Queue {
        self.0.queue()
    }

    fn positions(&self) -> usize {
        self.0.len()
    }
}

impl<T: Element> Sequence for Iter<'_, T> {
    type Item = T;
}

impl<T: Element> IndexedSequence for Iter<'_, T> {}

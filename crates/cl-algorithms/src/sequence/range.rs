//! Sequences that read no memory.

use super::{Coordinates, IndexedSequence, Positions, Sequence};
use crate::closure::{Integer, Number};
use crate::codegen::{Binder, Generator, Stage};
use crate::sealed::Sealed;
use crate::{Bounded, Lists};
use cl_core::{Element, Extents, Queue, Result};

/// Starts a [`Sequence`] from nothing but a [`Queue`].
pub trait Generate: Sealed {
    /// The integers of `range`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(-1..2i8).collect()?.to_vec()?, [-1, 0, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Panics
    /// If it is longer than `usize::MAX`, which only a 32-bit host allows.
    #[doc(alias = "iota", alias = "sequence", alias = "counting_iterator")]
    fn range<T: Integer>(&self, range: std::ops::Range<T>) -> Range<'_, T>;

    /// `value`, `len` times.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.repeat(0.5f32, 2).collect()?.to_vec()?, [0.5, 0.5]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "constant_iterator")]
    fn repeat<T: Element>(&self, value: T, len: usize) -> Repeat<'_, T>;

    /// Every point of a grid, with the first dimension varying fastest. It is an error if there are
    /// more than `usize::MAX`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let points = queue.coordinates([2, 2])?.collect()?;
    /// assert_eq!(points.to_vec()?, [[0, 0], [1, 0], [0, 1], [1, 1]]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "ForEachInExtents")]
    fn coordinates<const N: usize>(
        &self,
        extents: impl Into<Extents<N>>,
    ) -> Result<Coordinates<'_, N>>;

    /// An empty [`Bounded`] with room for `room` elements.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let hits = queue.bounded::<u32>(1000)?;
    /// assert_eq!((hits.room(), hits.read_len()?), (1000, 0));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn bounded<T: Element>(&self, room: usize) -> Result<Bounded<T>>;

    /// Copies rows of any length to the device. Strings give [`Lists`] of bytes.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload_lists(&["to", "", "be"])?.offsets().to_vec()?, [0, 2, 2, 4]);
    /// assert_eq!(queue.upload_lists(&[vec![1.5f32], vec![2.0, 3.0]])?.values().len(), 3);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn upload_lists<T: Element>(
        &self,
        rows: impl IntoIterator<Item: AsRef<[T]>>,
    ) -> Result<Lists<T>>;
}

impl Generate for Queue {
    fn range<T: Integer>(&self, range: std::ops::Range<T>) -> Range<'_, T> {
        // Signed ends wrap alike, so their difference is right.
        let [start, end] = [range.start, range.end].map(u64::cast_from);
        let len = if range.is_empty() { 0 } else { end.wrapping_sub(start) };
        let len = usize::try_from(len).expect("the range is longer than `usize::MAX`");
        Range { queue: self, start: range.start, len }
    }

    fn repeat<T: Element>(&self, value: T, len: usize) -> Repeat<'_, T> {
        Repeat { queue: self, value, len }
    }

    fn coordinates<const N: usize>(
        &self,
        extents: impl Into<Extents<N>>,
    ) -> Result<Coordinates<'_, N>> {
        Coordinates::new(self, extents.into())
    }

    fn bounded<T: Element>(&self, room: usize) -> Result<Bounded<T>> {
        Bounded::new(self, room)
    }

    fn upload_lists<T: Element>(
        &self,
        rows: impl IntoIterator<Item: AsRef<[T]>>,
    ) -> Result<Lists<T>> {
        Lists::upload(self, rows)
    }
}

/// See [`Generate::range`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Range<'a, T> {
    queue: &'a Queue,
    start: T,
    len: usize,
}

/// See [`Generate::repeat`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Repeat<'a, T> {
    queue: &'a Queue,
    value: T,
    len: usize,
}

macro_rules! computed {
    ($sequence:ident<T: $bound:ident>, $field:ident, $macro_name:literal) => {
        impl<T: $bound> Stage for $sequence<'_, T> {
            fn emit(&self, generator: &mut Generator) -> String {
                let (item, value) = (generator.name_of::<T>(), generator.value_argument::<T>());
                generator.stage($macro_name, &[&item, &value])
            }

            fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
                binder.value(&self.$field);
            }
        }

        impl<T: $bound> Positions for $sequence<'_, T> {
            const FILTERED: bool = false;
            const SOURCE_BYTES: usize = 4;

            fn queue(&self) -> &Queue {
                self.queue
            }

            fn positions(&self) -> usize {
                self.len
            }
        }

        impl<T: $bound> Sequence for $sequence<'_, T> {
            type Item = T;
        }

        impl<T: $bound> IndexedSequence for $sequence<'_, T> {}
    };
}

computed!(Range<T: Integer>, start, "RANGE_STAGE");
computed!(Repeat<T: Element>, value, "COMPUTED_STAGE");

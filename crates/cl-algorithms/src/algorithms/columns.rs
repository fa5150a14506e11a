//! Rows that are stored as one buffer for each field.

use super::room::{trim, with_room};
use crate::closure::{Body, Func};
use crate::engine::{map, select};
use crate::sequence::for_tuples;
use crate::sequence::sink::{Fields, Sink};
use crate::{Iterate, Sequence, zip};
use cl_core::{AsSliceMut, Buffer, Element, Result, SliceMut};

/// Stores a [`Sequence`] of tuples of 2 to 8 fields as columns, at the cost of
/// [`collect`](crate::Collect::collect).
pub trait Unzip: Sequence<Item: Row> {
    /// A tuple of new buffers, one for each field.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (halves, odd) = queue.range(2..5u32).map(cl!(|x| (x / 2, x % 2 == 1))).unzip()?;
    /// assert_eq!((halves.to_vec()?, odd.to_vec()?), (vec![1, 1, 2], vec![false, true, false]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn unzip(self) -> Result<<Self::Item as Row>::Buffers> {
        Row::unzip(self, Private)
    }

    /// Writes the fields to the starts of `columns`, and gives the number of items, or
    /// [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut halves, mut odd) = (queue.zeroed(3)?, queue.zeroed(3)?);
    /// let rows = queue.range(2..5u32).map(cl!(|x| (x / 2, x % 2 == 1)));
    /// assert_eq!(rows.unzip_into((&mut halves, &mut odd))?, 3);
    /// assert_eq!(halves.to_vec()?, [1, 1, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn unzip_into(self, columns: impl ColumnsMut<Row = Self::Item>) -> Result<usize> {
        columns.store(self, Private)
    }
}

impl<S: Sequence<Item: Row>> Unzip for S {}

/// A tuple of 2 to 8 [`Element`](trait@Element)s. Sealed.
pub trait Row: Element {
    /// A tuple with a [`Buffer`] for each field.
    type Buffers;

    #[doc(hidden)]
    fn unzip(rows: impl Sequence<Item = Self>, _: Private) -> Result<Self::Buffers>;
}

/// A tuple of 2 to 8 columns to write, each a `&mut Buffer`, a [`SliceMut`] or a `&mut` of one. Sealed.
pub trait ColumnsMut: Sized {
    /// A tuple with an element of each column.
    type Row: Row;

    /// Replaces each row by what `function` makes of it. One pass, no scratch.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut place, mut speed) = (queue.upload(&[0u32, 10])?, queue.upload(&[1u32, 2])?);
    /// (&mut place, &mut speed).map_in_place(cl!(|(x, v)| (x + v, 2 * v)))?;
    /// assert_eq!((place.to_vec()?, speed.to_vec()?), (vec![1, 12], vec![2, 4]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::LengthMismatch`](crate::Error::LengthMismatch) unless all have one length.
    fn map_in_place<B>(self, function: Func<(Self::Row,), Self::Row, B>) -> Result<()>
    where
        B: Body<(Self::Row,), Self::Row>;

    #[doc(hidden)]
    fn store(self, rows: impl Sequence<Item = Self::Row>, _: Private) -> Result<usize>;
}

/// Other crates cannot name it, and so cannot implement or call a method that takes it.
#[derive(Debug)]
pub struct Private;

/// One of [`ColumnsMut`].
pub trait ColumnMut {
    type Item: Element;

    fn column(&mut self) -> SliceMut<'_, Self::Item>;
}

impl<S: AsSliceMut> ColumnMut for &mut S {
    type Item = S::Item;

    fn column(&mut self) -> SliceMut<'_, S::Item> {
        self.as_slice_mut()
    }
}

impl<T: Element> ColumnMut for SliceMut<'_, T> {
    type Item = T;

    fn column(&mut self) -> SliceMut<'_, T> {
        self.as_slice_mut()
    }
}

fn store<S: Sequence<Item: Element>>(rows: S, sink: &impl Sink<S::Item>) -> Result<usize> {
    if S::FILTERED {
        return select::run(&rows, sink);
    }
    map::run(&rows, sink).map(|()| rows.positions())
}

macro_rules! columns {
    ($($field:tt $column:ident $item:ident),*) => {
        impl<$($item: Element),*> Row for ($($item,)*) {
            type Buffers = ($(Buffer<$item>,)*);

            fn unzip(rows: impl Sequence<Item = Self>, _: Private) -> Result<Self::Buffers> {
                with_room(rows, &[$(size_of::<$item>()),*], |room| {
                    // SAFETY: each is cut to the items that were written before anything reads it.
                    let mut columns = unsafe { ($(rows.queue().uninitialized::<$item>(room)?,)*) };
                    let count = rows.unzip_into(($(&mut columns.$field,)*))?;
                    Ok(($(trim(columns.$field, count)?,)*))
                })
            }
        }

        impl<$($column: ColumnMut),*> ColumnsMut for ($($column,)*) {
            type Row = ($($column::Item,)*);

            fn map_in_place<Code>(mut self, function: Func<(Self::Row,), Self::Row, Code>) -> Result<()>
            where
                Code: Body<(Self::Row,), Self::Row>,
            {
                let columns = ($(self.$field.column().into_slice(),)*);
                let rows = zip(($(columns.$field.iter(),)*))?.map(function);
                // SAFETY: the columns are borrowed exclusively, and the work-item that reads a row
                // is the one that then writes it.
                let sinks = unsafe { ($(columns.$field.assume_exclusive(),)*) };
                map::run(&rows, &Fields::new(sinks))
            }

            fn store(mut self, rows: impl Sequence<Item = Self::Row>, _: Private) -> Result<usize> {
                store(rows, &Fields::new(($(self.$field.column(),)*)))
            }
        }
    };
}

for_tuples!(columns);

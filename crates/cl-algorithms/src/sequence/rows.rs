//! Up to eight sequences side by side, as flat tuples.

use super::{IndexedSequence, IntoIndexed, Positions, Sequence};
use crate::codegen::{Binder, Generator, Stage};
use cl_core::{Error, Queue, Result};

/// The items of a tuple of 2 to 8 sequences, slices or borrowed buffers, as flat tuples.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let (price, count) = (queue.upload(&[3u32, 8])?, queue.upload(&[4u32, 1])?);
/// let rows = zip((&price, &count, queue.repeat(10, 2)))?;
/// assert_eq!(rows.map(cl!(|(price, count, fee)| price * count + fee)).sum()?, 40);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// # Errors
/// [`Error::LengthMismatch`] unless all have one length.
#[doc(alias = "zip_iterator", alias = "multizip")]
pub fn zip<C: Columns>(columns: C) -> Result<Rows<C>> {
    columns.check_lengths().map(|()| Rows(columns))
}

/// A tuple of 2 to 8 columns that are [`IntoIndexed`], for [`zip`]. Sealed.
pub trait Columns: Lengths {}

/// The hidden part of [`Columns`].
pub trait Lengths {
    fn check_lengths(&self) -> Result<()>;
}

/// See [`zip`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Rows<C>(C);

/// An error unless the lengths are equal.
pub(crate) fn same_length(left: usize, right: usize) -> Result<()> {
    if left == right { Ok(()) } else { Err(Error::LengthMismatch { left, right }) }
}

/// An error unless it is one queue.
pub(crate) fn same_queue(left: &Queue, right: &Queue) -> Result<()> {
    if left == right { Ok(()) } else { Err(Error::QueueMismatch) }
}

/// Calls a macro with the fields of each tuple of 2 to 8: a position, and two names for types.
macro_rules! for_tuples {
    ($each:ident) => {
        $each!(0 A T, 1 B U);
        $each!(0 A T, 1 B U, 2 C V);
        $each!(0 A T, 1 B U, 2 C V, 3 D W);
        $each!(0 A T, 1 B U, 2 C V, 3 D W, 4 E X);
        $each!(0 A T, 1 B U, 2 C V, 3 D W, 4 E X, 5 F Y);
        $each!(0 A T, 1 B U, 2 C V, 3 D W, 4 E X, 5 F Y, 6 G Z);
        $each!(0 A T, 1 B U, 2 C V, 3 D W, 4 E X, 5 F Y, 6 G Z, 7 H Q);
    };
}
pub(crate) use for_tuples;

macro_rules! rows {
    ($($field:tt $column:ident $unused:ident),*) => {
        impl<$($column: IntoIndexed),*> Columns for ($($column,)*) {}

        impl<$($column: IntoIndexed),*> Lengths for ($($column,)*) {
            fn check_lengths(&self) -> Result<()> {
                let lengths = [$(self.$field.into_indexed().len()),*];
                lengths.into_iter().try_for_each(|len| same_length(lengths[0], len))
            }
        }

        impl<$($column: IntoIndexed),*> Stage for Rows<($($column,)*)> {
            fn emit(&self, generator: &mut Generator) -> String {
                let row = generator.name_of::<($($column::Item,)*)>();
                let rows = generator.stage("COMPUTED_STAGE", &[&row, &format!("ZERO_OF({row})")]);
                $(
                    let item = generator.name_of::<$column::Item>();
                    let column = self.0.$field.into_indexed().emit(generator);
                    let field = concat!("f", $field);
                    let rows = generator.adaptor("FIELD_STAGE", &[&row, &item, &rows, &column, field]);
                )*
                rows
            }

            fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
                $(self.0.$field.lend_arguments(binder);)*
            }
        }

        impl<$($column: IntoIndexed),*> Positions for Rows<($($column,)*)> {
            const FILTERED: bool = false;
            const SOURCE_BYTES: usize = {
                let mut least = usize::MAX;
                $(if $column::Sequence::SOURCE_BYTES < least {
                    least = $column::Sequence::SOURCE_BYTES;
                })*
                least
            };

            fn queue(&self) -> &Queue {
                self.0.0.lend_queue()
            }

            fn positions(&self) -> usize {
                self.0.0.into_indexed().len()
            }
        }

        impl<$($column: IntoIndexed),*> Sequence for Rows<($($column,)*)> {
            type Item = ($($column::Item,)*);
        }

        impl<$($column: IntoIndexed),*> IndexedSequence for Rows<($($column,)*)> {}
    };
}

for_tuples!(rows);

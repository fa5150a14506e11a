//! Rows of any length.

mod bytes;
pub(crate) mod collect;
mod each_row;
pub(crate) mod groups;
pub(crate) mod keys;
mod order;
mod pieces;
mod pool;
mod search;
pub(crate) mod sort;

use crate::prelude::*;
use crate::sequence::{IntoIndexed, ListIter, Positions, same_queue};
use cl_core::{Error, Result};
use std::fmt;

/// Rows of any length on a device. Text is `Lists<u8>`, and need not be UTF-8.
///
/// As in Arrow, the rows' [values](Self::values) lie end to end, and [offsets](Self::offsets) say where
/// each starts. [`upload_lists`](Generate::upload_lists), [`split`](Split::split) and
/// [`collect_lists`](Group::collect_lists) make them. A closure can index them, which gives a
/// [`List`](crate::List).
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let mut names = queue.upload_lists(&["carol", "al", "bob"])?;
/// names.sort()?;
/// let heads = names.iter().map(cl!(|name| &name[..2])).collect_lists()?;
/// assert_eq!(heads.to_strings()?, ["al", "bo", "ca"]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
#[doc(alias = "strings", alias = "ragged", alias = "jagged", alias = "CSR")]
pub struct Lists<T> {
    values: Buffer<T>,
    offsets: Buffer<usize>,
}

impl<T: Element> Lists<T> {
    /// The offsets run from 0 to the number of values, and never decrease.
    pub(crate) fn from_valid(values: Buffer<T>, offsets: Buffer<usize>) -> Self {
        Self { values, offsets }
    }

    pub(crate) fn upload(queue: &Queue, rows: impl IntoIterator<Item: AsRef<[T]>>) -> Result<Self> {
        let (mut values, mut offsets) = (Vec::new(), vec![0]);
        for row in rows {
            values.extend_from_slice(row.as_ref());
            offsets.push(values.len());
        }
        Ok(Self { values: queue.upload(&values)?, offsets: queue.upload(&offsets)? })
    }

    /// A copy in which row `i` is `offsets[i]..offsets[i + 1]` of the values. Each argument is a
    /// sequence, a slice or a borrowed buffer. Values outside all rows are left out. It waits.
    ///
    /// ```
    /// # use cl_algorithms::{Lists, prelude::*};
    /// # let queue = Queue::best()?;
    /// let words = Lists::new(&queue.upload(b"ToBe")?, &queue.upload(&[0u32, 2, 4])?)?;
    /// let small = words.values().iter().map(cl!(|byte| byte.to_ascii_lowercase()));
    /// assert_eq!(Lists::new(small, words.offsets())?.to_strings()?, ["to", "be"]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if there is no offset, or if one is negative, decreases or passes
    /// the end of the values.
    pub fn new<O: Integer>(
        values: impl IntoIndexed<Item = T>,
        offsets: impl IntoIndexed<Item = O>,
    ) -> Result<Self> {
        let (values, offsets) = (values.into_indexed(), offsets.into_indexed());
        same_queue(values.queue(), offsets.queue())?;
        let mut offsets = offsets.map(cl!(|offset: O| usize::cast_from(offset))).collect()?;
        let (first, last) = check(&offsets, values.len())?;
        if first == 0 {
            return Ok(Self { values: values.take(last).collect()?, offsets });
        }
        offsets.map_in_place(cl!(|offset| offset - first))?;
        Ok(Self { values: values.take(last).skip(first).collect()?, offsets })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The queue that it belongs to.
    pub fn queue(&self) -> &Queue {
        self.values.queue()
    }

    /// The values of all rows, end to end.
    pub fn values(&self) -> Slice<'_, T> {
        self.values.as_slice()
    }

    /// Where each row starts among the values, and then their number.
    pub fn offsets(&self) -> Slice<'_, usize> {
        self.offsets.as_slice()
    }

    /// The rows. To filter, gather or concatenate them, end the sequence with
    /// [`collect_lists`](Group::collect_lists). One work-item runs a closure for a row, however long.
    pub fn iter(&self) -> ListIter<'_, T> {
        ListIter { values: self.values(), offsets: self.offsets() }
    }

    /// A copy on the same queue.
    #[doc(alias = "clone")]
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { values: self.values.try_clone()?, offsets: self.offsets.try_clone()? })
    }

    /// Copies the rows to the host.
    pub fn to_vecs(&self) -> Result<Vec<Vec<T>>> {
        let (values, offsets) = (self.values.to_vec()?, self.offsets.to_vec()?);
        Ok(offsets.windows(2).map(|ends| values[ends[0]..ends[1]].to_vec()).collect())
    }
}

impl Lists<u8> {
    /// Copies the rows to the host, as text.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`], which names the first row that is not UTF-8.
    pub fn to_strings(&self) -> Result<Vec<String>> {
        let text = |(row, bytes)| {
            String::from_utf8(bytes).map_err(|why| Error::InvalidArgument {
                name: "text",
                problem: format!("row {row} is not UTF-8 ({why}); `to_vecs` gives any bytes"),
            })
        };
        self.to_vecs()?.into_iter().enumerate().map(text).collect()
    }
}

impl<T: Element> fmt::Debug for Lists<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ty, device) = (std::any::type_name::<T>(), self.queue().device());
        write!(f, "Lists<{ty}>({} rows of {} values on {device})", self.len(), self.values.len())
    }
}

/// The first and the last offset, if all suit `len` values.
fn check(offsets: &Buffer<usize>, len: usize) -> Result<(usize, usize)> {
    let refuse = |problem| Err(Error::InvalidArgument { name: "offsets", problem });
    if offsets.is_empty() {
        return refuse("there are none, but there must be one more than there are rows".into());
    }
    let is_bad = cl!(|i: usize| offsets[i] > len || offsets[i] < offsets[i.saturating_sub(1)]);
    let Some(i) = offsets.queue().range(0..offsets.len()).position(is_bad.infallible())? else {
        return Ok((offsets.read_at(0)?, offsets.read_at(offsets.len() - 1)?));
    };
    refuse(match offsets.read_at(i)? {
        offset if offset > len => {
            format!("offset {i} is {}, which is outside the {len} values", offset as isize)
        }
        offset => format!("offset {i} is {offset}, after {}", offsets.read_at(i - 1)?),
    })
}

//! The sweep's device memory, and the trials that most of its jobs are.

use anyhow::Result;
use cl_core::{Buffer, Element, Queue, Slice, SliceMut};

use super::items::{Item, checksum};
use crate::cases::Case;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

/// Items that start where the input says, inside a buffer.
pub(super) struct Column<T> {
    buffer: Buffer<T>,
    start: usize,
}

impl<T: Element> Column<T> {
    pub(super) fn zeroed(queue: &Queue, input: &Input, len: usize) -> Result<Self> {
        Ok(Self { buffer: queue.zeroed(input.start + len)?, start: input.start })
    }

    pub(super) fn of(queue: &Queue, input: &Input, items: &[T]) -> Result<Self> {
        let mut column = Self::zeroed(queue, input, items.len())?;
        column.items_mut().write(items)?;
        Ok(column)
    }

    pub(super) fn items(&self) -> Slice<'_, T> {
        self.buffer.slice(self.start..)
    }

    pub(super) fn items_mut(&mut self) -> SliceMut<'_, T> {
        self.buffer.slice_mut(self.start..)
    }

    /// Takes the items of another, and waits.
    pub(super) fn restore(&mut self, original: &Self) -> Result<()> {
        self.items_mut().copy_from(original.items())?;
        Ok(self.buffer.queue().finish()?)
    }

    /// That of the first `len` items.
    pub(super) fn checksum(&self, len: usize) -> Result<Checksum>
    where
        T: Item,
    {
        Ok(checksum(&self.items().slice(..len).to_vec()?))
    }
}

pub(super) const fn case<T>(
    name: &'static str,
    answer: fn(&Input) -> Checksum,
    clkit: for<'a> fn(&'a Queue, &'a Input) -> Prepared<'a>,
) -> Case {
    Case { name, element_bytes: size_of::<T>(), answer, clkit, rayon: None }
}

/// `work` fills the start of an output that has room for `room` items, waits, and gives their number.
pub(super) fn filling<'a, T: Item>(
    queue: &'a Queue,
    input: &Input,
    room: usize,
    work: impl Fn(SliceMut<'_, T>) -> cl_core::Result<usize> + 'a,
) -> Prepared<'a> {
    Steps::new((Column::zeroed(queue, input, room)?, 0), move |(out, len)| {
        *len = work(out.items_mut())?;
        Ok(())
    })
    .check(|(out, len)| out.checksum(*len))
}

/// `work` gives one value to the host.
pub(super) fn giving<'a, T: Item>(work: impl Fn() -> cl_core::Result<T> + 'a) -> Prepared<'a> {
    Steps::new(T::default(), move |value| {
        *value = work()?;
        Ok(())
    })
    .check(|value| Ok(checksum(&[*value])))
}

/// `work` changes the items, which are put back before each run.
pub(super) fn changing<'a, T: Item>(
    queue: &'a Queue,
    input: &'a Input,
    items: &[T],
    work: impl Fn(SliceMut<'_, T>) -> cl_core::Result<()> + 'a,
) -> Prepared<'a> {
    let original = Column::of(queue, input, items)?;
    Steps::new(Column::zeroed(queue, input, input.len)?, move |items| {
        work(items.items_mut())?;
        Ok(queue.finish()?)
    })
    .restore(move |items| items.restore(&original))
    .check(|items| items.checksum(input.len))
}

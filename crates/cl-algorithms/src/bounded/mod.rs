//! Buffers whose length lives on the device.

mod assign;
mod in_place;
mod length;
mod runs;

use self::length::Length;
use crate::sequence::{Unindexed, UnknownLength};
use crate::{IndexedSequence, Iterate, Sequence};
use cl_core::{Buffer, Element, Queue, Result, Slice, SliceMut};
use std::fmt;

/// Up to [`room`](Self::room) elements, of which only the device knows the number. It takes the
/// result of a filter without making the host wait for the count.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let values = queue.upload(&[7u32, 2, 5, 7, 4])?;
/// let mut odd = queue.bounded(values.len())?;
/// odd.assign(values.iter().filter(cl!(|x| x % 2 == 1)))?;
/// odd.sort()?;
/// odd.dedup()?;
/// assert_eq!(odd.to_vec()?, [5, 7]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// [`Generate::bounded`](crate::Generate::bounded) makes one. A closure can index it and ask its
/// `len`. The time of a call follows the length, and its scratch the room.
///
/// More items than fit are [`Fault::OutOfRoom`](crate::Fault::OutOfRoom): the first ones are kept,
/// and the length stops at the room. As with any fault, a call that may have too many waits to see,
/// unless it is in a [`batch`](Queue::batch).
#[doc(alias = "indirect", alias = "device_count", alias = "append_buffer")]
pub struct Bounded<T> {
    /// Only those below the length were ever written.
    items: Buffer<T>,
    length: Length,
    /// Held until the first length takes its place, so that a loop's first round has as many words
    /// in use as the later ones, which then allocate none.
    first_word: Option<Buffer<u64>>,
}

impl<T: Element> Bounded<T> {
    pub(crate) fn new(queue: &Queue, room: usize) -> Result<Self> {
        // SAFETY: nothing reads the word, or an element past the length.
        let (items, word) = unsafe { (queue.uninitialized(room)?, queue.uninitialized(1)?) };
        Ok(Self { items, length: Length::known(0), first_word: Some(word) })
    }

    /// The most elements that it can hold.
    #[doc(alias = "capacity")]
    pub fn room(&self) -> usize {
        self.items.len()
    }

    /// The queue that it belongs to.
    pub fn queue(&self) -> &Queue {
        self.items.queue()
    }

    /// Waits, and gives the number of elements.
    pub fn read_len(&self) -> Result<usize> {
        self.length.read(self.queue())
    }

    /// Waits, and gives the elements.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.items.slice(..self.read_len()?).to_vec()
    }

    /// Removes all elements.
    pub fn clear(&mut self) {
        (self.length, self.first_word) = (Length::known(0), None);
    }

    /// The elements, as a sequence whose length is as unknown as after a filter.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut small = queue.bounded(100)?;
    /// small.assign(queue.range(0..100u32).filter(cl!(|x| x < 4)))?;
    /// assert_eq!(small.iter().map(cl!(|x| x * x)).sum()?, 14);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[must_use = "a sequence does nothing until an algorithm runs it"]
    pub fn iter(&self) -> impl Sequence<Item = T> + UnknownLength + use<'_, T> {
        Unindexed(self.indexed())
    }

    /// Each element with that of `values` at its index, up to the end of the shorter.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut values) = (queue.bounded(9)?, queue.bounded(9)?);
    /// let pairs = queue.range(0..9u32).filter(cl!(|x| x > 6)).map(cl!(|x| (x, 10 * x)));
    /// keys.assign_pairs(&mut values, pairs)?;
    /// assert_eq!(keys.iter_pairs(&values).collect()?.to_vec()?, [(7, 70), (8, 80)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "zip")]
    #[must_use = "a sequence does nothing until an algorithm runs it"]
    pub fn iter_pairs<'a, V: Element>(
        &'a self,
        values: &'a Bounded<V>,
    ) -> impl Sequence<Item = (T, V)> + UnknownLength + use<'a, T, V> {
        Unindexed(self.indexed().zip(values.indexed()))
    }

    /// The elements, for engines that take the true length from the stage.
    fn indexed(&self) -> impl IndexedSequence<Item = T> + use<'_, T> {
        self.length.on_device().cut(self.items.iter())
    }

    /// The elements up to the bound, of which only those below the length may be read.
    pub(crate) fn parts(&self) -> (Slice<'_, T>, crate::sequence::DeviceLength<'_>) {
        let length = self.length.on_device();
        (self.items.slice(..length.bound), length)
    }

    fn parts_mut(&mut self) -> (SliceMut<'_, T>, crate::sequence::DeviceLength<'_>) {
        let length = self.length.on_device();
        (self.items.slice_mut(..length.bound), length)
    }
}

impl<T: Element> fmt::Debug for Bounded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ty, device) = (std::any::type_name::<T>(), self.queue().device());
        write!(f, "Bounded<{ty}>(up to {} on {device})", self.room())
    }
}

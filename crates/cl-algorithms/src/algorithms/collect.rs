//! From a sequence to memory.

use crate::engine::{map, select};
use crate::{Reduce, Sequence};
use cl_core::{Buffer, Element, Error, Result, SliceMut};

/// Stores the items of a [`Sequence`].
pub trait Collect: Sequence<Item: Element> {
    /// The items, in a new buffer.
    ///
    /// Without a filter it takes one pass and does not wait. With one it takes one pass (two unless
    /// the strategy is `single-pass`) and waits for the count. The buffer then has room for every
    /// item that was offered, unless fewer than a quarter were kept; see [`Buffer::shrink_to_fit`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[5u32, 2, 8])?;
    /// let large = values.iter().filter(cl!(|x| x > 2)).collect()?;
    /// assert_eq!(large.to_vec()?, [5, 8]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "copy", alias = "generate")]
    fn collect(self) -> Result<Buffer<Self::Item>> {
        // SAFETY: the buffer is cut to the items that were written before anything reads it.
        let allocate = |len| unsafe { self.queue().uninitialized(len) };
        let mut items = match allocate(self.positions()) {
            Err(Error::BufferTooLarge { .. } | Error::OutOfMemory { .. }) if Self::FILTERED => {
                allocate(self.count()?)
            }
            other => other,
        }?;
        let count = self.collect_into(&mut items)?;
        trim(items, count)
    }

    /// Writes the items to the start of `out`, and gives their number. It allocates no buffer, and
    /// waits only if there is a filter.
    ///
    /// If they do not fit, the error is [`Error::OutputTooShort`], and says how many there are.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut out = queue.zeroed(4)?;
    /// assert_eq!(queue.range(1..3u32).collect_into(&mut out)?, 2);
    /// assert_eq!(out.to_vec()?, [1, 2, 0, 0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn collect_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<usize> {
        if Self::FILTERED {
            return select::run(&self, &out.into());
        }
        map::run(&self, &out.into()).map(|()| self.positions())
    }
}

impl<S: Sequence<Item: Element>> Collect for S {}

/// Keeps the first `count` items, and gives back the room of the others if that is most of it.
pub(super) fn trim<T: Element>(mut items: Buffer<T>, count: usize) -> Result<Buffer<T>> {
    let room = items.len();
    items.truncate(count);
    if count < room / 4 {
        items.shrink_to_fit()?;
    }
    Ok(items)
}

//! From a sequence to memory.

use super::room::{trim, with_room};
use crate::Sequence;
use crate::engine::{map, select};
use cl_core::{Buffer, Element, Result, SliceMut};

/// Stores the items of a [`Sequence`].
pub trait Collect: Sequence<Item: Element> {
    /// The items, in a new buffer.
    ///
    /// Without a filter it takes one pass and does not wait. With one it takes one pass (two on a CPU)
    /// and waits for the count. The buffer then has room for every
    /// item that was offered, unless fewer than a quarter were kept; see [`Buffer::shrink_to_fit`].
    /// Before it takes 64 MiB or more from the driver it tries the filter on a sample, so that it takes
    /// little if little is kept.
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
        with_room(self, &[size_of::<Self::Item>()], |room| {
            // SAFETY: the buffer is cut to the items that were written before anything reads it.
            let mut items = unsafe { self.queue().uninitialized(room)? };
            let count = self.collect_into(&mut items)?;
            trim(items, count)
        })
    }

    /// Writes the items to the start of `out`, and gives their number. It allocates no buffer, and
    /// waits only if there is a filter.
    ///
    /// If they do not fit, the error is [`Error::OutputTooShort`](crate::Error), and says how many there are.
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

//! Random orders.

use super::codes::{self, Whole};
use crate::random::Philox;
use crate::{Generate, Sequence, cl};
use cl_core::{AsSliceMut, Result};

/// Puts a buffer or slice in a random order.
pub trait Shuffle: AsSliceMut {
    /// Shuffles the elements. The order depends only on `random` and the length, so it is the same
    /// on every device, and columns that are shuffled alike stay in step.
    ///
    /// It is a stable sort by the low 64 of the [`bits`](Philox::bits) at each index: it takes eight
    /// passes, needs a copy of the elements and 16 bytes for each as scratch, and does not wait.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// use cl_algorithms::random::Philox;
    /// let (mut a, mut b) = (queue.range(0..52u32).collect()?, queue.range(0..52u32).collect()?);
    /// a.shuffle(Philox::new(7))?;
    /// b.shuffle(Philox::new(7))?;
    /// assert_eq!(a.to_vec()?, b.to_vec()?);
    /// assert!(!a.to_vec()?.is_sorted());
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "random_shuffle", alias = "shuffle_copy")]
    fn shuffle(&mut self, random: Philox) -> Result<()> {
        let (items, bits) = (self.as_slice_mut(), random.bits());
        let queue = items.queue().clone();
        let keys = queue.range(0..items.len()).map(cl!(|index| {
            let [low, high, _, _] = bits(index);
            low as u64 | (high as u64) << 32
        }));
        codes::sort_values(Whole, keys, items, false)
    }
}

impl<S: AsSliceMut> Shuffle for S {}

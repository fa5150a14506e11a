//! Stores at computed indices.

use crate::engine::scatter;
use crate::{Integer, Sequence};
use cl_core::{Element, Result, SliceMut};

/// Stores a [`Sequence`] of `(index, value)` pairs.
pub trait Scatter<I: Integer, T: Element>: Sequence<Item = (I, T)> {
    /// Writes each value at its index in `out`, and leaves the other elements as they are. Where
    /// several pairs have one index, one of their values wins, whole.
    ///
    /// Numbers of 4 or 8 bytes take one pass and no scratch. Other values take two passes, and 4
    /// bytes of scratch for each element of `out` (8 from 2^31 pairs on). It waits to see a fault, except in a batch.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (places, mut out) = (queue.upload(&[3u32, 0])?, queue.zeroed(4)?);
    /// places.iter().zip(queue.range(7..9u32)).scatter(&mut out)?;
    /// assert_eq!(out.to_vec()?, [8, 0, 0, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Fault`](crate::Error::Fault) if an index is out of range. Some of the other values
    /// have then been written.
    #[doc(alias = "scatter_if")]
    #[track_caller]
    fn scatter<'o>(self, out: impl Into<SliceMut<'o, T>>) -> Result<()> {
        scatter::run(&self, out.into())
    }
}

impl<I: Integer, T: Element, S: Sequence<Item = (I, T)>> Scatter<I, T> for S {}

//! Any number of outputs for each item.

use super::expansion::Expansion;
use crate::closure::{Body, Func, cl};
use crate::{Collect, IndexedSequence, Sequence};
use cl_core::{Buffer, Element, Result, SliceMut};

/// Expands each item of an [`IndexedSequence`] into many, as joins and graph searches do.
///
/// Work is shared out by outputs, so it does not matter how uneven the counts are. A call writes
/// and scans the counts, in 8 bytes of scratch for each item, waits for their total, and then takes
/// one pass over the outputs.
pub trait FlatMap: IndexedSequence {
    /// For each item `x` in order, `output(x, i)` for each `i` in `0..count(x)`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let runs = queue.upload(&[(10u32, 2usize), (20, 0), (30, 3)])?;
    /// let all = runs.iter().flat_map(cl!(|(_, len)| len), cl!(|(first, _), i| first + i as u32))?;
    /// assert_eq!(all.to_vec()?, [10, 11, 30, 31, 32]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "expand", alias = "load_balancing_search")]
    fn flat_map<U: Element, C, B>(
        self,
        count: Func<(Self::Item,), usize, C>,
        output: Func<(Self::Item, usize), U, B>,
    ) -> Result<Buffer<U>>
    where
        C: Body<(Self::Item,), usize>,
        B: Body<(Self::Item, usize), U>,
    {
        plan(self, count)?.collect(&self, &output)
    }

    /// Writes the outputs to the start of `out`, and gives their number. If they do not fit,
    /// nothing is written, and [`Error::OutputTooShort`](crate::Error) says how many there are.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut out = queue.zeroed(4)?;
    /// let len = queue.range(0..3u32).flat_map_into(cl!(|x| x as usize), cl!(|x, _| x), &mut out)?;
    /// assert_eq!(out.slice(..len).to_vec()?, [1, 2, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn flat_map_into<'o, U: Element, C, B>(
        self,
        count: Func<(Self::Item,), usize, C>,
        output: Func<(Self::Item, usize), U, B>,
        out: impl Into<SliceMut<'o, U>>,
    ) -> Result<usize>
    where
        C: Body<(Self::Item,), usize>,
        B: Body<(Self::Item, usize), U>,
    {
        let expansion = plan(self, count)?;
        expansion.run(&self, &output, &out.into()).map(|()| expansion.len())
    }
}

impl<S: IndexedSequence> FlatMap for S {}

fn plan<S: IndexedSequence>(
    items: S,
    count: Func<(S::Item,), usize, impl Body<(S::Item,), usize>>,
) -> Result<Expansion> {
    Expansion::new(items.map(count).map(cl!(|count: usize| count as u64)).collect()?)
}

//! Any number of outputs for each item: the counts are scanned, and then the outputs made.

use crate::closure::{Body, Func};
use crate::engine::{expand, map, scan};
use crate::plan::Destination;
use crate::sequence::sink::{Sink, Word, check_room};
use crate::sequence::{DeviceLength, Positioned};
use crate::{IndexedSequence, Iterate, Sequence};
use cl_core::{Buffer, Element, Result};

/// The number of outputs that each item of a sequence makes.
pub(crate) struct Expansion {
    ends: Buffer<u64>,
    len: usize,
}

impl Expansion {
    /// Waits for the total, which stops at `usize::MAX`.
    pub(crate) fn new(mut counts: Buffer<u64>) -> Result<Self> {
        let ends = counts.as_slice_mut();
        scan::running_sums(&ends.iter(), &ends)?;
        let len = counts.len().checked_sub(1).map_or(Ok(0), |last| counts.read_at(last))?;
        Ok(Self { ends: counts, len: usize::try_from(len).unwrap_or(usize::MAX) })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Where the outputs of each item end.
    pub(crate) fn ends(&self) -> &Buffer<u64> {
        &self.ends
    }

    /// As [`run`](Self::run), into a new buffer.
    pub(crate) fn collect<S: IndexedSequence, U: Element>(
        &self,
        items: &S,
        produce: &Func<(S::Item, usize), U, impl Body<(S::Item, usize), U>>,
    ) -> Result<Buffer<U>> {
        // SAFETY: an expansion that succeeds writes every element.
        let mut outputs = unsafe { items.queue().uninitialized(self.len)? };
        self.run(items, produce, &outputs.as_slice_mut())?;
        Ok(outputs)
    }

    /// Stores what `produce` makes of each item and each number below its count.
    pub(crate) fn run<S: IndexedSequence, U: Element>(
        &self,
        items: &S,
        produce: &Func<(S::Item, usize), U, impl Body<(S::Item, usize), U>>,
        sink: &impl Sink<U>,
    ) -> Result<()> {
        assert_eq!(items.len(), self.ends.len());
        check_room(sink, self.len)?;
        if self.len == 0 {
            return Ok(());
        }
        // SAFETY: the ends never decrease, there is one for each item, and the last is the length.
        unsafe {
            expand::run(items, &self.ends.iter(), produce, sink, self.len, Destination::Nowhere)
        }
    }
}

/// As an [`Expansion`], but it never waits: it stores the first outputs that fit, and counts all.
/// `counts` is a map of `items`, which has positions.
pub(crate) fn run_bounded<S: Sequence, U: Element>(
    items: &S,
    counts: impl Sequence<Item = u64>,
    produce: &Func<(S::Item, usize), U, impl Body<(S::Item, usize), U>>,
    sink: &impl Sink<U>,
    count: Destination<'_>,
) -> Result<()> {
    let (queue, bound) = (items.queue(), items.positions());
    // SAFETY: the map writes the word, and as many ends as that says. Nothing reads the others.
    let (mut ends, word) = unsafe { (queue.uninitialized(bound)?, queue.uninitialized(1)?) };
    let (ends, length) = (ends.as_slice_mut(), DeviceLength::new(bound, Some(&word)));
    // The counts are stored first, since after a fault a second look at them could differ.
    map::run_noting(&Positioned(counts), &ends, Some(&Word(&word)))?;
    scan::running_sums(&length.cut(ends.iter()), &ends)?;
    // SAFETY: the ends never decrease, and there is one for each true position.
    unsafe { expand::run(items, &length.cut(ends.iter()), produce, sink, sink.capacity(), count) }
}

//! Filling a [`Bounded`].
//!
//! Each call is a batch of its own, so that its new length is in place before a fault is returned.
//! It first gives up the old one, whose word the pool then hands out again.

use super::Bounded;
use super::length::Length;
use crate::Sequence;
use crate::algorithms::expansion;
use crate::closure::{Body, Func, cl};
use crate::codegen::{Blame, RoomCheck};
use crate::engine::select::Rejected;
use crate::engine::{map, select};
use crate::sequence::same_queue;
use crate::sequence::sink::{Fields, Sink};
use cl_core::{Element, Fault, Queue, Result};

impl<T: Element> Bounded<T> {
    /// Replaces the elements by the items of a sequence, at the cost of
    /// [`collect_into`](crate::Collect::collect_into).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # use cl_algorithms::{Error, Fault};
    /// # let queue = Queue::best()?;
    /// let mut two = queue.bounded(2)?;
    /// let outcome = two.assign(queue.range(0..9u32).filter(cl!(|x| x > 5)));
    /// assert!(matches!(outcome, Err(Error::Fault(Fault::OutOfRoom))));
    /// assert_eq!(two.to_vec()?, [6, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "copy_if", alias = "DeviceSelect")]
    #[track_caller]
    pub fn assign(&mut self, items: impl Sequence<Item = T>) -> Result<()> {
        let (queue, blame) = (items.queue(), Blame::caller(Fault::OutOfRoom));
        same_queue(queue, self.queue())?;
        self.clear();
        queue.batch(|| {
            self.length = store(queue, &items, &self.items.as_slice_mut(), blame)?;
            Ok(())
        })
    }

    /// Replaces the elements by the first of each pair, and those of `values` by the second. Only as
    /// many fit as the smaller room takes. See [`iter_pairs`](Self::iter_pairs) for an example.
    #[doc(alias = "unzip")]
    #[track_caller]
    pub fn assign_pairs<V: Element>(
        &mut self,
        values: &mut Bounded<V>,
        pairs: impl Sequence<Item = (T, V)>,
    ) -> Result<()> {
        let (queue, blame) = (pairs.queue(), Blame::caller(Fault::OutOfRoom));
        same_queue(queue, self.queue()).and(same_queue(queue, values.queue()))?;
        self.clear();
        values.clear();
        queue.batch(|| {
            let columns = Fields::new((self.items.as_slice_mut(), values.items.as_slice_mut()));
            self.length = store(queue, &pairs, &columns, blame)?;
            values.length = self.length.clone();
            Ok(())
        })
    }

    /// Replaces the elements by `output(item, k)` for each item and each `k` below `count(item)`, as
    /// [`flat_map`](crate::FlatMap::flat_map) gives them. The items may be filtered. It reads them
    /// twice, and needs 8 bytes of scratch for each.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut all = queue.bounded(8)?;
    /// let starts = queue.upload(&[10u32, 0, 30])?;
    /// all.assign_flat_map(starts.iter(), cl!(|x| x as usize / 10), cl!(|x, k| x + k as u32))?;
    /// assert_eq!(all.to_vec()?, [10, 30, 31, 32]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    pub fn assign_flat_map<S: Sequence>(
        &mut self,
        items: S,
        count: Func<(S::Item,), usize, impl Body<(S::Item,), usize>>,
        output: Func<(S::Item, usize), T, impl Body<(S::Item, usize), T>>,
    ) -> Result<()> {
        let (queue, blame) = (items.queue(), Blame::caller(Fault::OutOfRoom));
        same_queue(queue, self.queue())?;
        let counts = items.map(count).map(cl!(|count: usize| count as u64));
        let (most, room) = (if items.positions() > 0 { usize::MAX } else { 0 }, self.room());
        self.clear();
        queue.batch(|| {
            let sink = self.items.as_slice_mut();
            self.length = Length::counted(queue, most, RoomCheck { room, blame }, |count| {
                expansion::run_bounded(&items, counts, &output, &sink, count)
            })?;
            Ok(())
        })
    }
}

/// Stores the first items that fit, and gives their number.
pub(super) fn store<S: Sequence<Item: Element>>(
    queue: &Queue,
    items: &S,
    sink: &impl Sink<S::Item>,
    blame: Blame,
) -> Result<Length> {
    let (most, room) = (items.positions(), sink.capacity());
    if !S::FILTERED && most <= room {
        return map::run(items, sink).map(|()| Length::known(most));
    }
    Length::counted(queue, most, RoomCheck { room, blame }, |count| {
        select::pack(items, sink, Rejected::Dropped, count).map(drop)
    })
}

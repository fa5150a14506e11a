//! Runs of equal keys, from and to a [`Bounded`].

use super::Bounded;
use super::length::Length;
use crate::closure::{Body, Func, cl};
use crate::codegen::{Blame, RoomCheck};
use crate::engine::by_key;
use crate::sequence::same_queue;
use crate::sequence::sink::Clipped;
use crate::{Equatable, IndexedSequence, Iterate, Sequence};
use cl_core::{Element, Fault, Result};

impl<K: Element + Equatable> Bounded<K> {
    /// As [`Runs::reduce_pairs_into_bounded`](crate::Runs::reduce_pairs_into_bounded), for these keys.
    /// If `values` differs in length, that is [`Fault::LengthMismatch`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut values) = (queue.bounded(9)?, queue.bounded(9)?);
    /// let pairs = queue.range(0..9u32).filter(cl!(|x| x > 2)).map(cl!(|x| (x / 4, x)));
    /// keys.assign_pairs(&mut values, pairs)?;
    /// let (mut groups, mut sums) = (queue.bounded(4)?, queue.bounded(4)?);
    /// keys.reduce_pairs_into_bounded(&values, cl!(|a, b| a + b), &mut groups, &mut sums)?;
    /// assert_eq!((groups.to_vec()?, sums.to_vec()?), (vec![0, 1, 2], vec![3, 22, 8]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    pub fn reduce_pairs_into_bounded<V: Element>(
        &self,
        values: &Bounded<V>,
        operator: Func<(V, V), V, impl Body<(V, V), V>>,
        keys: &mut Self,
        totals: &mut Bounded<V>,
    ) -> Result<()> {
        let queue = self.queue();
        let (unequal, full) =
            (Blame::caller(Fault::LengthMismatch), Blame::caller(Fault::OutOfRoom));
        same_queue(queue, values.queue())?;
        queue.batch(|| {
            let length = self.length.shared(&values.length, queue, unequal)?;
            let pairs = length.on_device().cut(self.items.iter().zip(values.items.iter()));
            keys.assign_runs(totals, pairs, operator, full)
        })
    }

    /// As [`Runs::run_lengths_into_bounded`](crate::Runs::run_lengths_into_bounded), for these keys.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut cells = queue.bounded(9)?;
    /// cells.assign(queue.range(0..9u32).filter(cl!(|x| x > 2)).map(cl!(|x| x / 4)))?;
    /// let (mut keys, mut lengths) = (queue.bounded(9)?, queue.bounded(9)?);
    /// cells.run_lengths_into_bounded(&mut keys, &mut lengths)?;
    /// assert_eq!(lengths.to_vec()?, [1, 4, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    pub fn run_lengths_into_bounded(
        &self,
        keys: &mut Self,
        lengths: &mut Bounded<usize>,
    ) -> Result<()> {
        let pairs = self.indexed().map(cl!(|key| (key, 1)));
        keys.assign_runs(lengths, pairs, cl!(|a, b| a + b), Blame::caller(Fault::OutOfRoom))
    }

    /// Takes the first key of each run of `pairs`, and `totals` the total of its values.
    pub(crate) fn assign_runs<V: Element>(
        &mut self,
        totals: &mut Bounded<V>,
        pairs: impl IndexedSequence<Item = (K, V)>,
        operator: Func<(V, V), V, impl Body<(V, V), V>>,
        blame: Blame,
    ) -> Result<()> {
        let (queue, room) = (pairs.queue(), self.room().min(totals.room()));
        same_queue(queue, self.queue()).and(same_queue(queue, totals.queue()))?;
        self.clear();
        totals.clear();
        queue.batch(|| {
            // A total is stored with the next run's key, so the engine goes on past the room.
            let sinks =
                (&Clipped(self.items.slice_mut(..room)), &Clipped(totals.items.slice_mut(..room)));
            self.length =
                Length::counted(queue, pairs.len(), RoomCheck { room, blame }, |count| {
                    by_key::run(pairs, &operator, sinks, count).map(drop)
                })?;
            totals.length = self.length.clone();
            Ok(())
        })
    }
}

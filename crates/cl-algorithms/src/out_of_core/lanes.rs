//! Sizing chunks, and the threads that carry them through the queues.

use super::OutOfCore;
use cl_core::{Error, Feature, Queue, Result};
use std::sync::Mutex;
use std::{panic, thread};

/// The tables and reports of a call, whatever its length.
const FIXED_BYTES: usize = 32 << 10;

/// The threads of one call, each with its queue, and the most elements that one takes at a time.
pub(super) struct Lanes<'a> {
    queues: Vec<&'a Queue>,
    pub(super) chunk_len: usize,
}

/// What one element of a chunk takes on the device, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    /// In all buffers and scratch together.
    pub(super) total: usize,
    /// In the largest of them.
    pub(super) widest: usize,
}

impl OutOfCore {
    /// Lanes for `len` elements, in chunks whose largest buffer has at most `most_bytes`.
    pub(super) fn lanes(
        &self,
        len: usize,
        each: Footprint,
        most_bytes: usize,
    ) -> Result<Lanes<'_>> {
        self.lanes_beside(0, len, each, most_bytes)
    }

    /// As [`lanes`](Self::lanes), where each chunk takes `tables` more bytes, whatever its length.
    pub(super) fn lanes_beside(
        &self,
        tables: usize,
        len: usize,
        each: Footprint,
        most_bytes: usize,
    ) -> Result<Lanes<'_>> {
        let fixed = FIXED_BYTES + tables;
        // Blocks are rounded up, and scratch has tables.
        let total = |len: usize| (len * each.total).div_ceil(8) * 9 + fixed;
        // With less room than this for each lane, a queue has only one.
        let smallest_share = total(2).max(4 * fixed);
        let mut chunk_len = len.div_ceil(self.queues.len()).min(most_bytes / each.widest);
        let mut counts = Vec::new();
        for queue in &self.queues {
            let room = self.room(queue);
            if room < total(2) {
                let (needed, limit) = (total(2) as u64, room as u64);
                return Err(Error::LimitExceeded { what: "bytes of device memory", needed, limit });
            }
            let count = if room < 3 * smallest_share { 1 } else { lane_count(queue) };
            let largest = usize::try_from(queue.device().max_allocation()).unwrap_or(usize::MAX);
            let fitting = (room / count - fixed) / 9 * 8 / each.total;
            chunk_len = chunk_len.min(fitting).min(largest / each.widest);
            counts.push(count);
        }
        // Each queue gets a first lane before any gets a second.
        let round = |n| self.queues.iter().zip(&counts).filter(move |(_, count)| n < **count);
        let queues = (0..3).flat_map(round).map(|(queue, _)| queue).collect();
        Ok(Lanes { queues, chunk_len: chunk_len.max(2) })
    }

    /// What is left of the queue's limit, and of its share of three quarters of the device.
    fn room(&self, queue: &Queue) -> usize {
        let sharing = || self.queues.iter().filter(|other| other.device() == queue.device());
        let whole = usize::try_from(queue.device().global_memory()).unwrap_or(usize::MAX);
        let spare =
            sharing().fold(whole, |left, queue| left.saturating_sub(queue.memory().in_use()));
        let usage = queue.memory();
        usage.limit().saturating_sub(usage.in_use()).min(spare / 4 * 3 / sharing().count())
    }
}

/// One lane can upload while a second computes and a third downloads. A device that shares the
/// host's memory does all three on its one queue, so there they would only take turns.
fn lane_count(queue: &Queue) -> usize {
    if queue.device().supports(Feature::UnifiedMemory) { 1 } else { 3 }
}

impl Lanes<'_> {
    /// Gives each of `jobs`, in order, to the next lane that is free. A failure drops those that
    /// have not begun.
    pub(super) fn run<J>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(&Queue, J) -> Result<()> + Sync,
    ) -> Result<()> {
        let wanted = jobs.size_hint().1.unwrap_or(usize::MAX);
        let jobs = Mutex::new(Some(jobs));
        // After a panic under the lock there are no more jobs.
        let next = || jobs.lock().ok()?.as_mut()?.next();
        let lane = |queue| {
            std::iter::from_fn(next)
                .try_for_each(|job| work(queue, job))
                .inspect_err(|_| drop(jobs.lock().map(|mut jobs| jobs.take())))
        };
        let is_serial = self.queues.iter().any(|queue| queue.device().quirks().not_thread_safe);
        let others = self.queues.iter().take(if is_serial { 1 } else { wanted }).skip(1);
        thread::scope(|scope| {
            // The others do the share of a thread that cannot be started.
            let spawn =
                |queue| thread::Builder::new().spawn_scoped(scope, move || lane(queue)).ok();
            let helpers: Vec<_> = others.copied().filter_map(spawn).collect();
            let own = lane(self.queues[0]);
            let outcomes = helpers.into_iter().map(|helper| helper.join());
            outcomes
                .map(|o| o.unwrap_or_else(|panic| panic::resume_unwind(panic)))
                .fold(own, Result::and)
        })
    }
}

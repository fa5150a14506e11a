//! Large transfers of ordinary memory, through pinned memory.
//!
//! A driver copies such memory to pinned pages on one thread, far more slowly than the bus moves
//! it on. Here several threads do. Each has two slots, and copies one while the device has the
//! other.
//!
//! OpenCL leaves it undefined what happens when one command queue changes a buffer while another
//! uses it, even in a different part. So the copies go through the buffer's own queue. Only where a
//! driver is known to allow it does each thread have its own, so that kernels can run meanwhile.

use super::Block;
use super::pinned::{Pages, is_pinned};
use super::transfer::{Blocking, Bytes, enqueue_read, enqueue_write};
use crate::driver::{Called, lock};
use crate::{Device, Event, Feature, Queue, Result};
use cl3::command_queue::{finish, flush};
use cl3::types::{cl_command_queue, cl_mem};
use std::sync::{Arc, Mutex, OnceLock};
use std::{iter, panic, thread};

/// When and how transfers are staged.
#[derive(Clone, Copy, Debug)]
pub struct Staging {
    /// The size of a slot, which is not 0.
    pub slot_bytes: usize,
    /// A thread is started for each so many bytes, and a shorter transfer is left to the driver.
    pub bytes_per_thread: usize,
    /// With 0, every transfer is left to the driver.
    pub most_threads: usize,
}

impl Staging {
    /// What a queue on `device` starts with.
    pub fn default_for(device: Device) -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
        let most_threads = if device.supports(Feature::UnifiedMemory) { 0 } else { cores.min(8) };
        Self { slot_bytes: 2 << 20, bytes_per_thread: 4 << 20, most_threads }
    }
}

/// What a queue keeps between transfers.
#[derive(Default)]
struct Kept {
    staging: Mutex<Option<Staging>>,
    idle: Mutex<Vec<Pages>>,
}

impl Queue {
    #[doc(hidden)]
    pub fn set_staging(&self, staging: Staging) {
        assert!(staging.slot_bytes > 0 && staging.bytes_per_thread > 0);
        *lock(&self.extension_state().get::<Kept>().staging) = Some(staging);
        self.free_staging();
    }

    pub(super) fn free_staging(&self) {
        lock(&self.extension_state().get::<Kept>().idle).clear();
    }
}

/// One staged transfer.
pub(super) struct Plan<'a> {
    queue: &'a Queue,
    kept: Arc<Kept>,
    slot_bytes: usize,
    threads: usize,
}

/// A buffer that the threads of a transfer share.
#[derive(Clone, Copy)]
struct Shared(cl_mem);

// SAFETY: OpenCL objects may be used from any thread.
unsafe impl Sync for Shared {}

impl Shared {
    fn at(&self, offset: usize) -> (cl_mem, usize) {
        (self.0, offset)
    }
}

/// `None` where the driver's own call does as well.
pub(super) fn plan<'a>(queue: &'a Queue, host: &[&Bytes]) -> Option<Plan<'a>> {
    let (device, kept) = (queue.device(), queue.extension_state().get::<Kept>());
    let staging = lock(&kept.staging).unwrap_or_else(|| Staging::default_for(device));
    let bytes: usize = host.iter().map(|part| part.len()).sum();
    let threads = (bytes / staging.bytes_per_thread).min(staging.most_threads);
    let threads = if device.quirks().not_thread_safe { threads.min(1) } else { threads };
    let gains = threads > 0 && !host.iter().all(|part| is_pinned(device, part));
    gains.then_some(Plan { queue, kept, slot_bytes: staging.slot_bytes, threads })
}

impl Plan<'_> {
    /// After the queue's work, copies `parts` end to end to `block`, from byte `offset` on.
    ///
    /// # Safety
    /// The range is inside `block`, and no work that is queued meanwhile uses it.
    pub(super) unsafe fn upload(self, place: (&Block, usize), parts: &[&Bytes]) -> Result<()> {
        let (memory, slot_bytes) = (Shared(place.0.raw()), self.slot_bytes);
        let pieces = parts.iter().flat_map(|part| part.chunks(slot_bytes));
        self.share_out(place, pieces, |lane, pieces| {
            for (turn, (offset, piece)) in pieces.enumerate() {
                let slot = lane.pages.part(turn % 2 * slot_bytes, piece.len());
                // SAFETY: the copy that last used this slot was waited for in the last turn. The
                // pages outlive the new one, and the caller vouches for the range.
                unsafe {
                    (*slot).copy_from_slice(piece);
                    lane.wait()?;
                    enqueue_write(lane.commands(), memory.at(offset), slot, Blocking::No)?;
                }
                lane.send()?;
            }
            lane.wait()
        })
    }

    /// After the queue's work, fills `host` from `block`, from byte `offset` on.
    ///
    /// # Safety
    /// The range is inside `block`, and no work that is queued meanwhile writes to it.
    pub(super) unsafe fn download(self, place: (&Block, usize), host: &mut Bytes) -> Result<()> {
        let (memory, slot_bytes) = (Shared(place.0.raw()), self.slot_bytes);
        self.share_out(place, host.chunks_mut(slot_bytes), |lane, pieces| {
            let mut arrived = None;
            // SAFETY: it is only called for a slot whose copy was waited for.
            let deliver = |(slot, piece): (*mut Bytes, &mut Bytes)| unsafe {
                piece.copy_from_slice(&*slot);
            };
            for (turn, (offset, piece)) in pieces.enumerate() {
                let slot = lane.pages.part(turn % 2 * slot_bytes, piece.len());
                // SAFETY: this slot was delivered in the last turn. The pages outlive the copy,
                // and the caller vouches for the range.
                unsafe { enqueue_read(lane.commands(), memory.at(offset), slot, Blocking::No)? };
                lane.send()?;
                arrived.replace((slot, piece)).into_iter().for_each(deliver);
                lane.wait()?;
            }
            arrived.into_iter().for_each(deliver);
            Ok(())
        })
    }

    /// Runs `carry` on each thread. They all draw from `pieces`, which come with their offsets.
    fn share_out<P: AsRef<Bytes>>(
        &self,
        (block, mut offset): (&Block, usize),
        pieces: impl Iterator<Item = P> + Send,
        carry: impl Fn(&mut Lane<'_>, &mut dyn Iterator<Item = (usize, P)>) -> Result<()> + Sync,
    ) -> Result<()> {
        let device = self.queue.device();
        let in_queue = (!device.quirks().shares_buffers_among_queues).then_some(self.queue);
        if in_queue.is_none() {
            self.queue.event()?.wait()?;
        }
        let pieces = Mutex::new(pieces.map(move |piece| {
            let start = offset;
            offset += piece.as_ref().len();
            (start, piece)
        }));
        let bytes = self.queue.pool().checked_bytes(2, self.slot_bytes)?;
        let work = || {
            let idle = lock(&self.kept.idle).pop().filter(|idle| idle.len() == bytes);
            let pages = idle.map_or_else(|| Pages::new(device, bytes), Ok)?;
            let mut lane = Lane { pages, in_queue, last_copy: None };
            let outcome = carry(&mut lane, &mut iter::from_fn(|| lock(&pieces).next()));
            match outcome {
                Ok(()) => lock(&self.kept.idle).push(lane.pages),
                Err(_) => lane.abandon(block),
            }
            outcome
        };
        thread::scope(|scope| {
            // The others do the share of a thread that cannot be started.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..self.threads).filter_map(spawn).collect();
            let own = work();
            let join = |helper: thread::ScopedJoinHandle<'_, _>| helper.join();
            let outcomes = helpers.into_iter().map(join);
            outcomes
                .map(|o| o.unwrap_or_else(|panic| panic::resume_unwind(panic)))
                .fold(own, Result::and)
        })
    }
}

/// One thread's slots, and the way that its copies go.
struct Lane<'a> {
    pages: Pages,
    /// Without one, the copies go through the pages' own command queue.
    in_queue: Option<&'a Queue>,
    last_copy: Option<Event>,
}

impl Lane<'_> {
    fn commands(&self) -> cl_command_queue {
        self.in_queue.map_or(self.pages.commands(), Queue::raw)
    }

    /// Starts the copy that was just queued.
    fn send(&mut self) -> Result<()> {
        match self.in_queue {
            Some(queue) => queue.event().map(|copied| self.last_copy = Some(copied)),
            None => flush(self.commands()).called("clFlush"),
        }
    }

    /// Waits for the copies that were sent.
    fn wait(&mut self) -> Result<()> {
        match self.in_queue {
            Some(_) => self.last_copy.take().map_or(Ok(()), |copied| copied.wait()),
            None => finish(self.commands()).called("clFinish"),
        }
    }

    /// After a failure, when a copy to or from `block` may still be running.
    fn abandon(self, block: &Block) {
        match self.in_queue {
            Some(queue) if queue.drain() => {}
            Some(queue) => queue.strand(Box::new(self.pages)),
            // The pages are unmapped behind the copy, in the same command queue.
            None => block.retire(),
        }
    }
}

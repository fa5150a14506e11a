//! The memory through which the tiles of a single-pass launch tell each other their totals.
//!
//! A queue keeps one table for all its launches. Each launch has a new epoch, which makes the
//! entries of earlier ones stale, so no launch has to be preceded by one that clears it.

use cl_core::internal::Block;
use cl_core::{Queue, Result};
use std::sync::{Arc, Mutex, PoisonError};

/// Words before the first entry, which give the ticket counter a cache line of its own.
pub(super) const HEADER_WORDS: usize = 16;

#[derive(Clone)]
pub(super) struct PublishedTotals {
    pub(super) memory: Arc<Block>,
    pub(super) epoch: u32,
    words: usize,
}

impl PublishedTotals {
    /// A table of at least `words` for one launch.
    pub(super) fn take(queue: &Queue, words: usize) -> Result<Self> {
        let kept = queue.extension_state().get::<Mutex<Option<Self>>>();
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        let mut table = match kept.take() {
            Some(table) if table.words >= words && table.epoch < u32::MAX => table,
            _ => {
                let words = words.next_power_of_two();
                Self { memory: Arc::new(queue.zeroed::<u64>(words)?.into_block()), words, epoch: 0 }
            }
        };
        table.epoch += 1;
        Ok(kept.insert(table).clone())
    }
}

//! The memory through which the tiles of a single-pass launch tell each other their totals.
//!
//! A queue keeps one board for all its launches. Each launch has a new epoch, which makes the
//! entries of earlier ones stale, so no launch has to be preceded by one that clears it.

use super::Call;
use cl_core::internal::Block;
use cl_core::{Arg, Queue, Result};
use std::sync::{Arc, Mutex, PoisonError};

/// Words before the first entry, which give the ticket counter a cache line of its own.
const HEADER_WORDS: usize = 16;

#[derive(Clone)]
pub(crate) struct Board {
    memory: Arc<Block>,
    words: usize,
    epoch: u32,
}

impl Board {
    /// A board for one launch over `tiles` tiles.
    pub(crate) fn take(queue: &Queue, tiles: usize, total_bytes: usize) -> Result<Self> {
        let words = HEADER_WORDS + tiles * total_bytes.div_ceil(4);
        let kept = queue.extension_state().get::<Mutex<Option<Self>>>();
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        let mut board = match kept.take() {
            Some(board) if board.words >= words && board.epoch < u32::MAX => board,
            _ => {
                let words = words.next_power_of_two();
                Self { memory: Arc::new(queue.zeroed::<u64>(words)?.into_block()), words, epoch: 0 }
            }
        };
        board.epoch += 1;
        Ok(kept.insert(board).clone())
    }

    /// The `BOARD_PARAMETERS`.
    pub(crate) fn args<'a>(&'a self, call: &'a Call<'_>) -> [Arg<'a>; 2] {
        [call.arg(&self.memory), Arg::value(self.epoch)]
    }
}

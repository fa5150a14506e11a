//! The length of a [`Bounded`](super::Bounded).

use crate::codegen::{Blame, RoomCheck, Stage};
use crate::engine::map;
use crate::plan::Destination;
use crate::sequence::{DeviceLength, Shorter};
use cl_core::{Buffer, Queue, Result};
use std::sync::Arc;

/// A word is written once, by the call that makes it. So no kernel sees it change, and columns that
/// were filled together can share one.
#[derive(Clone)]
pub(super) struct Length {
    bound: usize,
    word: Option<Arc<Buffer<u64>>>,
}

impl Length {
    pub(super) fn known(len: usize) -> Self {
        Self { bound: len, word: None }
    }

    /// The length that `store` counts, of at most `most` items. It is a fault if that passes `room`.
    /// `store` has to write the count, unless `most` is 0.
    pub(super) fn counted(
        queue: &Queue,
        most: usize,
        room: RoomCheck,
        store: impl FnOnce(Destination<'_>) -> Result<()>,
    ) -> Result<Self> {
        if most == 0 {
            return Ok(Self::known(0));
        }
        // SAFETY: it is dropped unless `store` succeeds, and so writes it.
        let word = unsafe { queue.uninitialized(1)? };
        store(Destination::Length(&word, (most > room.room).then_some(&room as &dyn Stage)))?;
        Ok(Self { bound: most.min(room.room), word: Some(Arc::new(word)) })
    }

    /// The lesser of the two. It is a fault if they differ.
    pub(super) fn shared(&self, other: &Self, queue: &Queue, blame: Blame) -> Result<Self> {
        let words = [self, other].map(|length| length.word.as_ref().map(Arc::as_ptr));
        if self.bound == other.bound && words[0] == words[1] {
            return Ok(self.clone());
        }
        // SAFETY: the map writes it.
        let mut word = unsafe { queue.uninitialized(1)? };
        map::run(
            &Shorter(queue, [self.on_device(), other.on_device()], blame),
            &word.as_slice_mut(),
        )?;
        Ok(Self { bound: self.bound.min(other.bound), word: Some(Arc::new(word)) })
    }

    pub(super) fn on_device(&self) -> DeviceLength<'_> {
        DeviceLength::new(self.bound, self.word.as_deref())
    }

    pub(super) fn read(&self, queue: &Queue) -> Result<usize> {
        match &self.word {
            Some(word) => Ok(word.read_at(0)?.min(self.bound as u64) as usize),
            None => queue.check_batch().map(|()| self.bound),
        }
    }
}

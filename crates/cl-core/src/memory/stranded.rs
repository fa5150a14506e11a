//! Host memory that a copy may still be using, because every way to wait for it has failed.

use crate::Queue;
use crate::driver::lock;
use std::sync::Mutex;

/// What a queue holds until it is next known to be idle. If it never is, the memory leaks.
#[derive(Default)]
pub(crate) struct Stranded(Mutex<Vec<Box<dyn Send>>>);

impl Stranded {
    /// Frees what was stranded before the call, if `finish` succeeds.
    pub(crate) fn free_after<E>(&self, finish: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let earlier = std::mem::take(&mut *lock(&self.0));
        finish().inspect_err(|_| lock(&self.0).extend(earlier))
    }
}

impl Drop for Stranded {
    fn drop(&mut self) {
        lock(&self.0).drain(..).for_each(std::mem::forget);
    }
}

impl Queue {
    /// For a copy whose event has failed: waits for the whole queue instead, and tells whether the
    /// copy is now known to have let go of its memory.
    #[must_use]
    pub(super) fn drain(&self) -> bool {
        let report = |error: &_| tracing::warn!(%error, "the queue of a failed copy failed too");
        self.finish().inspect_err(report).is_ok()
    }

    /// Keeps `memory` until the work that is queued now has ended.
    pub(super) fn strand(&self, memory: Box<dyn Send>) {
        lock(&self.stranded().0).push(memory);
    }
}

//! Counts the driver calls that can block.

use std::cell::Cell;

thread_local! {
    static WAITS: Cell<u64> = const { Cell::new(0) };
}

/// How many driver calls this thread has made that can wait for a device: those that finish a
/// queue, wait for an event, or read, write or map memory from the host. A loop that leaves the
/// count as it was never waited.
pub fn wait_count() -> u64 {
    WAITS.get()
}

pub(crate) fn note(call: &str) {
    let can_wait = match call.strip_prefix("clEnqueue") {
        Some(command) => ["Read", "Write", "Map"].iter().any(|verb| command.starts_with(verb)),
        None => matches!(call, "clFinish" | "clWaitForEvents"),
    };
    if can_wait {
        count();
    }
}

/// For a wait that takes the place of such a call.
pub(crate) fn count() {
    WAITS.set(WAITS.get() + 1);
}

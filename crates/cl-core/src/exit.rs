//! Waiting for PoCL before the process exits.
//!
//! An exit need not drop a queue, but it destroys LLVM's static data, and PoCL crashes if its
//! threads are still compiling a kernel. An `atexit` handler comes too late for the data that this
//! very compilation made. The destructors of thread-local values come before all handlers.

use crate::driver::Handle;
use std::cell::RefCell;
use std::sync::{Arc, Weak};

thread_local! {
    static USED: Queues = const { Queues(RefCell::new(Vec::new())) };
}

struct Queues(RefCell<Vec<Weak<Handle>>>);

/// Makes this thread wait for the command queue when it ends or exits, if the queue still lives.
pub(crate) fn finish_with_thread(commands: &Arc<Handle>) {
    // A thread that is already ending has no list.
    _ = USED.try_with(|Queues(used)| {
        let mut used = used.borrow_mut();
        if !used.iter().any(|known| known.as_ptr() == Arc::as_ptr(commands)) {
            used.retain(|known| known.strong_count() > 0);
            used.push(Arc::downgrade(commands));
        }
    });
}

impl Drop for Queues {
    fn drop(&mut self) {
        for commands in self.0.get_mut().iter().filter_map(Weak::upgrade) {
            // The queue's owner meets a failure at its own next wait.
            _ = cl3::command_queue::finish(commands.raw());
        }
    }
}

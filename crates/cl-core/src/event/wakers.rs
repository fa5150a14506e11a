//! Waking the tasks that await an event.
//!
//! A waker may run any code, but a driver's callback must return promptly and may not wait for
//! OpenCL. So the callback only posts to one thread of ours, which does the waking.

use crate::Result;
use crate::driver::{Called, Handle, lock};
use cl3::event::{CL_COMPLETE, set_event_callback};
use cl3::types::cl_event;
use std::ffi::c_void;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::task::Waker;
use std::{mem, panic, thread};

static ENDED: LazyLock<Sender<Arc<Wakers>>> = LazyLock::new(|| {
    let (sender, ended) = channel::<Arc<Wakers>>();
    let wake_all = move || {
        for wakers in ended {
            let waiting = mem::take(&mut *lock(&wakers.waiting));
            // One waker's panic must not leave every other task asleep.
            waiting.into_iter().for_each(|waker| drop(panic::catch_unwind(|| waker.wake())));
        }
    };
    thread::Builder::new().name("clkit-wake".into()).spawn(wake_all).expect("a thread can start");
    sender
});

/// The tasks that await one event.
#[derive(Debug, Default)]
pub(super) struct Wakers {
    waiting: Mutex<Vec<Waker>>,
    has_callback: Mutex<bool>,
}

impl Wakers {
    /// Wakes `waker` when `event` ends, unless it has ended by the time this returns.
    pub(super) fn add(self: &Arc<Self>, event: &Handle, waker: &Waker) -> Result<()> {
        let mut waiting = lock(&self.waiting);
        if !waiting.iter().any(|known| known.will_wake(waker)) {
            waiting.push(waker.clone());
        }
        drop(waiting);

        let mut has_callback = lock(&self.has_callback);
        if !*has_callback {
            LazyLock::force(&ENDED);
            let wakers = Arc::into_raw(self.clone());
            set_event_callback(event.raw(), CL_COMPLETE, post, wakers.cast_mut().cast())
                // SAFETY: the driver refused the callback, so its reference is still ours.
                .inspect_err(|_| drop(unsafe { Arc::from_raw(wakers) }))
                .called("clSetEventCallback")?;
            *has_callback = true;
        }
        Ok(())
    }
}

extern "C" fn post(_: cl_event, _: i32, wakers: *mut c_void) {
    // SAFETY: `add` gave up this reference, and the driver calls back once.
    let wakers = unsafe { Arc::from_raw(wakers.cast::<Wakers>()) };
    // The thread never ends, so the post cannot fail.
    drop(ENDED.send(wakers));
}

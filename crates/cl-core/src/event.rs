//! Points in a queue that can be waited for.

mod wakers;

use self::wakers::Wakers;
use crate::driver::{Called, Handle, number};
use crate::{Device, Queue, Result};
use cl3::command_queue::{enqueue_barrier_with_wait_list, enqueue_marker_with_wait_list};
use cl3::event::{self as driver, CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};
use std::pin::Pin;
use std::ptr;
use std::sync::Arc;
use std::task::{Context, Poll};

/// The end of the work that a queue held when [`Queue::event`] was called.
///
/// An event is a [`Future`], which any executor can run.
#[derive(Clone, Debug)]
pub struct Event {
    pub(crate) handle: Arc<Handle>,
    device: Device,
    wakers: Arc<Wakers>,
}

impl Event {
    pub(crate) fn new(handle: Handle, device: Device) -> Self {
        Self { handle: Arc::new(handle), device, wakers: Arc::default() }
    }

    /// Waits for the work.
    pub fn wait(&self) -> Result<()> {
        driver::wait_for_events(&[self.handle.raw()]).called("clWaitForEvents")
    }

    /// Whether the work has ended. It is an error if the work failed.
    pub fn is_complete(&self) -> Result<bool> {
        let state = driver::get_event_data(self.handle.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS);
        match number::<i32>(state.called("clGetEventInfo")?) {
            code if code < 0 => Err(code).called("a queued command"),
            state => Ok(state == CL_COMPLETE),
        }
    }
}

impl Future for Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        if self.is_complete()? {
            return Poll::Ready(Ok(()));
        }
        self.wakers.add(&self.handle, context.waker())?;
        // The work may have ended just before the waker was added.
        if self.is_complete()? { Poll::Ready(Ok(())) } else { Poll::Pending }
    }
}

impl Queue {
    /// Marks the end of the work queued so far, and sends that work to the device.
    pub fn event(&self) -> Result<Event> {
        // SAFETY: the wait list is empty, and the new event's reference is ours.
        let handle = unsafe {
            let raw = enqueue_marker_with_wait_list(self.raw(), 0, ptr::null());
            Handle::created(raw, "clEnqueueMarkerWithWaitList", driver::release_event)?
        };
        self.flush()?;
        Ok(Event::new(handle, self.device()))
    }

    /// Holds back later work until `event`. The host waits only if that is on another device.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        if event.device != self.device() {
            return event.wait();
        }
        // SAFETY: the list is one live event of this queue's context. The barrier's own event is
        // ours to release.
        unsafe {
            let raw = enqueue_barrier_with_wait_list(self.raw(), 1, &event.handle.raw());
            Handle::created(raw, "clEnqueueBarrierWithWaitList", driver::release_event).map(drop)
        }
    }
}

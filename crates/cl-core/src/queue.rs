//! In-order command queues.

use crate::driver::{Called, Handle, lock};
use crate::extensions::Extensions;
use crate::memory::{Pool, Stranded};
use crate::profile::Profiler;
use crate::{Device, Result};
use cl3::command_queue as driver;
use cl3::types::{cl_command_queue, cl_event};
use std::fmt;
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, Weak};

/// An in-order queue of work on one device, with a pool of device memory.
///
/// Calls return once their work is queued, unless they give a result to the host. Clones are the
/// same queue, and threads may share it. Dropping the last clone and the last of its buffers
/// waits for the work to end. On PoCL, which would crash at the exit, so does the end of a thread
/// that launched kernels on it.
#[derive(Clone)]
pub struct Queue(Arc<Inner>);

struct Inner {
    device: Device,
    commands: Arc<Commands>,
    pool: Arc<Pool>,
    profiler: Option<Profiler>,
    stranded: Stranded,
    extensions: Extensions,
}

/// Tells a queue from all others, without keeping it alive.
pub(crate) struct QueueId(Weak<Inner>);

impl QueueId {
    pub(crate) fn is(&self, queue: &Queue) -> bool {
        self.0.as_ptr() == Arc::as_ptr(&queue.0)
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

struct Commands {
    handle: Arc<Handle>,
    /// Never for an adopted queue, whose work may wait for its owner.
    crashes_at_exit: bool,
}

impl Queue {
    /// A new queue on [`Device::best`]: a GPU if there is one, unless `CLKIT_DEVICE` says otherwise.
    pub fn best() -> Result<Self> {
        Self::new(Device::best()?)
    }

    /// A new queue on `device`.
    pub fn new(device: Device) -> Result<Self> {
        let profiled = Profiler::is_wanted();
        Self::over(device, Commands::for_device(device, profiled)?, profiled)
    }

    /// A new queue that times each kernel on the device, for [`take_profile`](Self::take_profile).
    ///
    /// Each time is also a `tracing` event of the target `cl_core::profile`, at the level `TRACE`.
    /// While a subscriber listens to those, [`new`](Self::new) makes profiled queues too.
    pub fn profiled(device: Device) -> Result<Self> {
        Self::over(device, Commands::for_device(device, true)?, true)
    }

    /// `commands` is an in-order command queue of `device`, in its context.
    pub(crate) fn adopted(device: Device, commands: Handle, profiled: bool) -> Result<Self> {
        Self::over(
            device,
            Arc::new(Commands { handle: commands.into(), crashes_at_exit: false }),
            profiled,
        )
    }

    fn over(device: Device, commands: Arc<Commands>, profiled: bool) -> Result<Self> {
        device.require_basics()?;
        Ok(Self(Arc::new(Inner {
            device,
            commands,
            pool: Pool::new(device)?,
            profiler: profiled.then(|| Profiler::new(device)),
            stranded: Stranded::default(),
            extensions: Extensions::default(),
        })))
    }

    /// The device that runs the work.
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// Sends the queued work to the device without waiting for it.
    pub fn flush(&self) -> Result<()> {
        driver::flush(self.raw()).called("clFlush")
    }

    /// Waits for all queued work.
    pub fn finish(&self) -> Result<()> {
        let _span = tracing::trace_span!("finish").entered();
        self.0.finish()
    }

    /// Queues a fill. `enqueue` is given the call's last argument, the place for its event.
    pub(crate) fn fill_with(
        &self,
        enqueue: impl FnOnce(*mut cl_event) -> Result<()>,
    ) -> Result<()> {
        let mut event = null_mut();
        enqueue(if self.device().quirks().fills_need_events {
            &raw mut event
        } else {
            null_mut()
        })?;
        if !event.is_null() {
            // SAFETY: the fill made the event, so its one reference is ours.
            drop(unsafe { Handle::new(event, cl3::event::release_event) });
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn extension_state(&self) -> &Extensions {
        &self.0.extensions
    }

    pub(crate) fn id(&self) -> QueueId {
        QueueId(Arc::downgrade(&self.0))
    }

    pub(crate) fn raw(&self) -> cl_command_queue {
        self.0.commands.handle.raw()
    }

    /// Notes that this thread has queued a kernel.
    pub(crate) fn note_launch(&self) {
        if self.0.commands.crashes_at_exit {
            crate::exit::finish_with_thread(&self.0.commands.handle);
        }
    }

    pub(crate) fn profiler(&self) -> Option<&Profiler> {
        self.0.profiler.as_ref()
    }

    pub(crate) fn stranded(&self) -> &Stranded {
        &self.0.stranded
    }

    pub(crate) fn pool(&self) -> &Arc<Pool> {
        &self.0.pool
    }
}

impl Commands {
    /// Where several command queues cannot launch at once, all queues of a device share one. That
    /// only orders more than was asked for.
    fn for_device(device: Device, profiled: bool) -> Result<Arc<Self>> {
        if !device.quirks().aborts_on_parallel_queues {
            return Self::new(device, profiled).map(Arc::new);
        }
        let shared = device.extension_state().get::<Mutex<Weak<Self>>>();
        let mut shared = lock(&shared);
        if let Some(commands) = shared.upgrade() {
            return Ok(commands);
        }
        Self::new(device, true).map(Arc::new).inspect(|commands| *shared = Arc::downgrade(commands))
    }

    #[allow(deprecated, reason = "its successor needs OpenCL 2.0")]
    fn new(device: Device, profiled: bool) -> Result<Self> {
        let properties = if profiled { driver::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        // SAFETY: the context was made for this device, and the new queue's reference is ours.
        let commands = unsafe {
            let raw = driver::create_command_queue(device.context()?, device.id(), properties);
            Handle::created(raw, "clCreateCommandQueue", driver::release_command_queue)?
        };
        Ok(Self { handle: commands.into(), crashes_at_exit: device.quirks().crashes_at_exit })
    }
}

impl Inner {
    fn finish(&self) -> Result<()> {
        self.stranded
            .free_after(|| driver::finish(self.commands.handle.raw()).called("clFinish"))?;
        self.profiler.iter().for_each(Profiler::collect);
        Ok(())
    }
}

impl Drop for Inner {
    /// Some drivers crash when the process exits with work still queued.
    fn drop(&mut self) {
        if let Err(error) = self.finish() {
            tracing::warn!(%error, "a queue was dropped with failed work");
        }
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Queue {}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue").field("device", &self.device()).finish_non_exhaustive()
    }
}

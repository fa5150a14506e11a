//! OpenCL's own handles, to share queues, memory and events with other code.
//!
//! Each `from_raw` retains what it is given, so the caller keeps its own reference and may release
//! it at any time. Each `as_raw` lends a handle for as long as its owner lives. The aliases here
//! are the types that `opencl3`, `ocl` and `cl-sys` use.

use crate::driver::{Called, Handle, number, require_callable};
use crate::memory::Block;
use crate::{Buffer, Device, Element, Error, Event, Queue, Result};
use cl3::{command_queue, context, event, memory};
use std::ffi::c_void;

/// A `cl_context`.
pub type RawContext = *mut c_void;
/// A `cl_device_id`.
pub type RawDevice = *mut c_void;
/// A `cl_event`.
pub type RawEvent = *mut c_void;
/// A `cl_mem`.
pub type RawMemory = *mut c_void;
/// A `cl_command_queue`.
pub type RawQueue = *mut c_void;

impl Device {
    /// `device` within the caller's `context`, where its queues can share memory and events with
    /// the caller's. Like every `Device` it lives as long as the process, and so then does the
    /// context. The same handles always give the same `Device`.
    ///
    /// # Safety
    /// `context` is a live `cl_context`.
    pub unsafe fn from_raw(context: RawContext, device: RawDevice) -> Result<Self> {
        require_callable()?;
        not_null("context", context)?;
        let devices = context::get_context_data(context, context::CL_CONTEXT_DEVICES);
        let devices = crate::driver::numbers::<usize>(devices.called("clGetContextInfo")?);
        if !devices.contains(&device.addr()) {
            return refuse("device", "it is not a device of the context");
        }
        // SAFETY: the context is live, and keeps its device alive.
        unsafe { Self::in_context(context, device) }
    }

    /// The `cl_device_id`.
    pub fn as_raw(self) -> RawDevice {
        self.id()
    }

    /// The `cl_context` of all its queues, memory and programs.
    pub fn raw_context(self) -> Result<RawContext> {
        self.context()
    }
}

impl Queue {
    /// Queues work on the caller's command queue, in order with the caller's own commands. Its
    /// device is as [`Device::from_raw`] gives it.
    ///
    /// An out-of-order queue is refused. Make a [`Queue::new`] on `Device::from_raw` beside it, and
    /// order the two with [`Event::from_raw`] and [`Event::as_raw`].
    ///
    /// # Safety
    /// `queue` is a live `cl_command_queue`, and stays in order.
    pub unsafe fn from_raw(queue: RawQueue) -> Result<Self> {
        require_callable()?;
        use command_queue::*;
        not_null("queue", queue)?;
        let get = |name| get_command_queue_data(queue, name).called("clGetCommandQueueInfo");
        let properties = number::<u64>(get(CL_QUEUE_PROPERTIES)?);
        if properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            return refuse(
                "queue",
                "it runs out of order; use `Queue::new(Device::from_raw(context, device)?)`, and \
                 order the two queues with events",
            );
        }
        let (context, device) = (pointer(get(CL_QUEUE_CONTEXT)?), pointer(get(CL_QUEUE_DEVICE)?));
        // SAFETY: the queue is live, and keeps its context and device alive.
        let (device, handle) = unsafe {
            let device = Device::in_context(context, device)?;
            let (retain, release) = (retain_command_queue, release_command_queue);
            (device, Handle::retained(queue, "clRetainCommandQueue", retain, release)?)
        };
        Self::adopted(device, handle, properties & CL_QUEUE_PROFILING_ENABLE != 0)
    }

    /// The `cl_command_queue`. It runs in order.
    pub fn as_raw(&self) -> RawQueue {
        self.raw()
    }
}

impl<T: Element> Buffer<T> {
    /// The first `len` elements of the caller's memory, as a buffer of `queue`. Nothing is copied,
    /// and the memory never enters the pool.
    ///
    /// It is an error if the memory is too small, is misaligned, is an image, is not for kernels to
    /// both read and write, or belongs to another context.
    ///
    /// # Safety
    /// - `memory` is a live `cl_mem`, whose first `len` elements are valid values of `T`.
    /// - While the buffer lives, and until the work queued on it has ended, every other use of that
    ///   memory is ordered with the work of `queue`, and leaves valid values there.
    /// - No other `Buffer` over the same memory is given to a call together with this one.
    pub unsafe fn from_raw(queue: &Queue, memory: RawMemory, len: usize) -> Result<Self> {
        use memory::*;
        const { assert!(size_of::<T>() > 0, "a buffer's elements cannot be empty") };
        not_null("memory", memory)?;
        let get = |name| get_mem_object_data(memory, name).called("clGetMemObjectInfo");
        if number::<u32>(get(CL_MEM_TYPE)?) != CL_MEM_OBJECT_BUFFER {
            return refuse("memory", "it is an image or a pipe, not a buffer");
        }
        if pointer(get(CL_MEM_CONTEXT)?) != queue.device().context()? {
            return refuse(
                "memory",
                "it is of another context than the queue; see `Queue::from_raw`",
            );
        }
        if number::<u64>(get(CL_MEM_FLAGS)?) & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) != 0 {
            return refuse(
                "memory",
                "kernels must be able to read and write it (CL_MEM_READ_WRITE)",
            );
        }
        // A CPU runtime works in the caller's own host memory, wherever that starts.
        let align = align_of::<T>();
        if !number::<usize>(get(CL_MEM_HOST_PTR)?).is_multiple_of(align) {
            return refuse("memory", format!("its host pointer is not a multiple of {align}"));
        }
        let (bytes, size) = (number::<usize>(get(CL_MEM_SIZE)?), size_of::<T>());
        if len > bytes / size {
            return refuse(
                "len",
                format!("{bytes} bytes do not hold {len} elements of {size} bytes"),
            );
        }
        // SAFETY: the memory is live. It was seen to fit, and the caller vouches for its contents.
        unsafe {
            let handle = Handle::retained(
                memory,
                "clRetainMemObject",
                retain_mem_object,
                release_mem_object,
            )?;
            Ok(Self::from_block(queue, Block::foreign(handle, len * size), len))
        }
    }

    /// The `cl_mem`, which may be longer than the elements. Do not use it once the buffer is
    /// dropped, even if it was retained: the pool hands it out again.
    pub fn as_raw(&self) -> RawMemory {
        self.as_slice().location().0.raw()
    }
}

impl Event {
    /// The caller's event, for [`Queue::wait_for`]. It is an error if it belongs to another context
    /// than `device` does. The queue that made it is flushed, so that it will end.
    ///
    /// # Safety
    /// `event` is a live `cl_event`. If it has not ended, its queue is live too.
    pub unsafe fn from_raw(device: Device, event: RawEvent) -> Result<Self> {
        use event::*;
        not_null("event", event)?;
        let get = |name| get_event_data(event, name).called("clGetEventInfo").map(pointer);
        if get(CL_EVENT_CONTEXT)? != device.context()? {
            return refuse(
                "event",
                "it is of another context than the device; see `Device::from_raw`",
            );
        }
        // A user event has no queue.
        let queue = get(CL_EVENT_COMMAND_QUEUE)?;
        let pending = get_event_data(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        if !queue.is_null() && number::<i32>(pending.called("clGetEventInfo")?) == CL_QUEUED {
            command_queue::flush(queue).called("clFlush")?;
        }
        // SAFETY: the event is live.
        let handle =
            unsafe { Handle::retained(event, "clRetainEvent", retain_event, release_event)? };
        Ok(Self::new(handle, device))
    }

    /// The `cl_event`, for the wait list of a command in the same context.
    pub fn as_raw(&self) -> RawEvent {
        self.handle.raw()
    }
}

/// The handle in an info query.
fn pointer(bytes: Vec<u8>) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(number(bytes))
}

fn not_null(name: &'static str, handle: *mut c_void) -> Result<()> {
    if handle.is_null() { refuse(name, "it is null") } else { Ok(()) }
}

fn refuse<T>(name: &'static str, problem: impl Into<String>) -> Result<T> {
    Err(Error::InvalidArgument { name, problem: problem.into() })
}

//! What clkit's own tests use to make the driver fail, and to see leaks and unwritten memory.

pub use crate::device::Model;
use crate::{Buffer, Element, Queue, Result};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

/// Is given the name of a driver call, and may answer with a status that it fails with.
pub type Interceptor = fn(&'static str) -> Option<i32>;

/// Every byte of a [poisoned](poison_new_buffers) buffer. It is no valid `bool`.
pub const POISON: u8 = 0xA5;

static INTERCEPTOR: RwLock<Option<Interceptor>> = RwLock::new(None);
pub(crate) static HANDLES: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
struct Poisons(AtomicBool);

/// Shows `interceptor` the driver calls of all threads, except releases. A command that it fails is
/// never queued, and an object whose creation it fails is released.
pub fn intercept(interceptor: Option<Interceptor>) {
    *INTERCEPTOR.write().unwrap_or_else(PoisonError::into_inner) = interceptor;
}

/// How many references to OpenCL objects this process holds through cl-core.
pub fn live_handles() -> usize {
    HANDLES.load(Relaxed)
}

/// Makes `queue` fill each new buffer and all scratch with [`POISON`].
pub fn poison_new_buffers(queue: &Queue) {
    queue.extension_state().get::<Poisons>().0.store(true, Relaxed);
}

pub(crate) fn planted_failure(call: &'static str) -> Result<(), i32> {
    let interceptor = *INTERCEPTOR.read().unwrap_or_else(PoisonError::into_inner);
    interceptor.and_then(|interceptor| interceptor(call)).map_or(Ok(()), Err)
}

/// # Safety
/// No element of `buffer` is read before it is written.
pub(crate) unsafe fn poisoned<T: Element>(mut buffer: Buffer<T>) -> Result<Buffer<T>> {
    if buffer.queue().extension_state().get::<Poisons>().0.load(Relaxed) {
        // SAFETY: the caller does not read these bytes.
        unsafe { buffer.as_slice_mut().set_bytes(POISON)? };
    }
    Ok(buffer)
}

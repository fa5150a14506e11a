//! Owned OpenCL handles, and the step from status codes to errors.

use crate::{Error, Result, Status};
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};
#[cfg(feature = "test-hooks")]
use {crate::test_hooks::HANDLES, std::sync::atomic::Ordering::Relaxed};

/// Retains or releases an object.
type Count = unsafe fn(*mut c_void) -> Result<(), i32>;

/// One reference to an OpenCL object.
#[derive(Debug)]
pub(crate) struct Handle {
    raw: *mut c_void,
    release: Count,
}

// SAFETY: OpenCL objects may be used from any thread. The one exception, setting a kernel's
// arguments, happens under a lock.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    /// # Safety
    /// The caller gives up one reference to `raw`, and `release` is the function for its kind.
    pub(crate) unsafe fn new(raw: *mut c_void, release: Count) -> Self {
        #[cfg(feature = "test-hooks")]
        HANDLES.fetch_add(1, Relaxed);
        Self { raw, release }
    }

    /// The object that `call` made, if it succeeded.
    ///
    /// # Safety
    /// As for [`new`](Self::new).
    pub(crate) unsafe fn created(
        outcome: Result<*mut c_void, i32>,
        call: &'static str,
        release: Count,
    ) -> Result<Self> {
        // SAFETY: the caller gives up the reference.
        outcome.map(|raw| unsafe { Self::new(raw, release) }).called(call)
    }

    /// A new reference to the caller's object. `call` names `retain`.
    ///
    /// # Safety
    /// `raw` is live, and `retain` and `release` are the functions for its kind.
    pub(crate) unsafe fn retained(
        raw: *mut c_void,
        call: &'static str,
        retain: Count,
        release: Count,
    ) -> Result<Self> {
        // SAFETY: the object is live, and the reference that `retain` adds is ours.
        unsafe { Self::created(retain(raw).map(|()| raw), call, release) }
    }

    pub(crate) fn raw(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        #[cfg(feature = "test-hooks")]
        HANDLES.fetch_sub(1, Relaxed);
        // SAFETY: this handle owns one reference, and gives it up once.
        if let Err(code) = unsafe { (self.release)(self.raw) } {
            tracing::warn!(status = %Status(code), "could not release an OpenCL object");
        }
    }
}

/// Names the call behind a status code.
pub(crate) trait Called<T> {
    fn called(self, call: &'static str) -> Result<T>;
}

impl<T> Called<T> for Result<T, i32> {
    fn called(self, call: &'static str) -> Result<T> {
        attempt(call, || self)
    }
}

/// Makes the driver call that is named `call`.
pub(crate) fn attempt<T>(call: &'static str, make: impl FnOnce() -> Result<T, i32>) -> Result<T> {
    crate::waits::note(call);
    #[cfg(feature = "test-hooks")]
    let make = || crate::test_hooks::planted_failure(call).and_then(|()| make());
    make().map_err(|code| match code {
        cl3::error_codes::DLOPEN_RUNTIME_LOAD_FAILED => Error::NoLibrary,
        _ => Error::Driver { call, status: Status(code) },
    })
}

/// # Safety
/// cl3 declares these as safe, but each call must keep the contract of its OpenCL function.
pub(crate) unsafe fn entry_points() -> Option<&'static cl3::OpenClRuntime> {
    cl3::load_library().as_ref().ok()
}

/// Whether cl3 can call this system's loader. On 32-bit Windows its functions are `stdcall`, which
/// cl3 does not declare, so the first call would unbalance the stack.
pub(crate) const IS_CALLABLE: bool = !cfg!(all(windows, target_arch = "x86"));

/// Comes before the first call of the loader.
pub(crate) fn require_callable() -> Result<()> {
    if IS_CALLABLE { Ok(()) } else { Err(Error::NoLibrary) }
}

/// Calls an entry point of the loader that returns a status. cl3's wrappers of the `clEnqueue`
/// calls always make an event, which costs time and which most commands do not need.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::attempt(stringify!($name), || {
            let status = match $crate::driver::entry_points() {
                Some(library) => library
                    .$name($($argument),*)
                    .unwrap_or(cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE),
                None => cl3::error_codes::DLOPEN_RUNTIME_LOAD_FAILED,
            };
            if status == 0 { Ok(()) } else { Err(status) }
        })
    };
}
pub(crate) use call;

/// The text of an info query.
pub(crate) fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().to_owned()
}

/// The numbers of an info query.
pub(crate) fn numbers<T: bytemuck::Pod>(bytes: Vec<u8>) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// The one number of an info query.
pub(crate) fn number<T: bytemuck::Pod>(bytes: Vec<u8>) -> T {
    numbers(bytes).first().copied().unwrap_or_else(T::zeroed)
}

/// Locks state that is whole between any two statements, so that a panic cannot spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

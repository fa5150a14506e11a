//! The library with which NVIDIA's driver turns OpenCL C into PTX. No program wraps it.

use std::ffi::{CStr, CString, c_char, c_int, c_uint};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use dlopen2::raw::Library;

type Compile = unsafe extern "C" fn(
    sources: *const *const c_char,
    count: c_uint,
    lengths: *const usize,
    options: *const c_char,
    log: *mut *mut c_char,
    ptx: *mut *mut c_char,
) -> c_int;
type Free = unsafe extern "C" fn(*mut c_char);

/// Nothing says that threads may call it at once.
pub(super) struct Nvvm(Mutex<Library>);

impl Nvvm {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Ok(Self(Mutex::new(Library::open(path)?)))
    }

    /// The PTX.
    pub(super) fn compile(&self, source: &str, options: &str) -> Result<String> {
        let (source, options) = (CString::new(source)?, CString::new(options)?);
        let library = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut log, mut ptx) = (null_mut(), null_mut());
        // SAFETY: the functions have these signatures. Each text that the first one gives is null
        // or a C string, which its own function frees.
        let (status, log, ptx) = unsafe {
            let compile: Compile = library.symbol("NvCliCompileProgram")?;
            let free_log: Free = library.symbol("NvCliCompileLogFree")?;
            let free_ptx: Free = library.symbol("NvCliCompiledProgramFree")?;
            let (text, len) = (source.as_ptr(), source.count_bytes());
            let status = compile(&text, 1, &len, options.as_ptr(), &mut log, &mut ptx);
            (status, take(log, free_log), take(ptx, free_ptx))
        };
        ensure!(status == 0, "it does not build:\n{log}");
        Ok(ptx)
    }
}

/// # Safety
/// `text` is null, or a C string that `free` frees and nothing else uses.
unsafe fn take(text: *mut c_char, free: Free) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller vouches for both.
    unsafe {
        let copy = CStr::from_ptr(text).to_string_lossy().into_owned();
        free(text);
        copy
    }
}

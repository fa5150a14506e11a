//! What can go wrong.

use crate::Feature;
use std::fmt;
use std::path::PathBuf;

/// The result of a clkit call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

const INSTALL: &str = "install your GPU's driver, or PoCL to run on the CPU \
    (Debian and Ubuntu: `apt install pocl-opencl-icd`)";

const GET_LIBRARY: &str = if !crate::driver::IS_CALLABLE {
    "clkit cannot call it from a 32-bit Windows program; build for 64 bits"
} else if cfg!(target_os = "android") {
    "set OPENCL_DYLIB_PATH=libOpenCL.so before the first call"
} else {
    INSTALL
};

/// Why a call failed. The queue stays usable after any error but [`Error::Driver`].
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("the OpenCL library could not be loaded: {GET_LIBRARY}")]
    NoLibrary,

    #[error("OpenCL has no device: {INSTALL}")]
    NoDevice,

    #[error("no OpenCL device matches {wanted:?}; there are: {}", available.join("; "))]
    #[non_exhaustive]
    NoMatchingDevice { wanted: String, available: Vec<String> },

    #[error("{name} is set to {value:?}: {problem}")]
    #[non_exhaustive]
    Variable { name: &'static str, value: String, problem: String },

    #[error("{device} lacks {feature}; choose another device with CLKIT_DEVICE")]
    Unsupported { device: String, feature: Feature },

    #[error(
        "a buffer of {len} elements of {element_size} bytes is too large: the device allocates \
         at most {limit} bytes at once; process the data in parts"
    )]
    #[non_exhaustive]
    BufferTooLarge { len: usize, element_size: usize, limit: u64 },

    #[error(
        "the device has no room for {requested} more bytes: {in_use} of the {limit} that the queue \
         may take are in use; drop buffers that are no longer needed"
    )]
    #[non_exhaustive]
    OutOfMemory { requested: usize, in_use: usize, limit: u64 },

    #[error("the host has no room for {requested} more bytes")]
    #[non_exhaustive]
    OutOfHostMemory { requested: usize },

    #[error("the lengths differ: {left} and {right}; slice the longer one to match")]
    LengthMismatch { left: usize, right: usize },

    #[error("the output holds {len} elements, but {needed} are needed")]
    OutputTooShort { len: usize, needed: usize },

    #[error("index {index} is out of range for a length of {len}")]
    IndexOutOfBounds { index: usize, len: usize },

    #[error("the buffers of one call belong to different queues; move them with `copy_to`")]
    QueueMismatch,

    #[error("the kernel was built for {built_for}, but the queue runs on {queue}")]
    #[non_exhaustive]
    DeviceMismatch { built_for: String, queue: String },

    #[error("the call needs {needed} {what}, but the limit is {limit}")]
    LimitExceeded { what: &'static str, needed: u64, limit: u64 },

    #[error("bad `{name}`: {problem}")]
    InvalidArgument { name: &'static str, problem: String },

    #[error("the work stopped on the device: {0}")]
    Fault(Fault),

    #[error("{name} does not build on {device}:\n{log}")]
    #[non_exhaustive]
    Build { name: String, device: String, log: String },

    #[error("the program has no kernel named {name:?}; it has: {}", available.join(", "))]
    #[non_exhaustive]
    NoSuchKernel { name: String, available: Vec<String> },

    #[error(
        "kernel {kernel} takes {expected} arguments, but {given} were given; a slice counts as 3"
    )]
    #[non_exhaustive]
    ArgumentCount { kernel: String, expected: usize, given: usize },

    #[error("kernel {kernel} refuses argument {index}: {status}")]
    #[non_exhaustive]
    ArgumentRefused { kernel: String, index: usize, status: Status },

    #[error("kernel {kernel} refuses argument {index}, `{parameter}`: {problem}")]
    #[non_exhaustive]
    ArgumentMismatch { kernel: String, index: usize, parameter: String, problem: String },

    #[error(transparent)]
    WorkSize(#[from] cl_worksize::Error),

    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },

    #[error("{call} failed: {status}{}", status.remedy())]
    #[non_exhaustive]
    Driver { call: &'static str, status: Status },
}

/// The message, since that is what `?` in `main` and `unwrap` should show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What device code met where the host would have panicked.
/// [`Queue::last_fault`](crate::Queue::last_fault) tells where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("an index was out of bounds")]
    IndexOutOfBounds,
    #[error("an integer was divided by zero")]
    DivisionByZero,
    #[error("a result overflowed its type")]
    Overflow,
    #[error("`None` was unwrapped")]
    UnwrapNone,
    #[error("a method was given an argument that it does not accept")]
    InvalidArgument,
    #[error("the offsets decrease, or run past the end of the data")]
    InvalidOffsets,
    #[error("an `assert!` failed, or a closure reached `panic!` or `unreachable!`")]
    Panic,
    #[error("there were more items than the output has room for")]
    OutOfRoom,
    #[error("keys and their values differ in length")]
    LengthMismatch,
}

/// An OpenCL error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Status(pub(crate) i32);

impl Status {
    /// The number that the driver returned.
    pub fn code(self) -> i32 {
        self.0
    }

    pub(crate) fn is_out_of_memory(self) -> bool {
        use cl3::error_codes::*;
        matches!(
            self.0,
            CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_RESOURCES | CL_OUT_OF_HOST_MEMORY
        )
    }

    fn remedy(self) -> &'static str {
        if self.is_out_of_memory() { "; free some memory, or process less at once" } else { "" }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", cl3::error_codes::error_text(self.0), self.0)
    }
}

//! Programs, their caches, and kernels.

mod argument;
mod build;
mod builder;
mod disk_cache;
mod includes;
mod kernel;
mod log;
mod parameter;
mod search_path;
mod signature;
mod spirv;
mod sub_groups;

pub use argument::Arg;
pub use builder::ProgramBuilder;
pub use kernel::Kernel;

use crate::driver::{Called, Handle, number, text};
use crate::element::Type;
use crate::{Device, Error, Result};
use cl3::error_codes::{CL_INVALID_KERNEL_NAME, CL_INVALID_PROGRAM_EXECUTABLE};
use cl3::program::{CL_PROGRAM_KERNEL_NAMES, CL_PROGRAM_NUM_KERNELS, get_program_data};
use signature::Signatures;
use std::ffi::CString;
use std::sync::Arc;

/// OpenCL C that was built for one device. Any queue of that device can run its kernels.
#[derive(Clone, Debug)]
pub struct Program(Arc<Built>);

#[derive(Debug)]
struct Built {
    handle: Handle,
    device: Device,
    name: String,
    signatures: Signatures,
    /// The types that were declared from Rust, by their C names.
    declared: Vec<(String, Type)>,
    from_disk: bool,
}

impl Program {
    /// Starts to build `source`.
    pub fn builder(source: impl Into<String>) -> ProgramBuilder {
        ProgramBuilder::new(source.into())
    }

    /// The device that it was built for.
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// Whether it was loaded from the disk cache rather than compiled.
    pub fn is_from_disk_cache(&self) -> bool {
        self.0.from_disk
    }

    /// The names of its kernels.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        kernel_names(&self.0.handle)
    }

    /// The kernel called `name`.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        Kernel::new(self.clone(), name, create_kernel(&self.0.handle, name)?)
    }
}

fn kernel_names(program: &Handle) -> Result<Vec<String>> {
    // Without a kernel, Intel's runtime fails both queries, and PoCL gives stray bytes as names.
    let count = get_program_data(program.raw(), CL_PROGRAM_NUM_KERNELS);
    if count == Err(CL_INVALID_PROGRAM_EXECUTABLE)
        || number::<usize>(count.called("clGetProgramInfo")?) == 0
    {
        return Ok(Vec::new());
    }
    let names = get_program_data(program.raw(), CL_PROGRAM_KERNEL_NAMES);
    Ok(text(names.called("clGetProgramInfo")?).split_terminator(';').map(Into::into).collect())
}

fn create_kernel(program: &Handle, name: &str) -> Result<Handle> {
    let created = CString::new(name)
        .map_err(|_| CL_INVALID_KERNEL_NAME)
        .and_then(|name| cl3::kernel::create_kernel(program.raw(), &name));
    if created == Err(CL_INVALID_KERNEL_NAME) {
        return Err(Error::NoSuchKernel { name: name.into(), available: kernel_names(program)? });
    }
    // SAFETY: the kernel is new, so its one reference is ours.
    created
        .map(|raw| unsafe { Handle::new(raw, cl3::kernel::release_kernel) })
        .called("clCreateKernel")
}

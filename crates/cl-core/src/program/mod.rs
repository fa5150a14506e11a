//! Programs, their caches, and kernels.

mod argument;
mod build;
mod disk_cache;
mod kernel;
mod sub_groups;

pub use argument::Arg;
pub use build::ProgramBuilder;
pub use kernel::Kernel;

use crate::driver::{Called, Handle, text};
use crate::{Device, Error, Result};
use cl3::program::{CL_PROGRAM_KERNEL_NAMES, get_program_data};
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
        let names = get_program_data(self.0.handle.raw(), CL_PROGRAM_KERNEL_NAMES);
        Ok(text(names.called("clGetProgramInfo")?).split_terminator(';').map(Into::into).collect())
    }

    /// The kernel called `name`.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let created = CString::new(name)
            .map_err(|_| cl3::error_codes::CL_INVALID_KERNEL_NAME)
            .and_then(|name| cl3::kernel::create_kernel(self.0.handle.raw(), &name));
        if created == Err(cl3::error_codes::CL_INVALID_KERNEL_NAME) {
            return Err(Error::NoSuchKernel { name: name.into(), available: self.kernel_names()? });
        }
        // SAFETY: the kernel is new, so its one reference is ours.
        let handle =
            unsafe { Handle::new(created.called("clCreateKernel")?, cl3::kernel::release_kernel) };
        Kernel::new(self.clone(), name, handle)
    }
}

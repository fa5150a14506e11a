//! What the driver tells the host about a kernel's sub-groups.

use super::Kernel;
use crate::driver::{attempt, call, lock};
use crate::{Feature, Result, Version, WorkSize};
use cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
use cl3::kernel::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

const CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: u32 = 0x410A;

type GetInfo = unsafe extern "system" fn(
    kernel: *mut c_void,
    device: *mut c_void,
    name: u32,
    input_size: usize,
    input: *const c_void,
    output_size: usize,
    output: *mut c_void,
    written: *mut usize,
) -> i32;

/// Each query fails with [`Error::Unsupported`](crate::Error::Unsupported) on a device without
/// [`Feature::SubGroups`].
impl Kernel {
    /// What `get_max_sub_group_size` gives in work-groups of size `local`.
    pub fn max_sub_group_size(&self, local: impl Into<WorkSize>) -> Result<usize> {
        let [size] =
            self.query(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, local.into().as_slice())?;
        Ok(size)
    }

    /// What `get_num_sub_groups` gives in work-groups of size `local`.
    pub fn sub_group_count(&self, local: impl Into<WorkSize>) -> Result<usize> {
        let [count] = self.query(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, local.into().as_slice())?;
        Ok(count)
    }

    /// A local size that makes `count` full sub-groups, if there is one. It needs OpenCL 2.1.
    pub fn local_size_for_sub_groups(&self, count: usize) -> Result<Option<WorkSize>> {
        let sizes: [usize; 3] = self.query(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count])?;
        Ok(match sizes {
            _ if sizes.contains(&0) => None,
            [width, 1, 1] => Some(width.into()),
            _ => Some(sizes.into()),
        })
    }

    /// The most sub-groups that one work-group can hold. It needs OpenCL 2.1.
    pub fn max_sub_group_count(&self) -> Result<usize> {
        let [count] = self.query(CL_KERNEL_MAX_NUM_SUB_GROUPS, &[])?;
        Ok(count)
    }

    /// The size in its `intel_reqd_sub_group_size` attribute, on a device that heeds it.
    pub fn required_sub_group_size(&self) -> Result<Option<usize>> {
        let device = self.program().device();
        device.require(Feature::SubGroups)?;
        if !device.has_extension("cl_intel_required_subgroup_size") {
            return Ok(None);
        }
        let [size] = self.query(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, &[])?;
        Ok((size > 0).then_some(size))
    }

    fn query<const N: usize>(&self, name: u32, input: &[usize]) -> Result<[usize; N]> {
        let device = self.program().device();
        device.require(Feature::SubGroups)?;
        let (object, mut output) = (lock(&self.object), [0usize; N]);
        let (kernel, id) = (object.handle.raw(), device.id());
        let (from, from_size) =
            (if input.is_empty() { null() } else { input.as_ptr().cast() }, size_of_val(input));
        let (to, to_size) = (output.as_mut_ptr().cast(), size_of_val(&output));
        // SAFETY: each pointer is valid for its size in bytes during the call. The extension gives
        // its function this signature, and a null address becomes `None`.
        unsafe {
            if device.version() >= Version::new(2, 1) {
                call!(clGetKernelSubGroupInfo(
                    kernel,
                    id,
                    name,
                    from_size,
                    from,
                    to_size,
                    to,
                    null_mut()
                ))?;
            } else {
                let address = device.extension_function(c"clGetKernelSubGroupInfoKHR")?;
                let get = std::mem::transmute::<*mut c_void, Option<GetInfo>>(address);
                attempt("clGetKernelSubGroupInfoKHR", || {
                    let get = get.ok_or(DLOPEN_FUNCTION_NOT_AVAILABLE)?;
                    let status = get(kernel, id, name, from_size, from, to_size, to, null_mut());
                    if status == 0 { Ok(()) } else { Err(status) }
                })?;
            }
        }
        Ok(output)
    }
}

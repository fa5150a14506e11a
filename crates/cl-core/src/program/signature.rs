//! The parameters of kernels, as the driver tells them after it compiled their source.

use crate::driver::{Called, Handle, number, text};
use crate::{Error, Result};
use cl3::error_codes::CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
use cl3::kernel::*;
use std::collections::BTreeMap;

/// Those of a program. They are cached with its binary, from which a driver need not recover them.
#[derive(Debug, Default)]
pub(super) struct Signatures(BTreeMap<String, Vec<Declared>>);

/// One parameter, in the driver's terms.
#[derive(Debug)]
pub(super) struct Declared {
    pub(super) name: String,
    /// Without qualifiers, and with `*` for a pointer.
    pub(super) type_name: String,
    pub(super) address: u32,
    pub(super) access: u32,
    pub(super) is_const: bool,
}

impl Signatures {
    /// A kernel that the driver will not describe is left out, and so goes unchecked.
    pub(super) fn query(program: &Handle) -> Result<Self> {
        let mut signatures = Self::default();
        for name in super::kernel_names(program)? {
            let kernel = super::create_kernel(program, &name)?;
            let count =
                get_kernel_data(kernel.raw(), CL_KERNEL_NUM_ARGS).called("clGetKernelInfo")?;
            match (0..number(count)).map(|index| Declared::query(&kernel, index)).collect() {
                Ok(parameters) => _ = signatures.0.insert(name, parameters),
                Err(Error::Driver { status, .. })
                    if status.code() == CL_KERNEL_ARG_INFO_NOT_AVAILABLE =>
                {
                    tracing::warn!(kernel = name, "the driver gives no signature to check");
                }
                Err(other) => return Err(other),
            }
        }
        Ok(signatures)
    }

    /// Empty if they are not known.
    pub(super) fn of(&self, kernel: &str) -> &[Declared] {
        self.0.get(kernel).map_or(&[], Vec::as_slice)
    }

    /// A line of fields between tabs for each parameter, and then a NUL.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut lines = String::new();
        for (kernel, parameters) in &self.0 {
            for Declared { name, type_name, address, access, is_const } in parameters {
                lines +=
                    &format!("{kernel}\t{name}\t{type_name}\t{address}\t{access}\t{is_const}\n");
            }
        }
        (lines + "\0").into_bytes()
    }

    /// Also gives the bytes that follow.
    pub(super) fn decode(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let lines = std::ffi::CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()?;
        let mut signatures = Self::default();
        for line in lines.lines() {
            let [kernel, name, type_name, address, access, is_const] =
                Vec::from_iter(line.split('\t')).try_into().ok()?;
            signatures.0.entry(kernel.into()).or_default().push(Declared {
                name: name.into(),
                type_name: type_name.into(),
                address: address.parse().ok()?,
                access: access.parse().ok()?,
                is_const: is_const.parse().ok()?,
            });
        }
        Some((signatures, &bytes[lines.len() + 1..]))
    }
}

impl Declared {
    fn query(kernel: &Handle, index: u32) -> Result<Self> {
        let get =
            |what| get_kernel_arg_data(kernel.raw(), index, what).called("clGetKernelArgInfo");
        Ok(Self {
            name: text(get(CL_KERNEL_ARG_NAME)?),
            type_name: text(get(CL_KERNEL_ARG_TYPE_NAME)?),
            address: number(get(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?),
            access: number(get(CL_KERNEL_ARG_ACCESS_QUALIFIER)?),
            is_const: number::<u64>(get(CL_KERNEL_ARG_TYPE_QUALIFIER)?)
                & u64::from(CL_KERNEL_ARG_TYPE_CONST)
                != 0,
        })
    }
}

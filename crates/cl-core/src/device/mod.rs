//! Devices and what they can do.

mod adoption;
mod claims;
mod discovery;
mod info;
#[cfg(feature = "test-hooks")]
mod models;
mod quirks;
mod ranking;

pub use claims::Claim;
pub use discovery::driver_list;
pub use info::{DeviceKind, Feature, Vendor, Version};
#[cfg(feature = "test-hooks")]
pub use models::Model;
pub use quirks::Quirks;

use crate::driver::{Called, Handle, entry_points, number};
use crate::extensions::Extensions;
use crate::{Error, Limits, Result};
use cl3::device::{CL_DEVICE_PLATFORM, get_device_data};
use cl3::types::{cl_context, cl_device_id, cl_platform_id};
use info::Info;
use std::ffi::{CStr, c_void};
use std::sync::OnceLock;
use std::{fmt, ptr};

/// An OpenCL device. Devices are found once, and live as long as the process.
#[derive(Clone, Copy)]
pub struct Device(&'static Inner);

struct Inner {
    id: Handle,
    info: Info,
    quirks: Quirks,
    context: OnceLock<Handle>,
    extensions: Extensions,
}

impl Device {
    /// The device's name.
    pub fn name(self) -> &'static str {
        &self.0.info.name
    }

    /// Who made the device.
    pub fn vendor(self) -> Vendor {
        self.0.info.vendor
    }

    /// Whether it is a GPU, a CPU or something else.
    pub fn kind(self) -> DeviceKind {
        self.0.info.kind
    }

    /// The name of the platform, which is the driver's own name.
    pub fn platform_name(self) -> &'static str {
        &self.0.info.platform_name
    }

    /// The platform's version text.
    pub fn platform_version(self) -> &'static str {
        &self.0.info.platform_version
    }

    /// The driver's version text.
    pub fn driver_version(self) -> &'static str {
        &self.0.info.driver_version
    }

    /// The version of OpenCL that the device implements.
    pub fn version(self) -> Version {
        self.0.info.version
    }

    /// The extensions that the device advertises.
    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.0.info.extensions.split_whitespace()
    }

    /// Whether the device advertises the extension `name`.
    pub fn has_extension(self, name: &str) -> bool {
        self.extensions().any(|extension| extension == name)
    }

    /// Whether the device has an optional feature.
    pub fn supports(self, feature: Feature) -> bool {
        self.0.info.features.contains(&feature)
    }

    /// [`Error::Unsupported`], unless the device has `feature`.
    pub fn require(self, feature: Feature) -> Result<()> {
        if self.supports(feature) {
            return Ok(());
        }
        Err(Error::Unsupported { device: self.name().into(), feature })
    }

    /// What every queue relies on. Calling an entry point that a driver lacks can crash it.
    pub(crate) fn require_basics(self) -> Result<()> {
        self.require(Feature::OpenCl12).and(self.require(Feature::HostByteOrder))
    }

    /// The number of cores or multiprocessors.
    pub fn compute_units(self) -> usize {
        self.0.info.compute_units
    }

    /// The largest work-group, for fitting a local size. [`Kernel::limits`](crate::Kernel::limits)
    /// may be tighter.
    pub fn limits(self) -> Limits {
        Limits::new(self.0.info.max_item_sizes, self.0.info.max_group_size)
    }

    /// Bytes of global memory.
    pub fn global_memory(self) -> u64 {
        self.0.info.global_memory
    }

    /// Bytes in the largest buffer.
    pub fn max_allocation(self) -> u64 {
        self.0.info.max_allocation
    }

    /// Bytes of local memory for one work-group.
    pub fn local_memory(self) -> usize {
        self.0.info.local_memory
    }

    /// Bytes in all the arguments of one kernel.
    pub fn max_argument_bytes(self) -> usize {
        self.0.info.max_argument_bytes
    }

    /// The sub-group sizes that a kernel can ask for; none if it has no choice.
    pub fn sub_group_sizes(self) -> &'static [usize] {
        &self.0.info.sub_group_sizes
    }

    /// The CUDA compute capability, on NVIDIA's driver.
    pub fn compute_capability(self) -> Option<Version> {
        self.0.info.compute_capability
    }

    #[doc(hidden)]
    pub fn extension_state(self) -> &'static Extensions {
        &self.0.extensions
    }

    /// What the driver gets wrong, or offers beyond OpenCL.
    #[doc(hidden)]
    pub fn quirks(self) -> Quirks {
        self.0.quirks
    }

    /// This device as if it were a poorer one, to test what the others cannot show. It is never freed.
    #[doc(hidden)]
    pub fn restricted(self, lacking: &[Feature], group_limit: usize, local_memory: usize) -> Self {
        let mut info = self.0.info.clone();
        info.features.retain(|feature| !lacking.contains(feature));
        info.max_group_size = info.max_group_size.min(group_limit);
        info.local_memory = info.local_memory.min(local_memory);
        self.variant(info)
    }

    /// As [`restricted`](Self::restricted), with at most so much global memory.
    #[doc(hidden)]
    pub fn with_memory(self, global_memory: u64, max_allocation: u64) -> Self {
        // Some drivers accept a buffer of any size, so these limits are what keeps it in bounds.
        let global_memory = global_memory.min(self.global_memory());
        let max_allocation = max_allocation.min(self.max_allocation());
        self.variant(Info { global_memory, max_allocation, ..self.0.info.clone() })
    }

    /// As [`restricted`](Self::restricted), after an update of the driver.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub fn with_driver_version(self, version: &str) -> Self {
        self.variant(Info { driver_version: version.into(), ..self.0.info.clone() })
    }

    /// As [`restricted`](Self::restricted), under the names of another device and its platform.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub fn with_names(self, name: &str, platform: &str) -> Self {
        let (name, platform_name) = (name.into(), platform.into());
        self.variant(Info { name, platform_name, ..self.0.info.clone() })
    }

    /// As [`restricted`](Self::restricted), with no later OpenCL than `version`.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub fn with_version(self, version: Version) -> Self {
        self.variant(Info { version: version.min(self.version()), ..self.0.info.clone() })
    }

    /// As [`restricted`](Self::restricted), to take the paths of another driver.
    ///
    /// # Safety
    /// The driver can do whatever `quirks` make clkit ask of it.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub unsafe fn with_quirks(self, quirks: Quirks) -> Self {
        Self::leaked(self.id(), self.0.info.clone(), quirks)
    }

    /// As [`restricted`](Self::restricted), with none of this crate's work-arounds for wrong results.
    ///
    /// # Safety
    /// Kernels are safe even if miscompiled, and a copy from an image has room to overrun: see [`Quirks`].
    #[doc(hidden)]
    pub unsafe fn without_work_arounds(self) -> Self {
        let quirks = Quirks {
            drops_copied_writes: false,
            garbles_lone_half_channels: false,
            scales_image_copy_offsets: false,
            ..self.quirks()
        };
        Self::leaked(self.id(), self.0.info.clone(), quirks)
    }

    /// The driver is the same, so its quirks are.
    fn variant(self, info: Info) -> Self {
        Self::leaked(self.id(), info, self.quirks())
    }

    fn new(id: cl_device_id, info: Info) -> Self {
        let quirks = Quirks::of(&info);
        Self::leaked(id, info, quirks)
    }

    fn leaked(id: cl_device_id, info: Info, quirks: Quirks) -> Self {
        // SAFETY: this handle is never dropped, so it needs no reference of its own.
        let id = unsafe { Handle::new(id, cl3::device::release_device) };
        let extensions = Extensions::default();
        let inner = Inner { id, info, quirks, context: OnceLock::new(), extensions };
        Self(Box::leak(Box::new(inner)))
    }

    pub(crate) fn id(self) -> cl_device_id {
        self.0.id.raw()
    }

    /// The address of an extension's function, or null. A loader need not export such functions.
    pub(crate) fn extension_function(self, name: &CStr) -> Result<*mut c_void> {
        let platform = platform_of(self.id())?;
        // SAFETY: the platform is live, and the name is a C string.
        let address = unsafe {
            entry_points()
                .and_then(|l| l.clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()))
        };
        Ok(address.unwrap_or(ptr::null_mut()))
    }

    /// The context that all queues of this device share, so that they share programs too.
    pub(crate) fn context(self) -> Result<cl_context> {
        if let Some(context) = self.0.context.get() {
            return Ok(context.raw());
        }
        if self.id().is_null() {
            let problem = format!("{self} is only a description");
            return Err(Error::InvalidArgument { name: "device", problem });
        }
        let raw = cl3::context::create_context(&[self.id()], ptr::null(), None, ptr::null_mut());
        // SAFETY: the context is new, so its one reference is ours.
        let context =
            unsafe { Handle::created(raw, "clCreateContext", cl3::context::release_context)? };
        Ok(self.0.context.get_or_init(|| context).raw())
    }
}

fn platform_of(id: cl_device_id) -> Result<cl_platform_id> {
    let platform = get_device_data(id, CL_DEVICE_PLATFORM).called("clGetDeviceInfo")?;
    Ok(ptr::with_exposed_provenance_mut(number(platform)))
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

impl std::hash::Hash for Device {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

/// The device's name, and its platform's in brackets.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.platform_name())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&format_args!("{self}")).finish()
    }
}

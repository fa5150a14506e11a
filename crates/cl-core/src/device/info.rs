//! What the driver says about a device.

use crate::Result;
use crate::driver::{Called, number, numbers, text};
use cl3::device::*;
use cl3::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VERSION, get_platform_data};
use std::fmt;

/// The class of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor, discrete or integrated.
    Gpu,
    /// The host's processor.
    Cpu,
    /// A dedicated accelerator.
    Accelerator,
    /// Anything else, such as a simulator.
    Other,
}

/// The maker of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "names of companies")]
pub enum Vendor {
    Amd,
    Apple,
    Intel,
    Nvidia,
    Other,
}

/// Something that not every device has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// OpenCL 1.2 or later, which every queue needs.
    OpenCl12,
    /// The host's byte order, which every queue needs.
    HostByteOrder,
    /// A compiler, which the embedded profile may lack.
    Compiler,
    /// Arithmetic on `half`.
    Fp16,
    /// Arithmetic on `double`.
    Fp64,
    /// 64-bit integers, which the embedded profile may lack.
    Int64,
    /// Atomic operations on 64-bit integers.
    Int64Atomics,
    /// Correctly rounded division and square root of `float`.
    ExactDivision,
    /// Denormal `float` values.
    Denormals,
    /// Images and samplers.
    Images,
    /// The driver's own sub-group built-ins.
    SubGroups,
    /// Inline PTX assembly, on NVIDIA's driver.
    Ptx,
    /// One memory for the host and the device.
    UnifiedMemory,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenCl12 => "OpenCL 1.2",
            Self::HostByteOrder => "the host's byte order",
            Self::Compiler => "a compiler",
            Self::Fp16 => "half-precision arithmetic (cl_khr_fp16)",
            Self::Fp64 => "double precision (cl_khr_fp64), which `f64` needs",
            Self::Int64 => "64-bit integers",
            Self::Int64Atomics => "64-bit atomics (cl_khr_int64_base_atomics)",
            Self::ExactDivision => "correctly rounded division",
            Self::Denormals => "denormal floats",
            Self::Images => "images",
            Self::SubGroups => "sub-group built-ins",
            Self::Ptx => "inline PTX",
            Self::UnifiedMemory => "memory shared with the host",
        })
    }
}

/// A version such as 1.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the point.
    pub major: u32,
    /// The number after the point.
    pub minor: u32,
}

impl Version {
    /// The version `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// Reads "OpenCL 1.2 anything".
    fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_whitespace().nth(1)?.split_once('.')?;
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone)]
pub(super) struct Info {
    pub(super) name: String,
    pub(super) vendor: Vendor,
    pub(super) kind: DeviceKind,
    pub(super) platform_name: String,
    pub(super) platform_version: String,
    pub(super) driver_version: String,
    pub(super) version: Version,
    pub(super) extensions: String,
    pub(super) features: Vec<Feature>,
    pub(super) compute_units: usize,
    pub(super) max_item_sizes: [usize; 3],
    pub(super) max_group_size: usize,
    pub(super) global_memory: u64,
    pub(super) max_allocation: u64,
    pub(super) local_memory: usize,
    pub(super) max_argument_bytes: usize,
    pub(super) sub_group_sizes: Vec<usize>,
    pub(super) compute_capability: Option<Version>,
}

impl Info {
    pub(super) fn query(platform: cl_platform_id, device: cl_device_id) -> Result<Self> {
        let of_platform = |name| get_platform_data(platform, name).called("clGetPlatformInfo");
        let get = |name| get_device_data(device, name).called("clGetDeviceInfo");
        let get_u32 = |name| get(name).map(number::<u32>);
        let get_u64 = |name| get(name).map(number::<u64>);

        let extensions = text(get(CL_DEVICE_EXTENSIONS)?);
        let has = |name| extensions.split_whitespace().any(|extension| extension == name);
        let version = Version::parse(&text(get(CL_DEVICE_VERSION)?)).unwrap_or(Version::new(1, 2));
        let platform_name = text(of_platform(CL_PLATFORM_NAME)?);
        let compute_capability = if has("cl_nv_device_attribute_query") {
            let major = get_u32(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)?;
            Some(Version::new(major, get_u32(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)?))
        } else {
            None
        };

        let floats = get_u64(CL_DEVICE_SINGLE_FP_CONFIG)?;
        let sub_groups = has("cl_khr_subgroups")
            || has("cl_intel_subgroups")
            || version >= Version::new(2, 1)
                && get_u32(CL_DEVICE_MAX_NUM_SUB_GROUPS).is_ok_and(|most| most > 0);
        let is_little_endian = get_u32(CL_DEVICE_ENDIAN_LITTLE)? != 0;
        let features = [
            (Feature::OpenCl12, version >= Version::new(1, 2)),
            (Feature::HostByteOrder, is_little_endian == cfg!(target_endian = "little")),
            (Feature::Compiler, get_u32(CL_DEVICE_COMPILER_AVAILABLE)? != 0),
            (Feature::Fp16, has("cl_khr_fp16")),
            (Feature::Fp64, has("cl_khr_fp64")),
            (
                Feature::Int64,
                text(get(CL_DEVICE_PROFILE)?) == "FULL_PROFILE" || has("cles_khr_int64"),
            ),
            (Feature::Int64Atomics, has("cl_khr_int64_base_atomics")),
            (Feature::ExactDivision, floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0),
            (Feature::Denormals, floats & CL_FP_DENORM != 0),
            (Feature::Images, get_u32(CL_DEVICE_IMAGE_SUPPORT)? != 0),
            (Feature::SubGroups, sub_groups),
            (Feature::Ptx, compute_capability.is_some() && platform_name.contains("NVIDIA")),
            // OpenCL 2.0 deprecated this query, so a driver may refuse it.
            (
                Feature::UnifiedMemory,
                get_u32(CL_DEVICE_HOST_UNIFIED_MEMORY).is_ok_and(|on| on != 0),
            ),
        ];

        let item_sizes = numbers::<usize>(get(CL_DEVICE_MAX_WORK_ITEM_SIZES)?);
        Ok(Self {
            name: text(get(CL_DEVICE_NAME)?),
            vendor: vendor(&text(get(CL_DEVICE_VENDOR)?)),
            kind: match get_u64(CL_DEVICE_TYPE)? & !CL_DEVICE_TYPE_DEFAULT {
                CL_DEVICE_TYPE_GPU => DeviceKind::Gpu,
                CL_DEVICE_TYPE_CPU => DeviceKind::Cpu,
                CL_DEVICE_TYPE_ACCELERATOR => DeviceKind::Accelerator,
                _ => DeviceKind::Other,
            },
            platform_name,
            platform_version: text(of_platform(CL_PLATFORM_VERSION)?),
            driver_version: text(get(CL_DRIVER_VERSION)?),
            version,
            features: features
                .iter()
                .filter(|(_, has)| *has)
                .map(|(feature, _)| *feature)
                .collect(),
            compute_units: get_u32(CL_DEVICE_MAX_COMPUTE_UNITS)?.max(1) as usize,
            max_item_sizes: std::array::from_fn(|i| item_sizes.get(i).copied().unwrap_or(1)),
            max_group_size: number(get(CL_DEVICE_MAX_WORK_GROUP_SIZE)?),
            global_memory: get_u64(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_allocation: get_u64(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            local_memory: get_u64(CL_DEVICE_LOCAL_MEM_SIZE)? as usize,
            max_argument_bytes: number(get(CL_DEVICE_MAX_PARAMETER_SIZE)?),
            sub_group_sizes: if has("cl_intel_required_subgroup_size") {
                numbers(get(CL_DEVICE_SUB_GROUP_SIZES_INTEL).unwrap_or_default())
            } else {
                Vec::new()
            },
            compute_capability,
            extensions,
        })
    }
}

const CL_DEVICE_SUB_GROUP_SIZES_INTEL: u32 = 0x4108;

fn vendor(name: &str) -> Vendor {
    let marks = [
        ("NVIDIA", Vendor::Nvidia),
        ("Intel", Vendor::Intel),
        ("AMD", Vendor::Amd),
        ("Advanced Micro Devices", Vendor::Amd),
        ("Apple", Vendor::Apple),
    ];
    marks.iter().find(|(mark, _)| name.contains(mark)).map_or(Vendor::Other, |(_, vendor)| *vendor)
}

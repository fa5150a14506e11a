//! Devices that are described instead of found, to see what clkit would choose for them.
//!
//! The figures follow the vendors' documents and their drivers' sources. They were not read from
//! the hardware.

use super::{Device, DeviceKind, Feature, Info, Vendor, Version};

macro_rules! models {
    ($($name:ident),+) => {
        /// A device with its driver, which is the vendor's own unless the name says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "names of products")]
        pub enum Model { $($name),+ }

        impl Model {
            /// Every model.
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

models! {
    Gtx1080, Rtx4080, H100, Rtx4080OnClvk, Mi210, Rx7900, Rx7900OnRusticl, IrisXe, ArcA380, ArcB580,
    AppleM2, CpuOnPocl3
}

impl Model {
    /// A new device that answers as this model would. It can have no queue, and is never freed.
    pub fn device(self) -> Device {
        Device::new(std::ptr::null_mut(), self.info())
    }

    fn info(self) -> Info {
        use Feature::{Fp64, Int64Atomics, SubGroups, UnifiedMemory};
        match self {
            Self::Gtx1080 => nvidia("NVIDIA GeForce GTX 1080", 20, Version::new(6, 1)),
            Self::Rtx4080 => nvidia("NVIDIA GeForce RTX 4080", 76, Version::new(8, 9)),
            Self::H100 => nvidia("NVIDIA H100 80GB HBM3", 132, Version::new(9, 0)),
            Self::Rtx4080OnClvk => gpu("NVIDIA GeForce RTX 4080", Vendor::Nvidia, "clvk", 76, &[]),
            Self::Mi210 => amd("gfx90a:sramecc+:xnack-", 104),
            Self::Rx7900 => amd("gfx1100", 48),
            Self::Rx7900OnRusticl => {
                gpu("AMD Radeon RX 7900 XTX", Vendor::Amd, "rusticl", 96, &[SubGroups])
            }
            Self::IrisXe => intel("Intel(R) Iris(R) Xe Graphics", 96, 8, &[UnifiedMemory]),
            Self::ArcA380 => intel("Intel(R) Arc(TM) A380 Graphics", 128, 8, &[]),
            Self::ArcB580 => intel("Intel(R) Arc(TM) B580 Graphics", 160, 16, &[Fp64]),
            Self::AppleM2 => Info {
                version: Version::new(1, 2),
                local_memory: 32 << 10,
                ..gpu("Apple M2", Vendor::Apple, "Apple", 10, &[UnifiedMemory])
            },
            Self::CpuOnPocl3 => {
                let features = [Fp64, Int64Atomics, UnifiedMemory];
                Info {
                    kind: DeviceKind::Cpu,
                    driver_version: "3.1+debian".into(),
                    ..gpu("pthread", Vendor::Amd, "Portable Computing Language", 256, &features)
                }
            }
        }
    }
}

fn gpu(name: &str, vendor: Vendor, platform: &str, units: usize, features: &[Feature]) -> Info {
    use Feature::{Compiler, HostByteOrder, Int64, OpenCl12};
    Info {
        name: name.into(),
        vendor,
        kind: DeviceKind::Gpu,
        platform_name: platform.into(),
        platform_version: String::new(),
        driver_version: String::new(),
        version: Version::new(3, 0),
        extensions: String::new(),
        features: [&[OpenCl12, HostByteOrder, Compiler, Int64], features].concat(),
        compute_units: units,
        max_item_sizes: [1024; 3],
        max_group_size: 256,
        global_memory: 8 << 30,
        max_allocation: 2 << 30,
        local_memory: 64 << 10,
        max_argument_bytes: 1024,
        sub_group_sizes: Vec::new(),
        compute_capability: None,
    }
}

fn nvidia(name: &str, units: usize, capability: Version) -> Info {
    use Feature::{ExactDivision, Fp64, Int64Atomics, Ptx};
    Info {
        driver_version: "580.178".into(),
        max_group_size: 1024,
        local_memory: 48 << 10,
        compute_capability: Some(capability),
        ..gpu(name, Vendor::Nvidia, "NVIDIA CUDA", units, &[Fp64, Int64Atomics, ExactDivision, Ptx])
    }
}

fn amd(name: &str, units: usize) -> Info {
    use Feature::{ExactDivision, Fp64, Int64Atomics, SubGroups};
    let features = [Fp64, Int64Atomics, ExactDivision, SubGroups];
    Info {
        version: Version::new(2, 0),
        ..gpu(name, Vendor::Amd, "AMD Accelerated Parallel Processing", units, &features)
    }
}

fn intel(name: &str, units: usize, narrowest: usize, more: &[Feature]) -> Info {
    use Feature::{ExactDivision, Int64Atomics, SubGroups};
    let features = [&[Int64Atomics, ExactDivision, SubGroups], more].concat();
    Info {
        max_group_size: 512,
        sub_group_sizes: [8, 16, 32].into_iter().filter(|&size| size >= narrowest).collect(),
        ..gpu(name, Vendor::Intel, "Intel(R) OpenCL Graphics", units, &features)
    }
}

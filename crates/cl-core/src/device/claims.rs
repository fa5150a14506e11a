//! The parts of OpenCL 2.0 that OpenCL 3.0 makes optional, and that only the conformance checker asks for.

use super::{Device, Version};
use crate::driver::number;
use cl3::device::*;
use std::fmt;

/// A part of OpenCL C 2.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// `work_group_reduce_add` and the like.
    WorkGroupFunctions,
    /// Atomic types, with relaxed order in a work-group.
    ScopedAtomics,
    /// Atomic operations among all work-groups.
    DeviceScope,
    /// Atomic operations that acquire and release.
    AcquireRelease,
    /// Sequentially consistent atomic operations.
    SequentialConsistency,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WorkGroupFunctions => "the work-group functions of OpenCL 2.0",
            Self::ScopedAtomics => "the atomics of OpenCL 2.0",
            Self::DeviceScope => "atomics with the scope of the device",
            Self::AcquireRelease => "atomics that acquire and release",
            Self::SequentialConsistency => "sequentially consistent atomics",
        })
    }
}

impl Device {
    /// Whether its driver says that it has this.
    #[doc(hidden)]
    pub fn claims(self, claim: Claim) -> bool {
        if self.version() < Version::new(3, 0) {
            return self.version() >= Version::new(2, 0);
        }
        let get = |name| get_device_data(self.id(), name);
        let capability = match claim {
            Claim::WorkGroupFunctions => {
                let answer = get(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT);
                return answer.is_ok_and(|answer| number::<u32>(answer) != 0);
            }
            Claim::ScopedAtomics => CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
            Claim::DeviceScope => CL_DEVICE_ATOMIC_SCOPE_DEVICE,
            Claim::AcquireRelease => CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
            Claim::SequentialConsistency => CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
        };
        get(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES)
            .is_ok_and(|all| number::<u64>(all) & capability != 0)
    }
}

//! The three shapes that an engine can take.

use super::same_name;
use cl_core::{Device, DeviceKind, Feature};
use std::fmt;
use std::str::FromStr;

/// How the work of an algorithm is spread over a device. Every strategy gives the same results,
/// but for the rounding of float sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Work-groups of one item, each over a contiguous chunk. The default on CPUs.
    Cpu,
    /// Tiles in local memory. No work-group waits for another, so it runs on any device.
    Portable,
    /// One pass over the data, in which a work-group waits for those that started before it. The
    /// default on NVIDIA GPUs; it can hang on a device that does not keep started groups running.
    SinglePass,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: &[Self] = &[Self::Cpu, Self::Portable, Self::SinglePass];

    pub(super) fn for_device(device: Device) -> Self {
        if device.kind() == DeviceKind::Cpu {
            Self::Cpu
        } else if device.quirks().keeps_groups_running && device.supports(Feature::Int64Atomics) {
            Self::SinglePass
        } else {
            Self::Portable
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "cpu",
            Self::Portable => "portable",
            Self::SinglePass => "single-pass",
        })
    }
}

/// Takes any letter case, and `single_pass` or `single pass` too.
impl FromStr for Strategy {
    type Err = ParseStrategyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = |strategy: &Self| same_name(text, &strategy.to_string());
        Self::ALL.iter().copied().find(named).ok_or(ParseStrategyError)
    }
}

/// The text names no [`Strategy`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseStrategyError;

impl fmt::Display for ParseStrategyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the strategies are cpu, portable and single-pass")
    }
}

impl std::error::Error for ParseStrategyError {}

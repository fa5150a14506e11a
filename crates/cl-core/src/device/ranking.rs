//! Which of several devices is the best.

use super::{Device, DeviceKind, Feature, Vendor, Version};
use std::cmp::Reverse;

/// The best of `devices`, and the first of equals.
pub(super) fn best_of(devices: &[Device]) -> Option<Device> {
    let is_own_driver_of = |vendor, other: &Device| {
        (other.vendor(), other.kind()) == (vendor, DeviceKind::Gpu)
            && is_usable(*other)
            && !other.quirks().third_party
    };
    devices.iter().copied().min_by_key(|&device| {
        // Drivers share no name or number for a card, and count its units differently.
        let may_be_duplicate = device.quirks().third_party
            && device.kind() == DeviceKind::Gpu
            && devices.iter().any(|other| is_own_driver_of(device.vendor(), other));
        let lanes = device.compute_units() * lanes_per_unit(device);
        (!is_usable(device), may_be_duplicate, class(device), Reverse(lanes))
    })
}

fn is_usable(device: Device) -> bool {
    device.require_basics().is_ok() && device.supports(Feature::Compiler)
}

fn class(device: Device) -> u8 {
    match device.kind() {
        DeviceKind::Gpu if !device.supports(Feature::UnifiedMemory) => 0,
        DeviceKind::Gpu => 1,
        DeviceKind::Accelerator => 2,
        DeviceKind::Cpu => 3,
        DeviceKind::Other => 4,
    }
}

/// About how many `float` operations a compute unit starts at once. Vendors mean very different
/// things by a unit.
fn lanes_per_unit(device: Device) -> usize {
    match (device.kind(), device.vendor()) {
        (DeviceKind::Gpu, Vendor::Nvidia) => match device.compute_capability() {
            Some(Version { major: 7, .. } | Version { major: 6 | 8, minor: 0 }) => 64,
            _ => 128,
        },
        (DeviceKind::Gpu, Vendor::Amd) if device.quirks().counts_units_in_pairs => 128,
        (DeviceKind::Gpu, Vendor::Amd) => 64,
        (DeviceKind::Gpu, Vendor::Apple) => 128,
        // The narrowest sub-group fills one vector engine.
        (DeviceKind::Gpu, Vendor::Intel) => {
            device.sub_group_sizes().iter().copied().min().unwrap_or(8)
        }
        (DeviceKind::Gpu, Vendor::Other) => 16,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hooks::Model::{self, *};

    #[track_caller]
    fn assert_wins(winner: Model, others: &[Model]) {
        let mut devices = Vec::from_iter(others.iter().map(|model| model.device()));
        for position in 0..=others.len() {
            devices.insert(position, winner.device());
            assert_eq!(best_of(&devices), Some(devices.remove(position)));
        }
    }

    #[test]
    fn the_wider_card_wins_however_its_vendor_counts() {
        assert_wins(Rtx4080, &[ArcA380]);
        assert_wins(Rtx4080, &[ArcB580, Gtx1080, Rx7900]);
        assert_wins(Rx7900, &[ArcA380, ArcB580, Gtx1080]);
        assert_wins(H100, &[Mi210, Rtx4080]);
    }

    #[test]
    fn a_vendors_own_driver_wins_for_its_card() {
        assert_wins(Rx7900, &[Rx7900OnRusticl]);
        assert_wins(Rtx4080, &[Rtx4080OnClvk]);
        assert_wins(Rx7900OnRusticl, &[ArcA380, IrisXe, CpuOnPocl3]);
    }

    #[test]
    fn discrete_comes_before_integrated_and_that_before_a_cpu() {
        assert_wins(ArcA380, &[IrisXe, AppleM2, CpuOnPocl3]);
        assert_wins(IrisXe, &[CpuOnPocl3]);
    }

    #[test]
    fn a_device_that_cannot_work_comes_last() {
        let crippled = Rx7900.device().restricted(&[Feature::Compiler], usize::MAX, usize::MAX);
        for other in [CpuOnPocl3.device(), Rx7900OnRusticl.device()] {
            assert_eq!(best_of(&[crippled, other]), Some(other));
        }
        assert_eq!(best_of(&[]), None);
    }
}

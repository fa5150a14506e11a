//! The policies that ship, by vendor and then by class of device.

use super::{Engine, Policy, Strategy, UNLIMITED};
use cl_core::{Device, DeviceKind, Vendor};

const fn policy(group_size: usize, items: usize, groups_per_unit: usize) -> Policy {
    Policy { group_size, items, groups_per_unit, digit_bits: 8 }
}

/// The policy of a device that has not been tuned.
pub(crate) fn shipped(device: Device, strategy: Strategy, engine: Engine) -> Policy {
    match (strategy, device.kind()) {
        (_, DeviceKind::Other) => simulator(strategy),
        (Strategy::Cpu, _) => cpu(engine),
        (_, DeviceKind::Cpu) => tiles_on_a_cpu(),
        _ if device.vendor() == Vendor::Nvidia => nvidia(device, strategy, engine),
        _ if has_narrow_registers(device) => narrow_registers(engine),
        _ => any_gpu(engine),
    }
}

fn nvidia(device: Device, strategy: Strategy, engine: Engine) -> Policy {
    // These generations would spill registers at an H100's sizes.
    match (engine, device.compute_capability().map(|capability| capability.major)) {
        (Engine::Map, Some(..=6)) => policy(256, 4, UNLIMITED),
        (Engine::Hash, _) if !device.quirks().understates_local_memory => policy(512, 16, 2),
        (Engine::Segments, Some(8)) => policy(128, 25, UNLIMITED),
        (Engine::Merge | Engine::MergeSort | Engine::SortSegments, Some(8)) => {
            policy(256, 15, UNLIMITED)
        }
        _ => h100(strategy, engine),
    }
}

/// Measured on an H100.
fn h100(strategy: Strategy, engine: Engine) -> Policy {
    match engine {
        Engine::Map => policy(256, 8, UNLIMITED),
        Engine::Merge => policy(256, 17, UNLIMITED),
        Engine::MergeSort => policy(256, 17, 1),
        Engine::Segments => policy(128, 60, UNLIMITED),
        Engine::SortSegments => policy(256, 17, 1),
        Engine::Reduce => policy(256, 32, 4),
        Engine::Scan => policy(128, 60, UNLIMITED),
        Engine::Select if strategy == Strategy::Portable => policy(128, 60, UNLIMITED),
        Engine::Select => policy(256, 48, UNLIMITED),
        Engine::ByKey => policy(128, 72, UNLIMITED),
        Engine::Find => policy(256, 16, 128),
        Engine::Histogram => policy(512, 16, 12),
        Engine::Shortlist => policy(256, 28, UNLIMITED),
        Engine::Bisect => policy(256, 1, 6),
        Engine::Search => policy(128, 1, 1),
        Engine::SortKeys if strategy == Strategy::Portable => policy(384, 24, UNLIMITED),
        Engine::SortKeys => policy(384, 24, 12),
        Engine::SortPairs if strategy == Strategy::Portable => policy(512, 16, UNLIMITED),
        Engine::SortPairs => policy(512, 16, 16),
        Engine::Hash => policy(1024, 32, 1),
        Engine::Lines => policy(256, 33, 8),
        Engine::Boxes => policy(256, 16, UNLIMITED),
    }
}

/// Tiles that fit in 32 KiB of local memory and in modest register files.
fn any_gpu(engine: Engine) -> Policy {
    match engine {
        Engine::Map => policy(256, 8, UNLIMITED),
        Engine::Merge | Engine::MergeSort | Engine::SortSegments => policy(256, 11, UNLIMITED),
        Engine::Segments => policy(256, 12, UNLIMITED),
        Engine::Reduce => policy(256, 16, 16),
        Engine::Scan | Engine::Select => policy(256, 12, UNLIMITED),
        Engine::ByKey => policy(128, 24, UNLIMITED),
        Engine::Find => policy(256, 16, 64),
        Engine::Histogram => policy(256, 16, 8),
        Engine::Hash => policy(256, 16, 2),
        Engine::Lines => policy(256, 17, 16),
        Engine::Boxes => policy(256, 16, UNLIMITED),
        Engine::Shortlist => policy(256, 12, UNLIMITED),
        Engine::Bisect => policy(256, 1, UNLIMITED),
        Engine::Search => policy(256, 1, 1),
        Engine::SortKeys | Engine::SortPairs => policy(256, 12, UNLIMITED),
    }
}

/// Intel's GPUs before Xe2, on which each of 16 lanes has 64 words of registers.
fn has_narrow_registers(device: Device) -> bool {
    device.quirks().spills_in_wide_sub_groups && device.sub_group_sizes().contains(&8)
}

/// Tiles small enough that Intel's compiler spills nothing. They were never timed.
fn narrow_registers(engine: Engine) -> Policy {
    match engine {
        Engine::Reduce => policy(256, 8, 16),
        // Standing in for a late tile takes too many registers, so these make two passes.
        Engine::ByKey => policy(256, 12, 16),
        Engine::Scan | Engine::Segments | Engine::Merge => {
            Policy { groups_per_unit: 16, ..any_gpu(engine) }
        }
        Engine::SortKeys => policy(256, 5, UNLIMITED),
        Engine::SortPairs => policy(256, 4, UNLIMITED),
        _ => any_gpu(engine),
    }
}

fn cpu(engine: Engine) -> Policy {
    match engine {
        Engine::SortKeys | Engine::SortPairs => policy(1, 1 << 13, 4),
        Engine::Reduce | Engine::Scan => policy(1, 1 << 14, 32),
        Engine::Hash => policy(1, 1 << 14, 1),
        Engine::Boxes => policy(1, 1 << 16, 8),
        _ => policy(1, 1 << 14, 8),
    }
}

/// Only tests ask for this, so the kernels are kept quick to compile.
fn tiles_on_a_cpu() -> Policy {
    policy(32, 4, 24)
}

/// A few thousand elements span many tiles.
fn simulator(strategy: Strategy) -> Policy {
    let items = if strategy == Strategy::Cpu { 100 } else { 12 };
    Policy { digit_bits: 4, ..policy(8, items, 5) }
}

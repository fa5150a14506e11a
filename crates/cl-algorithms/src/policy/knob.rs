//! The numbers of a policy, as the tuner turns them and its files name them.

use super::{Engine, Policy, Strategy};
use cl_core::Device;

/// A `groups_per_unit` that sets no limit.
pub(crate) const UNLIMITED: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Knob {
    GroupSize,
    Items,
    GroupsPerUnit,
    DigitBits,
}

impl Knob {
    pub(crate) const ALL: [Self; 4] =
        [Self::GroupSize, Self::Items, Self::GroupsPerUnit, Self::DigitBits];

    /// Those that change the speed of `engine` on items of ordinary size.
    pub(crate) fn of(engine: Engine, strategy: Strategy) -> &'static [Self] {
        use {Engine::*, Knob::*};
        match (strategy, engine) {
            (Strategy::Cpu, Search) => &[],
            (Strategy::Cpu, Merge | MergeSort | SortSegments | Lines | Boxes) => &[Items],
            (Strategy::Cpu, _) => &[Items, GroupsPerUnit],
            (_, Search) => &[GroupSize],
            (Strategy::Portable, Merge) => &[GroupSize, Items, GroupsPerUnit],
            (_, Merge | MergeSort | SortSegments | Boxes) => &[GroupSize, Items],
            (Strategy::SinglePass, Scan | Select | ByKey) => &[GroupSize, Items],
            (_, SortKeys | SortPairs) => &[GroupSize, Items, GroupsPerUnit, DigitBits],
            _ => &[GroupSize, Items, GroupsPerUnit],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::GroupSize => "group_size",
            Self::Items => "items",
            Self::GroupsPerUnit => "groups_per_unit",
            Self::DigitBits => "digit_bits",
        }
    }

    pub(crate) fn get(self, policy: Policy) -> usize {
        match self {
            Self::GroupSize => policy.group_size,
            Self::Items => policy.items,
            Self::GroupsPerUnit => policy.groups_per_unit,
            Self::DigitBits => policy.digit_bits as usize,
        }
    }

    /// `policy` with this knob at `value`.
    pub(crate) fn set(self, policy: Policy, value: usize) -> Policy {
        match self {
            Self::GroupSize => Policy { group_size: value, ..policy },
            Self::Items => Policy { items: value, ..policy },
            Self::GroupsPerUnit => Policy { groups_per_unit: value, ..policy },
            Self::DigitBits => Policy { digit_bits: value as u32, ..policy },
        }
    }

    /// An error says which values are possible.
    pub(crate) fn check(
        self,
        value: usize,
        device: Device,
        strategy: Strategy,
    ) -> Result<(), String> {
        let limits = device.limits();
        let range = match (self, strategy) {
            (Self::GroupSize, Strategy::Cpu) => 1..=1,
            (Self::GroupSize, _) => 1..=limits.per_group().min(limits.per_dimension()[0]),
            (Self::Items, Strategy::Cpu) => 64..=1 << 24,
            (Self::Items, _) => 1..=128,
            (Self::GroupsPerUnit, _) => 1..=UNLIMITED,
            (Self::DigitBits, _) => 1..=8,
        };
        if !range.contains(&value) {
            return Err(match range.into_inner() {
                (least, UNLIMITED) => format!("it must be at least {least}"),
                (least, most) if least == most => format!("it must be {least}"),
                (least, most) => format!("it must be from {least} to {most}"),
            });
        }
        if self == Self::GroupSize && !value.is_power_of_two() && !value.is_multiple_of(32) {
            return Err("it must be a power of two or a multiple of 32".into());
        }
        Ok(())
    }
}

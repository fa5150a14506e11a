//! How an engine runs on a device: strategy, sub-group back end and sizes.

mod defaults;
mod engine;
mod knob;
mod probe;
mod saved;
mod settings;
mod strategy;

pub(crate) use defaults::shipped;
pub use engine::{Engine, ParseEngineError};
pub(crate) use knob::{Knob, UNLIMITED};
pub(crate) use probe::for_backend;
pub(crate) use saved::{Store, entry};
pub use settings::Configure;
pub(crate) use settings::{foresee, resolve};
pub use strategy::{ParseStrategyError, Strategy};

use cl_kernels::Backend;

/// The sizes that an engine would like. They shrink to fit the device and the element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    /// Work-items in a group. Under [`Strategy::Cpu`] there is always one.
    pub group_size: usize,
    /// Four-byte items for each work-item. Under [`Strategy::Cpu`], the smallest chunk.
    pub items: usize,
    /// The most work-groups for each compute unit, where a group takes a chunk of many tiles.
    pub groups_per_unit: usize,
    /// Bits that one pass of a radix sort covers.
    pub digit_bits: u32,
}

/// All that was chosen for one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub(crate) strategy: Strategy,
    pub(crate) backend: Backend,
    /// The size of a sub-group.
    pub(crate) lanes: usize,
    pub(crate) policy: Policy,
}

/// Whether two names differ at most in letter case, spaces, dashes and underscores.
fn same_name(left: &str, right: &str) -> bool {
    let letters = |name: &str| {
        name.to_lowercase().replace(|c: char| c.is_whitespace() || "-_".contains(c), "")
    };
    letters(left) == letters(right)
}

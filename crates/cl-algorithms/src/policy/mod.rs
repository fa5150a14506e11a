//! How an engine runs on a device: strategy, sub-group back end and sizes.

mod defaults;
mod probe;
mod settings;
mod strategy;

pub use settings::Configure;
pub(crate) use settings::resolve;
pub use strategy::{ParseStrategyError, Strategy};

use cl_kernels::Backend;

/// A family of kernels that is tuned as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named for its module")]
pub enum Engine {
    Map,
    Merge,
    MergeSort,
    Segments,
    SortSegments,
    Reduce,
    Scan,
    Select,
    ByKey,
    Find,
    Histogram,
    Shortlist,
    Bisect,
    Search,
    SortKeys,
    SortPairs,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[
        Self::Map,
        Self::Merge,
        Self::MergeSort,
        Self::Segments,
        Self::SortSegments,
        Self::Reduce,
        Self::Scan,
        Self::Select,
        Self::ByKey,
        Self::Find,
        Self::Histogram,
        Self::Shortlist,
        Self::Bisect,
        Self::Search,
        Self::SortKeys,
        Self::SortPairs,
    ];
}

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

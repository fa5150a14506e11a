//! The algorithms, each a few lines over an engine. A family of them is one trait, which every
//! sequence or every slice implements.

mod argsort;
mod batched_search;
mod binary_search;
mod bins;
mod carry;
pub(crate) mod census;
pub(crate) mod codes;
mod collect;
pub(crate) mod columns;
mod compare;
mod copy_ranges;
pub(crate) mod expansion;
mod extremes;
mod find;
mod flat_map;
pub(crate) mod for_each;
pub(crate) mod group;
mod histogram;
mod in_place;
mod merge;
mod min_max;
mod partition;
mod reduce;
mod reduce_by_index;
mod retain;
mod room;
mod runs;
mod scan;
mod scatter;
mod segments;
mod select_by;
mod select_nth;
mod shuffle;
mod sort;
pub(crate) mod sort_by;
mod sort_segments;
mod top_k;
pub(crate) mod totals;
mod wide_keys;
pub(crate) mod winners;

pub use argsort::Argsort;
pub use batched_search::BatchedSearch;
pub use binary_search::BinarySearch;
pub use carry::Carry;
pub use collect::Collect;
pub use columns::{ColumnsMut, Row, Unzip};
pub use compare::Compare;
pub use copy_ranges::CopyRanges;
pub use find::{Find, FindSlice};
pub use flat_map::FlatMap;
pub use for_each::{AsAtomic, ForEach};
pub use group::Group;
pub use histogram::Histogram;
pub use in_place::InPlace;
pub use merge::{Merge, Merged};
pub use min_max::MinMax;
pub use partition::{Partition, PartitionInPlace};
pub use reduce::Reduce;
pub use reduce_by_index::ReduceByIndex;
pub use retain::Retain;
pub use runs::Runs;
pub use scan::{Scan, ScanInPlace};
pub use scatter::Scatter;
pub use segments::Segments;
pub use select_nth::SelectNth;
pub use shuffle::Shuffle;
pub use sort::Sort;
pub use sort_by::SortBy;
pub use sort_segments::SortSegments;
pub use top_k::TopK;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/migration.md")]
struct Migration;

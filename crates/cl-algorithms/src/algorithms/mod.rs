//! The algorithms, each a few lines over an engine. A family of them is one trait, which every
//! sequence or every slice implements.

mod argsort;
mod batched_search;
mod binary_search;
mod bins;
pub(crate) mod codes;
mod collect;
mod flat_map;
mod for_each;
mod histogram;
mod merge;
mod partition;
mod reduce;
mod retain;
mod runs;
mod scan;
mod scatter;
mod segments;
mod select_nth;
mod shuffle;
mod sort;
mod sort_by;
mod sort_segments;
mod top_k;

pub use argsort::Argsort;
pub use batched_search::BatchedSearch;
pub use binary_search::BinarySearch;
pub use collect::Collect;
pub use flat_map::FlatMap;
pub use for_each::{AsAtomic, ForEach};
pub use histogram::Histogram;
pub use merge::{Merge, Merged};
pub use partition::{Partition, PartitionInPlace};
pub use reduce::Reduce;
pub use retain::Retain;
pub use runs::Runs;
pub use scan::Scan;
pub use scatter::Scatter;
pub use segments::Segments;
pub use select_nth::SelectNth;
pub use shuffle::Shuffle;
pub use sort::Sort;
pub use sort_by::SortBy;
pub use sort_segments::SortSegments;
pub use top_k::TopK;

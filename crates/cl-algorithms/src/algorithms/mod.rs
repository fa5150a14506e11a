//! The algorithms, each a few lines over an engine. A family of them is one trait, which every
//! sequence or every slice implements.

mod binary_search;
mod collect;
mod for_each;
mod partition;
mod reduce;
mod retain;
mod runs;
mod scan;
mod scatter;
mod sort;

pub use binary_search::BinarySearch;
pub use collect::Collect;
pub use for_each::{AsAtomic, ForEach};
pub use partition::{Partition, PartitionInPlace};
pub use reduce::Reduce;
pub use retain::Retain;
pub use runs::Runs;
pub use scan::Scan;
pub use scatter::Scatter;
pub use sort::Sort;

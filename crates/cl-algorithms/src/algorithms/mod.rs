//! The algorithms, each a few lines over an engine. A family of them is one trait, which every
//! sequence or every slice implements.

mod binary_search;
mod collect;
mod for_each;
mod reduce;
mod scan;
mod sort;

pub use binary_search::BinarySearch;
pub use collect::Collect;
pub use for_each::{AsAtomic, ForEach};
pub use reduce::Reduce;
pub use scan::Scan;
pub use sort::Sort;

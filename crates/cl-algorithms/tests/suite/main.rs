//! The algorithms against `std` and plain host models, on the device that `Queue::best` finds.

mod adaptors;
mod bad_input;
mod batched_search;
mod binary_search;
mod closures;
mod collect;
mod elements;
mod flat_map;
mod for_each;
mod histogram;
mod huge;
mod merge;
mod overview;
mod partition;
mod policies;
mod random;
mod reduce;
mod runs;
mod scan;
mod scatter;
mod segments;
mod sort;
mod sort_by;
mod sort_keys;
mod support;
mod top_k;

//! Work-group collectives, which [`Family::WorkGroup`](crate::sub_group::Family) adds to a library.

pub(crate) const COLLECTIVES: &str = include_str!("collectives.cl");

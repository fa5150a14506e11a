//! The public behaviour of cl-worksize.

mod extents;
mod fit;
mod nd_range;
mod work_size;

//! Sort, scan, reduce, filter and search on any OpenCL device, from Rust closures.

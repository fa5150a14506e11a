//! cl-core on the device that `Queue::best` finds.

mod buffers;
mod devices;
mod disk_cache;
mod images;
mod kernels;
mod pool;
mod profile;
mod raw;
mod support;
mod transfers;

//! cl-core on the device that `Queue::best` finds.

mod arguments;
mod buffers;
mod compiler_crashes;
mod devices;
mod disk_cache;
mod endings;
mod failed_waits;
mod image_faults;
mod images;
mod kernels;
mod other_drivers;
mod pool;
mod profile;
mod raw;
mod sources;
mod support;
mod transfers;

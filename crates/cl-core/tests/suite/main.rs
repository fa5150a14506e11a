//! cl-core on a real device.

mod images;

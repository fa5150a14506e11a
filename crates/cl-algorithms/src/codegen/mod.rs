//! From closures and sequences to the prelude of a program, and to the arguments of a launch.

mod binder;
mod generator;

pub use binder::Binder;
pub(crate) use generator::FAULTS;
pub use generator::{Generator, SliceNames};

//! From closures and sequences to the prelude of a program, and to the arguments of a launch.

mod binder;
mod generator;
mod stage;

pub use binder::Binder;
pub(crate) use generator::FAULTS;
pub use generator::Generator;
pub(crate) use generator::SliceNames;
pub use stage::Stage;
pub(crate) use stage::{Constant, Unchanged};

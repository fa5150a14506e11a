//! From closures and sequences to the prelude of a program, and to the arguments of a launch.

mod binder;
mod blame;
mod cost;
mod generator;
mod padding;
mod stage;

pub(crate) use binder::Binder;
pub(crate) use blame::{Blame, RoomCheck};
pub(crate) use cost::{Cost, exceeded, within};
pub(crate) use generator::Generator;
pub(crate) use generator::SliceNames;
pub(crate) use stage::Stage;
pub(crate) use stage::{Constant, Role, Stages, stages};

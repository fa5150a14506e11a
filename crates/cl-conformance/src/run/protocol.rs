//! What a supervisor and its worker say to each other: one line of JSON a message.
//!
//! The supervisor sends a [`Setup`], and then one list of units after another.

use crate::Subject;
use crate::report::Outcome;
use crate::shape::Shape;
use cl_core::Device;
use serde::{Deserialize, Serialize};

/// Starts each message of a worker. Drivers print to its standard output too.
pub(super) const MARK: &str = "\u{1e}cl-conformance ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) device: DeviceName,
    pub(super) subject: Subject,
    pub(super) seed: u64,
    pub(super) work_groups: usize,
    pub(super) prelude: String,
    pub(super) reproducers: bool,
}

/// Names a device in another process: its description, and its place among those that share it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct DeviceName(String, usize);

impl DeviceName {
    pub(super) fn of(device: Device) -> cl_core::Result<Self> {
        let name = describe(device);
        let earlier = Device::all()?.iter().take_while(|&&other| other != device);
        let place = earlier.filter(|&&other| describe(other) == name).count();
        Ok(Self(name, place))
    }

    pub(super) fn find(&self) -> Result<Device, String> {
        let all = Device::all().map_err(|error| error.to_string())?;
        let found = all.iter().filter(|&&device| describe(device) == self.0).nth(self.1);
        found.copied().ok_or_else(|| format!("{} is not among the worker's {all:?}", self.0))
    }
}

fn describe(device: Device) -> String {
    format!("{device}, driver {}", device.driver_version())
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Event {
    /// The worker waits for units.
    Ready,
    /// It is about to call the driver: to build if there is no shape, or else to launch. The
    /// reproducer is for the case that the call never returns.
    Attempt { shape: Option<Shape>, reproducer: Option<String> },
    /// One outcome for each unit.
    Decided { shape: Shape, outcomes: Vec<Outcome> },
    /// The attempt failed for all units at once, and the worker may be unfit for more.
    Failed(Outcome),
}

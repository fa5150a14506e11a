//! What a supervisor and its worker say to each other: one line of JSON a message.
//!
//! The supervisor sends a [`Setup`], and then one list of units after another.

use crate::Subject;
use crate::report::Outcome;
use crate::shape::Shape;
use serde::{Deserialize, Serialize};

/// Starts each message of a worker. Drivers print to its standard output too.
pub(super) const MARK: &str = "\u{1e}cl-conformance ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    /// Its position in `Device::all`.
    pub(super) device: usize,
    pub(super) subject: Subject,
    pub(super) seed: u64,
    pub(super) work_groups: usize,
    pub(super) prelude: String,
    pub(super) reproducers: bool,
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

//! The results of a run, and the forms in which they are written.

mod baseline;
mod html;
mod junit;
mod text;

pub use baseline::Baseline;

use crate::plan::Unit;
use crate::shape::Shape;
use crate::{Plan, Subject};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// The version of the JSON. It changes when a field goes or changes its meaning.
const VERSION: u32 = 1;

/// How a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// Every defined result was right.
    Pass,
    /// A result was wrong, or the driver refused a legal call.
    Fail,
    /// The kernel did not compile or link.
    BuildError,
    /// The driver ended the process.
    Crash,
    /// The driver did not return in time.
    Timeout,
    /// The device does not offer it, or the specifications do not settle it.
    Unsupported,
}

impl Status {
    const ALL: [Self; 6] =
        [Self::Pass, Self::Fail, Self::BuildError, Self::Crash, Self::Timeout, Self::Unsupported];

    /// Whether it is neither [`Pass`](Self::Pass) nor [`Unsupported`](Self::Unsupported).
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::Unsupported)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::BuildError => "build-error",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Unsupported => "unsupported",
        })
    }
}

/// What a worker found out about one check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) status: Status,
    pub(crate) message: String,
    pub(crate) table: Option<Table>,
    pub(crate) reproducer: Option<String>,
    pub(crate) may_be_caused_by_others: bool,
}

impl Outcome {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            table: None,
            reproducer: None,
            may_be_caused_by_others: false,
        }
    }
}

/// The lanes of a sub-group that went wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) lane: usize,
    pub(crate) active: bool,
    pub(crate) arguments: String,
    pub(crate) expected: String,
    pub(crate) actual: String,
    pub(crate) wrong: bool,
}

/// One built-in on one type in one shape, and how it ended. `Display` gives the whole story.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    id: String,
    family: &'static str,
    builtin: String,
    #[serde(rename = "type")]
    type_name: String,
    shape: String,
    status: Status,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lanes: Option<Table>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<baseline::Entry>,
    #[serde(skip)]
    reproducer: Option<String>,
}

impl Check {
    pub(crate) fn new(unit: &Unit, shape: Shape, outcome: Outcome) -> Self {
        Self {
            id: unit.id(shape),
            family: unit.call.family().0,
            builtin: unit.call.name(),
            type_name: unit.call.ty.to_string(),
            shape: unit.call.variant() + &shape.name(unit.size),
            status: outcome.status,
            message: outcome.message,
            lanes: outcome.table,
            baseline: None,
            reproducer: outcome.reproducer,
        }
    }

    /// Its name: `family/built-in/type/shape`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How it ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why it did not pass; empty if it did.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A stand-alone C program that shows the failure, if the runner was asked for those.
    pub fn reproducer(&self) -> Option<&str> {
        self.reproducer.as_deref()
    }

    /// Whether it fails the run: a failure that the baseline lacks, or a pass that it lists.
    pub fn is_unexpected(&self) -> bool {
        match &self.baseline {
            None => self.status.is_failure(),
            Some(entry) => self.status == Status::Pass && !entry.may_pass,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
struct DeviceInfo {
    name: &'static str,
    platform: &'static str,
    platform_version: &'static str,
    opencl: String,
}

/// The results of a run. `Display` gives the failures and a summary by family.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u32,
    device: DeviceInfo,
    driver: &'static str,
    backend: Subject,
    seed: u64,
    seconds: f64,
    checks: Vec<Check>,
}

impl Report {
    pub(crate) fn new(plan: &Plan, seed: u64, time: Duration, checks: Vec<Check>) -> Self {
        let device = DeviceInfo {
            name: plan.device.name(),
            platform: plan.device.platform_name(),
            platform_version: plan.device.platform_version(),
            opencl: plan.device.version().to_string(),
        };
        let (driver, seconds) = (plan.device.driver_version(), time.as_millis() as f64 / 1000.0);
        Self { version: VERSION, device, driver, backend: plan.subject, seed, seconds, checks }
    }

    /// Every check, in the order of the plan.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// Whether no check [is unexpected](Check::is_unexpected).
    pub fn is_success(&self) -> bool {
        !self.checks.iter().any(Check::is_unexpected)
    }

    /// The report as JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }

    fn title(&self) -> String {
        let Self { backend, device, driver, seed, .. } = self;
        format!("{backend} on {} ({}, driver {driver}), seed {seed}", device.name, device.platform)
    }

    fn families(&self) -> Vec<(&str, Vec<&Check>)> {
        group(&self.checks, |check| check.family)
    }
}

/// The checks with each key, in the order in which the keys first come.
fn group<'a>(
    checks: impl IntoIterator<Item = &'a Check>,
    key: impl Fn(&'a Check) -> &'a str,
) -> Vec<(&'a str, Vec<&'a Check>)> {
    let mut groups: Vec<(&str, Vec<&Check>)> = Vec::new();
    for check in checks {
        match groups.iter_mut().rfind(|(name, _)| *name == key(check)) {
            Some((_, members)) => members.push(check),
            None => groups.push((key(check), vec![check])),
        }
    }
    groups
}

fn count(checks: &[&Check], status: Status) -> usize {
    checks.iter().filter(|check| check.status == status).count()
}

//! The results of a run, and the forms in which they are written.

mod baseline;
mod html;
mod junit;
mod lanes;
mod text;
mod verdict;

pub use baseline::Baseline;

use crate::plan::Topic;
use crate::probe::Kind;
use crate::shape::Shape;
use crate::{Plan, Subject};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// The version of the JSON. It changes when a field goes or changes its meaning.
const VERSION: u32 = 1;

/// Starts the message of each check of a kernel whose lanes make no sense.
pub(crate) const ILLEGAL_SUB_GROUPS: &str = "the sub-groups are illegal";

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
    /// The first wrong cell of an experiment.
    pub(crate) wrong_cell: Option<usize>,
}

impl Outcome {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            table: None,
            reproducer: None,
            may_be_caused_by_others: false,
            wrong_cell: None,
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
    /// Whether the baseline is of a version that does not speak of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    outside_baseline: bool,
    #[serde(skip)]
    reproducer: Option<String>,
    #[serde(skip)]
    topic: Topic,
    #[serde(skip)]
    layout: Shape,
}

impl Check {
    pub(crate) fn new(topic: &Topic, layout: Shape, mut outcome: Outcome) -> Self {
        if let Some(Kind::Question { no, .. }) =
            topic.kind().filter(|_| outcome.status.is_failure())
        {
            outcome = Outcome::new(Status::Unsupported, no);
        }
        let (family, builtin, type_name, shape) = topic.parts(layout);
        Self {
            id: topic.id(layout),
            family,
            builtin,
            type_name,
            shape,
            topic: topic.clone(),
            layout,
            outside_baseline: false,
            status: outcome.status,
            message: outcome.message,
            lanes: outcome.table,
            baseline: None,
            reproducer: outcome.reproducer,
        }
    }

    /// What it found out, if it only asks a question.
    fn note(&self) -> Option<&str> {
        let Some(Kind::Question { yes, .. }) = self.topic.kind() else { return None };
        Some(if self.status == Status::Pass { yes } else { &self.message })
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
    /// A check that is newer than the baseline's version never does.
    pub fn is_unexpected(&self) -> bool {
        match &self.baseline {
            None => self.status.is_failure() && !self.outside_baseline,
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

/// The results of a run. `Display` gives a verdict with a line for each fault, one failed check of
/// each, and a summary by family.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    version: u32,
    device: DeviceInfo,
    driver: &'static str,
    backend: Subject,
    seed: u64,
    seconds: f64,
    faults: Vec<verdict::Fault>,
    notes: Vec<String>,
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
        let (faults, notes) = (
            verdict::faults(&checks),
            checks.iter().filter_map(Check::note).map(String::from).collect(),
        );
        Self {
            version: VERSION,
            device,
            driver,
            backend: plan.subject,
            seed,
            seconds,
            faults,
            notes,
            checks,
        }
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

    /// The check that best shows `fault`: one that fails the run, in the plainest shape.
    fn witness(&self, fault: &verdict::Fault) -> &Check {
        let members = fault.members.iter().map(|&index| &self.checks[index]);
        let best =
            members.min_by_key(|check| (!check.is_unexpected(), check.layout != Shape::PLAIN));
        best.expect("a fault has checks")
    }

    fn families(&self) -> Vec<(&str, Vec<&Check>)> {
        group(&self.checks, |check| check.family)
    }
}

/// The items with each key, in the order in which the keys first come.
fn group<T: Copy, K: PartialEq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let own = key(item);
        match groups.iter_mut().rfind(|(other, _)| *other == own) {
            Some((_, members)) => members.push(item),
            None => groups.push((own, vec![item])),
        }
    }
    groups
}

fn count(checks: &[&Check], status: Status) -> usize {
    checks.iter().filter(|check| check.status == status).count()
}

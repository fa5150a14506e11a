//! What the tuner tells its caller.

use crate::policy::{Engine, Policy, Strategy};
use cl_core::Device;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// One candidate policy, and how it did. `Display` gives a line of progress.
#[derive(Clone, Debug)]
pub struct Trial {
    pub(super) engine: Engine,
    pub(super) policy: String,
    pub(super) outcome: Result<Duration, String>,
}

impl Trial {
    /// The engine that it was for.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Its time, or why it was rejected.
    pub fn outcome(&self) -> Result<Duration, &str> {
        self.outcome.as_ref().copied().map_err(String::as_str)
    }
}

impl Display for Trial {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: ", self.engine, self.policy)?;
        match self.outcome() {
            Ok(time) => write!(f, "{} ms", milliseconds(Some(time))),
            Err(reason) => write!(f, "rejected: {reason}"),
        }
    }
}

/// The result of one engine's search. A time is `None` if that policy failed or gave a wrong
/// result.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) engine: Engine,
    pub(super) candidates: usize,
    pub(super) failures: Vec<Trial>,
    pub(super) start_time: Option<Duration>,
    pub(super) shipped_time: Option<Duration>,
    pub(super) found_time: Option<Duration>,
    pub(super) winner_time: Option<Duration>,
    pub(super) winner: Option<Policy>,
    pub(super) winner_text: Option<String>,
}

impl Finding {
    /// The engine that was tuned.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The time under the policy that the search started from.
    pub fn start_time(&self) -> Option<Duration> {
        self.start_time
    }

    /// The time under the policy that clkit ships for this device.
    pub fn shipped_time(&self) -> Option<Duration> {
        self.shipped_time
    }

    /// The time under the winner: the best of the policies shipped, in force and found.
    pub fn winner_time(&self) -> Option<Duration> {
        self.winner_time
    }

    /// The comment on the winner's line of the file.
    pub(super) fn note(&self, elements: usize) -> String {
        let [winner, shipped] = [self.winner_time, self.shipped_time].map(milliseconds);
        format!("{winner} ms for {elements} elements; as shipped, {shipped}")
    }
}

/// The results of a run. `Display` gives a table of them.
#[derive(Clone, Debug)]
pub struct Report {
    device: Device,
    strategy: Strategy,
    elements: usize,
    pub(super) findings: Vec<Finding>,
    pub(super) not_reached: Vec<Engine>,
    pub(super) file: Option<PathBuf>,
}

impl Report {
    pub(super) fn new(device: Device, strategy: Strategy, elements: usize) -> Self {
        let (findings, not_reached) = (Vec::new(), Vec::new());
        Self { device, strategy, elements, findings, not_reached, file: None }
    }

    /// One for each engine that the budget reached, if the strategy leaves it anything to tune.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The file that holds the winners, if any were saved.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { device, strategy, elements, .. } = self;
        writeln!(f, "{device}, strategy {strategy}, {elements} elements; times in ms\n")?;
        writeln!(f, "engine         tried      start      found    shipped     winner")?;
        for finding in &self.findings {
            write!(f, "{:<13}  {:>5}", finding.engine, finding.candidates)?;
            let Finding { start_time, found_time, shipped_time, winner_time, .. } = *finding;
            for time in [start_time, found_time, shipped_time, winner_time] {
                write!(f, "  {:>9}", milliseconds(time))?;
            }
            writeln!(f, "  {}", finding.winner_text.as_deref().unwrap_or_default())?;
        }
        for failures in self.findings.iter().map(|finding| &finding.failures) {
            match &failures[..] {
                [] => {}
                [only] => write!(f, "\n{only}")?,
                [first, rest @ ..] => write!(f, "\n{first} (and {} more)", rest.len())?,
            }
        }
        if !self.not_reached.is_empty() {
            let names = Vec::from_iter(self.not_reached.iter().map(Engine::to_string));
            write!(f, "\nThe budget did not reach {}.", names.join(", "))?;
        }
        match &self.file {
            Some(path) => write!(f, "\nSaved in {}", path.display()),
            None => write!(f, "\nNothing was saved."),
        }
    }
}

fn milliseconds(time: Option<Duration>) -> String {
    time.map_or("failed".into(), |time| format!("{:.3}", time.as_secs_f64() * 1e3))
}

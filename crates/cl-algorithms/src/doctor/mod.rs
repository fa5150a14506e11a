//! Tells whether the algorithms give right results on a device.
//!
//! ```no_run
//! use cl_algorithms::{Queue, doctor};
//!
//! let diagnosis = doctor::examine(&Queue::best()?);
//! assert!(diagnosis.is_healthy(), "{diagnosis}");
//! # Ok::<(), cl_algorithms::Error>(())
//! ```

mod checks;

use crate::tune::scramble::scramble;
use crate::{Configure, Queue, Strategy};
use checks::Failure;
use std::fmt;
use std::time::{Duration, Instant};

#[doc(hidden)]
pub use checks::{CHECKS, Check};

/// Makes one call of each family of algorithms on `queue`, and compares it with the host's answer.
///
/// Building the kernels takes up to two minutes the first time. A driver that crashes takes the
/// process with it; `cargo xtask doctor` makes each call in a process of its own.
pub fn examine(queue: &Queue) -> Diagnosis {
    let findings = CHECKS.iter().map(|check| check.run(queue)).collect();
    Diagnosis { subject: describe(queue), findings }
}

/// What [`examine`] found. It displays as text to paste into a bug report: the device, its driver's
/// known quirks, the strategy, and a verdict for each family.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    subject: String,
    findings: Vec<Finding>,
}

/// How one family of algorithms fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The family, such as `sort`.
    pub family: &'static str,
    /// What became of its call.
    pub verdict: Verdict,
    /// How long the call took, with building its kernels.
    pub time: Duration,
}

/// What became of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It gave the host's answer.
    Right,
    /// It succeeded with another answer. The text tells the first difference.
    Wrong(String),
    /// It gave no answer. The text tells why.
    Failed(String),
}

impl Diagnosis {
    /// For findings that other processes made, on what [`describe`] gave.
    #[doc(hidden)]
    pub fn new(subject: String, findings: Vec<Finding>) -> Self {
        Self { subject, findings }
    }

    /// Whether every family was right.
    pub fn is_healthy(&self) -> bool {
        self.findings.iter().all(|finding| finding.verdict == Verdict::Right)
    }

    /// One for each family.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (os, processor) = (std::env::consts::OS, std::env::consts::ARCH);
        writeln!(f, "clkit       {} on {os}, {processor}", env!("CARGO_PKG_VERSION"))?;
        writeln!(f, "{}\n", self.subject)?;
        for Finding { family, verdict, time } in &self.findings {
            write!(f, "{family:12}{:5.1} s  ", time.as_secs_f64())?;
            match verdict {
                Verdict::Right => writeln!(f, "right")?,
                Verdict::Wrong(how) => writeln!(f, "WRONG: {how}")?,
                Verdict::Failed(why) => writeln!(f, "FAILED: {}", why.replace('\n', "\n    "))?,
            }
        }
        let right = self.findings.iter().filter(|finding| finding.verdict == Verdict::Right);
        write!(f, "\n{} of {} families are right.", right.count(), self.findings.len())
    }
}

/// The lines of a diagnosis that tell what was examined.
#[doc(hidden)]
pub fn describe(queue: &Queue) -> String {
    let device = queue.device();
    let strategy = queue.strategy().and_then(|strategy| match strategy {
        Strategy::Cpu => Ok(strategy.to_string()),
        _ => Ok(format!("{strategy}, with {} sub-groups", queue.sub_groups()?)),
    });
    let quirks = Vec::from_iter(device.quirks().names()).join(", ");
    let limits = format!(
        "{} compute units, groups of {}, {} KiB of local and {} MiB of global memory",
        device.compute_units(),
        device.limits().per_group(),
        device.local_memory() >> 10,
        device.global_memory() >> 20,
    );
    let rows = [
        ("device", format!("{} ({:?})", device.name(), device.kind())),
        ("platform", format!("{}, {}", device.platform_name(), device.platform_version())),
        ("driver", format!("{}, for OpenCL {}", device.driver_version(), device.version())),
        ("limits", limits),
        ("strategy", strategy.unwrap_or_else(|error| error.to_string())),
        ("quirks", if quirks.is_empty() { "none known".into() } else { quirks }),
    ];
    rows.map(|(name, value)| format!("{name:12}{value}")).join("\n")
}

impl Check {
    /// Makes the call, on an input that gives every compute unit several tiles.
    pub fn run(&self, queue: &Queue) -> Finding {
        let (device, start) = (queue.device(), Instant::now());
        let len = match device.quirks().interprets_kernels {
            true => 1_100,
            false => (device.compute_units() << 14).clamp(100_000, 1 << 21),
        };
        let values = Vec::from_iter((0..len as u64 + 3).map(|index| scramble(index) as u32));
        let verdict = match (self.call)(queue, &values) {
            Ok(()) => Verdict::Right,
            Err(Failure::Differs(how)) => Verdict::Wrong(how),
            Err(Failure::Error(error)) => Verdict::Failed(error.to_string()),
        };
        self.finding(verdict, start.elapsed())
    }

    /// For a call that another process made.
    pub fn finding(&self, verdict: Verdict, time: Duration) -> Finding {
        Finding { family: self.family, verdict, time }
    }
}

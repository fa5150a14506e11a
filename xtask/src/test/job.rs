//! One test process: its command, its share of the machine, and how its outcome is judged.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use crate::runtime::{Name, Runtime};

/// How much of Oclgrind's findings is printed.
const FINDINGS_SHOWN: usize = 60;

pub(super) struct Job<'a> {
    pub(super) process: Process,
    pub(super) load: Load,
    pub(super) judge: Judge<'a>,
}

/// An error fails the job's row.
type Judge<'a> = Box<dyn FnOnce(&Ending) -> Result<Verdict<'a>> + 'a>;

pub(super) enum Verdict<'a> {
    Passed,
    /// The row passes with this detail, if these further jobs pass.
    PassedIf {
        detail: String,
        checks: Vec<Job<'a>>,
    },
    NotRun(String),
}

/// How much of the machine a job takes. Jobs start in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Load {
    /// Long, and with workers of its own, which leave gaps. One runs at a time, beside `Core` jobs.
    Wide,
    Core,
    Alone,
}

/// Where Oclgrind reports. It exits with success whatever it finds, so this must stay empty.
pub(super) enum Findings {
    Log(PathBuf),
    Stderr,
}

pub(super) struct Process {
    pub(super) name: String,
    command: Command,
    findings: Option<Findings>,
}

/// How a process ended, and its standard output.
pub(super) struct Ending {
    pub(super) name: String,
    pub(super) status: ExitStatus,
    pub(super) printed: String,
}

impl<'a> Job<'a> {
    /// A job that passes if `command` succeeds.
    pub(super) fn new(name: &str, command: impl Into<Command>, load: Load) -> Self {
        let process = Process { name: name.into(), command: command.into(), findings: None };
        Self { process, load, judge: Box::new(Ending::by_status) }
    }

    pub(super) fn judged_by(self, judge: impl FnOnce(&Ending) -> Result<Verdict<'a>> + 'a) -> Self {
        Self { judge: Box::new(judge), ..self }
    }

    /// Makes any finding fail the job, whatever its judge would say.
    pub(super) fn watching(mut self, findings: Option<Findings>) -> Self {
        self.process.findings = findings;
        self
    }
}

impl Load {
    /// On a GPU a job runs alone, since every process would hold a share of its memory.
    pub(super) fn on(self, runtime: &Runtime) -> Self {
        if runtime.name == Name::Gpu { Self::Alone } else { self }
    }

    pub(super) fn runs_beside(self, other: Self) -> bool {
        matches!((self, other), (Self::Core, Self::Core | Self::Wide) | (Self::Wide, Self::Core))
    }
}

impl Process {
    /// Runs to the end, and then prints the output in one piece.
    pub(super) fn run(self, progress: &ProgressBar) -> Result<Ending> {
        let Self { name, mut command, findings } = self;
        command.env_remove("OCLGRIND_LOG");
        if let Some(Findings::Log(log)) = &findings {
            // Oclgrind leaves an old log alone in tests that do not touch the device.
            fs::write(log, "").with_context(|| format!("could not write {}", log.display()))?;
            command.env("OCLGRIND_LOG", log);
        }
        let output = command.output().with_context(|| format!("could not start {name}"))?;
        let (errors, found, place) = match findings {
            Some(Findings::Log(log)) => (output.stderr, fs::read(&log)?, log.display().to_string()),
            Some(Findings::Stderr) => (Vec::new(), output.stderr, format!("the output of {name}")),
            None => (output.stderr, Vec::new(), String::new()),
        };
        let [printed, errors, found] = [output.stdout, errors, found]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        progress.suspend(|| {
            print!("---- {name}\n{printed}");
            eprint!("{errors}");
            found.lines().take(FINDINGS_SHOWN).for_each(|line| println!("{line}"));
        });
        ensure!(found.is_empty(), "findings in {place}");
        Ok(Ending { name, status: output.status, printed })
    }
}

impl Ending {
    pub(super) fn by_status<'a>(&self) -> Result<Verdict<'a>> {
        ensure!(self.status.success(), "{} ({})", self.name, self.status);
        Ok(Verdict::Passed)
    }
}

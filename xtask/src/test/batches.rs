//! Running test programs, on a CPU runtime in parallel as processes of one thread.
//!
//! PoCL builds one program at a time in each process, and Oclgrind is not thread-safe. Oclgrind also
//! exits with success whatever it finds, so each process has a log, which must stay empty.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::suite::Suite;
use crate::report::{Outcome, Report};
use crate::runtime::Name;
use crate::workspace::Executable;

/// Enough batches that the cores finish together, though some tests are far slower than others.
const BATCHES_PER_PROCESS: usize = 4;

/// How much of a log is printed.
const LOG_LINES_SHOWN: usize = 60;

/// What a huge test prints before the reason why it fell short of its length.
const NOT_RUN: &str = "not run to its length:";

/// Some of one program's tests, for one process.
struct Batch {
    name: String,
    tests: u64,
    command: Command,
    log: PathBuf,
}

pub(super) fn run(suite: &Suite<'_>, programs: &[Executable]) -> Result<String> {
    let cores = thread::available_parallelism()?.get();
    // Every process would hold a share of a GPU's memory.
    let (processes, threads) =
        if suite.runtime.name == Name::Gpu { (1, cores) } else { (cores, 1) };
    let batches = split(suite, programs, processes * BATCHES_PER_PROCESS, threads)?;
    let count = batches.iter().map(|batch| batch.tests).sum();
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} tests, {elapsed}")?;
    let progress = ProgressBar::new(count).with_style(style);

    let waiting = Mutex::new(batches.into_iter());
    let next = || waiting.lock().expect("taking a batch cannot panic").next();
    let work = || -> Vec<String> {
        let results = std::iter::from_fn(next).map(|batch| batch.run(&progress));
        results.filter_map(Result::err).map(|error| format!("{error:#}")).collect()
    };
    let failures: Vec<String> = thread::scope(|scope| {
        let workers: Vec<_> = (0..processes).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    progress.finish_and_clear();
    ensure!(failures.is_empty(), failures.join(", "));
    let checked = if suite.runtime.name == Name::Oclgrind { ", no race or bad access" } else { "" };
    Ok(format!("{count} tests{checked}"))
}

/// Runs the huge tests one at a time. Each is a row, so that one that fell short shows as such.
pub(super) fn run_huge(suite: &Suite<'_>, program: &Executable, report: &mut Report) -> Result<()> {
    for test in suite.list(program)? {
        let (name, start) = (format!("{}: {test}", suite.runtime.label), Instant::now());
        println!("\n==== {name} ====");
        let output =
            suite.command(program).args(["--exact", "--include-ignored", &test]).output()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let (outcome, detail) = huge_outcome(output.status.success(), &printed);
        if outcome == Outcome::Failed {
            println!("{printed}{}{}", String::from_utf8_lossy(&output.stderr), output.status);
        }
        report.add(&name, outcome, start.elapsed(), detail.into());
    }
    Ok(())
}

fn huge_outcome(succeeded: bool, printed: &str) -> (Outcome, &str) {
    match printed.lines().find_map(|line| line.strip_prefix(NOT_RUN)) {
        Some(reason) => (Outcome::NotRun, reason.trim()),
        None if succeeded => (Outcome::Passed, ""),
        None => (Outcome::Failed, "see above"),
    }
}

/// Deals each program's tests out to at most `most` batches.
fn split(
    suite: &Suite<'_>,
    programs: &[Executable],
    most: usize,
    threads: usize,
) -> Result<Vec<Batch>> {
    let logs = suite.workspace.scratch_dir().join("oclgrind");
    suite.workspace.shell.create_dir(&logs)?;

    let mut batches = Vec::new();
    for program in programs {
        let all = suite.list(program)?;
        for first in 0..most.min(all.len()) {
            let tests = all[first..].iter().step_by(most);
            let name = format!("{}.{}.{}", suite.runtime.label, program.name(), first + 1);
            let log = logs.join(format!("{name}.log"));
            let mut command = suite.command(program);
            command.env("OCLGRIND_LOG", &log).arg(format!("--test-threads={threads}"));
            command.args(["--exact", "--include-ignored"]).args(tests.clone());
            batches.push(Batch { name, tests: tests.len() as u64, command, log });
        }
    }
    Ok(batches)
}

impl Batch {
    fn run(mut self, progress: &ProgressBar) -> Result<()> {
        // Only Oclgrind writes to it, and only in tests that touch the device.
        fs::write(&self.log, "")?;
        let output = self.command.output()?;
        let findings = fs::read(&self.log)?;
        progress.suspend(|| {
            println!("---- {}", self.name);
            print!("{}", String::from_utf8_lossy(&output.stdout));
            eprint!("{}", String::from_utf8_lossy(&output.stderr));
            for line in String::from_utf8_lossy(&findings).lines().take(LOG_LINES_SHOWN) {
                println!("{line}");
            }
        });
        progress.inc(self.tests);
        ensure!(findings.is_empty(), "findings in {}", self.log.display());
        ensure!(output.status.success(), "{} ({})", self.name, output.status);
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run_script(script: &str) -> Result<()> {
        let dir = tempfile::tempdir()?;
        let log = dir.path().join("batch.log");
        let mut command = Command::new("sh");
        command.args(["-c", script]).env("OCLGRIND_LOG", &log);
        Batch { name: "batch".into(), tests: 1, command, log }.run(&ProgressBar::hidden())
    }

    #[test]
    fn a_huge_test_that_falls_short_neither_passes_nor_fails() {
        let short = "2 elements\npanicked at huge.rs:\nnot run to its length: no room\n";
        assert!(huge_outcome(false, short) == (Outcome::NotRun, "no room"));
        assert!(huge_outcome(false, "assertion failed").0 == Outcome::Failed);
        assert!(huge_outcome(true, "1 passed").0 == Outcome::Passed);
    }

    #[test]
    fn a_batch_passes_only_with_success_and_an_empty_log() {
        assert!(run_script("true").is_ok());
        assert!(run_script("false").is_err());
        let error = run_script(r#"echo finding > "$OCLGRIND_LOG""#).unwrap_err();
        assert!(error.to_string().contains("findings in"), "{error}");
    }
}

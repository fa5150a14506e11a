//! Dealing the tests of test programs out to jobs.
//!
//! On a CPU runtime each job has one thread: PoCL builds one program at a time in each process, and
//! Oclgrind is not thread-safe.

use anyhow::Result;

use super::job::{Ending, Findings, Job, Load, Verdict};
use super::runner::Row;
use super::share::{Share, Turn};
use super::suite::Suite;
use crate::runtime::Name;
use crate::workspace::Executable;

/// Enough batches that the cores finish together, though some tests are far slower than others.
const BATCHES_PER_PROCESS: usize = 4;

/// What a huge test prints before the reason why it fell short of its length.
const NOT_RUN: &str = "not run to its length:";

/// One row for a share of the tests of `programs`.
pub(super) fn row<'a>(
    name: &str,
    suite: &Suite<'_>,
    programs: &[Executable],
    share: (Share, Turn),
    cores: usize,
) -> Row<'a> {
    Row::new(name, deal(suite, programs, share, cores))
}

fn deal<'a>(
    suite: &Suite<'_>,
    programs: &[Executable],
    (share, turn): (Share, Turn),
    cores: usize,
) -> Result<(Vec<Job<'a>>, String)> {
    let load = Load::Core.on(suite.runtime);
    let (processes, threads) = if load == Load::Alone { (1, cores) } else { (cores, 1) };
    let most = processes * BATCHES_PER_PROCESS;
    let is_oclgrind = suite.runtime.name == Name::Oclgrind;
    let logs = suite.workspace.shell.create_dir(suite.workspace.scratch_dir().join("oclgrind"))?;

    let (mut jobs, mut count, mut all) = (Vec::new(), 0, 0);
    for program in programs {
        let tests = suite.list(program)?;
        all += tests.len();
        let tests = share.of(&program.package, tests, turn);
        count += tests.len();
        for first in 0..most.min(tests.len()) {
            let name = format!("{}.{}.{}", suite.runtime.label, program.name(), first + 1);
            let mut command = suite.command_for(program, tests[first..].iter().step_by(most));
            command.arg(format!("--test-threads={threads}"));
            let log = is_oclgrind.then(|| Findings::Log(logs.join(format!("{name}.log"))));
            jobs.push(Job::new(&name, command, load).watching(log));
        }
    }
    let checked = if is_oclgrind { ", no race or bad access" } else { "" };
    let among = if count < all { format!(" of {all}") } else { String::new() };
    Ok((jobs, format!("{count}{among} tests{checked}")))
}

/// A row for each huge test, so that one that fell short shows as such.
pub(super) fn huge_rows<'a>(suite: &Suite<'_>, program: &Executable) -> Result<Vec<Row<'a>>> {
    let rows = suite.list(program)?.into_iter().map(|test| {
        let name = format!("{}: {test}", suite.runtime.label);
        let job = Job::new(&name, suite.command_for(program, [&test]), Load::Alone);
        Row::of(job.judged_by(judge_huge), String::new())
    });
    Ok(rows.collect())
}

pub(super) fn judge_huge<'a>(ending: &Ending) -> Result<Verdict<'a>> {
    match ending.printed.lines().find_map(|line| line.strip_prefix(NOT_RUN)) {
        Some(reason) => Ok(Verdict::NotRun(reason.trim().into())),
        None => ending.by_status(),
    }
}

//! Checks each family of algorithms on a device, in a process of its own.

mod child;

use anyhow::{Context, Result, anyhow};
use cl_algorithms::Queue;
use cl_algorithms::doctor::{CHECKS, Check, Diagnosis, Finding, Verdict, describe};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

/// Each process takes a context, and on a GPU hundreds of MiB with it.
const MOST_PROCESSES: usize = 4;

/// Makes one checked call of each family of algorithms, and prints a report to paste into an issue.
#[derive(Parser)]
#[command(name = "doctor")]
struct Options {
    /// Check only these families
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(CHECKS.iter().map(|c| c.family)))]
    families: Vec<String>,
    /// Take a family that needs longer than this for one that hangs
    #[arg(long, value_name = "SECONDS", default_value_t = 100)]
    time_limit: u32,
    /// Be a child: check the one family, or with none describe the device, into this file
    #[arg(long, hide = true)]
    answer: Option<PathBuf>,
}

/// What a child leaves in its file. Its output would not do: drivers print there too.
#[derive(Serialize, Deserialize)]
enum Answer {
    Subject(String),
    Right,
    Wrong(String),
    Failed(String),
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let is_named = |check: &&Check| {
        options.families.iter().any(|family| family.eq_ignore_ascii_case(check.family))
    };
    if let Some(path) = &options.answer {
        return answer(CHECKS.iter().find(is_named), path).map(|()| ExitCode::SUCCESS);
    }
    let limit = Duration::from_secs(options.time_limit.into());
    let subject = match ask(None, limit)? {
        Answer::Subject(subject) => subject,
        Answer::Failed(why) => return Err(anyhow!(why).context("no device could be opened")),
        _ => unreachable!("no family was named"),
    };

    let checks = CHECKS.iter().filter(|check| options.families.is_empty() || is_named(check));
    let checks = Vec::from_iter(checks);
    let progress = ProgressBar::new(checks.len() as u64);
    let processes = rayon::current_num_threads().min(MOST_PROCESSES);
    let findings =
        rayon::ThreadPoolBuilder::new().num_threads(processes).build()?.install(|| {
            let findings = checks.par_iter().with_max_len(1).map(|check| examine(check, limit));
            findings.inspect(|_| progress.inc(1)).collect::<Result<_>>()
        })?;
    progress.finish_and_clear();
    let diagnosis = Diagnosis::new(subject, findings);
    println!("```text\n{diagnosis}\n```");
    Ok(if diagnosis.is_healthy() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn examine(check: &Check, limit: Duration) -> Result<Finding> {
    let start = Instant::now();
    let verdict = match ask(Some(check), limit)? {
        Answer::Right => Verdict::Right,
        Answer::Wrong(how) => Verdict::Wrong(how),
        Answer::Failed(why) => Verdict::Failed(why),
        Answer::Subject(_) => unreachable!("a family was named"),
    };
    Ok(check.finding(verdict, start.elapsed()))
}

fn ask(check: Option<&Check>, limit: Duration) -> Result<Answer> {
    let file = tempfile::NamedTempFile::new()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--answer").arg(file.path()).args(check.map(|check| check.family));
    Ok(match child::run(command, limit).context("could not start a process")? {
        Ok(()) => serde_json::from_reader(&file)
            .unwrap_or_else(|_| Answer::Failed("the driver ended the process".into())),
        Err(ending) => Answer::Failed(ending),
    })
}

fn answer(check: Option<&Check>, path: &Path) -> Result<()> {
    let answer = match (Queue::best(), check) {
        (Err(error), _) => Answer::Failed(error.to_string()),
        (Ok(queue), None) => Answer::Subject(describe(&queue)),
        (Ok(queue), Some(check)) => match check.run(&queue).verdict {
            Verdict::Right => Answer::Right,
            Verdict::Wrong(how) => Answer::Wrong(how),
            Verdict::Failed(why) => Answer::Failed(why),
            other => Answer::Failed(format!("{other:?}")),
        },
    };
    Ok(std::fs::write(path, serde_json::to_vec(&answer)?)?)
}

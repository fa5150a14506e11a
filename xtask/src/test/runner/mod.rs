//! The one runner of test processes: it shares the cores among jobs, and makes their rows.

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::job::{Job, Verdict};
use crate::report::{Outcome, Report};

/// A row of the table, and the jobs that decide it.
pub(super) struct Row<'a> {
    name: String,
    jobs: Vec<Job<'a>>,
    outcome: Outcome,
    detail: String,
    start: Option<Instant>,
    time: Duration,
}

impl<'a> Row<'a> {
    /// `plan` gives the jobs, and the detail to show unless they say otherwise. An error fails the row.
    pub(super) fn new(name: &str, plan: Result<(Vec<Job<'a>>, String)>) -> Self {
        let (outcome, (jobs, detail)) = match plan {
            Ok(plan) => (Outcome::Passed, plan),
            Err(error) => (Outcome::Failed, (Vec::new(), format!("{error:#}"))),
        };
        Self { name: name.into(), jobs, outcome, detail, start: None, time: Duration::ZERO }
    }

    /// A row of one job, which takes its name.
    pub(super) fn of(job: Job<'a>, detail: String) -> Self {
        Self::new(&job.process.name.clone(), Ok((vec![job], detail)))
    }

    /// Takes in a job's verdict, and gives the jobs that follow from it.
    fn record(&mut self, verdict: Result<Verdict<'a>>) -> Vec<Job<'a>> {
        self.time = self.start.map_or(Duration::ZERO, |start| start.elapsed());
        match (verdict, self.outcome) {
            (Err(error), Outcome::Failed) => self.detail += &format!(", {error:#}"),
            (Err(error), _) => {
                (self.outcome, self.detail) = (Outcome::Failed, format!("{error:#}"))
            }
            (Ok(Verdict::Passed), _) | (Ok(_), Outcome::Failed) => {}
            (Ok(Verdict::NotRun(why)), _) => (self.outcome, self.detail) = (Outcome::NotRun, why),
            (Ok(Verdict::PassedIf { detail, checks }), _) => {
                self.detail = detail;
                return checks;
            }
        }
        Vec::new()
    }
}

/// Runs the jobs of all `rows` as one pool, at most `cores` at a time, and adds the rows in order.
pub(super) fn run(mut rows: Vec<Row<'_>>, cores: usize, report: &mut Report) -> Result<()> {
    let mut waiting = VecDeque::new();
    for (index, row) in rows.iter_mut().enumerate() {
        waiting.extend(row.jobs.drain(..).map(|job| (index, job)));
    }
    waiting.make_contiguous().sort_by_key(|(_, job)| job.load);
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} processes, {elapsed}")?;
    let progress = ProgressBar::new(waiting.len() as u64).with_style(style);

    // Threads only wait for processes. Jobs are judged here, where a judge may use the shell.
    let (sender, endings) = mpsc::channel();
    let mut running = HashMap::new();
    loop {
        while running.len() < cores
            && let Some(next) = waiting.iter().position(|(_, job)| {
                running.values().all(|(_, load, _)| job.load.runs_beside(*load))
            })
            && let Some((row, Job { process, load, judge })) = waiting.remove(next)
        {
            if rows[row].start.is_none() {
                rows[row].start = Some(Instant::now());
                progress.suspend(|| println!("\n==== {} ====", rows[row].name));
            }
            let (sender, progress) = (sender.clone(), progress.clone());
            let waiter = thread::spawn(move || {
                sender.send((thread::current().id(), process.run(&progress))).is_ok()
            });
            running.insert(waiter.thread().id(), (row, load, judge));
        }
        if running.is_empty() {
            break;
        }
        let (waiter, ending) = endings.recv()?;
        let (row, _, judge) = running.remove(&waiter).expect("only a started job ends");
        let verdict = progress.suspend(|| ending.and_then(|ending| judge(&ending)));
        for check in rows[row].record(verdict) {
            progress.inc_length(1);
            waiting.push_front((row, check));
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    rows.into_iter().for_each(|row| report.add(&row.name, row.outcome, row.time, row.detail));
    Ok(())
}

#[cfg(all(test, unix))]
mod tests;

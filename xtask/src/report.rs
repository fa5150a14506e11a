//! The closing table: what ran, what failed, and what could not run.

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Passed,
    Failed,
    NotRun,
}

struct Row {
    name: String,
    outcome: Outcome,
    time: Duration,
    detail: String,
}

pub(crate) struct Report {
    start: Instant,
    rows: Vec<Row>,
}

impl Report {
    pub(crate) fn new() -> Self {
        Self { start: Instant::now(), rows: Vec::new() }
    }

    pub(crate) fn add(&mut self, name: &str, outcome: Outcome, time: Duration, detail: String) {
        self.rows.push(Row { name: name.into(), outcome, time, detail });
    }

    /// Runs and times `step`, which gives its row's detail. A failure does not stop later steps.
    pub(crate) fn step(&mut self, name: &str, step: impl FnOnce() -> Result<String>) {
        println!("\n==== {name} ====");
        let start = Instant::now();
        let (outcome, detail) = match step() {
            Ok(detail) => (Outcome::Passed, detail),
            Err(error) => (Outcome::Failed, format!("{error:#}")),
        };
        self.add(name, outcome, start.elapsed(), detail);
    }

    /// Prints the table, and fails if a row did.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.rows.sort_by_key(|row| row.outcome == Outcome::NotRun);
        println!("\n{self}");
        let failed = self.rows.iter().filter(|row| row.outcome == Outcome::Failed);
        let failed: Vec<&str> = failed.map(|row| row.name.as_str()).collect();
        ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.rows.iter().map(|row| row.name.len()).fold("total".len(), usize::max);
        writeln!(f, "{:width$}  {:7}  {:>6}", "", "result", "time")?;
        for Row { name, outcome, time, detail } in &self.rows {
            let (outcome, time) = match outcome {
                Outcome::Passed => ("passed", minutes(*time)),
                Outcome::Failed => ("FAILED", minutes(*time)),
                Outcome::NotRun => ("not run", String::new()),
            };
            writeln!(f, "{name:width$}  {outcome:7}  {time:>6}  {detail}")?;
        }
        write!(f, "{:width$}  {:7}  {:>6}", "total", "", minutes(self.start.elapsed()))
    }
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_could_not_run_is_shown_but_does_not_fail() {
        let mut report = Report::new();
        report.add("pocl", Outcome::Passed, Duration::from_secs(65), "3 tests".into());
        report.add("intel", Outcome::NotRun, Duration::ZERO, "needs conda".into());
        let table = report.to_string();
        assert!(table.contains("pocl   passed     1:05  3 tests"), "{table}");
        assert!(table.contains("intel  not run          needs conda"), "{table}");
        assert!(report.finish().is_ok());
    }

    #[test]
    fn a_failed_step_fails_the_run_after_the_others() {
        let mut report = Report::new();
        report.step("first", || anyhow::bail!("broken"));
        report.step("second", || Ok("fine".into()));
        assert!(report.to_string().contains("fine"));
        assert_eq!(report.finish().unwrap_err().to_string(), "failed: first");
    }
}

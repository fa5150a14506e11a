//! The command line of the tuner.

mod options;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cl_algorithms::Queue;
use cl_algorithms::tune::{Engine, Trial, Tuner};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::options::Tuning;

/// Finds the fastest policies for the device, checks each one's result, and saves the winners.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    tuning: Tuning,
}

fn main() -> ExitCode {
    match run(Options::parse().tuning) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Tuning) -> Result<()> {
    let engines = options
        .engines
        .iter()
        .map(|name| name.parse().with_context(|| format!("no engine is named {name:?}")));
    let engines = engines.collect::<Result<Vec<Engine>>>()?;
    let mut tuner = Tuner::new(&Queue::best()?).budget(Duration::from_secs(options.budget.into()));
    if !engines.is_empty() {
        tuner = tuner.engines(engines);
    }
    if let Some(log2_len) = options.log2_len {
        tuner = tuner.elements(1 << log2_len);
    }
    if options.bad_start {
        tuner = tuner.with_bad_start();
    }
    if options.dry_run {
        tuner = tuner.without_saving();
    }

    let style = ProgressStyle::with_template("{bar:20} {pos} of at most {len} s  {wide_msg}")?;
    let bar = ProgressBar::new(options.budget.into()).with_style(style);
    let report = tuner.run(|trial| show(&bar, trial));
    bar.finish_and_clear();
    let report = report?;
    println!("{report}");
    for finding in report.findings() {
        ensure!(finding.winner_time().is_some(), "no policy of {} works", finding.engine());
    }
    Ok(())
}

/// A log gets a line for each candidate, since it cannot show the bar.
fn show(bar: &ProgressBar, trial: &Trial) {
    if bar.is_hidden() {
        eprintln!("{:>4} s  {trial}", bar.elapsed().as_secs());
    }
    bar.set_position(bar.elapsed().as_secs());
    bar.set_message(trial.to_string());
}

//! The command line of the tuner.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use cl_algorithms::Queue;
use cl_algorithms::tune::{Engine, Trial, Tuner};
use clap::{Parser, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

/// Finds the fastest policies for the device, checks each one's result, and saves the winners.
#[derive(Parser)]
struct Options {
    /// Tune only these engines, such as sort-keys or scan [default: all]
    #[arg(value_delimiter = ',')]
    engines: Vec<Engine>,
    /// Try no new candidate after this long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = value_parser!(u32).range(1..))]
    budget: u32,
    /// Use 2^N elements [default: 26 on a GPU, 22 elsewhere]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(10..=30))]
    log2_len: Option<u32>,
    /// Start from a slow policy, to show how much of the speed the search recovers
    #[arg(long)]
    bad_start: bool,
    /// Save nothing
    #[arg(long)]
    dry_run: bool,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<()> {
    let mut tuner = Tuner::new(&Queue::best()?).budget(Duration::from_secs(options.budget.into()));
    if !options.engines.is_empty() {
        tuner = tuner.engines(options.engines);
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

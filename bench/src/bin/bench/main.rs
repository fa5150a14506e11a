//! Measures clkit beside CUB, Boost.Compute and rayon, and checks every result.

mod cases;
mod data;
mod peers;
mod report;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use cl_algorithms::prelude::*;
use cl_core::DeviceKind;
use clap::{Parser, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use crate::cases::Case;
use crate::data::{Checksum, Input};
use crate::peers::{Name, Peer, compile};
use crate::report::{Outcome, Report, Row};

/// Measures clkit beside CUB, Boost.Compute and rayon, and checks every result.
#[derive(Parser)]
struct Options {
    /// Run only the cases whose names contain this
    filter: Option<String>,
    /// Also write the results to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Use 2^N elements [default: 28 on a GPU, 24 elsewhere]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=30))]
    log2_len: Option<u32>,
    /// Compare only with these, and fail if one cannot run; alone, with none [default: all that can]
    #[arg(long, value_name = "NAMES", num_args = 0..=1, value_delimiter = ',', ignore_case = true)]
    peers: Option<Vec<Name>>,
    /// Only compile the Boost.Compute peer, into this folder of a bundle
    #[arg(long, value_name = "DIR", hide = true)]
    export_peers: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    if let Some(dir) = &options.export_peers {
        fs::copy(compile::boost()?, dir.join(compile::BUNDLED_BOOST))?;
        return Ok(());
    }
    let cases = select_cases(options.filter.as_deref().unwrap_or_default())?;
    if let Some(path) = &options.json {
        // Fail now, and not after the measuring. Earlier results stay until there are new ones.
        let file = fs::File::options().create(true).append(true).open(path);
        file.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let queue = Queue::best()?;
    let default_log2_len = if queue.device().kind() == DeviceKind::Gpu { 28 } else { 24 };
    let input = Input::new(1 << options.log2_len.unwrap_or(default_log2_len));
    let names = options.peers.as_deref().unwrap_or(Name::value_variants());

    let report = measure_all(&queue, &cases, &input, names)?;
    println!("{report}");
    if let Some(path) = &options.json {
        fs::write(path, serde_json::to_string_pretty(&report)? + "\n")?;
    }
    let failures = report.failures();
    ensure!(failures.is_empty(), failures.join("\n"));
    ensure!(options.peers.is_none() || report.not_run.is_empty(), "a named peer could not run");
    Ok(())
}

fn select_cases(filter: &str) -> Result<Vec<&'static Case>> {
    let wanted = filter.trim().to_lowercase().replace(['_', ' '], "-");
    let cases: Vec<_> = cases::ALL.iter().filter(|case| case.name.contains(&wanted)).collect();
    let names: Vec<_> = cases::ALL.iter().map(|case| case.name).collect();
    ensure!(!cases.is_empty(), "no case matches {filter:?}; the cases are {}", names.join(", "));
    Ok(cases)
}

fn measure_all(queue: &Queue, cases: &[&Case], input: &Input, names: &[Name]) -> Result<Report> {
    let device = queue.device();
    let mut report = Report::new(device, queue.strategy()?.to_string());
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed:>4} {msg}")?;
    let progress = ProgressBar::new(cases.len() as u64).with_style(style);
    progress.enable_steady_tick(Duration::from_secs(1));
    let announce = |message: String| {
        if progress.is_hidden() { eprintln!("{message}") } else { progress.set_message(message) }
    };

    // All that is not timed happens at once, and is over before anything is.
    announce("Compiling the peers and working out the answers".into());
    let (started, answers) = thread::scope(|scope| {
        let starting: BTreeMap<_, _> =
            names.iter().map(|&name| (name, scope.spawn(move || name.start(device)))).collect();
        let answers: Vec<Checksum> = cases.iter().map(|case| (case.answer)(input)).collect();
        let started = starting.into_iter().map(|(name, thread)| (name, thread.join()));
        (started.collect::<Vec<_>>(), answers)
    });
    let mut peers: Vec<(Name, Peer)> = Vec::new();
    for (name, result) in started {
        match result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(peer) => peers.push((name, peer)),
            Err(error) => _ = report.not_run.insert(name, format!("{error:#}")),
        }
    }

    for (case, answer) in cases.iter().zip(answers) {
        announce(format!("Measuring {}", case.name));
        let mut row = measure_clkit(queue, case, input, answer);
        for (name, peer) in &mut peers {
            if let Some(measurement) = peer.measure(case, input).transpose() {
                row.add_peer(*name, Outcome::new(measurement, answer));
            }
        }
        report.cases.push(row);
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(report)
}

fn measure_clkit(queue: &Queue, case: &Case, input: &Input, answer: Checksum) -> Row {
    let mut scratch_bytes = 0;
    let measurement = (case.clkit)(queue, input).and_then(|mut trial| {
        queue.reset_peak_memory();
        let held = queue.memory().in_use();
        let measurement = trial::measure(&mut *trial);
        scratch_bytes = queue.memory().peak().saturating_sub(held);
        measurement
    });
    // The peers need the memory next.
    queue.trim_pool();
    Row {
        case: case.name,
        len: input.len,
        input_bytes: input.len * case.element_bytes,
        scratch_bytes,
        clkit: Outcome::new(measurement, answer),
        peers: BTreeMap::new(),
    }
}

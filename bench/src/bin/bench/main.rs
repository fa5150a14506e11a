//! Measures clkit beside CUB, Boost.Compute and rayon, and checks every result.

mod axes;
mod cases;
mod chart;
mod corpus;
mod data;
mod first_calls;
mod grouping;
mod keys;
mod peers;
mod report;
mod suite;
mod sweep;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use cl_algorithms::prelude::*;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cases::Case;
use crate::chart::Chart;
use crate::data::{Checksum, Input, Place};
use crate::peers::{Name, Paths, Peer, compile};
use crate::report::{Outcome, Report, Row};
use crate::suite::Suite;
use crate::sweep::{HeatMap, Summary};

/// Measures clkit beside CUB, Boost.Compute and rayon, and checks every result.
#[derive(Parser)]
#[command(name = "bench")]
struct Options {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// Take the filters as whole names
    #[arg(long)]
    exact: bool,
    /// Also write the results to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also draw throughput by length, or the sweep's heat map, into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Use 2^N elements, for each N [default: 28 on a GPU, 24 elsewhere; less for groups, joins, maps and some of text]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(0..=30))]
    log2_len: Vec<u32>,
    /// Use N elements, for each N
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=1 << 30))]
    len: Vec<u32>,
    /// The real data of the cases that end in -file [default: this program]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Compare only with these, and fail if one cannot run; alone, with none [default: all that can]
    #[arg(long, value_name = "NAMES", num_args = 0..=1, value_delimiter = ',', ignore_case = true)]
    peers: Option<Vec<Name>>,
    /// Use this build of peers/cub.cu, or of sweep.cu or axes.cu, and compile none
    #[arg(long, value_name = "PROGRAM", value_parser = existing_file)]
    cub_peer: Option<PathBuf>,
    /// Cross every engine with items of 1 to 32 bytes instead, beside CUB 3.5 [default: 2^16, 2^22 and 2^26 elements]
    #[arg(long, conflicts_with_all = ["file", "first_calls"])]
    sweep: bool,
    /// Work along the axes of matrices instead, beside PyTorch, CuPy, CUB 3.5 and ndarray [default: 2^26 elements on a GPU, 2^24 elsewhere]
    #[arg(long, conflicts_with_all = ["file", "first_calls", "sweep"])]
    axes: bool,
    /// Time the first call of a new process instead, with every cache empty and then warm [default: seven cases, 2^20 elements]
    #[arg(long, conflicts_with_all = ["json", "svg", "file", "peers", "cub_peer"])]
    first_calls: bool,
    /// Also time the first calls of this benchmark program, built from another commit
    #[arg(long, value_name = "PROGRAM", requires = "first_calls", value_parser = existing_file)]
    against: Option<PathBuf>,
    /// Take each figure from three runs, however short they are
    #[arg(long, hide = true)]
    quick: bool,
    /// Only compile the Boost.Compute peer, into this folder of a bundle
    #[arg(long, value_name = "DIR", hide = true)]
    export_peers: Option<PathBuf>,
}

impl Options {
    fn suite(&self) -> Suite {
        match (self.sweep, self.axes) {
            (true, _) => Suite::Sweep,
            (_, true) => Suite::Axes,
            _ => Suite::Cases,
        }
    }

    fn budget(&self) -> Duration {
        if self.quick { Duration::ZERO } else { self.suite().budget() }
    }

    fn lens(&self) -> BTreeSet<u32> {
        self.log2_len.iter().map(|log2| 1 << log2).chain(self.len.iter().copied()).collect()
    }

    fn peers(&self) -> Result<&[Name]> {
        let (all, refusal) = self.suite().peers();
        let names = self.peers.as_deref().unwrap_or(all);
        ensure!(names.iter().all(|name| all.contains(name)), refusal);
        Ok(names)
    }
}

/// The path is made absolute, so that a bare name is not looked for on `PATH`.
fn existing_file(path: &str) -> Result<PathBuf> {
    ensure!(Path::new(path).is_file(), "there is no such file");
    Ok(std::path::absolute(path)?)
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
    let (cases, names) = (select_cases(options)?, options.peers()?);
    if options.first_calls {
        let work = with_lens(&cases, options, first_calls::LEN)?;
        return first_calls::run(&work, options.against.as_deref());
    }
    for path in [&options.json, &options.svg].into_iter().flatten() {
        // Fail now, and not after the measuring. Earlier results stay until there are new ones.
        let file = fs::File::options().create(true).append(true).open(path);
        file.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let path = options.file.clone().map_or_else(std::env::current_exe, Ok)?;
    let file = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(file.len() >= 8, "{} is shorter than 8 bytes", path.display());
    let file: Arc<[u8]> = file.into();

    let queue = Queue::best()?;
    let usual = options.suite().usual_len(queue.device().kind());
    let work = with_places(&cases, options, usual)?;
    let inputs: BTreeMap<_, _> =
        work.iter().map(|&(_, place)| (place, Input::new(place, file.clone()))).collect();
    let work: Vec<_> = work.iter().map(|(case, place)| (*case, &inputs[place])).collect();

    let paths = Paths { file: &path, cub: options.cub_peer.as_deref() };
    let report = measure_all(&queue, &work, names, options, paths)?;
    println!("{report}");
    match options.suite() {
        Suite::Cases => {}
        Suite::Sweep => println!("{}", Summary(&report)),
        Suite::Axes => println!("\n{}", axes::Summary(&report)),
    }
    if let Some(path) = &options.json {
        fs::write(path, serde_json::to_string_pretty(&report)? + "\n")?;
    }
    if let Some(path) = &options.svg {
        let svg: &dyn Display = if options.sweep { &HeatMap(&report) } else { &Chart(&report) };
        fs::write(path, svg.to_string())?;
    }
    let failures = report.failures();
    ensure!(failures.is_empty(), failures.join("\n"));
    ensure!(options.peers.is_none() || report.not_run.is_empty(), "a named peer could not run");
    Ok(())
}

fn select_cases(options: &Options) -> Result<Vec<&'static Case>> {
    let matches = |filter: &str, case: &Case| {
        let wanted = filter.trim().to_lowercase().replace(['_', ' '], "-");
        if options.exact { case.name == wanted } else { case.name.contains(&wanted) }
    };
    let all = options.suite().cases();
    let names: Vec<_> = all.iter().map(|case| case.name).collect();
    for filter in &options.filters {
        let found = all.iter().any(|case| matches(filter, case));
        ensure!(found, "no case matches {filter:?}; the cases are {}", names.join(", "));
    }
    let filters = &options.filters;
    let wanted = |case: &&Case| {
        let by_default = !options.first_calls || first_calls::CASES.contains(&case.name);
        let always = options.axes && case.name == cases::COPY.name;
        always
            || (filters.is_empty() && by_default)
            || filters.iter().any(|filter| matches(filter, case))
    };
    Ok(all.iter().filter(wanted).collect())
}

/// Each case with each length that it runs at, the shortest lengths first.
fn with_lens<'a>(
    cases: &[&'a Case],
    options: &Options,
    usual: u32,
) -> Result<Vec<(&'a Case, u32)>> {
    let (asked, mut work) = (options.lens(), Vec::new());
    for &case in cases {
        work.extend(case.lens(&asked, usual).into_iter().map(|len| (case, len)));
    }
    ensure!(!work.is_empty(), "no case that is named runs on so many elements");
    // A share of the copy's speed needs a copy of the same length, before it.
    if let Some(&copy) = cases.iter().find(|case| case.name == cases::COPY.name) {
        let shared = work.iter().filter(|(case, _)| cases::traffic(case.name).is_some());
        let lens: BTreeSet<_> = shared.map(|&(_, len)| len).collect();
        work.retain(|(case, _)| case.name != copy.name);
        work.splice(..0, lens.into_iter().map(|len| (copy, len)));
    }
    work.sort_by_key(|&(_, len)| len);
    Ok(work)
}

/// As [`with_lens`]. Without lengths, the sweep has its own.
fn with_places<'a>(
    cases: &[&'a Case],
    options: &Options,
    usual: u32,
) -> Result<Vec<(&'a Case, Place)>> {
    if options.sweep && options.lens().is_empty() {
        let at = |place| cases.iter().map(move |&case| (case, place));
        return Ok(sweep::PLACES.into_iter().flat_map(at).collect());
    }
    let aligned = |(case, len)| (case, Place::aligned(len as usize));
    Ok(with_lens(cases, options, usual)?.into_iter().map(aligned).collect())
}

fn measure_all(
    queue: &Queue,
    work: &[(&Case, &Input)],
    names: &[Name],
    options: &Options,
    paths: Paths<'_>,
) -> Result<Report> {
    let (device, suite, budget) = (queue.device(), options.suite(), options.budget());
    let mut report = Report::new(device, queue.strategy()?.to_string());
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed:>4} {msg}")?;
    let progress = ProgressBar::new(work.len() as u64).with_style(style);
    progress.enable_steady_tick(Duration::from_secs(1));
    let announce = |message: String| {
        if progress.is_hidden() { eprintln!("{message}") } else { progress.set_message(message) }
    };

    // All that is not timed happens at once, and is over before anything is.
    announce("Compiling the peers and working out the answers".into());
    let (started, answers) = thread::scope(|scope| {
        let starting: BTreeMap<_, _> = names
            .iter()
            .map(|&name| (name, scope.spawn(move || name.start(device, suite, paths))))
            .collect();
        let answers: Vec<Checksum> =
            work.iter().map(|(case, input)| (case.answer)(input)).collect();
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

    for (&(case, input), answer) in work.iter().zip(answers) {
        announce(format!("Measuring {}", case.name));
        let mut row = measure_clkit(queue, case, input, answer, budget);
        for (name, peer) in &mut peers {
            if let Some(measurement) = peer.measure(case, input, budget).transpose() {
                row.add_peer(*name, Outcome::new(measurement, answer));
            }
        }
        report.add(row);
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(report)
}

fn measure_clkit(
    queue: &Queue,
    case: &Case,
    input: &Input,
    answer: Checksum,
    budget: Duration,
) -> Row {
    let mut scratch_bytes = 0;
    let measurement = (case.clkit)(queue, input).and_then(|mut trial| {
        queue.reset_peak_memory();
        let held = queue.memory().in_use();
        let measurement = trial::measure(&mut *trial, budget);
        scratch_bytes = queue.memory().peak().saturating_sub(held);
        measurement
    });
    // The peers need the memory next.
    queue.trim_pool();
    Row {
        case: case.name,
        len: input.len,
        start: input.start,
        input_bytes: input.len * case.element_bytes,
        scratch_bytes,
        moved_bytes: cases::traffic(case.name).map(|bytes| bytes(input)),
        copy_share: None,
        clkit: Outcome::new(measurement, answer),
        peers: BTreeMap::new(),
    }
}

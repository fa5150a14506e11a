//! The command line of the checker.

use anyhow::{Context, Result};
use cl_conformance::{Baseline, Depth, Plan, PlanBuilder, Report, Runner, Subject};
use cl_core::{Device, Feature};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

/// Tells whether an OpenCL driver can be trusted: its compiler, its atomics, and its work-group and
/// sub-group built-ins.
///
/// The exit status is 0 if nothing failed, 1 if something did, and 2 if nothing could be checked.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Shows the devices, and what each offers for sub-groups
    Devices,
    /// Prints the id of each check: family/built-in/type/shape
    List(Selection),
    /// Runs the checks: a sample, unless a filter or a depth is given
    Run(Box<Run>),
    #[command(hide = true)]
    Worker,
}

#[derive(Args)]
struct Selection {
    /// Words that an id must all hold; * stands for any text, and commas separate alternatives
    filter: Vec<String>,
    /// The driver's own built-ins (native), or one of clkit's back ends
    #[arg(long, default_value = "native", ignore_case = true, value_parser = subjects())]
    backend: Subject,
    /// A number from `devices`, gpu, cpu, or part of a name [default: CLKIT_DEVICE, or the best]
    #[arg(long)]
    device: Option<String>,
    /// Some checks of each family, which take under a minute
    #[arg(long, group = "depth")]
    sample: bool,
    /// Each built-in on one type only
    #[arg(long, group = "depth")]
    quick: bool,
    /// Each built-in on every type, and every form of each compiler check
    #[arg(long, group = "depth")]
    normal: bool,
    /// Every type, cluster size, image format and block shape, at every sub-group size
    #[arg(long, group = "depth")]
    full: bool,
    /// Only sub-groups of this size
    #[arg(long, value_name = "LANES")]
    sub_group_size: Option<usize>,
}

#[derive(Args)]
struct Run {
    #[command(flatten)]
    selection: Selection,
    /// Writes the report as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Writes the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Writes the report as a matrix of built-in by type
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Writes a stand-alone C program for each failure
    #[arg(long, value_name = "FOLDER")]
    reproducers: Option<PathBuf>,
    /// Known failures: a new failure or an unexpected pass fails the run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Writes this run's failures as a baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// OpenCL C to put before each kernel, such as a macro that stands in for a built-in
    #[arg(long, value_name = "FILE")]
    prelude: Option<PathBuf>,
    /// The seed of the inputs
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Work-groups in a launch, each with inputs of its own
    #[arg(long, value_name = "COUNT", default_value = "8", value_parser = work_groups())]
    work_groups: NonZeroUsize,
    /// How long one build or launch may take
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU32,
    /// Worker processes [default: one for each core]
    #[arg(long, short, value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    /// Shows what the driver prints
    #[arg(long)]
    driver_output: bool,
}

fn subjects() -> impl TypedValueParser<Value = Subject> {
    PossibleValuesParser::new(Subject::ALL.iter().map(|subject| subject.name())).try_map(|name| {
        Subject::ALL.iter().copied().find(|s| s.name().eq_ignore_ascii_case(&name)).ok_or("unknown")
    })
}

/// More would make images taller than every device allows.
fn work_groups() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u8)
        .range(1..=24)
        .try_map(|count| NonZeroUsize::try_from(usize::from(count)))
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Devices => devices(),
        Command::List(selection) => list(&selection),
        Command::Run(options) => run(&options),
        Command::Worker => cl_conformance::serve(),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

fn devices() -> Result<ExitCode> {
    for (index, &device) in Device::all()?.iter().enumerate() {
        let backends = [("native", Feature::SubGroups), ("ptx", Feature::Ptx)];
        let backends = backends.iter().filter(|(_, feature)| device.supports(*feature));
        let backends =
            Vec::from_iter(backends.map(|(name, _)| *name).chain(["emulated"])).join(", ");
        let sizes = match device.sub_group_sizes() {
            [] => "no choice".into(),
            [first, .., last] if device.sub_group_sizes().len() > 12 => {
                format!("{first} to {last}")
            }
            sizes => Vec::from_iter(sizes.iter().map(usize::to_string)).join(", "),
        };
        let relevant = |name: &&str| name.contains("subgroup") || name.contains("media_block");
        let extensions = String::from_iter(
            device.extensions().filter(relevant).map(|name| format!("   {name}\n")),
        );
        print(&format!(
            "{index}: {device}\n   OpenCL {}, driver {}\n   back ends: {backends}\n   sub-group sizes: {sizes}\n{extensions}",
            device.version(),
            device.driver_version(),
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Selection {
    fn builder(&self) -> Result<PlanBuilder> {
        let device = self.device.as_deref().map_or_else(Device::best, Device::find)?;
        // Such a run would check nothing, and look like a success.
        if self.backend == Subject::Ptx {
            device.require(Feature::Ptx)?;
        }
        let builder = Plan::builder(device, self.backend);
        Ok(self.sub_group_size.into_iter().fold(builder, PlanBuilder::sub_group_size))
    }

    fn plan(&self, may_sample: bool) -> Result<Plan> {
        let is_narrowed = !self.filter.concat().trim().is_empty()
            || self.sub_group_size.is_some()
            || self.backend != Subject::Native;
        let depth = match () {
            () if self.quick => Depth::Quick,
            () if self.full => Depth::Full,
            () if self.sample || may_sample && !self.normal && !is_narrowed => Depth::Sample,
            () => Depth::Normal,
        };
        Ok(self.builder()?.depth(depth).filter(self.filter.join(" ")).build()?)
    }
}

fn list(selection: &Selection) -> Result<ExitCode> {
    print(&String::from_iter(selection.plan(false)?.ids().map(|id| id + "\n")))?;
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_baseline(path: &Path, selection: &Selection) -> Result<Baseline> {
    let baseline: Baseline = read(path)?.parse().with_context(|| path.display().to_string())?;
    for line in baseline.unmatched_lines(selection.builder()?.depth(Depth::Full).build()?.ids()) {
        let version = baseline.version();
        eprintln!("warning: {}: line {line} matches no check of version {version}", path.display());
    }
    Ok(baseline)
}

impl Run {
    fn runner(&self) -> Result<Runner> {
        let mut runner = Runner::new(env::current_exe()?)
            .seed(self.seed)
            .work_groups(self.work_groups)
            .timeout(Duration::from_secs(self.timeout.get().into()));
        if let Some(jobs) = self.jobs {
            runner = runner.jobs(jobs);
        }
        if let Some(path) = &self.prelude {
            runner = runner.prelude(read(path)?.trim_start_matches('\u{feff}'));
        }
        if self.reproducers.is_some() {
            runner = runner.with_reproducers();
        }
        Ok(if self.driver_output { runner.with_driver_output() } else { runner })
    }
}

fn run(options: &Run) -> Result<ExitCode> {
    let baseline = options.baseline.as_deref().map(|path| read_baseline(path, &options.selection));
    let baseline = baseline.transpose()?.unwrap_or_default();
    // A file of version 1 lists what fails among all the checks, and in those very kernels.
    let (plan, runner) = (options.selection.plan(baseline.version() > 1)?, options.runner()?);
    let files = [
        (&options.json, Report::to_json as fn(&Report) -> String),
        (&options.junit, Report::to_junit),
        (&options.html, Report::to_html),
        (&options.write_baseline, Report::to_baseline),
    ];
    let files =
        Vec::from_iter(files.iter().filter_map(|(path, render)| Some((path.as_deref()?, render))));
    let unwritable = |path: &Path| format!("cannot write {}", path.display());
    // A path that cannot be written should not cost a whole run.
    if let Some(folder) = &options.reproducers {
        fs::create_dir_all(folder).with_context(|| unwritable(folder))?;
    }
    for (path, _) in &files {
        fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .with_context(|| unwritable(path))?;
    }

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} checks, {elapsed} {msg}")?;
    let bar = ProgressBar::new(plan.ids().count() as u64).with_style(style);
    let mut failures = 0;
    let mut report = runner.run(&plan, |check| {
        bar.inc(1);
        if check.status().is_failure() {
            failures += 1;
            bar.set_message(format!("({failures} failed)"));
        }
    })?;
    bar.finish_and_clear();
    report.compare_with(&baseline);

    print(&report.to_string())?;
    for (path, render) in files {
        fs::write(path, render(&report)).with_context(|| unwritable(path))?;
    }
    for check in report.checks() {
        if let Some((folder, program)) = options.reproducers.as_ref().zip(check.reproducer()) {
            let path = folder.join(check.id().replace('/', ".") + ".c");
            fs::write(&path, program).with_context(|| unwritable(&path))?;
        }
    }
    Ok(if report.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

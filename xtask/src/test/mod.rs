//! `cargo xtask test`.

mod batches;
mod bundle;
mod conformance;
mod job;
mod mpi;
mod runner;
mod share;
mod suite;

use std::path::PathBuf;
use std::thread;

use anyhow::{Result, ensure};
use xshell::Cmd;

use self::conformance::Checker;
use self::job::{Job, Load};
use self::runner::Row;
use self::share::{Share, Turn};
use self::suite::{Part, Scale, Suite};
use crate::report::Report;
use crate::runtime::{Name, Selection};
use crate::workspace::{Executable, Workspace};

/// How many programs of random closures the package `random-closures` writes.
const RANDOM_PROGRAMS: &str = "CLKIT_RANDOM_PROGRAMS";

/// The packages of `released/`. They take minutes to build, so the plain command leaves them out.
const RELEASED: &str = "released-*";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the tests whose names contain this; `mpi` runs the distributed sort and group-by
    #[arg(conflicts_with = "bundle")]
    filter: Option<String>,
    /// Test only these packages
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,
    /// Run only what the plain command leaves out: most CPU runtimes take a sample there
    #[arg(long, conflicts_with_all = ["filter", "package", "full", "bundle", "runtime"])]
    rest: bool,
    /// Take every test on every runtime, and add the huge sizes, the soaks, the MPI example and the checks of `package`
    #[arg(long)]
    full: bool,
    /// Run nothing: make a folder that runs the tests on a GPU machine without Rust
    #[arg(long, value_name = "DIR", conflicts_with = "runtime")]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

/// Whether a test program's results depend on the runtime. The others run once.
fn uses_device(program: &Executable) -> bool {
    ["cl-core", "cl-algorithms", "cl-conformance", "random-closures"].contains(&&*program.package)
        && program.target != "compile_fail"
}

pub(crate) fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    if let Some(dir) = &options.bundle {
        return bundle::make(workspace, options, dir);
    }
    let mut report = Report::new();
    let by_default = |name| options.full || name != Name::RusticlNewest;
    let runtimes = options.selection.set_up_among(workspace, &mut report, by_default);
    // What runs only once takes Intel's runtime if it is there, since that builds fastest.
    let quickest = runtimes.iter().find(|runtime| runtime.name == Name::Intel);
    let Some(first) = quickest.or(runtimes.first()) else {
        report.finish()?;
        anyhow::bail!("no runtime could be set up, so no test was run");
    };
    let cores = thread::available_parallelism()?.get();

    if options.filter.as_deref() == Some(mpi::NAME) {
        runner::run(vec![mpi::row(workspace, first)], cores, &mut report)?;
        return report.finish();
    }

    let suite = |runtime| Suite {
        workspace,
        runtime,
        scale: options.scale_on(runtime.name, first.name),
        part: if options.full { Part::UsualAndSlow } else { Part::Usual },
        filter: options.filter.as_deref(),
    };
    let huge_suite = |runtime| Suite { part: Part::Huge, ..suite(runtime) };
    let (mut on_each, mut once, mut huge) = (Vec::new(), Vec::new(), Vec::new());
    for program in options.build(workspace)? {
        if options.full && !huge_suite(first).list(&program)?.is_empty() {
            huge.push(program.clone());
        }
        if !suite(first).list(&program)?.is_empty() {
            if uses_device(&program) { on_each.push(program) } else { once.push(program) }
        }
    }
    let programs = on_each.len() + once.len() + huge.len();
    ensure!(programs > 0, "no test matches the filter and packages given");

    let checker = Checker::among(workspace, &on_each).filter(|_| options.filter.is_none());
    let mut rows = Vec::new();
    if !once.is_empty() && !options.rest {
        rows.push(batches::row("host", &suite(first), &once, (Share::All, Turn::Every), cores));
    }
    if options.filter.is_none() && !options.rest && options.has_doctests(workspace) {
        let command = options.cargo_test(workspace).args(["--doc", "--no-fail-fast"]);
        let job = Job::new("doctests", suite(first).configure(command), Load::Wide.on(first));
        rows.push(Row::of(job, format!("on {}", first.label)));
    }
    let is_everything = options.full && options.filter.is_none() && options.package.is_empty();
    if options.rest || is_everything {
        let command = workspace.cargo().args(["test", "--no-fail-fast", "--package", RELEASED]);
        let job = Job::new("released", suite(first).configure(command), Load::Wide.on(first));
        rows.push(Row::of(job, format!("on {}", first.label)));
    }

    for runtime in &runtimes {
        let (share, is_gpu) = (options.share(), runtime.name == Name::Gpu);
        if !(on_each.is_empty() || is_gpu && options.rest) {
            let share = match runtime.name {
                Name::Gpu => (Share::All, Turn::Every),
                name if name == first.name => (share, Turn::Every),
                name => (share, Turn::Of(name as usize)),
            };
            rows.push(batches::row(&runtime.label, &suite(runtime), &on_each, share, cores));
        }
        for program in huge.iter().filter(|_| suite(runtime).scale == Scale::Full) {
            rows.extend(batches::huge_rows(&huge_suite(runtime), program)?);
        }
        if let Some(checker) = &checker {
            rows.extend(checker.rows(runtime, share, options.full));
        }
    }
    rows.extend(is_everything.then(|| mpi::row(workspace, first)));
    runner::run(rows, cores, &mut report)?;
    if is_everything {
        crate::package::steps(workspace, Some(first), &mut report)?;
    }
    report.finish()
}

impl Options {
    fn cargo_test<'a>(&self, workspace: &'a Workspace) -> Cmd<'a> {
        let packages = self.package.iter().flat_map(|package| ["--package", package]);
        let all = self.package.is_empty().then_some(["--workspace", "--exclude", RELEASED]);
        // The closures are compiled into their test, so the length of the round is set here.
        // A long one does not fit into a bundle beside all the other tests.
        let has_room = self.bundle.is_none() || !self.package.is_empty();
        let is_long = self.full && has_room && std::env::var_os(RANDOM_PROGRAMS).is_none();
        let round = is_long.then_some((RANDOM_PROGRAMS, "48"));
        workspace.cargo().arg("test").args(all.into_iter().flatten()).args(packages).envs(round)
    }

    fn build(&self, workspace: &Workspace) -> Result<Vec<Executable>> {
        let mut programs = workspace.build(self.cargo_test(workspace).arg("--no-run"))?;
        programs.retain(|program| program.is_test);
        Ok(programs)
    }

    /// Whoever narrows the run, or asks for a full one, gets every test that fits.
    fn share(&self) -> Share {
        let is_plain = self.filter.is_none() && self.package.is_empty() && !self.full;
        match (self.rest, is_plain && !self.selection.names_any()) {
            (true, _) => Share::Rest,
            (false, true) => Share::Sample,
            (false, false) => Share::All,
        }
    }

    fn has_doctests(&self, workspace: &Workspace) -> bool {
        self.package.is_empty() || self.package.iter().any(|name| workspace.has_doctests(name))
    }

    /// The other CPU runtimes would only run the same kernels over the same long inputs again.
    fn scale_on(&self, runtime: Name, first: Name) -> Scale {
        match runtime {
            Name::Oclgrind => Scale::Tiny,
            _ if self.full && [Name::Gpu, first].contains(&runtime) => Scale::Full,
            _ => Scale::Normal,
        }
    }
}

//! Running the conformance checker on one runtime: the driver's built-ins against their baseline,
//! and each of our back ends that the runtime can run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cl_core::{Device, Feature};
use xshell::cmd;

use super::job::{Ending, Findings, Job, Load, Verdict};
use super::runner::Row;
use super::share::Share;
use crate::apt;
use crate::runtime::{Name, Runtime};
use crate::workspace::{Executable, Workspace};

pub(super) const PACKAGE: &str = "cl-conformance";

const SAMPLE: &[&str] = &["--sample"];
const QUICK: &[&str] = &["--quick"];
const NORMAL: &[&str] = &["--normal"];
const FULL: &[&str] = &["--full"];

pub(super) struct Checker<'a> {
    workspace: &'a Workspace,
    pub(super) program: PathBuf,
}

impl<'a> Checker<'a> {
    /// The checker, if its package's tests are among `programs`: building them has built it too.
    pub(super) fn among(workspace: &'a Workspace, programs: &[Executable]) -> Option<Self> {
        let tests = programs.iter().find(|program| program.package == PACKAGE)?;
        let name = format!("../{PACKAGE}{}", std::env::consts::EXE_SUFFIX);
        Some(Self { workspace, program: tests.path.with_file_name(name) })
    }

    pub(super) fn rows(&'a self, runtime: &'a Runtime, share: Share, full: bool) -> Vec<Row<'a>> {
        // Our back ends are slow to build. A sample takes them where that is quick, and on a GPU.
        let is_in_sample = |backend: &str| match runtime.name {
            Name::Gpu | Name::Oclgrind => true,
            Name::Intel => !backend.starts_with("native-"),
            _ => backend == "native",
        };
        let taken = sweeps(runtime).iter().filter(|sweep| share.takes(is_in_sample(sweep.0)));
        let rows = taken.map(|&(backend, short, long)| {
            let job = self.sweep(runtime, backend, if full { long } else { short });
            let name = format!("{}: checks of {backend}", runtime.label);
            Row::new(&name, job.map(|job| (vec![job], String::new())))
        });
        rows.collect()
    }

    fn sweep(&'a self, runtime: &'a Runtime, backend: &str, depth: &[&str]) -> Result<Job<'a>> {
        let (shell, program) = (&self.workspace.shell, &self.program);
        let name = format!("{}.{backend}", runtime.label.replace(": ", "-"));
        let folder = self.workspace.scratch_dir().join("conformance").join(&name);
        shell.remove_path(&folder)?;
        shell.create_dir(&folder)?;
        let (html, programs) = (folder.join("report.html"), folder.join("reproducers"));
        let mut command = cmd!(shell, "{program} run --backend {backend} {depth...} --html {html}");

        let stem = if has_ptx(runtime) { format!("nvidia.{backend}") } else { name.clone() };
        let baseline = format!("crates/{PACKAGE}/baselines/{stem}.txt");
        let baseline = Some(self.workspace.root().join(baseline)).filter(|path| path.exists());
        if let Some(path) = &baseline {
            command = command.arg("--baseline").arg(path).arg("--reproducers").arg(&programs);
        }
        if backend != "native" {
            command = command.env("CLKIT_STRICT_BUILD", "1");
        }
        let is_oclgrind = runtime.name == Name::Oclgrind;
        if is_oclgrind {
            command = command.args(["--work-groups", "2", "--driver-output"]);
        }

        let has_known_failures = baseline.is_some() && backend == "native";
        let job = Job::new(&name, runtime.select(self.workspace, command), Load::Wide.on(runtime));
        // The checker's workers would overwrite each other's logs.
        Ok(job.watching(is_oclgrind.then_some(Findings::Stderr)).judged_by(move |ending| {
            ensure!(ending.status.success(), "see above, and {}", html.display());
            let detail = ending.printed.lines().last().unwrap_or_default().to_owned();
            let checks =
                if has_known_failures { self.reproducers(runtime, &programs)? } else { Vec::new() };
            Ok(Verdict::PassedIf { detail, checks })
        }))
    }

    /// Compiles the first reproducer of each family, which must show a fault too.
    fn reproducers(&self, runtime: &Runtime, folder: &Path) -> Result<Vec<Job<'a>>> {
        let shell = &self.workspace.shell;
        let mut firsts = BTreeMap::new();
        for path in shell.read_dir(folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            // Divergence can leave memory undefined, which need not go wrong in the same way twice.
            if name.ends_with("default-full-uniform.c")
                || name.ends_with("default-partial-uniform.c")
                || name.starts_with("compiler.")
            {
                firsts.entry(name.split('.').next().map(String::from)).or_insert(path);
            }
        }
        ensure!(!firsts.is_empty(), "the known failures left no reproducer");
        let mut jobs = Vec::new();
        for source in firsts.values() {
            let program = source.with_extension("");
            let compile = || cmd!(shell, "cc -Wall -Werror {source} -o {program} -lOpenCL").quiet();
            if compile().ignore_stderr().run().is_err() {
                apt::install(shell, "OpenCL's C headers", &["ocl-icd-opencl-dev"])?;
                compile()
                    .run()
                    .with_context(|| format!("{} does not compile", source.display()))?;
            }
            let command = runtime.select(self.workspace, shell.cmd(&program));
            let job = Job::new(&source.to_string_lossy(), command, Load::Core.on(runtime));
            jobs.push(job.judged_by(shows_a_fault));
        }
        Ok(jobs)
    }
}

fn shows_a_fault<'a>(ending: &Ending) -> Result<Verdict<'a>> {
    ensure!(matches!(ending.status.code(), Some(1) | None), "{} shows no fault", ending.name);
    Ok(Verdict::Passed)
}

fn has_ptx(runtime: &Runtime) -> bool {
    let is_it =
        |device: &Device| runtime.label.ends_with(device.name()) && device.supports(Feature::Ptx);
    runtime.name == Name::Gpu && Device::all().unwrap_or_default().iter().any(is_it)
}

/// Each back end with its depth in a short run and under `--full`. Compiling takes nearly all the
/// time, so on CPUs the longer sweep is for each driver's built-ins, and once for `emulated`.
fn sweeps(
    runtime: &Runtime,
) -> &'static [(&'static str, &'static [&'static str], &'static [&'static str])] {
    match runtime.name {
        Name::Pocl => &[("native", SAMPLE, NORMAL), ("emulated", NORMAL, NORMAL)],
        Name::Oclgrind => &[("native", FULL, FULL), ("emulated", QUICK, QUICK)],
        Name::Rusticl | Name::RusticlNewest => {
            &[("native", QUICK, NORMAL), ("emulated", QUICK, QUICK)]
        }
        Name::Pocl7 => &[("native", QUICK, NORMAL), ("emulated", QUICK, QUICK)],
        Name::Intel => &[
            ("native", QUICK, NORMAL),
            ("native-library", QUICK, QUICK),
            ("native-filled", QUICK, QUICK),
            ("emulated", QUICK, NORMAL),
        ],
        Name::Gpu if has_ptx(runtime) => {
            &[("native", NORMAL, FULL), ("ptx", NORMAL, FULL), ("emulated", QUICK, NORMAL)]
        }
        Name::Gpu => &[("native", NORMAL, FULL), ("emulated", QUICK, NORMAL)],
    }
}

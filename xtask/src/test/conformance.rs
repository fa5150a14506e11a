//! Running the conformance checker on one runtime: the driver's built-ins against their baseline,
//! and each of our back ends that the runtime can run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cl_core::{Device, Feature};
use xshell::{Cmd, cmd};

use crate::apt;
use crate::report::Report;
use crate::runtime::{Name, Runtime};
use crate::workspace::Workspace;

pub(super) const PACKAGE: &str = "cl-conformance";

const QUICK: &[&str] = &["--quick"];
const NORMAL: &[&str] = &[];
const FULL: &[&str] = &["--full"];

pub(super) struct Checker<'a> {
    workspace: &'a Workspace,
    pub(super) program: PathBuf,
}

impl<'a> Checker<'a> {
    /// The tests of the checker's package have built it already.
    pub(super) fn beside(workspace: &'a Workspace, test_program: &Path) -> Self {
        let name = format!("../{PACKAGE}{}", std::env::consts::EXE_SUFFIX);
        Self { workspace, program: test_program.with_file_name(name) }
    }

    pub(super) fn run(&self, runtime: &Runtime, full: bool, report: &mut Report) {
        for &(backend, short, long) in sweeps(runtime) {
            let name = format!("{}: {backend} sub-groups", runtime.label);
            report.step(&name, || self.sweep(runtime, backend, if full { long } else { short }));
        }
    }

    fn sweep(&self, runtime: &Runtime, backend: &str, depth: &[&str]) -> Result<String> {
        let (shell, program) = (&self.workspace.shell, &self.program);
        let name = format!("{}.{backend}", runtime.label.replace(": ", "-"));
        let folder = self.workspace.scratch_dir().join("conformance").join(&name);
        shell.remove_path(&folder)?;
        shell.create_dir(&folder)?;
        let (html, programs) = (folder.join("report.html"), folder.join("reproducers"));
        let mut command = cmd!(shell, "{program} run --backend {backend} {depth...} --html {html}");

        let baseline = format!("crates/{PACKAGE}/baselines/{name}.txt");
        let baseline = Some(self.workspace.root().join(baseline)).filter(|path| path.exists());
        if let Some(path) = &baseline {
            command = command.arg("--baseline").arg(path).arg("--reproducers").arg(&programs);
        }
        if backend != "native" {
            command = command.env("CLKIT_STRICT_BUILD", "1");
        }
        // Workers would overwrite each other's logs, so Oclgrind's findings come by standard error.
        let is_oclgrind = runtime.name == Name::Oclgrind;
        if is_oclgrind {
            command =
                command.args(["--work-groups", "2", "--driver-output"]).env_remove("OCLGRIND_LOG");
        }

        let output = runtime.select(self.workspace, command).ignore_status().output()?;
        let [summary, findings] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        print!("{summary}");
        findings.lines().take(60).for_each(|line| println!("{line}"));
        ensure!(output.status.success(), "see above, and {}", html.display());
        ensure!(!is_oclgrind || findings.is_empty(), "Oclgrind has findings; see above");
        if baseline.is_some() && backend == "native" {
            self.confirm(runtime, &programs)?;
        }
        Ok(summary.lines().last().unwrap_or_default().to_owned())
    }

    /// Compiles and runs the first reproducer of each family, which must show a fault too.
    fn confirm(&self, runtime: &Runtime, folder: &Path) -> Result<()> {
        let shell = &self.workspace.shell;
        let mut firsts = BTreeMap::new();
        for path in shell.read_dir(folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            // Divergence can leave memory undefined, which need not go wrong in the same way twice.
            if name.ends_with("default-full-uniform.c")
                || name.ends_with("default-partial-uniform.c")
            {
                firsts.entry(name.split('.').next().map(String::from)).or_insert(path);
            }
        }
        ensure!(!firsts.is_empty(), "the known failures left no reproducer");
        let program = folder.with_file_name("reproducer");
        for source in firsts.values() {
            let compile = || -> Cmd<'_> {
                cmd!(shell, "cc -Wall -Werror {source} -o {program} -lOpenCL").quiet()
            };
            if compile().ignore_stderr().run().is_err() {
                apt::install(shell, "OpenCL's C headers", &["ocl-icd-opencl-dev"])?;
                compile()
                    .run()
                    .with_context(|| format!("{} does not compile", source.display()))?;
            }
            let command = runtime.select(self.workspace, shell.cmd(&program));
            let code = command.ignore_status().output()?.status.code();
            ensure!(matches!(code, Some(1) | None), "{} shows no fault", source.display());
        }
        Ok(())
    }
}

/// Each back end with its depth in a short run and under `--full`. Compiling takes nearly all the
/// time, so on CPUs the longer sweep is for each driver's built-ins, and once for `emulated`.
fn sweeps(
    runtime: &Runtime,
) -> &'static [(&'static str, &'static [&'static str], &'static [&'static str])] {
    let has_ptx = || {
        let devices = Device::all().unwrap_or_default();
        devices
            .iter()
            .any(|device| runtime.label.ends_with(device.name()) && device.supports(Feature::Ptx))
    };
    match runtime.name {
        Name::Pocl => &[("emulated", NORMAL, NORMAL)],
        Name::Oclgrind => &[("emulated", QUICK, QUICK)],
        Name::Rusticl | Name::RusticlNewest => {
            &[("native", NORMAL, NORMAL), ("emulated", QUICK, QUICK)]
        }
        Name::Pocl7 => &[("native", QUICK, NORMAL), ("emulated", QUICK, QUICK)],
        Name::Intel => &[
            ("native", QUICK, NORMAL),
            ("native-library", QUICK, QUICK),
            ("native-filled", QUICK, QUICK),
            ("emulated", QUICK, NORMAL),
        ],
        Name::Gpu if has_ptx() => &[("ptx", NORMAL, FULL), ("emulated", QUICK, NORMAL)],
        Name::Gpu => &[("native", NORMAL, FULL), ("emulated", QUICK, NORMAL)],
    }
}

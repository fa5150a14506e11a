//! The OpenCL runtimes that the tasks run on, and the environment that selects each.

mod install;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use cl_core::{Device, DeviceKind};
use clap::ValueEnum;
use xshell::Cmd;

pub(crate) use self::install::{conda_program, pocl as install_pocl, prefix};
use crate::debian::Release;
use crate::report::{Outcome, Report};
use crate::workspace::{CARGO, Workspace};

/// A runtime as the command line names it.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Name {
    /// The system's PoCL (3.1 on Debian 12)
    #[value(alias = "pocl-3.1")]
    Pocl,
    /// PoCL 7.1, from conda-forge
    #[value(name = "pocl-7.1")]
    Pocl7,
    /// Intel's CPU runtime, from conda-forge or pip
    Intel,
    /// The Oclgrind simulator, with race, bounds and API checks
    Oclgrind,
    /// Mesa 25.0's Rusticl, from Debian 13, on a CPU that it shows as a GPU
    Rusticl,
    /// The newest Rusticl, from Debian sid; only when named, or with `test --full`
    RusticlNewest,
    /// Every GPU that has a driver installed
    Gpu,
}

/// The `--runtime` option.
#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Use only these runtimes, and fail if one is missing [default: all that can be set up]
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',', ignore_case = true)]
    runtime: Vec<Name>,
}

/// A runtime that is installed. Two runtimes can break each other, so a process gets only one.
pub(crate) struct Runtime {
    pub(crate) name: Name,
    pub(crate) label: String,
    variables: Vec<(&'static str, OsString)>,
    /// A program through which commands must be started to reach this runtime.
    launcher: Option<PathBuf>,
}

impl Name {
    fn label(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Installs this runtime if need be. Gives at least one, and for `Gpu` one for each model.
    pub(crate) fn set_up(self, workspace: &Workspace) -> Result<Vec<Runtime>> {
        let shell = &workspace.shell;
        let mut launcher = None;
        let mut rusticl = |release| -> Result<_> {
            let (library, program) = install::rusticl(shell, &self.label(), release)?;
            launcher = Some(program);
            Ok((library, "rusticl"))
        };
        let (library, platform) = match self {
            Self::Pocl => (install::pocl(shell)?, "Portable Computing Language"),
            Self::Pocl7 => (install::pocl_7(shell)?, "PoCL 7.1"),
            Self::Intel => (install::intel(shell)?, "Intel(R) OpenCL"),
            Self::Oclgrind => (install::oclgrind(shell)?, "Oclgrind"),
            Self::Rusticl => rusticl(Release::Trixie)?,
            Self::RusticlNewest => rusticl(Release::Sid)?,
            Self::Gpu => return gpus(),
        };
        let vendors = workspace.scratch_dir().join("vendors").join(self.label());
        shell.write_file(vendors.join("runtime.icd"), format!("{}\n", library.display()))?;

        let mut variables = vec![
            ("OCL_ICD_VENDORS", vendors.into()),
            ("CLKIT_DEVICE", "cpu".into()),
            ("CLKIT_TEST_PLATFORM", platform.into()),
        ];
        if self == Self::Oclgrind {
            variables.extend([
                ("CLKIT_DEVICE", "oclgrind".into()),
                ("OCLGRIND_DATA_RACES", "1".into()),
                ("OCLGRIND_CHECK_API", "1".into()),
                // A pooled block is larger than was asked for, which would hide an overrun.
                ("CLKIT_POOL_LIMIT", "0".into()),
            ]);
        }
        if matches!(self, Self::Rusticl | Self::RusticlNewest) {
            // As a GPU, it gets the strategy and the policies that Mesa's real GPUs get.
            variables.extend([
                ("CLKIT_DEVICE", "gpu".into()),
                ("RUSTICL_ENABLE", "llvmpipe".into()),
                ("RUSTICL_DEVICE_TYPE", "gpu".into()),
            ]);
        }
        Ok(vec![Runtime { name: self, label: self.label(), variables, launcher }])
    }
}

fn gpus() -> Result<Vec<Runtime>> {
    let mut gpus: Vec<Runtime> = Vec::new();
    for device in Device::all()? {
        let label = format!("gpu: {}", device.name());
        let is_gpu = device.kind() == DeviceKind::Gpu && !device.quirks().interprets_kernels;
        if is_gpu && gpus.iter().all(|gpu| gpu.label != label) {
            let variables = vec![
                ("CLKIT_DEVICE", device.name().into()),
                ("CLKIT_TEST_PLATFORM", device.platform_name().into()),
            ];
            gpus.push(Runtime { name: Name::Gpu, label, variables, launcher: None });
        }
    }
    ensure!(!gpus.is_empty(), "no OpenCL driver on this machine offers a GPU");
    Ok(gpus)
}

impl Runtime {
    /// Makes `command` see this runtime's device, and keep its compiled programs under `target/`.
    pub(crate) fn select<'a>(&self, workspace: &'a Workspace, command: Cmd<'a>) -> Cmd<'a> {
        self.launched(workspace, command)
            .envs(self.variables.iter().cloned())
            .env("CLKIT_CACHE_DIR", workspace.scratch_dir().join("programs"))
    }

    /// As [`select`](Self::select), for a command whose kernels need not be fast. It cuts llvmpipe's own
    /// compiling to a third, and leaves alone what Mesa's GPUs share.
    pub(crate) fn select_untimed<'a>(&self, workspace: &'a Workspace, command: Cmd<'a>) -> Cmd<'a> {
        let quick = [("GALLIVM_PERF", "nopt"), ("LP_NATIVE_VECTOR_WIDTH", "128")];
        self.select(workspace, command).envs(quick)
    }

    /// `command`, started by the launcher if there is one.
    fn launched<'a>(&self, workspace: &'a Workspace, command: Cmd<'a>) -> Cmd<'a> {
        let Some(launcher) = &self.launcher else { return command };
        let command = Command::from(command);
        let start = if command.get_program() == CARGO {
            // Only what Cargo runs: what it builds must link to the host's libraries.
            let runner = format!("target.'cfg(all())'.runner=[{launcher:?}]");
            workspace.cargo().arg("--config").arg(runner)
        } else {
            workspace.shell.cmd(launcher).arg(command.get_program())
        };
        command.get_envs().fold(start.args(command.get_args()), |start, (key, value)| match value {
            Some(value) => start.env(key, value),
            None => start.env_remove(key),
        })
    }
}

impl Selection {
    pub(crate) fn names_any(&self) -> bool {
        !self.runtime.is_empty()
    }

    /// Sets up the selected runtimes. One that cannot be set up becomes a row of `report`.
    pub(crate) fn set_up(&self, workspace: &Workspace, report: &mut Report) -> Vec<Runtime> {
        self.set_up_among(workspace, report, |name| name != Name::RusticlNewest)
    }

    /// As [`set_up`](Self::set_up), with the runtimes to take when none is named.
    pub(crate) fn set_up_among(
        &self,
        workspace: &Workspace,
        report: &mut Report,
        by_default: impl Fn(Name) -> bool,
    ) -> Vec<Runtime> {
        let mut runtimes = Vec::new();
        for &name in Name::value_variants() {
            let named = self.runtime.contains(&name);
            let is_taken = if self.runtime.is_empty() { by_default(name) } else { named };
            if !is_taken {
                continue;
            }
            let start = Instant::now();
            match name.set_up(workspace) {
                Ok(found) => runtimes.extend(found),
                Err(error) => {
                    let required = named || (crate::in_ci() && name != Name::Gpu);
                    let outcome = if required { Outcome::Failed } else { Outcome::NotRun };
                    report.add(&name.label(), outcome, start.elapsed(), format!("{error:#}"));
                }
            }
        }
        runtimes
    }
}

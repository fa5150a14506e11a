//! The OpenCL runtimes that the tasks run on, and the environment that selects each.

mod install;

use std::ffi::OsString;
use std::time::Instant;

use anyhow::{Result, ensure};
use cl_core::{Device, DeviceKind};
use clap::ValueEnum;
use xshell::Cmd;

pub(crate) use self::install::pocl as install_pocl;
use crate::report::{Outcome, Report};
use crate::workspace::Workspace;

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
}

impl Name {
    fn label(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Installs this runtime if need be. Gives at least one, and for `Gpu` one for each model.
    pub(crate) fn set_up(self, workspace: &Workspace) -> Result<Vec<Runtime>> {
        let shell = &workspace.shell;
        let (library, platform) = match self {
            Self::Pocl => (install::pocl(shell)?, "Portable Computing Language"),
            Self::Pocl7 => (install::pocl_7(shell)?, "PoCL 7.1"),
            Self::Intel => (install::intel(shell)?, "Intel(R) OpenCL"),
            Self::Oclgrind => (install::oclgrind(shell)?, "Oclgrind"),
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
        Ok(vec![Runtime { name: self, label: self.label(), variables }])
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
            gpus.push(Runtime { name: Name::Gpu, label, variables });
        }
    }
    ensure!(!gpus.is_empty(), "no OpenCL driver on this machine offers a GPU");
    Ok(gpus)
}

impl Runtime {
    /// Makes `command` see this runtime's device, and keep its compiled programs under `target/`.
    pub(crate) fn select<'a>(&self, workspace: &Workspace, command: Cmd<'a>) -> Cmd<'a> {
        command
            .envs(self.variables.iter().cloned())
            .env("CLKIT_CACHE_DIR", workspace.scratch_dir().join("programs"))
    }
}

impl Selection {
    /// Sets up the selected runtimes. One that cannot be set up becomes a row of `report`.
    pub(crate) fn set_up(&self, workspace: &Workspace, report: &mut Report) -> Vec<Runtime> {
        let mut runtimes = Vec::new();
        for &name in Name::value_variants() {
            let named = self.runtime.contains(&name);
            if !named && !self.runtime.is_empty() {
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

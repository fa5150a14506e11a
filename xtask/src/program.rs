//! Building and running the programs of `bench/`, which use one device.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use cl_core::Device;
use xshell::Cmd;

use crate::runtime::{self, Name, Runtime};
use crate::workspace::Workspace;

/// The `--runtime` option.
#[derive(clap::Args)]
pub(crate) struct DeviceChoice {
    /// Set up and use this runtime [default: the machine's best device]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    runtime: Option<Name>,
}

impl DeviceChoice {
    /// Gives the runtime that was named. With none, sees to it that the machine has some device.
    pub(crate) fn set_up(&self, workspace: &Workspace) -> Result<Option<Runtime>> {
        if self.runtime.is_none() && !Device::all().is_ok_and(|devices| !devices.is_empty()) {
            eprintln!("No OpenCL device was found. PoCL provides one on any CPU.");
            runtime::install_pocl(&workspace.shell)?;
        }
        self.set_up_named(workspace)
    }

    /// Gives the runtime that was named, if one was.
    pub(crate) fn set_up_named(&self, workspace: &Workspace) -> Result<Option<Runtime>> {
        let runtimes = self.runtime.map(|name| name.set_up(workspace)).transpose()?;
        Ok(runtimes.into_iter().flatten().next())
    }
}

pub(crate) fn build(workspace: &Workspace, name: &str) -> Result<PathBuf> {
    let build = ["build", "--release", "--package", "clkit-bench", "--bin", name];
    workspace.build_one(workspace.cargo().args(build))
}

/// Runs `command` and passes on its exit code; it explains its own failures.
pub(crate) fn run<'a>(
    workspace: &'a Workspace,
    runtime: Option<Runtime>,
    command: Cmd<'a>,
) -> Result<ExitCode> {
    let command = match runtime {
        Some(runtime) => runtime.select(workspace, command),
        None => command,
    };
    let status = Command::from(command).status()?;
    let code = status.code().with_context(|| format!("the program stopped ({status})"))?;
    Ok(u8::try_from(code).map_or(ExitCode::FAILURE, ExitCode::from))
}

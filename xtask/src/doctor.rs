//! `cargo xtask doctor`.

use std::process::ExitCode;

use anyhow::Result;

use crate::program::{self, DeviceChoice};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Check only these families, such as `sort` [default: all]
    families: Vec<String>,
    /// Take a family that needs longer than this for one that hangs [default: 100]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
    #[command(flatten)]
    device: DeviceChoice,
}

pub(crate) fn run(workspace: &Workspace, options: Options) -> Result<ExitCode> {
    // This process leaves the drivers alone, since even listing their devices can crash it.
    let runtime = options.device.set_up_named(workspace)?;
    // Optimising the host's part would take longer than it saves.
    let build = workspace.cargo().args(["build", "--package", "clkit-bench", "--bin", "doctor"]);
    let doctor = workspace.shell.cmd(workspace.build_one(build)?).args(options.families);
    let limit = options.time_limit.map(|seconds| format!("--time-limit={seconds}"));
    program::run(workspace, runtime, doctor.args(limit))
}

//! `cargo xtask tune`.

use std::process::ExitCode;

use anyhow::Result;

use crate::program::{self, DeviceChoice};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Tune only these engines, such as sort-keys or scan [default: all]
    engines: Vec<String>,
    /// Try no new candidate after this long [default: 300]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<u32>,
    /// Use 2^N elements [default: 26 on a GPU, 22 elsewhere]
    #[arg(long, value_name = "N")]
    log2_len: Option<u32>,
    /// Start from a slow policy, to show how much of the speed the search recovers
    #[arg(long)]
    bad_start: bool,
    /// Save nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    device: DeviceChoice,
}

pub(crate) fn run(workspace: &Workspace, options: Options) -> Result<ExitCode> {
    let runtime = options.device.set_up(workspace)?;
    let tune = workspace
        .shell
        .cmd(program::build(workspace, "tune")?)
        .args(options.engines)
        .args(options.budget.map(|seconds| format!("--budget={seconds}")))
        .args(options.log2_len.map(|log2_len| format!("--log2-len={log2_len}")))
        .args(options.bad_start.then_some("--bad-start"))
        .args(options.dry_run.then_some("--dry-run"));
    program::run(workspace, runtime, tune)
}

//! `cargo xtask tune`.

#[path = "../../bench/src/bin/tune/options.rs"]
mod options;

use std::process::ExitCode;

use anyhow::Result;

use crate::program::{self, DeviceChoice};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    tuning: options::Tuning,
    #[command(flatten)]
    device: DeviceChoice,
}

pub(crate) fn run(workspace: &Workspace, options: Options) -> Result<ExitCode> {
    let (runtime, options) = (options.device.set_up(workspace)?, options.tuning);
    let tune = workspace
        .shell
        .cmd(program::build(workspace, "tune")?)
        .args(options.engines)
        .arg(format!("--budget={}", options.budget))
        .args(options.log2_len.map(|log2_len| format!("--log2-len={log2_len}")))
        .args(options.bad_start.then_some("--bad-start"))
        .args(options.dry_run.then_some("--dry-run"));
    program::run(workspace, runtime, tune)
}

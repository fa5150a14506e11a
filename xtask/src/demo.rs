//! `cargo xtask demo`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::program::{self, DeviceChoice};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Any file of at least 8 bytes [default: Cargo.lock]
    file: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceChoice,
}

pub(crate) fn run(workspace: &Workspace, options: Options) -> Result<ExitCode> {
    let runtime = options.device.set_up(workspace)?;
    let file = options.file.unwrap_or_else(|| workspace.root().join("Cargo.lock"));
    let demo = workspace.shell.cmd(program::build(workspace, "demo")?).arg("--").arg(file);
    program::run(workspace, runtime, demo)
}

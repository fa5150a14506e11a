//! `cargo xtask bench`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use xshell::Shell;

use crate::apt;
use crate::bundle::Bundle;
use crate::program::{self, DeviceChoice};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// Take the filters as whole names
    #[arg(long)]
    exact: bool,
    /// Also write the results to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also draw throughput by length, or the sweep's heat map, into this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Use 2^N elements, for each N [default: 28 on a GPU, 24 elsewhere]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    log2_len: Vec<u32>,
    /// Use N elements, for each N
    #[arg(long, value_name = "N", value_delimiter = ',')]
    len: Vec<u32>,
    /// The file whose 8-byte windows sort-file sorts [default: the benchmark's program]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Compare only with these, of cub, boost, pytorch, cupy, rayon, rdst and loop; alone, with none [default: all that can run]
    #[arg(long, value_name = "NAMES", num_args = 0..=1, value_delimiter = ',')]
    peers: Option<Vec<String>>,
    /// Use this build of bench/peers/cub.cu, or of sweep.cu or axes.cu, and compile none
    #[arg(long, value_name = "PROGRAM")]
    cub_peer: Option<PathBuf>,
    /// Cross every engine with items of 1 to 32 bytes instead, beside CUB 3.5 [default: 2^16, 2^22 and 2^26 elements]
    #[arg(long, conflicts_with_all = ["file", "first_calls", "other_program"])]
    sweep: bool,
    /// Measure operations along the axes of matrices instead, beside PyTorch, CuPy, CUB 3.5 and ndarray [default: 2^26 elements on a GPU]
    #[arg(long, conflicts_with_all = ["file", "svg", "sweep", "first_calls", "other_program"])]
    axes: bool,
    /// Time the first call of a new process instead, with every cache empty and then warm [default: seven cases, 2^20 elements]
    #[arg(long, conflicts_with_all = ["json", "svg", "file", "peers", "cub_peer", "other_program"])]
    first_calls: bool,
    /// Also time the first calls of this benchmark program, built from another commit
    #[arg(long, value_name = "PROGRAM", requires = "first_calls")]
    against: Option<PathBuf>,
    /// Measure transfers and the out-of-core algorithms instead, with the options after `--`
    #[arg(long, group = "other_program", conflicts_with_all = ["filters", "json", "log2_len", "peers"])]
    transfers: bool,
    /// Find the lengths from which the device beats the host instead, with the options after `--`
    #[arg(long, group = "other_program", conflicts_with_all = ["filters", "exact", "json", "svg", "log2_len", "len", "file", "peers", "cub_peer"])]
    break_even: bool,
    /// Options of --transfers or --break-even; `-- --help` lists them
    #[arg(last = true, value_name = "OPTIONS", requires = "other_program")]
    other_options: Vec<String>,
    /// Run nothing: make a folder that runs the benchmark, demo and tuner on a machine without Rust
    #[arg(long, value_name = "DIR", exclusive = true)]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceChoice,
}

pub(crate) fn run(workspace: &Workspace, options: Options) -> Result<ExitCode> {
    if let Some(dir) = &options.bundle {
        return bundle(workspace, dir).map(|()| ExitCode::SUCCESS);
    }
    let runtime = options.device.set_up(workspace)?;
    if options.transfers || options.break_even {
        let name = if options.transfers { "transfers" } else { "break_even" };
        let other = workspace.shell.cmd(program::build(workspace, name)?);
        return program::run(workspace, runtime, other.args(options.other_options));
    }
    let is_boost = |name: &String| name.eq_ignore_ascii_case("boost");
    if !(options.first_calls || options.sweep || options.axes)
        && options.peers.as_ref().is_none_or(|names| names.iter().any(is_boost))
        && let Err(error) = install_boost(&workspace.shell)
    {
        // The benchmark goes on without it, and its table says so.
        eprintln!("warning: {error:#}");
    }

    let mut bench = workspace.shell.cmd(program::build(workspace, "bench")?).args(options.filters);
    let paths = [
        ("--json", options.json),
        ("--svg", options.svg),
        ("--file", options.file),
        ("--cub-peer", options.cub_peer),
        ("--against", options.against),
    ];
    for (flag, path) in paths {
        if let Some(path) = path {
            bench = bench.arg(flag).arg(path);
        }
    }
    bench = bench
        .args(options.exact.then_some("--exact"))
        .args(options.sweep.then_some("--sweep"))
        .args(options.axes.then_some("--axes"))
        .args(options.first_calls.then_some("--first-calls"))
        .args(options.log2_len.iter().map(|log2| format!("--log2-len={log2}")))
        .args(options.len.iter().map(|len| format!("--len={len}")));
    if let Some(names) = options.peers {
        bench = bench.arg("--peers").args((!names.is_empty()).then(|| names.join(",")));
    }
    program::run(workspace, runtime, bench)
}

fn bundle(workspace: &Workspace, dir: &Path) -> Result<()> {
    let shell = &workspace.shell;
    let bundle = Bundle::create(shell, dir)?;
    install_boost(shell)?;
    let bench = program::build(workspace, "bench")?;
    bundle.add(&bench, "bench")?;
    for name in ["break_even", "demo", "doctor", "transfers", "tune"] {
        bundle.add(&program::build(workspace, name)?, name)?;
    }
    eprintln!("Compiling the Boost.Compute peer");
    shell.cmd(bench).arg("--export-peers").arg(bundle.bin_dir()).quiet().run()?;
    bundle.finish(include_str!("bench.sh"))
}

fn install_boost(shell: &Shell) -> Result<()> {
    let headers = ["/usr/include/boost/compute.hpp", "/usr/include/CL/cl.h"];
    if which::which("g++").is_ok() && headers.iter().all(|header| shell.path_exists(header)) {
        return Ok(());
    }
    apt::install(shell, "Boost.Compute", &["g++", "libboost-dev", "ocl-icd-opencl-dev"])
}

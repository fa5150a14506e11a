//! Compiling the C++ peers, once for each source and compiler.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use directories::BaseDirs;

use crate::suite::Suite;

/// The sources travel inside the benchmark, so that a bundle needs no checkout.
macro_rules! source {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/", $name)))
    };
}

type Source = (&'static str, &'static str);

const HEADERS: [Source; 17] = [
    source!("protocol.hpp"),
    source!("data.h"),
    source!("keys.cuh"),
    source!("inputs.cuh"),
    source!("memory.cuh"),
    source!("items.cuh"),
    source!("streams.cuh"),
    source!("orders.cuh"),
    source!("segments.cuh"),
    source!("grouping.cuh"),
    source!("hashing.cuh"),
    source!("group_table.cuh"),
    source!("groups.cuh"),
    source!("map_table.cuh"),
    source!("maps.cuh"),
    source!("joins.cuh"),
    source!("text.cuh"),
];

/// The PyTorch and CuPy peers, which need no compiling.
pub(super) const PYTHON: &str = source!("axes.py").1;

/// What a bundle calls its prebuilt Boost.Compute peer, which lies beside the benchmark.
pub(crate) const BUNDLED_BOOST: &str = "boost-peer";

pub(crate) fn boost() -> Result<PathBuf> {
    let bundled = env::current_exe()?.with_file_name(BUNDLED_BOOST);
    if bundled.exists() {
        return Ok(bundled);
    }
    let compiler = which::which("g++").ok().context("needs g++ on PATH")?;
    // A static libstdc++ leaves a runtime free to load the newer one that it came with.
    let flags =
        ["-O2", "-DNDEBUG", "-std=c++17", "-s", "-static-libstdc++", "-static-libgcc", "-lOpenCL"];
    compile(&compiler, source!("boost.cpp"), &flags, "")
        .context("needs Boost's and OpenCL's headers (Debian: libboost-dev ocl-icd-opencl-dev)")
}

pub(super) fn cub(gpu: &str, suite: Suite) -> Result<PathBuf> {
    let compiler = which::which("nvcc").or_else(|_| which::which("/usr/local/cuda/bin/nvcc"));
    let compiler = compiler.ok().context("needs nvcc on PATH")?;
    let main = match suite {
        Suite::Cases => source!("cub.cu"),
        Suite::Sweep => source!("sweep.cu"),
        Suite::Axes => source!("axes.cu"),
    };
    // nvcc reads the variable, which is how another release of CUB is chosen.
    let setting = format!("{gpu} {:?}", env::var_os("NVCC_PREPEND_FLAGS"));
    compile(&compiler, main, &["-arch=native", "-O3", "-DNDEBUG", "-std=c++17"], &setting)
}

/// `setting` names whatever else the program depends on.
fn compile(compiler: &Path, main: Source, flags: &[&str], setting: &str) -> Result<PathBuf> {
    let version = Command::new(compiler).arg("--version").output()?.stdout;
    let mut hasher = DefaultHasher::new();
    (version, main, HEADERS, flags, setting).hash(&mut hasher);
    let cache =
        BaseDirs::new().context("there is no home directory")?.cache_dir().join("clkit/peers");
    let program = cache.join(format!("{:016x}", hasher.finish()));
    if program.exists() {
        return Ok(program);
    }

    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let dir = tempfile::tempdir_in(&cache)?;
    for (name, text) in HEADERS.into_iter().chain([main]) {
        fs::write(dir.path().join(name), text)?;
    }
    let mut command = Command::new(compiler);
    let output = command.current_dir(&dir).args([main.0, "-o", "peer"]).args(flags).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} did not compile:\n{}", main.0, errors.trim_end());
    fs::rename(dir.path().join("peer"), &program)?;
    Ok(program)
}

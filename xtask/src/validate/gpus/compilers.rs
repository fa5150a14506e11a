//! The vendors' compilers, run without their GPUs.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Draft;
use super::nvvm::Nvvm;
use super::usage::{self, Usage};
use crate::debian::{Release, Unpacked};
use crate::runtime::{conda_program, prefix};
use crate::workspace::Workspace;

const PACKAGES: &[&str] = &[
    "clang-21",
    "lld-21",
    "rocm-device-libs-21",
    "intel-ocloc",
    "intel-opencl-icd",
    "libnvidia-nvvm4",
];
/// The last release that builds for the cards before `sm_75`.
const PTXAS_PACKAGE: &str = "cuda-nvcc-tools=12.9";

/// A target, by the name that its vendor's compiler has for it.
#[derive(Clone, Copy, Hash)]
pub(super) enum Architecture {
    Amd(&'static str),
    Intel(&'static str),
    Nvidia(&'static str),
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Amd(name) | Self::Intel(name) | Self::Nvidia(name)) = self;
        f.write_str(name)
    }
}

pub(super) struct Compilers {
    debian: Unpacked,
    ocloc: PathBuf,
    nvvm: Nvvm,
    ptxas: PathBuf,
    /// What the compilers said of earlier programs.
    logs: PathBuf,
}

impl Compilers {
    pub(super) fn set_up(workspace: &Workspace) -> Result<Self> {
        ensure!(cfg!(target_arch = "x86_64"), "the GPU compilers need an x86-64 processor");
        let shell = &workspace.shell;
        let debian = Unpacked::at(shell, prefix("gpu-compilers")?, Release::Sid, PACKAGES)?;
        // Its name ends in its version.
        let is_ocloc = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("ocloc"))
        };
        let ocloc = shell.read_dir(debian.root.join("usr/bin"))?.into_iter().find(is_ocloc);
        let nvvm = "usr/lib/x86_64-linux-gnu/nvidia/current/libnvidia-nvvm.so.4";
        Ok(Self {
            ocloc: ocloc.context("intel-ocloc holds no ocloc")?,
            nvvm: Nvvm::open(&debian.root.join(nvvm))?,
            ptxas: conda_program(shell, "ptxas", PTXAS_PACKAGE)?,
            logs: shell.create_dir(workspace.scratch_dir().join("gpus/logs"))?,
            debian,
        })
    }

    /// What each kernel of `draft` takes. A program that was built before is not built again.
    pub(super) fn build(&self, architecture: Architecture, draft: &Draft) -> Result<Vec<Usage>> {
        let unpacked_at = self.debian.launcher.metadata()?.modified()?;
        let key = (unpacked_at, PTXAS_PACKAGE, architecture, &draft.source);
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(key);
        let kept = self.logs.join(format!("{architecture}-{key:016x}.txt"));
        if !kept.exists() {
            let work = tempfile::tempdir_in(&self.logs)?;
            let log = match architecture {
                Architecture::Amd(name) => self.for_amd(name, draft, work.path()),
                Architecture::Intel(name) => self.for_intel(name, draft, work.path()),
                Architecture::Nvidia(name) => self.for_nvidia(name, draft, work.path()),
            };
            std::fs::write(work.path().join("log"), log?)?;
            std::fs::rename(work.path().join("log"), &kept)?;
        }
        let log = std::fs::read_to_string(&kept)?;
        let kernels = match architecture {
            Architecture::Amd(_) => usage::of_clang(&log),
            Architecture::Intel(_) => usage::of_ze_info(&log),
            Architecture::Nvidia(_) => usage::of_ptxas(&log),
        };
        kernels.with_context(|| format!("cannot read {}", kept.display()))
    }

    fn for_amd(&self, name: &str, draft: &Draft, work: &Path) -> Result<String> {
        let llvm = self.debian.root.join("usr/lib/llvm-21");
        let libraries = llvm.join("lib/clang/21/amdgcn/bitcode");
        run(Command::new(&self.debian.launcher)
            .arg(llvm.join("bin/clang"))
            .args(["-x", "cl", "-target", "amdgcn-amd-amdhsa", "-O3", "-cl-std=CL1.2"])
            .args(["-Rpass-analysis=kernel-resource-usage", "-fno-caret-diagnostics"])
            // Without it, a callable copy of each kernel stays, and is warned about.
            .args(["-mllvm", "-amdgpu-internalize-symbols"])
            .arg(format!("-mcpu={name}"))
            .arg(format!("--rocm-device-lib-path={}", libraries.display()))
            .args(draft.options.split_whitespace())
            .args([&draft.path, Path::new("-o"), &work.join("program")]))
    }

    /// Gives the text of the binary's `.ze_info` section.
    fn for_intel(&self, name: &str, draft: &Draft, work: &Path) -> Result<String> {
        run(Command::new(&self.debian.launcher)
            .arg(&self.ocloc)
            .args(["compile", "-device", name, "-options", &draft.options])
            .args(["-output", "program", "-output_no_suffix", "-file"])
            .args([&draft.path, Path::new("-out_dir"), work]))?;
        let binary = std::fs::read(work.join("program.bin"))?;
        let binary = String::from_utf8_lossy(&binary);
        let (_, kernels) =
            binary.split_once("\nkernels:\n").context("the binary has no kernels")?;
        Ok(String::from_iter(kernels.split_inclusive('\n').take_while(|l| l.starts_with(' '))))
    }

    fn for_nvidia(&self, name: &str, draft: &Draft, work: &Path) -> Result<String> {
        let options = format!("-nv-m64 -cl-nv-cstd=CL1.2 -cl-nv-arch {name} {}", draft.options);
        let ptx = work.join("program.ptx");
        std::fs::write(&ptx, self.nvvm.compile(&draft.source, &options)?)?;
        // The driver hands the cap on to its assembler.
        let cap = options.split_whitespace().find_map(|o| o.strip_prefix("-cl-nv-maxrregcount="));
        run(Command::new(&self.ptxas)
            .args(["--verbose", "--gpu-name", name])
            // As the driver does under the quirk `understates_local_memory`.
            .args((name == "sm_90").then_some("--enable-extended-smem=true"))
            .args(cap.map(|cap| format!("--maxrregcount={cap}")))
            .args([&ptx, Path::new("-o"), &work.join("program")]))
    }
}

/// All that the command printed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    // clang says so twice for each remark, when lines are renumbered.
    let is_noise = |line: &&str| line.contains("could not determine the original source location");
    let log = String::from_iter(log.split_inclusive('\n').filter(|line| !is_noise(line)));
    ensure!(output.status.success(), "it does not build ({}):\n{log}", output.status);
    Ok(log)
}

//! `cargo xtask validate-kernels --gpus`: the engines, built for GPUs that need not be present.

mod compilers;
mod nvvm;
mod usage;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use self::compilers::{Architecture, Compilers};
use self::usage::Usage;
use crate::report::Report;
use crate::runtime::Runtime;
use crate::workspace::Workspace;

/// Each has the name of a `Model` in cl-core, which describes it.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum Gpu {
    Mi210,
    Rx7900,
    IrisXe,
    ArcA380,
    ArcB580,
    Gtx1080,
    Rtx4080,
    H100,
}

impl Gpu {
    fn architecture(self) -> Architecture {
        match self {
            Self::Mi210 => Architecture::Amd("gfx90a"),
            Self::Rx7900 => Architecture::Amd("gfx1100"),
            Self::IrisXe => Architecture::Intel("tgllp"),
            Self::ArcA380 => Architecture::Intel("acm-g11"),
            Self::ArcB580 => Architecture::Intel("bmg-g21"),
            Self::Gtx1080 => Architecture::Nvidia("sm_61"),
            Self::Rtx4080 => Architecture::Nvidia("sm_89"),
            Self::H100 => Architecture::Nvidia("sm_90"),
        }
    }
}

/// A program that the validator wrote.
struct Draft {
    path: PathBuf,
    engine: String,
    item: String,
    options: String,
    /// The strategy, sub-groups and tile, in words.
    choice: String,
    source: String,
}

impl Draft {
    fn read(path: PathBuf) -> Result<Self> {
        let source = std::fs::read_to_string(&path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut names = name.split('.').map(String::from);
        let mut comments = source.lines().map_while(|line| line.strip_prefix("// "));
        let malformed = || format!("{} is no draft", path.display());
        Ok(Self {
            engine: names.next().with_context(malformed)?,
            item: names.next().with_context(malformed)?,
            options: comments.next().with_context(malformed)?.into(),
            choice: comments.next().with_context(malformed)?.into(),
            source,
            path,
        })
    }
}

/// `validator` runs on `stand_in` to learn the programs. No `gpus` means all of them.
pub(super) fn run(
    workspace: &Workspace,
    validator: &Path,
    stand_in: &Runtime,
    gpus: &[Gpu],
    report: &mut Report,
) -> Result<()> {
    let compilers = Compilers::set_up(workspace)?;
    for &gpu in if gpus.is_empty() { Gpu::value_variants() } else { gpus } {
        let (model, architecture) = (format!("{gpu:?}"), gpu.architecture());
        report.step(&format!("{model} ({architecture})"), || {
            let (shell, folder) =
                (&workspace.shell, workspace.scratch_dir().join("gpus").join(&model));
            shell.remove_path(&folder)?;
            shell.create_dir(&folder)?;
            let write = stand_in.select(workspace, shell.cmd(validator)).arg(&model).arg(&folder);
            write.env("CLKIT_STRICT_BUILD", "1").quiet().run()?;
            let drafts = shell.read_dir(&folder)?.into_iter().map(Draft::read);
            let drafts = drafts.collect::<Result<Vec<_>>>()?;
            judge(&build_all(&compilers, architecture, &drafts)?, architecture)
        });
    }
    Ok(())
}

/// The kernels of all `drafts`, which are built on every core.
fn build_all<'a>(
    compilers: &Compilers,
    architecture: Architecture,
    drafts: &'a [Draft],
) -> Result<Vec<(&'a Draft, Usage)>> {
    let waiting = Mutex::new(drafts.iter());
    let work = || {
        let mut kernels = Vec::new();
        while let Some(draft) = { waiting.lock().expect("taking a draft cannot panic").next() } {
            let built = compilers.build(architecture, draft);
            let built = built.with_context(|| draft.path.display().to_string())?;
            kernels.extend(built.into_iter().map(|usage| (draft, usage)));
        }
        Ok(kernels)
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let shares: Result<Vec<_>> = thread::scope(|scope| {
        let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
        workers.into_iter().map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    let mut kernels = Vec::from_iter(shares?.into_iter().flatten());
    kernels.sort_by_key(|(draft, _)| &draft.path);
    Ok(kernels)
}

/// Prints each engine's hungriest kernel and every one that spills, and fails if any spills
/// for lack of registers.
fn judge(kernels: &[(&Draft, Usage)], architecture: Architecture) -> Result<String> {
    // NVIDIA's assembler spills a few words by choice, where one more group then fits in a unit.
    let allowed = if matches!(architecture, Architecture::Nvidia(_)) { 64 } else { 0 };
    let mut hungriest = BTreeMap::new();
    let hunger = |usage: &Usage| (usage.spilled, usage.registers, usage.stack);
    for kernel @ (draft, usage) in kernels {
        let known = hungriest.entry(&draft.engine).or_insert(kernel);
        if hunger(usage) > hunger(&known.1) {
            *known = kernel;
        }
    }
    let spilling = Vec::from_iter(kernels.iter().filter(|(_, usage)| usage.spilled > 0));
    let others = hungriest.into_values().filter(|(_, usage)| usage.spilled == 0);
    println!("engine         item kernel                  registers stack spilled");
    for (Draft { engine, item, choice, .. }, usage) in others.chain(spilling.iter().copied()) {
        let Usage { kernel, registers, stack, spilled } = usage;
        println!("{engine:14} {item:4} {kernel:23} {registers:9} {stack:5} {spilled:7}  {choice}");
    }
    let failed = spilling.iter().filter(|(_, usage)| usage.spilled > allowed).count();
    ensure!(failed == 0, "{failed} kernels spill more than {allowed} bytes; see above");
    let most = kernels.iter().map(|(_, usage)| usage.registers).max().context("no kernels")?;
    Ok(format!("{} kernels, of at most {most} registers", kernels.len()))
}

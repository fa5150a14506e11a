//! `cargo xtask validate-kernels`.

mod gpus;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::apt;
use crate::report::Report;
use crate::runtime::{Name, Selection};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Build with AMD's, Intel's and NVIDIA's compilers instead, for these GPUs [default: all],
    /// and fail if a kernel spills registers
    #[arg(long, value_name = "GPU", num_args = 0.., value_delimiter = ',', ignore_case = true)]
    gpus: Option<Vec<gpus::Gpu>>,
}

pub(crate) fn run(workspace: &Workspace, Options { selection, gpus }: &Options) -> Result<()> {
    let mut report = Report::new();
    let runtimes = selection.set_up(workspace, &mut report);

    // The whole workspace is named so that features resolve as they do for the tests, whose
    // compiled crates are then reused.
    let build = workspace.cargo().args(["build", "--workspace", "--example", "validate_kernels"]);
    let validator = workspace.build_one(build)?;
    if let Some(gpus) = gpus {
        // Any runtime gives the same programs, and Intel's builds its own soonest.
        let stand_in = runtimes.iter().min_by_key(|runtime| runtime.name != Name::Intel);
        let stand_in = stand_in.context("no runtime could be set up")?;
        gpus::run(workspace, &validator, stand_in, gpus, &mut report)?;
        return report.finish();
    }
    report.step("clang-format", || check_format(workspace));
    for runtime in &runtimes {
        report.step(&runtime.label, || {
            let command = runtime.select_untimed(workspace, workspace.shell.cmd(&validator));
            command.env("CLKIT_STRICT_BUILD", "1").quiet().run().context("a kernel is at fault")?;
            Ok("every kernel builds without a warning".into())
        });
    }
    report.finish()?;
    ensure!(!runtimes.is_empty(), "no runtime could be set up, so no kernel was compiled");
    Ok(())
}

fn check_format(workspace: &Workspace) -> Result<String> {
    let shell = &workspace.shell;
    if which::which("clang-format").is_err() {
        apt::install(shell, "clang-format", &["clang-format"])?;
    }
    let _root = shell.push_dir(workspace.root());
    let listing =
        cmd!(shell, "git ls-files -z --cached --others --exclude-standard *.cl").read()?;
    let files: Vec<&str> =
        listing.split_terminator('\0').filter(|f| shell.path_exists(f)).collect();
    ensure!(!files.is_empty(), "the workspace has no .cl file");
    let check = cmd!(shell, "clang-format --dry-run --Werror").args(&files).quiet();
    ensure!(check.run().is_ok(), "run `clang-format -i` on the files named above");
    Ok(format!("{} files", files.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use cl_core::internal::Quirks;

    /// A misspelt macro would silently turn its work-around off.
    #[test]
    fn every_quirk_that_a_kernel_names_is_in_the_table() -> Result<()> {
        let workspace = Workspace::open()?;
        let kernels = workspace.root().join("kernels/src");
        let named = cmd!(workspace.shell, "grep -rhoE CLKIT_QUIRK_[A-Z0-9_]+ {kernels}").read()?;
        let known = Vec::from_iter(Quirks::default().table().map(|(name, _)| name.to_uppercase()));
        for name in named.lines() {
            assert!(known.contains(&name.replace("CLKIT_QUIRK_", "")), "{name}");
        }
        Ok(())
    }
}

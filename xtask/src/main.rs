//! Development tasks: `cargo xtask --help`.

mod api;
mod apt;
mod bench;
mod bundle;
mod debian;
mod demo;
mod doctor;
mod package;
mod program;
mod report;
mod runtime;
mod test;
mod tune;
mod validate;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::workspace::Workspace;

/// Builds, tests and measures clkit.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Count the most frequent 8-byte sequences of a file on the device
    Demo(demo::Options),
    /// Check each family of algorithms on this machine's device, and print a report to paste
    Doctor(doctor::Options),
    /// Build every crate, test and example
    Build {
        /// Build with optimisations
        #[arg(long)]
        release: bool,
    },
    /// Set up the CPU runtimes, and run the tests on each of them and on every GPU
    Test(test::Options),
    /// Compile every kernel on each runtime with warnings as errors, and check its formatting
    ValidateKernels(validate::Options),
    /// Measure clkit beside CUB, Boost.Compute and rayon, and check every result
    Bench(bench::Options),
    /// Find the fastest policies for the device, and save them for later runs
    Tune(tune::Options),
    /// Compare the public API of each library with its listing
    Api(api::Options),
    /// Package the libraries, and use them from outside the checkout
    Package(program::DeviceChoice),
}

fn run(task: Task) -> Result<ExitCode> {
    let workspace = Workspace::open()?;
    match task {
        Task::Demo(options) => return demo::run(&workspace, options),
        Task::Doctor(options) => return doctor::run(&workspace, options),
        Task::Bench(options) => return bench::run(&workspace, options),
        Task::Tune(options) => return tune::run(&workspace, options),
        Task::Build { release } => {
            let build = workspace.cargo().args(["build", "--workspace", "--all-targets"]);
            build.args(release.then_some("--release")).run()?;
        }
        Task::Test(options) => test::run(&workspace, &options)?,
        Task::Api(options) => api::run(&workspace, &options)?,
        Task::Package(device) => package::run(&workspace, &device)?,
        Task::ValidateKernels(options) => validate::run(&workspace, &options)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

/// Whether this is a CI run, where nothing is asked and every CPU runtime is required.
fn in_ci() -> bool {
    std::env::var("CI")
        .is_ok_and(|value| matches!(value.trim().to_lowercase().as_str(), "true" | "1"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    /// clap otherwise checks a task's options only when that task is run.
    #[test]
    fn every_tasks_options_are_consistent() {
        Task::command().debug_assert();
    }

    #[test]
    fn the_command_lines_of_each_release_are_accepted() -> Result<()> {
        let workspace = Workspace::open()?;
        for release in workspace.releases()? {
            for line in workspace.shell.read_file(release.join("xtask.txt"))?.lines() {
                let parsed = Task::try_parse_from(["xtask"].into_iter().chain(line.split(' ')));
                parsed.unwrap_or_else(|error| panic!("{line}: {error}"));
            }
        }
        Ok(())
    }
}

//! `cargo xtask package`: packages the libraries, and uses them from outside the checkout.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use crate::program::DeviceChoice;
use crate::report::Report;
use crate::runtime::Runtime;
use crate::workspace::Workspace;

const LIBRARIES: [&str; 6] = [
    "cl-worksize",
    "cl-core",
    "cl-kernels",
    "cl-algorithms-macros",
    "cl-algorithms",
    "cl-conformance",
];
/// Every crate has the workspace's version.
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run(workspace: &Workspace, device: &DeviceChoice) -> Result<()> {
    let runtime = device.set_up(workspace)?;
    let mut report = Report::new();
    steps(workspace, runtime.as_ref(), &mut report)?;
    report.finish()
}

/// Adds a row for each way in which a user gets clkit.
pub(crate) fn steps(
    workspace: &Workspace,
    runtime: Option<&Runtime>,
    report: &mut Report,
) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let outside = Outside { workspace, runtime, folder: folder.path() };
    report.step("consumer of the packages", || outside.use_packages());
    report.step("consumer by git URL", || outside.use_git());
    report.step("checker installed by git URL", || outside.install_checker());
    Ok(())
}

/// A folder that is not in the checkout, so that nothing is found there by accident.
struct Outside<'a> {
    workspace: &'a Workspace,
    runtime: Option<&'a Runtime>,
    folder: &'a Path,
}

impl Outside<'_> {
    fn use_packages(&self) -> Result<String> {
        let (shell, folder) = (&self.workspace.shell, self.folder);
        // The consumer builds every package, which is all that Cargo's own check would do.
        let package = self.workspace.cargo().args(["package", "--no-verify", "--allow-dirty"]);
        package.args(LIBRARIES.iter().flat_map(|name| ["--package", name])).run()?;

        let packages = self.workspace.target_dir().join("package");
        let mut patches = String::new();
        for name in LIBRARIES {
            let archive = packages.join(format!("{name}-{VERSION}.crate"));
            cmd!(shell, "tar -xzf {archive} -C {folder}").quiet().run()?;
            let unpacked = folder.join(format!("{name}-{VERSION}"));
            for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
                let original = shell.read_file(self.workspace.root().join(file))?;
                ensure!(shell.read_file(unpacked.join(file))? == original, "{name} lacks {file}");
            }
            patches += &format!("{name} = {{ path = {unpacked:?} }}\n");
        }
        self.consume(
            "from-packages",
            &format!(
                "cl-algorithms = \"{VERSION}\"\ncl-conformance = \"{VERSION}\"\n\
                 [patch.crates-io]\n{patches}"
            ),
        )?;
        Ok(format!("{} packages in {}", LIBRARIES.len(), packages.display()))
    }

    fn use_git(&self) -> Result<String> {
        self.consume("from-git", &format!("cl-algorithms = {{ git = {:?} }}\n", self.url()))?;
        Ok("at the last commit".into())
    }

    fn install_checker(&self) -> Result<String> {
        let install = self.cargo().args(["install", "--locked", "--debug", "cl-conformance"]);
        install.args(["--git", &self.url(), "--root"]).arg(self.folder).run()?;
        let checker = self.workspace.shell.cmd(self.folder.join("bin/cl-conformance"));
        let run = checker.args(["run", "--backend", "emulated", "sub_group_reduce_add/int/sg16"]);
        let summary = self.on_device(run).read()?;
        Ok(summary.lines().last().unwrap_or_default().into())
    }

    /// Runs the README's first example and the tutorial's program, in a new crate with these
    /// dependencies.
    fn consume(&self, name: &str, dependencies: &str) -> Result<()> {
        let shell = &self.workspace.shell;
        let readme = shell.read_file(self.workspace.root().join("README.md"))?;
        let example = readme.split("```").find_map(|part| part.strip_prefix("rust\n"));
        let _inside = shell.push_dir(shell.create_dir(self.folder.join(name))?);
        let example = example.context("the README has no example")?;
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
        shell.write_file("Cargo.toml", format!("{package}[dependencies]\n{dependencies}"))?;
        for (program, source) in [("readme", example), ("tutorial", clkit_tutorial::PROGRAM)] {
            let program = format!("{program}-{name}");
            shell.write_file(format!("src/bin/{program}.rs"), source)?;
            self.on_device(self.cargo().args(["run", "--bin", &program])).run()?;
        }
        Ok(())
    }

    /// The three builds share other people's crates, from one run to the next too.
    fn cargo(&self) -> Cmd<'_> {
        let target = self.workspace.scratch_dir().join("consumers");
        self.workspace
            .cargo()
            .env("CARGO_TARGET_DIR", target)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
    }

    fn on_device<'a>(&'a self, command: Cmd<'a>) -> Cmd<'a> {
        match self.runtime {
            Some(runtime) => runtime.select(self.workspace, command),
            None => command,
        }
    }

    fn url(&self) -> String {
        format!("file://{}", self.workspace.root().display())
    }
}

//! The Cargo workspace: where things are, and building them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, Metadata, MetadataCommand};
use xshell::{Cmd, Shell};

pub(crate) const CARGO: &str = env!("CARGO");

pub(crate) struct Workspace {
    /// Stays in the user's directory, so that relative paths mean what they typed.
    pub(crate) shell: Shell,
    metadata: Metadata,
}

/// A program that Cargo built.
#[derive(Clone)]
pub(crate) struct Executable {
    pub(crate) package: String,
    pub(crate) package_dir: PathBuf,
    /// The name of the Cargo target: `suite` for `tests/suite/main.rs`.
    pub(crate) target: String,
    pub(crate) is_test: bool,
    pub(crate) path: PathBuf,
}

impl Workspace {
    pub(crate) fn open() -> Result<Self> {
        Ok(Self { shell: Shell::new()?, metadata: MetadataCommand::new().no_deps().exec()? })
    }

    pub(crate) fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub(crate) fn target_dir(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    /// Where the tasks keep their own files, under `target/`.
    pub(crate) fn scratch_dir(&self) -> PathBuf {
        self.target_dir().join("xtask")
    }

    /// The folder of each release, which holds what later ones must keep working.
    pub(crate) fn releases(&self) -> Result<Vec<PathBuf>> {
        let releases = self.shell.read_dir(self.root().join("released"))?;
        ensure!(!releases.is_empty(), "released/ holds no release");
        Ok(releases)
    }

    pub(crate) fn cargo(&self) -> Cmd<'_> {
        self.shell.cmd(CARGO)
    }

    /// Whether `package` has doctests to run: Cargo refuses `--doc` for one without a library.
    pub(crate) fn has_doctests(&self, package: &str) -> bool {
        let packages = self.metadata.packages.iter().filter(|found| *found.name == *package);
        packages.flat_map(|found| &found.targets).any(|target| target.doctest)
    }

    /// Runs a Cargo command that builds, and gives the programs that it made.
    pub(crate) fn build(&self, command: Cmd<'_>) -> Result<Vec<Executable>> {
        let output = Command::from(command.arg("--message-format=json-render-diagnostics"))
            .stderr(Stdio::inherit())
            .output()
            .context("could not start Cargo")?;
        ensure!(output.status.success(), "the build failed");

        let mut executables = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            if let Message::CompilerArtifact(artifact) = message?
                && let Some(path) = artifact.executable
            {
                executables.push(Executable {
                    package: self.metadata[&artifact.package_id].name.to_string(),
                    package_dir: artifact.manifest_path.with_file_name("").into(),
                    target: artifact.target.name,
                    is_test: artifact.profile.test,
                    path: path.into(),
                });
            }
        }
        executables.sort_by_key(Executable::name);
        Ok(executables)
    }

    /// As [`build`](Self::build), for a command that names one program.
    pub(crate) fn build_one(&self, command: Cmd<'_>) -> Result<PathBuf> {
        Ok(self.build(command)?.pop().context("Cargo built no program")?.path)
    }
}

impl Executable {
    /// A name that is unique in the workspace, and fit for a file.
    pub(crate) fn name(&self) -> String {
        format!("{}.{}", self.package, self.target)
    }
}

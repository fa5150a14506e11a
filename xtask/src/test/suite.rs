//! Which tests run on one runtime, and in what environment.

use std::process::Command;

use anyhow::{Result, ensure};
use xshell::Cmd;

use crate::runtime::Runtime;
use crate::workspace::{Executable, Workspace};

/// How large the tests' inputs are: the value of `CLKIT_TEST_SCALE`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    Tiny,
    Normal,
    Full,
}

impl Scale {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Tiny => "tiny",
            Self::Normal => "normal",
            Self::Full => "full",
        }
    }
}

/// A part of the tests. Those beyond the usual ones are marked `#[ignore]`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Usual,
    UsualAndSlow,
    /// Those in a module named `huge`. Each takes all the cores and gigabytes of memory.
    Huge,
}

/// Which tests run, where, and at what size.
pub(super) struct Suite<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) runtime: &'a Runtime,
    pub(super) scale: Scale,
    pub(super) part: Part,
    pub(super) filter: Option<&'a str>,
}

impl<'a> Suite<'a> {
    /// Gives `command` the environment that tests read.
    pub(super) fn configure(&self, command: Cmd<'a>) -> Cmd<'a> {
        // PoCL would compile each kernel a second time for its local size. `--full` lets it, and
        // so do the tests that take the whole tour.
        let specialize = if self.part == Part::Usual { "0" } else { "1" };
        let command = command.env("POCL_WORK_GROUP_SPECIALIZATION", specialize);
        // The tests are of the shipped policies, whatever the user has tuned.
        let command = command.env("CLKIT_TUNING_DIR", self.workspace.scratch_dir().join("untuned"));
        let command = self.runtime.select_untimed(self.workspace, command);
        command.env("CLKIT_TEST_SCALE", self.scale.as_str())
    }

    /// A command that starts `program` as `cargo test` would.
    fn command(&self, program: &Executable) -> Command {
        let mut command = Command::from(self.configure(self.workspace.shell.cmd(&program.path)));
        command
            .current_dir(&program.package_dir)
            .env("CARGO_MANIFEST_DIR", &program.package_dir)
            .env("CARGO_PKG_NAME", &program.package);
        command
    }

    /// A command that runs exactly `tests`, ignored or not.
    pub(super) fn command_for<'t>(
        &self,
        program: &Executable,
        tests: impl IntoIterator<Item = &'t String>,
    ) -> Command {
        let mut command = self.command(program);
        command.args(["--exact", "--include-ignored"]).args(tests);
        command
    }

    /// The names of the tests in `program` that pass the filter and will run.
    pub(super) fn list(&self, program: &Executable) -> Result<Vec<String>> {
        let list = |extra: Option<&str>| -> Result<Vec<String>> {
            let output =
                self.command(program).arg("--list").args(extra).args(self.filter).output()?;
            ensure!(output.status.success(), "{} could not list its tests", program.name());
            let listing = String::from_utf8(output.stdout)?;
            Ok(listing
                .lines()
                .filter_map(|line| line.strip_suffix(": test"))
                .map(Into::into)
                .collect())
        };
        let ignored = if self.part == Part::Usual { list(Some("--ignored"))? } else { Vec::new() };
        // These build every engine three times. Oclgrind and the full scale take them.
        let is_repeat = |name: &str| self.scale == Scale::Normal && name.contains("poor_device");
        let belongs = |name: &String| {
            name.contains("huge::") == (self.part == Part::Huge)
                && !ignored.contains(name)
                && !is_repeat(name)
        };
        Ok(list(None)?.into_iter().filter(belongs).collect())
    }
}

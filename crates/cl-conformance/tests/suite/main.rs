//! The checker as its users meet it. The sweeps of each back end are steps of `cargo xtask test`.

mod baseline;
mod command_line;
mod drivers;
mod faults;
mod library;
mod released;
mod reports;

use cl_core::internal::driver_list;
use cl_core::{Device, Queue};
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// Two cheap checks that share a kernel.
const ANY: &str = "base/sub_group_any/int/sg8-full-uniform";
const ALL: &str = "base/sub_group_all/int/sg8-full-uniform";

fn device() -> Device {
    Queue::best().expect("the tests need a device").device()
}

/// The checker lies one folder above this program, in cargo's target folder and in a bundle.
fn checker() -> PathBuf {
    let name = format!("../cl-conformance{}", env::consts::EXE_SUFFIX);
    env::current_exe().unwrap().with_file_name(name)
}

/// A folder in which the checker runs.
struct Folder(TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> &Self {
        fs::write(self.0.path().join(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(checker());
        command.envs(driver_list().map(|list| ("OCL_ICD_FILENAMES", list)));
        // Each worker would empty the log of this process, and some faults here are on purpose.
        command.args(arguments).current_dir(&self.0).env_remove("OCLGRIND_LOG");
        command
    }

    fn call(&self, arguments: &[&str]) -> Ran {
        finish(&mut self.command(arguments))
    }

    /// Runs these checks of the emulation after `prelude`, and leaves the results in `report.json`.
    fn run(&self, ids: &[&str], prelude: &str, more: &[&str]) -> Ran {
        self.write("prelude.cl", prelude);
        let fixed = "run --backend emulated --full --sub-group-size 8 --work-groups 4 --jobs 1 \
                     --prelude prelude.cl --json report.json";
        self.call(
            &[&Vec::from_iter(fixed.split_whitespace()), &[&*ids.join(",")][..], more].concat(),
        )
    }

    fn report(&self) -> Value {
        serde_json::from_str(&self.read("report.json")).unwrap()
    }

    fn check(&self, id: &str) -> Value {
        let report = self.report();
        let found = report["checks"].as_array().unwrap().iter().find(|check| check["id"] == id);
        found.unwrap_or_else(|| panic!("{id} did not run")).clone()
    }
}

fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A prelude that puts `body` in the place of a built-in. `call` is its name and parameters.
fn replace(call: &str, body: &str) -> String {
    format!("#undef {}\n#define {call} {body}\n", call.split('(').next().unwrap())
}

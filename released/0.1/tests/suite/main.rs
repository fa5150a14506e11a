//! The programs of 0.1, run as a user runs them.

mod examples;
mod variables;

use std::process::Command;

/// What `command` prints. It must succeed.
#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

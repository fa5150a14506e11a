//! The feature `arrow`, and the two programs as a user runs them.

mod arrow;
mod billion_rows;
mod group_file;

use std::path::Path;
use std::process::Command;

/// What the program printed, or else its message.
fn run(program: &str, file: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(program).arg(file).args(arguments).output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into());
    if output.status.success() { Ok(out) } else { Err(errors) }
}

/// The same for a new file of that name.
fn run_on(
    program: &str,
    name: &str,
    contents: &[u8],
    arguments: &[&str],
) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    run(program, &folder.path().join(name), arguments)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, impl ToString>, words: &str) {
    let message = outcome.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(words), "{message}");
}

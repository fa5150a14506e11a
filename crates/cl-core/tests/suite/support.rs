//! The queue under test, and tests that need a process of their own.

use cl_core::{Queue, Result};
use std::process::Command;

/// A new queue, on the platform that `CLKIT_TEST_PLATFORM` names.
pub(crate) fn queue() -> Queue {
    let queue = Queue::best().unwrap();
    let device = queue.device();
    let platform = format!("{} {}", device.platform_name(), device.platform_version());
    let wanted = std::env::var("CLKIT_TEST_PLATFORM").unwrap_or_default();
    assert!(platform.contains(&wanted), "testing on {platform}, not on {wanted}");
    queue
}

#[track_caller]
pub(crate) fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let message = outcome.err().expect("the call succeeded").to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

/// Whether this process was started by [`child`].
pub(crate) fn is_child() -> bool {
    std::env::var_os("CLKIT_TEST_CHILD").is_some()
}

/// A command that runs the test `name` again, in a new process.
pub(crate) fn child(name: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", name, "--nocapture"]).env("CLKIT_TEST_CHILD", "1");
    command
        .envs(cl_core::internal::driver_list().map(|list| ("OCL_ICD_FILENAMES", list)))
        .env_remove("OCLGRIND_LOG");
    command
}

/// What a command printed. It must succeed.
#[track_caller]
pub(crate) fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

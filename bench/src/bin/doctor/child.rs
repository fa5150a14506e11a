//! Runs a process that may crash or hang.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How much of what a dying driver printed goes into the report.
const LINES_KEPT: usize = 6;

/// Unless the process succeeds within `limit`, tells how it ended and what it last printed.
pub(crate) fn run(mut command: Command, limit: Duration) -> io::Result<Result<(), String>> {
    let log = tempfile::NamedTempFile::new()?;
    let output = log.reopen()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()?;
    let start = Instant::now();
    let ending = loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Ok(())),
            Some(status) => break format!("the process crashed ({status})"),
            None if start.elapsed() >= limit => {
                // A process that is stuck in a driver may never end, so it is not waited for.
                child.kill()?;
                break format!("no answer in {} s", limit.as_secs());
            }
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    };
    let printed = String::from_utf8_lossy(&std::fs::read(log.path())?).into_owned();
    let lines = Vec::from_iter(printed.lines().filter(|line| !line.trim().is_empty()));
    let last = &lines[lines.len().saturating_sub(LINES_KEPT)..];
    Ok(Err([&[ending.as_str()], last].concat().join("\n")))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn ending_of(script: &str, seconds: u64) -> Result<(), String> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run(command, Duration::from_secs(seconds)).unwrap()
    }

    #[test]
    fn a_crash_is_told_with_its_last_words() {
        assert_eq!(ending_of("echo chatter", 60), Ok(()));
        let ending =
            ending_of("seq 100; echo unknown built-in >&2; kill -SEGV $$", 60).unwrap_err();
        assert!(
            ending.contains("SIGSEGV") && ending.ends_with("100\nunknown built-in"),
            "{ending}"
        );
        assert_eq!(ending.lines().count(), 1 + LINES_KEPT);
    }

    #[test]
    fn a_process_that_hangs_is_stopped() {
        assert_eq!(ending_of("exec sleep 600", 0), Err("no answer in 0 s".into()));
    }
}

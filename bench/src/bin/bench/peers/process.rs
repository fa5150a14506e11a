//! Talking to a peer in C++ or Python. `peers/protocol.hpp` is the other end.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::axes::Task;
use crate::cases::text;
use crate::data::{Checksum, Input};
use crate::trial::{Measurement, Trial, measure};

/// A running peer. One process serves every case, since opening a GPU takes seconds.
pub(crate) struct Process {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Process {
    /// Starts the peer, and waits until it has opened its device.
    pub(super) fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = child.stdin.take().context("the peer has no input")?;
        let answers = BufReader::new(child.stdout.take().context("the peer has no output")?);
        let mut process = Self { child, requests, answers };
        process.answer()?;
        Ok(process)
    }

    pub(super) fn measure(
        &mut self,
        case: &str,
        input: &Input,
        budget: Duration,
    ) -> Result<Option<Measurement>> {
        let file = tempfile::NamedTempFile::new()?;
        text::for_peer(case, input).map_or(Ok(()), |text| std::fs::write(&file, &*text))?;
        if let Some(task) = Task::named(case, input.len) {
            std::fs::write(&file, task.for_peer())?;
        }
        let (Input { len, start, .. }, path) = (input, file.path().display());
        if self.ask(&format!("prepare {case} {len} {start} {path}"))? == "unsupported" {
            return Ok(None);
        }
        let measurement = measure(self, budget)?;
        self.ask("drop")?;
        Ok(Some(measurement))
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        writeln!(self.requests, "{request}").context("the peer has exited")?;
        self.answer()
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            bail!("the peer stopped ({})", self.child.wait()?);
        }
        match line.trim().split_once("error ") {
            Some((_, message)) => bail!("{message}"),
            None => Ok(line.trim().into()),
        }
    }
}

impl Trial for Process {
    fn time(&mut self, runs: usize) -> Result<Vec<Duration>> {
        let answer = self.ask(&format!("time {runs}"))?;
        answer.split_whitespace().map(|time| Ok(Duration::from_nanos(time.parse()?))).collect()
    }

    fn checksum(&mut self) -> Result<Checksum> {
        Ok(Checksum(self.ask("checksum")?.parse()?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the peer has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

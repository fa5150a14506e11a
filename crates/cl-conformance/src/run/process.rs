//! A worker as its supervisor sees it: a process that may end, or fall silent, at any time.

use super::Runner;
use super::protocol::{Event, MARK, Setup};
use super::schedule::Job;
use crate::report::Outcome;
use crate::shape::Shape;
use crate::{Status, Subject};
use cl_core::internal::driver_list;
use serde::Serialize;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

/// A driver may take this long to load, however short the timeout.
const START: Duration = Duration::from_secs(120);
/// The lines that a crash's message quotes.
const LAST_WORDS: usize = 6;
const POCL_SPECIALIZATION: &str = "POCL_WORK_GROUP_SPECIALIZATION";

/// How a job went.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) decided: Vec<(Shape, Vec<Outcome>)>,
    /// What ended it early, and in which shape if it got past the build.
    pub(super) stopped: Option<(Option<Shape>, Outcome)>,
}

pub(super) struct Worker {
    process: Child,
    /// The lines of its standard output and error.
    lines: Receiver<String>,
    printed: VecDeque<String>,
    echo: bool,
}

impl Worker {
    pub(super) fn start(runner: &Runner, setup: &Setup) -> Result<Self, String> {
        let spawn = || -> io::Result<_> {
            let (reader, writer) = io::pipe()?;
            let mut command = Command::new(&runner.program);
            command.arg("worker").stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
            command.envs(driver_list().map(|list| ("OCL_ICD_FILENAMES", list)));
            // PoCL would compile each kernel again for each shape. Its own built-ins are checked
            // as users get them, but for ours that is most of the time and tells nothing new.
            if setup.subject != Subject::Native && env::var_os(POCL_SPECIALIZATION).is_none() {
                command.env(POCL_SPECIALIZATION, "0");
            }
            Ok((command.spawn()?, BufReader::new(reader)))
        };
        let (process, reader) = spawn().map_err(|error| error.to_string())?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = reader.split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        let mut worker =
            Self { process, lines, printed: VecDeque::new(), echo: runner.driver_output };
        worker.send(setup);
        match worker.event(START) {
            Event::Failed(outcome) => Err(outcome.message),
            _ => Ok(worker),
        }
    }

    pub(super) fn work(&mut self, job: &Job, timeout: Duration) -> Progress {
        self.printed.clear();
        self.send(&Vec::from_iter(job.units.iter().map(|(_, unit)| unit)));
        let (mut progress, mut attempt) = (Progress::default(), (None, None));
        loop {
            match self.event(timeout) {
                Event::Ready => return progress,
                Event::Attempt { shape, reproducer } => attempt = (shape, reproducer),
                Event::Decided { shape, outcomes } => progress.decided.push((shape, outcomes)),
                Event::Failed(mut outcome) => {
                    outcome.reproducer = attempt.1;
                    progress.stopped = Some((attempt.0, outcome));
                    return progress;
                }
            }
        }
    }

    fn send(&mut self, message: &impl Serialize) {
        let line = serde_json::to_string(message).expect("messages are plain data") + "\n";
        // A worker that cannot be written to is dead, which the next event shows.
        self.process.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
    }

    fn event(&mut self, timeout: Duration) -> Event {
        let started = Instant::now();
        loop {
            let line = match self.lines.recv_timeout(timeout.saturating_sub(started.elapsed())) {
                Ok(line) if started.elapsed() <= timeout || line.contains(MARK) => line,
                Ok(_) | Err(RecvTimeoutError::Timeout) => {
                    let message = format!("the driver did not return within {timeout:?}");
                    return Event::Failed(Outcome::new(Status::Timeout, message));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let end = self.process.wait().map_or_else(|e| e.to_string(), |s| s.to_string());
                    let words: String =
                        self.printed.iter().map(|line| format!("\n{line}")).collect();
                    let message = format!("the process ended with {end}{words}");
                    return Event::Failed(Outcome::new(Status::Crash, message));
                }
            };
            let (printed, message) = line.split_once(MARK).unwrap_or((&line, ""));
            if !printed.trim().is_empty() {
                if self.echo {
                    eprintln!("{printed}");
                }
                self.printed.push_back(printed.into());
                self.printed.drain(..self.printed.len().saturating_sub(LAST_WORDS));
            }
            if !message.is_empty() {
                let garbled = |error| {
                    Outcome::new(Status::Crash, format!("the worker's reply is garbled: {error}"))
                };
                return serde_json::from_str(message)
                    .unwrap_or_else(|error| Event::Failed(garbled(error)));
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Both fail only if the process is gone already.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

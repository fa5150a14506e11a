//! Feeds one worker process, and narrows down whatever goes wrong in it to single checks.

use super::Runner;
use super::protocol::{Event, MARK, Setup};
use super::schedule::{Job, Schedule};
use crate::report::Outcome;
use crate::shape::Shape;
use crate::{Error, Status, Subject};
use cl_core::internal::driver_list;
use serde::Serialize;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

/// A driver may take this long to load, however short the timeout.
const START: Duration = Duration::from_secs(120);
/// The lines that a crash's message quotes.
const LAST_WORDS: usize = 6;
const POCL_SPECIALIZATION: &str = "POCL_WORK_GROUP_SPECIALIZATION";

pub(super) struct Supervisor<'a> {
    runner: &'a Runner,
    setup: &'a Setup,
    schedule: &'a Schedule,
    decided: Sender<(usize, Shape, Outcome)>,
    worker: Option<Worker>,
}

/// How a job went.
#[derive(Default)]
struct Progress {
    decided: Vec<(Shape, Vec<Outcome>)>,
    /// What ended it early, and in which shape if it got past the build.
    stopped: Option<(Option<Shape>, Outcome)>,
}

impl<'a> Supervisor<'a> {
    pub(super) fn new(
        runner: &'a Runner,
        setup: &'a Setup,
        schedule: &'a Schedule,
        decided: Sender<(usize, Shape, Outcome)>,
    ) -> Self {
        Self { runner, setup, schedule, decided, worker: None }
    }

    pub(super) fn run(mut self) -> Result<(), Error> {
        while let Some(job) = self.schedule.take() {
            let rest = self.carry_out(job);
            self.schedule.finish(rest.as_ref().cloned().unwrap_or_default());
            rest?;
        }
        Ok(())
    }

    /// Gives the jobs that are left of `job`.
    fn carry_out(&mut self, job: Job) -> Result<Vec<Job>, Error> {
        let fresh = self.worker.is_none();
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(self.runner, self.setup).map_err(|problem| Error::Worker {
                program: self.runner.program.clone(),
                problem,
            })?,
        };
        let progress = worker.work(&job, self.runner.timeout);
        let status = progress.stopped.as_ref().map(|(_, outcome)| outcome.status);
        let failed =
            progress.decided.iter().flat_map(|(_, all)| all).any(|o| o.status.is_failure());
        if matches!(status, None | Some(Status::BuildError)) && !(failed && job.is_hazardous()) {
            self.worker = Some(worker);
        }
        if job.units.len() > 1 {
            return Ok(self.settle_batch(job, progress));
        }
        if status == Some(Status::Crash) && !fresh {
            // An earlier kernel may have spoilt the process.
            return self.carry_out(job);
        }
        Ok(self.settle_one(job, progress).into_iter().collect())
    }

    /// Passes stand. Anything else is run again in a smaller kernel, where it has only itself to blame.
    fn settle_batch(&self, mut job: Job, progress: Progress) -> Vec<Job> {
        let mut rest = Vec::new();
        for (position, (index, unit)) in job.units.iter_mut().enumerate() {
            let mut again = Job::of(&[(*index, unit.clone())]);
            again.units[0].1.shapes.clear();
            for (shape, outcomes) in &progress.decided {
                let outcome = outcomes[position].clone();
                unit.shapes.retain(|other| other != shape);
                if outcome.may_be_caused_by_others {
                    again.units[0].1.shapes.push(*shape);
                    again.in_company.push((*shape, outcome));
                } else {
                    self.decide(*index, *shape, outcome);
                }
            }
            rest.extend((!again.in_company.is_empty()).then_some(again));
        }
        if let Some((_, outcome)) = progress.stopped {
            let by_name = job.units.chunk_by(|a, b| a.1.call.name() == b.1.call.name());
            // A hang is dear, and the types of one built-in tend to fail together.
            match by_name.clone().count() > 1 && outcome.status != Status::Timeout {
                true => rest.extend(by_name.map(Job::of)),
                false => rest.extend(job.units.chunks(1).map(Job::of)),
            }
        }
        rest
    }

    fn settle_one(&self, mut job: Job, progress: Progress) -> Option<Job> {
        let (index, unit) = &mut job.units[0];
        let decided = progress.decided.into_iter().map(|(shape, mut all)| (shape, all.remove(0)));
        let mut outcomes = Vec::from_iter(decided);
        match progress.stopped {
            Some((Some(shape), outcome)) => outcomes.push((shape, outcome)),
            Some((None, outcome)) => {
                outcomes.extend(unit.shapes.iter().map(|&s| (s, outcome.clone())))
            }
            None => {}
        }
        for (shape, mut outcome) in outcomes {
            let earlier =
                job.in_company.iter().find(|(other, o)| *other == shape && o.status.is_failure());
            if let Some((_, earlier)) = earlier.filter(|_| outcome.status == Status::Pass) {
                outcome = earlier.clone();
                outcome.message += "; it fails only with other calls in the same kernel";
            }
            if let Some(position) = unit.shapes.iter().position(|&other| other == shape) {
                unit.shapes.remove(position);
                self.decide(*index, shape, outcome);
            }
        }
        (!unit.shapes.is_empty()).then_some(job)
    }

    fn decide(&self, index: usize, shape: Shape, outcome: Outcome) {
        // The receiver goes away only when the run is unwinding.
        self.decided.send((index, shape, outcome)).ok();
    }
}

struct Worker {
    process: Child,
    /// The lines of its standard output and error.
    lines: Receiver<String>,
    printed: VecDeque<String>,
    echo: bool,
}

impl Worker {
    fn start(runner: &Runner, setup: &Setup) -> Result<Self, String> {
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

    fn work(&mut self, job: &Job, timeout: Duration) -> Progress {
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

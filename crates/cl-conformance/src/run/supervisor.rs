//! Feeds one worker process, and narrows down whatever goes wrong in it to single checks.

use super::process::{Progress, Worker};
use super::protocol::Setup;
use super::schedule::{Job, Schedule};
use super::{Runner, experiment};
use crate::plan::{Topic, Unit};
use crate::probe::{Probe, RandomKernel};
use crate::report::Outcome;
use crate::shape::Shape;
use crate::{Error, Status};
use cl_core::Device;
use std::sync::mpsc::Sender;

/// How a failing random kernel is shrunk. The supervisor does it, since each try may end the worker.
#[derive(Clone, Copy)]
pub(super) struct Shrinking {
    pub(super) device: Device,
    pub(super) tries: usize,
}

pub(super) struct Supervisor<'a> {
    runner: &'a Runner,
    setup: &'a Setup,
    schedule: &'a Schedule,
    shrinking: Shrinking,
    decided: Sender<(usize, Shape, Outcome)>,
    worker: Option<Worker>,
}

impl<'a> Supervisor<'a> {
    pub(super) fn new(
        runner: &'a Runner,
        setup: &'a Setup,
        schedule: &'a Schedule,
        shrinking: Shrinking,
        decided: Sender<(usize, Shape, Outcome)>,
    ) -> Self {
        Self { runner, setup, schedule, shrinking, decided, worker: None }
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
        if let (index, Unit { topic: Topic::Probe(probe, _), .. }) = job.units[0]
            && let Some(kernel) = probe.drawn(self.setup.seed)
        {
            let outcome = self.shrink(probe, kernel)?;
            self.decide(index, Shape::PLAIN, outcome);
            return Ok(Vec::new());
        }
        let progress = self.attempt(&job)?;
        Ok(match job.units.len() {
            1 => self.settle_one(job, progress).into_iter().collect(),
            _ => self.settle_batch(job, progress),
        })
    }

    /// How `kernel` ends. A failure is that of the smallest kernel that ends in the same way.
    fn shrink(&mut self, probe: Probe, mut kernel: RandomKernel) -> Result<Outcome, Error> {
        let Shrinking { device, tries } = self.shrinking;
        let mut outcome_of = |kernel: &RandomKernel| {
            let topic = Topic::Probe(probe, Some(kernel.clone().into()));
            let Progress { mut decided, stopped } =
                self.attempt(&Job::of(&[(0, Unit { topic, shapes: vec![Shape::PLAIN] })]))?;
            Ok(stopped.map_or_else(|| decided.remove(0).1.remove(0), |(_, outcome)| outcome))
        };
        let first: Result<Outcome, Error> = outcome_of(&kernel);
        let mut outcome = first?;
        // A hang is too dear to try again.
        if !outcome.status.is_failure() || outcome.status == Status::Timeout {
            return Ok(outcome);
        }
        let narrowed = outcome.wrong_cell.map(|cell| kernel.showing(cell));
        let mut fails = |kernel: &RandomKernel| {
            let alike = outcome_of(kernel).ok().filter(|own| own.status == outcome.status);
            alike.map(|own| outcome = own).is_some()
        };
        kernel = narrowed.filter(&mut fails).unwrap_or(kernel).shrunk(tries, fails);
        let source = experiment::source(&[kernel.experiment()], "", device).text;
        outcome.message += &format!("\nin this shrunk kernel:\n{}", source.trim());
        Ok(outcome)
    }

    fn attempt(&mut self, job: &Job) -> Result<Progress, Error> {
        let fresh = self.worker.is_none();
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(self.runner, self.setup).map_err(|problem| Error::Worker {
                program: self.runner.program.clone(),
                problem,
            })?,
        };
        let progress = worker.work(job, self.runner.timeout);
        let status = progress.stopped.as_ref().map(|(_, outcome)| outcome.status);
        let failed =
            progress.decided.iter().flat_map(|(_, all)| all).any(|o| o.status.is_failure());
        if matches!(status, None | Some(Status::BuildError)) && !(failed && job.is_hazardous()) {
            self.worker = Some(worker);
        }
        if status == Some(Status::Crash) && job.units.len() == 1 && !fresh {
            // An earlier kernel may have spoilt the process.
            return self.attempt(job);
        }
        Ok(progress)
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
            let by_name = job.units.chunk_by(|a, b| a.1.topic.name() == b.1.topic.name());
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
                outcome.message += "\nit fails only with other calls in the same kernel";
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

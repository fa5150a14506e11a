//! Runs a plan in worker processes, so that a driver's crash or hang costs one check.

mod examine;
mod experiment;
mod kernel;
mod launch;
mod process;
mod protocol;
mod reproducer;
mod schedule;
mod shrink;
mod supervisor;
mod witness;
mod worker;

pub use worker::serve;

use crate::report::{Check, Outcome};
use crate::{Depth, Error, Plan, Report, Status};
use cl_core::Device;
use protocol::{DeviceName, Setup};
use schedule::Schedule;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};
use supervisor::{Shrinking, Supervisor};

/// `device`, with its faults in plain view.
fn bare(device: Device) -> Device {
    // SAFETY: only probes run on it. A miscompiled one harms a worker process alone, and the one that
    // copies an image leaves room for the overrun.
    unsafe { device.without_work_arounds() }
}

/// How to run a [`Plan`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Runner {
    program: PathBuf,
    jobs: NonZeroUsize,
    timeout: Duration,
    seed: u64,
    work_groups: NonZeroUsize,
    prelude: String,
    reproducers: bool,
    driver_output: bool,
}

impl Runner {
    /// Runs checks in copies of `program`, which must call [`serve`] when its one argument is
    /// `worker`. The `cl-conformance` binary does.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            jobs: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            timeout: Duration::from_secs(60),
            seed: 1,
            work_groups: const { NonZeroUsize::new(8).unwrap() },
            prelude: String::new(),
            reproducers: false,
            driver_output: false,
        }
    }

    /// The number of workers. The default is one for each core.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.jobs = jobs;
        self
    }

    /// How long one build or launch may take. The default is a minute.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The seed of the inputs. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Work-groups in a launch, each with inputs of its own. The default is 8.
    pub fn work_groups(mut self, count: NonZeroUsize) -> Self {
        self.work_groups = count;
        self
    }

    /// OpenCL C to put before each kernel, such as a macro that stands in for a built-in.
    pub fn prelude(mut self, source: impl Into<String>) -> Self {
        self.prelude = source.into();
        self
    }

    /// Gives each failure a [`Check::reproducer`].
    pub fn with_reproducers(mut self) -> Self {
        self.reproducers = true;
        self
    }

    /// Passes what the driver prints on to this process's standard error.
    pub fn with_driver_output(mut self) -> Self {
        self.driver_output = true;
        self
    }

    /// Runs every check of `plan`, and calls `progress` as each is decided.
    pub fn run(&self, plan: &Plan, mut progress: impl FnMut(&Check)) -> Result<Report, Error> {
        let started = Instant::now();
        let mut checks = Vec::new();
        let mut record = |index: usize, shape, outcome| {
            let unit = &plan.units[index];
            let check = Check::new(&unit.topic, shape, outcome);
            progress(&check);
            checks.push(((index, unit.shapes.iter().position(|&s| s == shape)), check));
        };
        let (mut runnable, bare) = (Vec::new(), bare(plan.device));
        for (index, unit) in plan.units.iter().enumerate() {
            let device = if unit.topic.site().is_some() { plan.device } else { bare };
            let Some(obstacle) = unit.topic.obstacle(plan.subject, device) else {
                runnable.push((index, unit.clone()));
                continue;
            };
            for &shape in &unit.shapes {
                record(index, shape, Outcome::new(Status::Unsupported, &obstacle));
            }
        }

        let setup = Setup {
            device: DeviceName::of(plan.device)?,
            subject: plan.subject,
            seed: self.seed,
            work_groups: self.work_groups.get(),
            prelude: self.prelude.clone(),
            reproducers: self.reproducers,
        };
        let schedule = Schedule::new(runnable);
        let shrinking = Shrinking {
            device: plan.device,
            tries: if plan.depth == Depth::Sample { 16 } else { 150 },
        };
        let (sender, outcomes) = mpsc::channel();
        thread::scope(|scope| {
            let supervise = |_| {
                let supervisor =
                    Supervisor::new(self, &setup, &schedule, shrinking, sender.clone());
                scope.spawn(|| supervisor.run())
            };
            let supervisors =
                Vec::from_iter((0..self.jobs.get().min(plan.units.len())).map(supervise));
            drop(sender);
            outcomes.into_iter().for_each(|(index, shape, outcome)| record(index, shape, outcome));
            supervisors
                .into_iter()
                .try_for_each(|thread| thread.join().expect("a supervisor panicked"))
        })?;

        checks.sort_by_key(|(order, _)| *order);
        let checks = checks.into_iter().map(|(_, check)| check).collect();
        Ok(Report::new(plan, self.seed, started.elapsed(), checks))
    }
}

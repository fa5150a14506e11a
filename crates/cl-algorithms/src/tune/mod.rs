//! Finds the fastest work-group and tile sizes for a device, and saves them for later runs.
//!
//! ```no_run
//! use cl_algorithms::prelude::*;
//! use cl_algorithms::tune::{Engine, Tuner};
//! use std::time::Duration;
//!
//! let queue = Queue::best()?;
//! let tuner = Tuner::new(&queue).engines([Engine::SortKeys]).budget(Duration::from_secs(60));
//! let report = tuner.run(|trial| eprintln!("{trial}"))?;
//! println!("{report}");
//! # Ok::<(), cl_algorithms::Error>(())
//! ```

mod contest;
mod report;
pub(crate) mod scramble;
mod search;
mod workload;

pub use crate::policy::{Engine, ParseEngineError};
pub use report::{Finding, Report, Trial};

use crate::policy::{Knob, Store, entry, shipped};
use crate::{Configure, Strategy};
use cl_core::{Device, DeviceKind, Error, Queue, Result};
use contest::Contest;
use search::{Judge, Space};
use std::time::{Duration, Instant};

/// With less, an engine would get no further than its first few builds.
const LEAST_SHARE: Duration = Duration::from_secs(15);
const SHORTEST: usize = 1 << 10;
const LONGEST: usize = 1 << 30;
/// The engines that most programs wait for, which a short budget must reach.
const FIRST: [Engine; 5] =
    [Engine::SortKeys, Engine::Scan, Engine::Select, Engine::Reduce, Engine::SortPairs];

/// A search for the best policies under a queue's strategy and sub-group back end.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuner {
    queue: Queue,
    engines: Vec<Engine>,
    budget: Duration,
    elements: usize,
    bad_start: bool,
    saves: bool,
}

impl Tuner {
    /// Tunes every engine for the device of `queue`, starting from the policies in force there.
    pub fn new(queue: &Queue) -> Self {
        Self {
            queue: queue.clone(),
            engines: Vec::new(),
            budget: Duration::from_secs(300),
            elements: usual_elements(queue.device()),
            bad_start: false,
            saves: true,
        }
        .engines(FIRST.iter().chain(Engine::ALL).copied())
    }

    /// Tunes only these engines, in this order.
    pub fn engines(mut self, engines: impl IntoIterator<Item = Engine>) -> Self {
        self.engines.clear();
        for engine in engines {
            if !self.engines.contains(&engine) {
                self.engines.push(engine);
            }
        }
        self
    }

    /// The time after which no new candidate is tried. The default is five minutes.
    pub fn budget(mut self, budget: Duration) -> Self {
        self.budget = budget;
        self
    }

    /// The length of the inputs, from 2^10 to 2^30. The default is about 2^26 on a GPU that has the
    /// memory, and 2^22 elsewhere.
    pub fn elements(mut self, elements: usize) -> Self {
        self.elements = elements;
        self
    }

    /// Starts each search from a slow policy, to show how much of the speed it recovers.
    pub fn with_bad_start(mut self) -> Self {
        self.bad_start = true;
        self
    }

    /// Only reports the winners: nothing is saved, and nothing runs differently afterwards.
    pub fn without_saving(mut self) -> Self {
        self.saves = false;
        self
    }

    /// Searches, and calls `progress` after each candidate. An engine's winner is saved, and used
    /// by every queue of the device, as soon as it is known.
    ///
    /// A candidate that fails or gives a wrong result is rejected, which is no error.
    pub fn run(&self, mut progress: impl FnMut(&Trial)) -> Result<Report> {
        let started = Instant::now();
        if !(SHORTEST..=LONGEST).contains(&self.elements) {
            let problem = format!("it is {}, but must be from 2^10 to 2^30", self.elements);
            return Err(Error::InvalidArgument { name: "elements", problem });
        }
        let (device, strategy) = (self.queue.device(), self.queue.strategy()?);
        let store = self.saves.then(|| Store::find(device)).transpose()?;
        store.iter().try_for_each(Store::prepare)?;

        let has_knobs = |engine: &Engine| !Knob::of(*engine, strategy).is_empty();
        let engines = Vec::from_iter(self.engines.iter().copied().filter(has_knobs));
        let mut report = Report::new(device, strategy, self.elements);
        for (done, &engine) in engines.iter().enumerate() {
            let left = self.budget.saturating_sub(started.elapsed());
            if left.is_zero() {
                report.not_reached.push(engine);
                continue;
            }
            let share = (left / (engines.len() - done) as u32).max(LEAST_SHARE).min(left);
            let finding = self.tune(engine, share, &mut progress)?;
            if let Some((store, winner)) = store.as_ref().zip(finding.winner) {
                store.save(strategy, engine, winner, &finding.note(self.elements))?;
                report.file = Some(store.path());
            }
            report.findings.push(finding);
        }
        Ok(report)
    }

    fn tune(
        &self,
        engine: Engine,
        share: Duration,
        progress: &mut dyn FnMut(&Trial),
    ) -> Result<Finding> {
        // The caller's queue never runs under a policy that has not been checked.
        let (device, strategy) = (self.queue.device(), self.queue.strategy()?);
        let queue = Queue::new(device)?;
        queue.set_strategy(strategy)?;
        if strategy != Strategy::Cpu {
            queue.set_sub_groups(self.queue.sub_groups()?)?;
        }

        let (shipped, in_force) = (shipped(device, strategy, engine), self.queue.policy(engine)?);
        let space = Space::new(device, strategy, engine);
        let start = if self.bad_start { space.slow(shipped) } else { in_force };
        let mut contest = Contest::new(&queue, engine, self.elements, share, progress)?;
        // First, because its scratch sets the limit for the others.
        contest.score(shipped);
        let found = space.search(start, &mut contest);

        let scores = contest.compare([shipped, in_force, found, start]);
        let winner = search::winner([shipped, in_force, found].into_iter().zip(scores));
        let [shipped_time, _, found_time, start_time] = scores.map(|score| Some(score?.time));
        Ok(Finding {
            engine,
            candidates: contest.candidates(),
            failures: contest.into_failures(),
            start_time,
            shipped_time,
            found_time,
            winner: winner.map(|(policy, _)| policy),
            winner_time: winner.map(|(_, time)| time),
            winner_text: winner
                .map(|(policy, _)| entry(device, strategy, engine, policy).to_string()),
        })
    }
}

/// Far past the caches, and short of a power of two so that the last tile is a partial one.
fn usual_elements(device: Device) -> usize {
    let wanted = if device.kind() == DeviceKind::Gpu { 1 << 26 } else { 1 << 22 };
    let room = (device.max_allocation() / 8).min(device.global_memory() / 64);
    (room.min(wanted) as usize).saturating_sub(37).max(SHORTEST)
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/tuning.md")]
struct Manual;

//! Timing one implementation of one case. Every implementation goes through [`measure`].

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::data::Checksum;

const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 1001;

/// A case with its input in place, ready to run again and again.
pub(crate) trait Trial {
    /// The wall-clock time of each of `runs` runs.
    fn time(&mut self, runs: usize) -> Result<Vec<Duration>>;

    /// The checksum of the last run's result.
    fn checksum(&mut self) -> Result<Checksum>;
}

pub(crate) struct Measurement {
    /// The run that compiles kernels, fills pools and touches pages.
    pub(crate) first: Duration,
    /// Ascending, and odd in number.
    pub(crate) times: Vec<Duration>,
    pub(crate) checksum: Checksum,
}

/// Runs are added until about `budget` is spent, restoring inputs included.
pub(crate) fn measure(trial: &mut dyn Trial, budget: Duration) -> Result<Measurement> {
    let first = trial.time(1)?[0];
    let start = Instant::now();
    let mut times = trial.time(FEWEST_RUNS)?;
    let affordable = budget.div_duration_f64(start.elapsed()) * FEWEST_RUNS as f64;
    let runs = (affordable as usize).clamp(FEWEST_RUNS, MOST_RUNS) | 1;
    times.extend(trial.time(runs - FEWEST_RUNS)?);
    times.sort();
    Ok(Measurement { first, times, checksum: trial.checksum()? })
}

type Step<'a, State> = Box<dyn Fn(&mut State) -> Result<()> + 'a>;

/// A trial in this process, as closures over some state.
pub(crate) struct Steps<'a, State> {
    state: State,
    restore: Step<'a, State>,
    work: Step<'a, State>,
}

impl<'a, State: 'a> Steps<'a, State> {
    /// `work` is what is timed. It must wait for the device.
    pub(crate) fn new(state: State, work: impl Fn(&mut State) -> Result<()> + 'a) -> Self {
        Self { state, restore: Box::new(|_| Ok(())), work: Box::new(work) }
    }

    /// Puts the input back before each run, untimed. It must wait for the device.
    pub(crate) fn restore(self, restore: impl Fn(&mut State) -> Result<()> + 'a) -> Self {
        Self { restore: Box::new(restore), ..self }
    }

    /// Completes the trial with the checksum of its result.
    pub(crate) fn check(self, checksum: impl Fn(&State) -> Result<Checksum> + 'a) -> Prepared<'a> {
        Ok(Box::new((self, checksum)))
    }
}

pub(crate) type Prepared<'a> = Result<Box<dyn Trial + 'a>>;

impl<State, Check: Fn(&State) -> Result<Checksum>> Trial for (Steps<'_, State>, Check) {
    fn time(&mut self, runs: usize) -> Result<Vec<Duration>> {
        let Steps { state, restore, work } = &mut self.0;
        let run = |_| {
            restore(state)?;
            let start = Instant::now();
            work(std::hint::black_box(state))?;
            Ok(start.elapsed())
        };
        (0..runs).map(run).collect()
    }

    fn checksum(&mut self) -> Result<Checksum> {
        (self.1)(&self.0.state)
    }
}

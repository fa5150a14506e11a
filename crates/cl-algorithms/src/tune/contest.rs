//! Checks and times the candidates for one engine.

use super::Trial;
use super::search::{Judge, Score};
use super::workload::{self, Workload};
use crate::policy::{Engine, Policy, entry};
use crate::{Configure, Strategy};
use cl_core::{Queue, Result};
use std::time::{Duration, Instant};

/// A measurement is the fastest of the runs that fit in this time.
const MEASUREMENT: Duration = Duration::from_millis(60);
const MOST_RUNS: usize = 50;
/// Turns that each contender gets at the end.
const ROUNDS: usize = 3;
/// Scratch may pass that of the first candidate by this share of the input.
const SCRATCH_SHARE: usize = 200;
const SCRATCH_SLACK: usize = 64 << 10;

pub(super) struct Contest<'a> {
    queue: &'a Queue,
    engine: Engine,
    strategy: Strategy,
    workload: Box<dyn Workload>,
    input_bytes: usize,
    started: Instant,
    share: Duration,
    scratch_limit: Option<usize>,
    /// Each policy that has been checked, with its excess of scratch if its result was right.
    verdicts: Vec<(Policy, Option<usize>)>,
    /// The candidates that failed or gave a wrong result.
    failures: Vec<Trial>,
    progress: &'a mut dyn FnMut(&Trial),
}

impl<'a> Contest<'a> {
    pub(super) fn new(
        queue: &'a Queue,
        engine: Engine,
        len: usize,
        share: Duration,
        progress: &'a mut dyn FnMut(&Trial),
    ) -> Result<Self> {
        Ok(Self {
            started: Instant::now(),
            queue,
            engine,
            strategy: queue.strategy()?,
            workload: workload::for_engine(queue, engine, len)?,
            input_bytes: len * size_of::<u32>(),
            share,
            scratch_limit: None,
            verdicts: Vec::new(),
            failures: Vec::new(),
            progress,
        })
    }

    /// Times the policies in turns, so that a drift in the device's speed falls on all alike.
    pub(super) fn compare<const N: usize>(&mut self, policies: [Policy; N]) -> [Option<Score>; N] {
        let mut scores = Vec::new();
        for _ in 0..ROUNDS {
            for (index, &policy) in policies.iter().enumerate() {
                if !policies[..index].contains(&policy) {
                    scores.push((policy, self.score(policy)));
                }
            }
        }
        // One failure is enough, and `None` is the least.
        policies.map(|policy| scores.iter().filter(|(p, _)| *p == policy).map(|(_, s)| *s).min()?)
    }

    pub(super) fn candidates(&self) -> usize {
        self.verdicts.len()
    }

    pub(super) fn into_failures(self) -> Vec<Trial> {
        self.failures
    }

    /// The excess of scratch under the policy in force. An error says how that policy went wrong.
    fn check(&mut self) -> Result<usize, String> {
        let before = self.queue.memory().in_use();
        self.queue.reset_peak_memory();
        self.run().map_err(|error| error.to_string())?;
        let scratch = self.queue.memory().peak() - before;
        if !self.workload.is_right().map_err(|error| error.to_string())? {
            return Err("its result is wrong".into());
        }
        let allowance = SCRATCH_SLACK.max(self.input_bytes / SCRATCH_SHARE);
        Ok(scratch.saturating_sub(*self.scratch_limit.get_or_insert(scratch + allowance)))
    }

    fn measure(&mut self) -> Result<Duration> {
        let (started, mut fastest) = (Instant::now(), self.run()?);
        for _ in (1..MOST_RUNS).take_while(|_| started.elapsed() < MEASUREMENT) {
            fastest = fastest.min(self.run()?);
        }
        Ok(fastest)
    }

    fn run(&mut self) -> Result<Duration> {
        self.workload.reset()?;
        self.queue.finish()?;
        let started = Instant::now();
        self.workload.run()?;
        self.queue.finish()?;
        Ok(started.elapsed())
    }
}

impl Judge for Contest<'_> {
    fn score(&mut self, policy: Policy) -> Option<Score> {
        let known = self.verdicts.iter().find(|(other, _)| *other == policy).map(|&(_, v)| v);
        self.queue.set_policy(self.engine, Some(policy));
        let checked = match known {
            Some(verdict) => Ok(verdict?),
            None => self.check(),
        };
        let scored = checked.and_then(|excess| {
            Ok(Score { excess, time: self.measure().map_err(|error| error.to_string())? })
        });
        let score = scored.as_ref().ok().copied();
        if known.is_none() || score.is_none() {
            let outcome = scored.and_then(|Score { excess, time }| match excess {
                0 => Ok(time),
                _ => Err(format!("it takes {excess} bytes too much scratch")),
            });
            let text = entry(self.queue.device(), self.strategy, self.engine, policy).to_string();
            let trial = Trial { engine: self.engine, policy: text, outcome };
            (self.progress)(&trial);
            self.failures.extend(score.is_none().then_some(trial));
            self.verdicts.retain(|(other, _)| *other != policy);
            self.verdicts.push((policy, score.map(|score| score.excess)));
        }
        score
    }

    fn has_time_left(&self) -> bool {
        self.started.elapsed() < self.share
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::{Knob, shipped};

    /// Depends on the policy as a faulty kernel or a greedy one would.
    struct Planted(Queue);

    impl Planted {
        fn items(&self) -> Result<usize> {
            Ok(self.0.policy(Engine::Search)?.items)
        }
    }

    impl Workload for Planted {
        fn reset(&mut self) -> Result<()> {
            Ok(())
        }

        fn run(&mut self) -> Result<()> {
            match self.items()? {
                1001 => self.0.zeroed::<u8>(1 << 20).map(drop),
                1002 => Err(cl_core::Error::QueueMismatch),
                _ => Ok(()),
            }
        }

        fn is_right(&self) -> Result<bool> {
            Ok(self.items()? != 1000)
        }
    }

    #[test]
    fn wrong_greedy_and_failing_candidates_are_rejected() -> Result<()> {
        let queue = Queue::best()?;
        let mut shown = Vec::new();
        let mut progress = |trial: &Trial| shown.push(trial.to_string());
        let mut contest = Contest::new(&queue, Engine::Search, 1024, Duration::MAX, &mut progress)?;
        contest.workload = Box::new(Planted(queue.clone()));
        let shipped = shipped(queue.device(), queue.strategy()?, Engine::Search);
        let scores = contest.compare([999, 1000, 1001, 1002].map(|n| Knob::Items.set(shipped, n)));
        assert_eq!(
            scores.map(|score| Some(score?.excess > 0)),
            [Some(false), None, Some(true), None]
        );
        assert_eq!((contest.candidates(), contest.into_failures().len()), (4, 2));
        for (line, text) in shown.iter().zip([" ms", "wrong", "scratch", "different queues"]) {
            assert!(line.contains(text), "{line}");
        }
        Ok(())
    }
}

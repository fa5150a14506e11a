//! A pattern search: turns one knob at a time while that helps, in long steps and then short ones.

use crate::policy::{Engine, Knob, Policy, Strategy, UNLIMITED};
use cl_core::Device;
use std::time::Duration;

/// Rungs of a ladder in one step. Long steps cross the stretches where a knob changes nothing.
const STRIDES: [usize; 3] = [4, 2, 1];
/// A challenger must be this many times as fast, or it may only have been lucky.
const MARGIN: f64 = 1.02;

/// How a policy did that gave the right result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    /// Bytes of scratch past the limit. Such a policy cannot win, but it can lead to one that does.
    pub(super) excess: usize,
    pub(super) time: Duration,
}

/// What the search asks of the device.
pub(super) trait Judge {
    /// A fresh measurement, or `None` if the policy fails or gives a wrong result.
    fn score(&mut self, policy: Policy) -> Option<Score>;

    fn has_time_left(&self) -> bool;
}

/// The values that are worth trying for each knob, in rising order.
pub(super) struct Space {
    strategy: Strategy,
    ladders: Vec<(Knob, Vec<usize>)>,
}

impl Space {
    pub(super) fn new(device: Device, strategy: Strategy, engine: Engine) -> Self {
        let ladder = |&knob: &Knob| {
            let possible = |value: &usize| knob.check(*value, device, strategy).is_ok();
            (knob, rungs(knob, strategy).iter().copied().filter(possible).collect())
        };
        Self { strategy, ladders: Knob::of(engine, strategy).iter().map(ladder).collect() }
    }

    /// Tiny chunks on a CPU. Elsewhere, a few narrow groups that hold almost nothing.
    pub(super) fn slow(&self, policy: Policy) -> Policy {
        self.ladders.iter().fold(policy, |policy, (knob, ladder)| {
            let value = match (knob, self.strategy) {
                (Knob::GroupsPerUnit, Strategy::Cpu) => UNLIMITED,
                (Knob::GroupSize, _) => ladder[ladder.len().min(4) - 1],
                _ => ladder[0],
            };
            knob.set(policy, value)
        })
    }

    /// The best policy that can be reached from `start` in the judge's time.
    pub(super) fn search(&self, start: Policy, judge: &mut impl Judge) -> Policy {
        let mut climb = Climb { best: start, score: judge.score(start), tried: vec![start], judge };
        for stride in STRIDES {
            loop {
                let before = climb.best;
                for (knob, ladder) in &self.ladders {
                    for step in [up, down] {
                        while let Some(value) = step(ladder, knob.get(climb.best), stride)
                            && climb.challenge(knob.set(climb.best, value))
                        {
                        }
                    }
                }
                // No limit at all can change an engine's method, which no rung on the way hints at.
                if self.strategy == Strategy::Portable && self.turns(Knob::GroupsPerUnit) {
                    climb.challenge(Knob::GroupsPerUnit.set(climb.best, UNLIMITED));
                }
                if climb.best == before {
                    break;
                }
            }
        }
        climb.best
    }

    fn turns(&self, knob: Knob) -> bool {
        self.ladders.iter().any(|ladder| ladder.0 == knob)
    }
}

fn rungs(knob: Knob, strategy: Strategy) -> &'static [usize] {
    match (knob, strategy) {
        (Knob::GroupSize, _) => &[1, 8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024],
        // Longer chunks would leave cores idle on inputs shorter than the one that is measured.
        (Knob::Items, Strategy::Cpu) => &[64, 256, 1024, 2048, 4096, 8192, 16384, 32768, 65536],
        (Knob::Items, _) => &[4, 8, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64],
        (Knob::GroupsPerUnit, _) => &[1, 2, 4, 8, 12, 16, 24, 32, 64, 128, UNLIMITED],
        (Knob::DigitBits, _) => &[4, 5, 6, 7, 8],
    }
}

fn up(ladder: &[usize], from: usize, stride: usize) -> Option<usize> {
    ladder.iter().copied().filter(|&value| value > from).take(stride).last()
}

fn down(ladder: &[usize], from: usize, stride: usize) -> Option<usize> {
    ladder.iter().rev().copied().filter(|&value| value < from).take(stride).last()
}

struct Climb<'a, J> {
    best: Policy,
    score: Option<Score>,
    tried: Vec<Policy>,
    judge: &'a mut J,
}

impl<J: Judge> Climb<'_, J> {
    /// Whether `policy` takes the lead. It has to win twice, since a device's speed drifts.
    fn challenge(&mut self, policy: Policy) -> bool {
        if self.tried.contains(&policy) || !self.judge.has_time_left() {
            return false;
        }
        self.tried.push(policy);
        if !beats(self.judge.score(policy), self.score) {
            return false;
        }
        self.score = self.judge.score(self.best);
        let score = self.judge.score(policy);
        let wins = beats(score, self.score);
        if wins {
            (self.best, self.score) = (policy, score);
        }
        wins
    }
}

fn beats(challenger: Option<Score>, holder: Option<Score>) -> bool {
    let handicapped = challenger.map(|score| Score { time: score.time.mul_f64(MARGIN), ..score });
    handicapped.is_some_and(|score| holder.is_none_or(|held| score < held))
}

/// The first that was not rejected, unless a later one is clearly faster.
pub(super) fn winner(
    contenders: impl IntoIterator<Item = (Policy, Option<Score>)>,
) -> Option<(Policy, Duration)> {
    let scored = contenders.into_iter();
    let (policy, score) =
        scored.reduce(|best, next| if beats(next.1, best.1) { next } else { best })?;
    score.filter(|score| score.excess == 0).map(|score| (policy, score.time))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEST: Policy = Policy { group_size: 384, items: 20, groups_per_unit: 16, digit_bits: 8 };

    /// A device on which each knob costs more the further it is from `BEST`, and on which small
    /// tiles take too much scratch.
    struct Model<F> {
        rejects: F,
        measurements_left: usize,
    }

    impl<F: Fn(Policy) -> bool> Judge for Model<F> {
        fn score(&mut self, policy: Policy) -> Option<Score> {
            self.measurements_left = self.measurements_left.saturating_sub(1);
            let distance =
                |knob: Knob| (knob.get(policy) as f64 / knob.get(BEST) as f64).ln().abs();
            let seconds = Knob::ALL.map(distance).iter().map(|distance| 1.0 + distance).product();
            let excess = BEST.items.saturating_sub(policy.items * policy.group_size / 256);
            (!(self.rejects)(policy))
                .then(|| Score { excess, time: Duration::from_secs_f64(seconds) })
        }

        fn has_time_left(&self) -> bool {
            self.measurements_left > 0
        }
    }

    fn portable() -> Space {
        let strategy = Strategy::Portable;
        let ladders = Knob::ALL.map(|knob| (knob, rungs(knob, strategy).to_vec())).into();
        Space { strategy, ladders }
    }

    fn search(rejects: impl Fn(Policy) -> bool, measurements_left: usize) -> Policy {
        let space = portable();
        space.search(space.slow(BEST), &mut Model { rejects, measurements_left })
    }

    #[test]
    fn recovers_from_a_bad_start() {
        assert_eq!(search(|_| false, 100), BEST);
    }

    #[test]
    fn never_settles_on_a_rejected_policy() {
        let found = search(|policy| policy.group_size > 256, 100);
        assert_eq!(found, Policy { group_size: 256, ..BEST });
        assert_eq!(search(|policy| policy.group_size == 32, 100), BEST);
    }

    #[test]
    fn tries_unlimited_groups_though_many_are_no_better() {
        struct Cliff;
        impl Judge for Cliff {
            fn score(&mut self, policy: Policy) -> Option<Score> {
                let seconds = if policy.groups_per_unit == UNLIMITED { 2 } else { 3 };
                Some(Score { excess: 0, time: Duration::from_secs(seconds) })
            }

            fn has_time_left(&self) -> bool {
                true
            }
        }
        let found = portable().search(BEST, &mut Cliff);
        assert_eq!(found, Policy { groups_per_unit: UNLIMITED, ..BEST });
    }

    #[test]
    fn stops_when_the_time_is_up() {
        let slow = Policy { group_size: 32, items: 4, groups_per_unit: 1, digit_bits: 4 };
        assert_eq!(search(|_| false, 1), slow);
        assert_eq!(search(|_| false, 2), Policy { group_size: 192, ..slow });
    }

    #[test]
    fn a_near_tie_goes_to_the_earlier_contender() {
        let other = Policy { items: 4, ..BEST };
        let time = |micros| Some(Score { excess: 0, time: Duration::from_micros(micros) });
        let greedy = Some(Score { excess: 1, time: Duration::ZERO });
        let of = |first, second| winner([(BEST, first), (other, second)]).map(|(policy, _)| policy);
        assert_eq!(of(time(100), time(99)), Some(BEST));
        assert_eq!(of(time(100), time(90)), Some(other));
        assert_eq!(of(None, time(200)), Some(other));
        assert_eq!(of(time(100), greedy), Some(BEST));
        assert_eq!(of(None, greedy), None);
    }
}

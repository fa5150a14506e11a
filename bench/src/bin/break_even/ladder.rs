//! A job's times at each length, and the break-even that they give.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// The four ways to do a job, at one length.
pub(crate) struct Times {
    pub(crate) one_core: Duration,
    pub(crate) all_cores: Duration,
    /// The input is on the device, and the result stays there.
    pub(crate) on_device: Duration,
    /// From the input on the host to the result there.
    pub(crate) with_transfers: Duration,
}

impl Display for Times {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let times = [self.one_core, self.all_cores, self.on_device, self.with_transfers];
        f.write_str(&times.map(|time| format!("{:.1}", time.as_secs_f64() * 1e6)).join(" | "))
    }
}

/// Lengths are given by their logarithms to base 2.
#[derive(Debug, PartialEq)]
pub(crate) enum BreakEven {
    /// The device is ahead at every length, of which this is the least.
    Always(u32),
    From(u32),
    /// The device is behind at this length, the greatest.
    Never(u32),
}

impl Display for BreakEven {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always(log2) => write!(f, "2^{log2} or less"),
            Self::From(log2) => write!(f, "2^{log2}"),
            Self::Never(log2) => write!(f, "never up to 2^{log2}"),
        }
    }
}

/// The times at ascending lengths.
#[derive(Default)]
pub(crate) struct Ladder(Vec<(u32, Times)>);

impl Ladder {
    pub(crate) fn push(&mut self, log2: u32, times: Times) {
        self.0.push((log2, times));
    }

    /// Against one core, and against all. A host with all its cores may choose to use one, which is
    /// faster on short inputs. The ladder must not be empty.
    pub(crate) fn break_evens(&self, device: fn(&Times) -> Duration) -> [BreakEven; 2] {
        [
            self.break_even(|times| device(times) < times.one_core),
            self.break_even(|times| device(times) < times.one_core.min(times.all_cores)),
        ]
    }

    fn break_even(&self, is_ahead: impl Fn(&Times) -> bool) -> BreakEven {
        match self.0.iter().rposition(|(_, times)| !is_ahead(times)) {
            None => BreakEven::Always(self.0[0].0),
            Some(behind) => match self.0.get(behind + 1) {
                Some(&(log2, _)) => BreakEven::From(log2),
                None => BreakEven::Never(self.0[behind].0),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::BreakEven::{Always, From, Never};
    use super::*;

    /// Each rung has the times of one core, all cores and the device. The first is at 2^8.
    fn break_evens(rungs: &[[u64; 3]]) -> [BreakEven; 2] {
        let mut ladder = Ladder::default();
        for (log2, rung) in (8..).zip(rungs) {
            let [one_core, all_cores, on_device] = rung.map(Duration::from_micros);
            ladder.push(log2, Times { one_core, all_cores, on_device, with_transfers: on_device });
        }
        ladder.break_evens(|times| times.on_device)
    }

    #[test]
    fn a_lead_counts_only_if_it_lasts() {
        assert_eq!(
            break_evens(&[[2, 2, 1], [2, 2, 2], [4, 2, 3], [8, 4, 3]]),
            [From(10), From(11)]
        );
        assert_eq!(break_evens(&[[2, 2, 1], [4, 2, 3]]), [Always(8), Never(9)]);
    }

    #[test]
    fn all_cores_are_never_slower_than_one() {
        assert_eq!(break_evens(&[[1, 9, 5], [6, 9, 5]]), [From(9), From(9)]);
    }
}

//! How to sample for a limit that at least `k` items reach, and not many more.
//!
//! Each group draws some items and keeps the first, and the limit is one of those by its rank. The
//! number of groups that draw one of the first `n` items is binomial. As the angle `asin(sqrt(share))`,
//! it has a deviation of `0.5 / sqrt(groups)` whatever its mean, so margins are added to that.

use cl_core::DeviceKind;

/// Seven deviations, times the root of the number of groups.
const MARGIN: f64 = 3.5;
/// From this `k` on, a shorter list is worth ranking more groups.
const LARGE_K: usize = 1 << 14;

/// For each root of the length. More draws would cost more than ordering a longer list.
fn most_draws(kind: DeviceKind) -> usize {
    if kind == DeviceKind::Gpu { 48 } else { 24 }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(super) groups: usize,
    /// The draws of each group.
    pub(super) each: usize,
    /// The number of groups whose items come before the limit.
    pub(super) rank: usize,
    /// The most items that are likely to reach the limit. At least `k`.
    pub(crate) room: usize,
}

impl Sample {
    /// For `k` from 1 to `len`.
    pub(crate) fn new(len: usize, k: usize, kind: DeviceKind) -> Self {
        let groups = if k < LARGE_K { 256 } else { 1024 };
        let each = (len / k).min(most_draws(kind) * len.isqrt() / groups).max(1);
        let with_margin = |share: f64| {
            let angle = share.min(1.0).sqrt().asin() + MARGIN / (groups as f64).sqrt();
            angle.min(std::f64::consts::FRAC_PI_2).sin().powi(2)
        };
        let rank =
            (with_margin(any_of(each as f64, k as f64 / len as f64)) * groups as f64) as usize;
        let share = any_of(1.0 / each as f64, with_margin((rank + 1) as f64 / groups as f64));
        let room = ((share * len as f64).ceil() as usize).max(k);
        Self { groups, each, rank: rank.min(groups - 1), room }
    }

    /// For tests of what must hardly ever happen.
    pub(crate) fn misleading(self, is_too_low: bool, k: usize) -> Self {
        Self { rank: if is_too_low { 0 } else { self.groups - 1 }, room: k, ..self }
    }
}

/// The chance that one of so many draws hits a `share` of the items.
fn any_of(draws: f64, share: f64) -> f64 {
    -(draws * (-share).ln_1p()).exp_m1()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance of each number of groups with one of the first `count` items.
    fn chances(sample: Sample, len: usize, count: usize) -> Vec<f64> {
        let misses = (1.0 - count as f64 / len as f64).powi(sample.each as i32);
        (0..sample.groups).fold(vec![1.0], |fewer, _| {
            let [missed, hit] = [[&fewer[..], &[0.0]].concat(), [&[0.0], &fewer[..]].concat()];
            missed.iter().zip(hit).map(|(a, b)| a * misses + b * (1.0 - misses)).collect()
        })
    }

    #[test]
    fn a_sample_misleads_in_fewer_than_one_call_of_a_hundred_million() {
        for len in [1000, 1 << 17, 3_000_017, 1 << 28, 1 << 34] {
            for k in
                [1, 7, 1000, LARGE_K, len / 1000, len / 64, len / 8].map(|k| k.clamp(1, len / 8))
            {
                for sample in
                    [DeviceKind::Cpu, DeviceKind::Gpu].map(|kind| Sample::new(len, k, kind))
                {
                    let too_few: f64 = chances(sample, len, k)[sample.rank + 1..].iter().sum();
                    let too_many: f64 =
                        chances(sample, len, sample.room)[..=sample.rank].iter().sum();
                    assert!(
                        too_few + too_many < 1e-8,
                        "{len}, {k}: {sample:?}, {too_few}, {too_many}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_room_is_what_the_documentation_says() {
        for len in [1 << 17, 3_000_017, 1 << 28] {
            for k in [1, 1000, LARGE_K, len / 1000, len / 64, len / 8] {
                let room = |kind| Sample::new(len, k, kind).room;
                assert!(
                    room(DeviceKind::Cpu).max(room(DeviceKind::Gpu)) <= 4 * k + 12 * len.isqrt(),
                    "{len}, {k}"
                );
            }
        }
    }
}

//! What the sweep's ratios to CUB come to.

use std::fmt;

use crate::peers::Name;
use crate::report::{Report, Row};

/// A larger gain counts as this, so that no single cell carries the mean.
const LARGEST_RATIO: f64 = 2.0;
/// A cell that loses less time than this, in milliseconds, is not behind.
const ALLOWANCE: f64 = 0.005;
/// Shorter calls are bound by the driver.
const LONG: usize = 1 << 22;

pub(crate) struct Summary<'a>(pub(crate) &'a Report);

/// clkit's time and CUB's.
pub(super) fn times(row: &Row) -> Option<(f64, f64)> {
    row.median_ms(None).zip(row.median_ms(Some(Name::Cub)))
}

fn is_behind(len: usize, (ours, peer): (f64, f64)) -> bool {
    peer / ours < if len >= LONG { 0.9 } else { 0.8 } && ours - peer > ALLOWANCE
}

fn capped_mean(times: &[(f64, f64)]) -> f64 {
    let logarithms = times.iter().map(|(ours, peer)| (peer / ours).min(LARGEST_RATIO).ln());
    (logarithms.sum::<f64>() / times.len() as f64).exp()
}

/// Nothing, unless CUB took part.
impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = self.0.cases.iter().filter_map(|row| Some((row.len, times(row)?)));
        let behind = cells.clone().filter(|(len, times)| is_behind(*len, *times)).count();
        let all = Vec::from_iter(cells.map(|(_, times)| times));
        if all.is_empty() {
            return Ok(());
        }
        let (mean, count) = (capped_mean(&all), all.len());
        write!(f, "Geometric mean {mean:.2}, with each ratio capped at {LARGEST_RATIO}. ")?;
        write!(f, "{behind} of {count} cells are behind.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_gain_makes_up_for_half_the_speed_and_no_more() {
        assert!((capped_mean(&[(1.0, 100.0), (2.0, 1.0)]) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn a_cell_is_behind_only_by_both_its_ratio_and_its_time() {
        assert!(is_behind(1 << 22, (1.0, 0.85)) && !is_behind(1 << 16, (1.0, 0.85)));
        assert!(is_behind(1 << 16, (0.020, 0.014)) && !is_behind(1 << 16, (0.014, 0.010)));
    }
}

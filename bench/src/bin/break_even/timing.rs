//! The warm median of one way to do a job.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const FEWEST_RUNS: usize = 3;
const MOST_RUNS: usize = 1001;

/// Runs are added until this is spent, with restoring inputs and checking results.
const BUDGET: Duration = Duration::from_millis(25);

/// The median time of `run`, after a first that builds programs, fills pools and touches pages.
/// Each run gives its time, and whether its result was right.
pub(crate) fn median(
    way: &str,
    mut run: impl FnMut() -> Result<(Duration, bool)>,
) -> Result<Duration> {
    let mut checked = || {
        let (time, is_right) = run()?;
        ensure!(is_right, "the result {way} is wrong");
        Ok(time)
    };
    checked()?;
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < FEWEST_RUNS
        || times.len() % 2 == 0
        || (times.len() < MOST_RUNS && start.elapsed() < BUDGET)
    {
        times.push(checked()?);
    }
    times.sort();
    Ok(times[times.len() / 2])
}

/// The wall-clock time of `work`, and its result.
pub(crate) fn timed<T>(work: impl FnOnce() -> cl_core::Result<T>) -> Result<(Duration, T)> {
    let start = Instant::now();
    let result = black_box(black_box(work)()?);
    Ok((start.elapsed(), result))
}

/// The median time of `work`, which changes no input and must give `answer`.
pub(crate) fn median_giving<T: PartialEq>(
    way: &str,
    answer: &T,
    work: impl Fn() -> cl_core::Result<T>,
) -> Result<Duration> {
    median(way, || timed(&work).map(|(time, found)| (time, found == *answer)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_run_fails_the_measurement() {
        let mut verdicts = [true, true, false].into_iter();
        let outcome = median("here", || Ok((Duration::ZERO, verdicts.next().unwrap_or(true))));
        assert_eq!(outcome.unwrap_err().to_string(), "the result here is wrong");
    }
}

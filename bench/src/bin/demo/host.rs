//! The same count on the host, with rayon, to check the device's and to compare times.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::WINDOW;

/// The window that `bytes` starts with, as a big-endian number.
pub(crate) fn window(bytes: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|index| bytes[index]))
}

/// The distinct windows and their counts, most frequent first, and ascending among equals.
pub(crate) fn census(file: &[u8]) -> (Vec<u64>, Vec<usize>) {
    let mut sorted: Vec<u64> = file.par_windows(WINDOW).map(window).collect();
    sorted.par_sort_unstable();
    let mut runs: Vec<_> = sorted.par_chunk_by(u64::eq).map(|run| (run[0], run.len())).collect();
    runs.par_sort_by_key(|&(_, count)| Reverse(count));
    runs.into_par_iter().unzip()
}

/// How often `wanted` occurs, by reading the whole file.
pub(crate) fn count(file: &[u8], wanted: u64) -> usize {
    file.par_windows(WINDOW).filter(|bytes| window(bytes) == wanted).count()
}

//! An inclusive sum, into a second buffer.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, sort::checksum};
use crate::data::Input;
use crate::keys::Key;
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = of::<u32>("scan");
pub(super) const FLOATS: Case = of::<f32>("scan-f32");

pub(super) trait Term: Key {
    fn from_key(key: u32) -> Self;
    fn plus(self, other: Self) -> Self;
}

impl Term for u32 {
    fn from_key(key: u32) -> Self {
        key
    }

    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
}

/// Steps of 1 and -1 have exact sums in any order, so every peer's bits can be checked.
impl Term for f32 {
    fn from_key(key: u32) -> Self {
        if key.is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }
}

const fn of<T: Term>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let mut sums = vec![T::default(); input.len];
            running_sums(T::default(), &terms(input), &mut sums);
            checksum(&sums)
        },
        clkit: clkit::<T>,
        rayon: Some(|input| on_host::<T>(input, in_two_passes)),
    }
}

pub(super) fn plain_loop(input: &Input) -> Prepared<'_> {
    on_host::<u32>(input, |values, out| running_sums(0, values, out))
}

fn terms<T: Term>(input: &Input) -> Vec<T> {
    input.random().par_iter().map(|&key| T::from_key(key)).collect()
}

fn running_sums<T: Term>(mut sum: T, values: &[T], out: &mut [T]) {
    for (out, &value) in out.iter_mut().zip(values) {
        sum = sum.plus(value);
        *out = sum;
    }
}

/// rayon has no scan: this sums each chunk, then scans each from the sum of those before it.
fn in_two_passes<T: Term>(values: &[T], out: &mut [T]) {
    let chunks = values.par_chunks(CHUNK);
    let total = |chunk: &[T]| chunk.iter().copied().fold(T::default(), Term::plus);
    let totals: Vec<T> = chunks.clone().map(total).collect();
    let mut starts = vec![T::default(); totals.len()];
    running_sums(T::default(), &totals, &mut starts[1..]);
    let parts = out.par_chunks_mut(CHUNK).zip(chunks).zip(starts);
    parts.for_each(|((out, values), start)| running_sums(start, values, out));
}

fn clkit<'a, T: Term>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(&terms::<T>(input))?;
    Steps::new(queue.zeroed::<T>(input.len)?, move |out| {
        values.iter().inclusive_scan_into(cl!(|a, b| a + b), out)?;
        Ok(queue.finish()?)
    })
    .check(|out| Ok(checksum(&out.to_vec()?)))
}

fn on_host<T: Term>(input: &Input, scan: fn(&[T], &mut [T])) -> Prepared<'_> {
    let values = terms(input);
    Steps::new(vec![T::default(); input.len], move |out| {
        scan(&values, out);
        Ok(())
    })
    .check(|out| Ok(checksum(out)))
}

//! An inclusive scan with wrapping addition, into a second buffer.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, download_checksum, wrapping_sum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = Case { name: "scan", element_bytes: 4, answer, clkit, rayon };

fn running_sums(mut sum: u32, values: &[u32]) -> impl Iterator<Item = u32> {
    values.iter().map(move |&value| {
        sum = sum.wrapping_add(value);
        sum
    })
}

fn answer(input: &Input) -> Checksum {
    Checksum::of(&running_sums(0, input.random()).collect::<Vec<_>>())
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    Steps::new(queue.zeroed::<u32>(input.len)?, move |out| {
        values.iter().inclusive_scan_into(cl!(|a, b| a + b), out)?;
        Ok(queue.finish()?)
    })
    .check(download_checksum)
}

/// rayon has no scan: this sums each chunk, then scans each from the sum of those before it.
fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(vec![0; input.len], |out| {
        let chunks = input.random().par_chunks(CHUNK);
        let totals: Vec<u32> = chunks.clone().map(wrapping_sum).collect();
        let starts: Vec<u32> = [0].into_iter().chain(running_sums(0, &totals)).collect();
        out.par_chunks_mut(CHUNK).zip(chunks).zip(starts).for_each(|((out, values), start)| {
            out.iter_mut().zip(running_sums(start, values)).for_each(|(out, sum)| *out = sum);
        });
        Ok(())
    })
    .check(|out| Ok(Checksum::of(out)))
}

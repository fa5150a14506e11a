//! Summing the values of each run of equal keys, with the number of runs on the host.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = case::<16>("reduce-pairs");
pub(super) const ALL_EQUAL: Case = case::<{ u32::MAX }>("reduce-pairs-equal");

const fn case<const RUN: u32>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 8,
        answer: answer::<RUN>,
        clkit: clkit::<RUN>,
        rayon: Some(rayon::<RUN>),
    }
}

fn keys(input: &Input, run: u32) -> Vec<u32> {
    input.ascending().par_iter().map(|index| index / run).collect()
}

fn checksum(keys: &[u32], sums: &[u32]) -> Checksum {
    Checksum::of_pairs(Checksum::of(keys), Checksum::of(sums))
}

fn answer<const RUN: u32>(input: &Input) -> Checksum {
    let sums: Vec<_> = input.random().par_chunks(RUN as usize).map(super::wrapping_sum).collect();
    checksum(&input.ascending()[..sums.len()], &sums)
}

fn clkit<'a, const RUN: u32>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let (keys, values) = (queue.upload(&keys(input, RUN))?, queue.upload(input.random())?);
    let outputs = (queue.zeroed::<u32>(input.len)?, queue.zeroed::<u32>(input.len)?, 0);
    Steps::new(outputs, move |(firsts, sums, runs)| {
        *runs = keys.iter().reduce_pairs_into(values.iter(), cl!(|a, b| a + b), firsts, sums)?;
        Ok(())
    })
    .check(|(firsts, sums, runs)| {
        Ok(checksum(&firsts.slice(..*runs).to_vec()?, &sums.slice(..*runs).to_vec()?))
    })
}

fn add(runs: &mut Vec<(u32, u32)>, (key, value): (u32, u32)) {
    match runs.last_mut() {
        Some((last, sum)) if *last == key => *sum = sum.wrapping_add(value),
        _ => runs.push((key, value)),
    }
}

fn rayon<const RUN: u32>(input: &Input) -> Prepared<'_> {
    let keys = keys(input, RUN);
    let reduce_chunk = |(keys, values): (&[u32], &[u32])| {
        let mut runs = Vec::new();
        keys.iter().zip(values).for_each(|(&key, &value)| add(&mut runs, (key, value)));
        runs
    };
    Steps::new(Vec::new(), move |runs: &mut Vec<(u32, u32)>| {
        let chunks = keys.par_chunks(CHUNK).zip(input.random().par_chunks(CHUNK));
        runs.clear();
        for part in chunks.map(reduce_chunk).collect::<Vec<_>>() {
            add(runs, part[0]);
            runs.extend(&part[1..]);
        }
        Ok(())
    })
    .check(|runs| {
        let (keys, sums): (Vec<_>, Vec<_>) = runs.iter().copied().unzip();
        Ok(checksum(&keys, &sums))
    })
}

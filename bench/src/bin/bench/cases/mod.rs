//! What is measured. To add a case, write its file and list it in [`ALL`]; a C++ peer takes part
//! once it has a case of the same name.

mod copy;
mod dedup;
mod filter;
mod histogram;
mod in_place;
mod lower_bounds;
mod merge;
mod partition;
mod partition_point;
mod reduce_pairs;
mod scan;
mod segments;
mod sort;
mod sort_by;
mod sort_pairs;
mod sum;
mod top_k;

use anyhow::Result;
use cl_core::{Buffer, Queue};

use crate::data::{Checksum, Input};
use crate::trial::Prepared;

pub(crate) const ALL: &[Case] = &[
    copy::CASE,
    sum::CASE,
    scan::CASE,
    filter::CASE,
    dedup::CASE,
    partition::CASE,
    reduce_pairs::CASE,
    reduce_pairs::ALL_EQUAL,
    sort::CASE,
    sort_pairs::CASE,
    sort_by::CASE,
    sort_by::ALL_EQUAL,
    merge::CASE,
    merge::UNION,
    segments::SUM,
    segments::SUM_TINY,
    segments::SUM_LONG,
    segments::SUM_HUGE,
    segments::SUM_EMPTY,
    segments::SORT,
    segments::SORT_TINY,
    segments::SORT_LONG,
    segments::SORT_HUGE,
    segments::SORT_EMPTY,
    partition_point::CASE,
    lower_bounds::CASE,
    histogram::UNIFORM,
    histogram::EQUAL,
    histogram::MANY,
    histogram::MANY_EQUAL,
    histogram::BYTES,
    top_k::UNIFORM,
    top_k::EQUAL,
    top_k::NARROW,
    top_k::MEDIAN,
];

pub(crate) struct Case {
    pub(crate) name: &'static str,
    /// The input's bytes for each element, over all columns.
    pub(crate) element_bytes: usize,
    /// The right result, worked out plainly on the host.
    pub(crate) answer: fn(&Input) -> Checksum,
    pub(crate) clkit: for<'a> fn(&'a Queue, &'a Input) -> Prepared<'a>,
    pub(crate) rayon: for<'a> fn(&'a Input) -> Prepared<'a>,
}

/// How many elements rayon's cases give a task: enough to vectorise, and to stay in cache.
const CHUNK: usize = 1 << 16;

fn download_checksum(buffer: &Buffer<u32>) -> Result<Checksum> {
    Ok(Checksum::of(&buffer.to_vec()?))
}

fn download_indices(buffer: &Buffer<usize>) -> Result<Checksum> {
    Ok(Checksum::of_each(&buffer.to_vec()?, |&index| index as u64))
}

/// Uniform keys, with only the bits of `mask`.
fn masked(input: &Input, mask: u32) -> Vec<u32> {
    input.random().iter().map(|key| key & mask).collect()
}

fn wrapping_sum(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

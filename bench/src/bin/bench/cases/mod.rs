//! What is measured. To add a case, write its file and list it in [`ALL`]; a C++ peer takes part
//! once it has a case of the same name.

mod bounded;
mod copy;
mod dedup;
mod filter;
mod frames;
mod functions;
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

use std::collections::BTreeSet;

use anyhow::Result;
use cl_core::{Buffer, Queue};

use crate::data::{Checksum, Input};
use crate::keys;
use crate::peers::Name;
use crate::trial::Prepared;

pub(crate) const ALL: &[Case] = &[
    copy::CASE,
    sum::CASE,
    sum::ORDERED,
    sum::FUSED,
    functions::CALLED,
    functions::IN_PLACE,
    scan::CASE,
    scan::FLOATS,
    filter::CASE,
    dedup::CASE,
    partition::CASE,
    reduce_pairs::CASE,
    reduce_pairs::ALL_EQUAL,
    SORT,
    sort::of::<keys::UniformF32>("sort-f32"),
    sort::of::<keys::UniformU64>("sort-u64"),
    sort::of::<keys::UniformF64>("sort-f64"),
    sort::of::<keys::BitsF32>("sort-f32-bits"),
    sort::of::<keys::BitsF64>("sort-f64-bits"),
    sort::of::<keys::Sorted>("sort-sorted"),
    sort::of::<keys::Reversed>("sort-reversed"),
    sort::of::<keys::Equal>("sort-equal"),
    sort::of::<keys::Sixteen>("sort-16-distinct"),
    sort::of::<keys::Zipf>("sort-zipf"),
    sort::of::<keys::Normal>("sort-normal"),
    sort::of::<keys::Low20Bits>("sort-20-bits"),
    sort::of::<keys::And<2>>("sort-and-2"),
    sort::of::<keys::And<3>>("sort-and-3"),
    sort::of::<keys::And<4>>("sort-and-4"),
    sort::of::<keys::And<5>>("sort-and-5"),
    sort::of::<keys::Windows>("sort-file"),
    sort_pairs::of::<keys::Uniform>("sort-pairs"),
    sort_pairs::of::<keys::UniformU64>("sort-pairs-u64"),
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
    frames::CASE,
    bounded::SORT_FEW,
    bounded::SCAN_FEW,
    bounded::SORT,
    bounded::SCAN,
];

const SORT: Case = sort::of::<keys::Uniform>("sort");

/// Peers on the host that take part in one case only.
pub(crate) const SPECIALISTS: &[(Name, Case, OnHost)] =
    &[(Name::Rdst, SORT, sort::rdst), (Name::Loop, scan::CASE, scan::plain_loop)];

/// The bytes that any implementation must read and write for each element.
pub(crate) const TRAFFIC: &[(Case, f64)] = &[
    (copy::CASE, 8.0),
    (sum::CASE, 4.0),
    (sum::ORDERED, 4.0),
    (sum::FUSED, 4.0),
    (scan::CASE, 8.0),
    (scan::FLOATS, 8.0),
    (filter::CASE, 6.0),
    (dedup::CASE, 6.0),
    (partition::CASE, 8.0),
    (reduce_pairs::CASE, 8.5),
    (sort_by::CASE, 8.0),
    (merge::CASE, 8.0),
    (histogram::UNIFORM, 4.0),
];

pub(crate) const COPY: Case = copy::CASE;

pub(crate) type OnHost = for<'a> fn(&'a Input) -> Prepared<'a>;

pub(crate) struct Case {
    pub(crate) name: &'static str,
    /// The input's bytes for each element, over all columns.
    pub(crate) element_bytes: usize,
    /// The right result, worked out plainly on the host.
    pub(crate) answer: fn(&Input) -> Checksum,
    pub(crate) clkit: for<'a> fn(&'a Queue, &'a Input) -> Prepared<'a>,
    pub(crate) rayon: Option<OnHost>,
}

impl Case {
    /// The lengths to run at, of those `asked` for. With none asked for, most cases take `usual`.
    pub(crate) fn lens(&self, asked: &BTreeSet<u32>, usual: u32) -> Vec<u32> {
        let is_loop = self.name == frames::CASE.name;
        let (usual, longest) =
            if is_loop { (frames::LEN, frames::LONGEST) } else { (usual, u32::MAX) };
        if asked.is_empty() { vec![usual] } else { asked.range(..=longest).copied().collect() }
    }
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

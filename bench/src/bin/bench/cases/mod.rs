//! What is measured. To add a case, write its file and list it in [`ALL`]; a C++ peer takes part
//! once it has a case of the same name.

mod bounded;
mod copy;
mod dedup;
mod filter;
mod frames;
mod functions;
mod groups;
mod histogram;
mod in_place;
mod join;
mod lower_bounds;
mod map;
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
pub(crate) mod text;
mod top_k;
mod totals;

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use cl_core::{Buffer, Queue};

use self::totals::Five;
use crate::axes::Task;
use crate::data::{Checksum, Input};
use crate::grouping::{Distinct, Even, Heavy, HighBits, Late, Narrow, Wide, Zipf};
use crate::keys;
use crate::peers::Name;
use crate::trial::{Prepared, Steps};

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
    sort_pairs::argsort::<keys::UniformF32>("argsort-f32"),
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
    groups::of::<Narrow, u32, Even<4>>("group-sum-16"),
    groups::of::<Narrow, u32, Even<8>>("group-sum-256"),
    groups::of::<Narrow, u32, Even<12>>("group-sum-4k"),
    groups::of::<Narrow, u32, Even<16>>("group-sum-64k"),
    groups::of::<Narrow, u32, Even<20>>("group-sum-1m"),
    groups::of::<Narrow, u32, Even<22>>("group-sum-4m"),
    groups::of::<Narrow, u32, Even<24>>("group-sum-16m"),
    groups::of::<Narrow, u32, Distinct>("group-sum-distinct"),
    groups::of::<Wide, i64, Even<4>>("group-sum-u64-16"),
    groups::of::<Wide, i64, Even<8>>("group-sum-u64-256"),
    groups::of::<Wide, i64, Even<12>>("group-sum-u64-4k"),
    groups::of::<Wide, i64, Even<16>>("group-sum-u64-64k"),
    groups::of::<Wide, i64, Even<20>>("group-sum-u64-1m"),
    groups::of::<Wide, i64, Even<22>>("group-sum-u64-4m"),
    groups::of::<Wide, i64, Even<24>>("group-sum-u64-16m"),
    groups::of::<Wide, i64, Distinct>("group-sum-u64-distinct"),
    groups::of::<Narrow, f32, Even<4>>("group-sum-f32-16"),
    groups::of::<Narrow, f32, Even<12>>("group-sum-f32-4k"),
    groups::of::<Narrow, f32, Zipf<12>>("group-sum-f32-zipf-4k"),
    groups::of::<Narrow, usize, Even<4>>("group-counts-16"),
    groups::of::<Narrow, usize, Even<20>>("group-counts-1m"),
    groups::of::<Narrow, Five, Even<4>>("group-five-16"),
    groups::of::<Narrow, Five, Even<8>>("group-five-256"),
    groups::of::<Narrow, Five, Even<12>>("group-five-4k"),
    groups::of::<Narrow, u32, Zipf<12>>("group-zipf-4k"),
    groups::of::<Narrow, u32, Zipf<20>>("group-zipf-1m"),
    groups::of::<Narrow, u32, Heavy<12>>("group-heavy-4k"),
    groups::of::<Narrow, u32, Heavy<20>>("group-heavy-1m"),
    groups::of::<HighBits, i64, Even<12>>("group-high-bits-4k"),
    groups::of::<HighBits, i64, Even<20>>("group-high-bits-1m"),
    groups::of::<Narrow, u32, Late<20>>("group-late-1m"),
    join::of::<16, 0>("join-64k"),
    join::of::<22, 0>("join-4m"),
    join::of::<22, 1>("join-half-4m"),
    map::probe::<16, true>("map-64k"),
    map::probe::<22, true>("map-4m"),
    map::probe::<16, false>("map-probe-64k"),
    map::probe::<22, false>("map-probe-4m"),
    map::build::<Even<22>>("map-build-4m"),
    map::build::<Distinct>("map-build-distinct"),
    text::at::<0>(),
    text::at::<1>(),
    text::at::<2>(),
    text::at::<3>(),
    text::at::<4>(),
    text::at::<5>(),
    text::at::<6>(),
    text::at::<7>(),
    text::at::<8>(),
    text::at::<9>(),
    text::at::<10>(),
    text::at::<11>(),
    text::at::<12>(),
    text::at::<13>(),
    text::at::<14>(),
    text::at::<15>(),
    text::at::<16>(),
    text::at::<17>(),
    text::at::<18>(),
    text::at::<19>(),
    text::at::<20>(),
    text::at::<21>(),
    text::at::<22>(),
    text::at::<23>(),
    text::at::<24>(),
    text::at::<25>(),
    text::at::<26>(),
    text::at::<27>(),
    text::at::<28>(),
    text::at::<29>(),
    text::at::<30>(),
    text::at::<31>(),
    text::at::<32>(),
];

const SORT: Case = sort::of::<keys::Uniform>("sort");

/// Peers on the host that take part in one case only.
pub(crate) const SPECIALISTS: &[(Name, Case, OnHost)] =
    &[(Name::Rdst, SORT, sort::rdst), (Name::Loop, scan::CASE, scan::plain_loop)];

/// The bytes that any implementation must read and write for each element.
const TRAFFIC: &[(Case, f64)] = &[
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

type Traffic = Box<dyn Fn(&Input) -> f64>;

/// The bytes that a case must move: as in [`TRAFFIC`], for text, for a matrix, or for a group-by whose
/// result is next to nothing.
pub(crate) fn traffic(name: &'static str) -> Option<Traffic> {
    if Task::named(name, 1).is_some() {
        let bytes = move |len| Task::named(name, len).map_or(0, Task::traffic);
        return Some(Box::new(move |input| bytes(input.len) as f64));
    }
    if let Some(bytes) = text::traffic(name) {
        return Some(Box::new(move |input| bytes(input) as f64));
    }
    let has_few_groups = |case: &&Case| {
        case.name.starts_with("group-")
            && ["-16", "-256", "-4k"].iter().any(|end| case.name.ends_with(end))
    };
    let only_read = ALL.iter().filter(has_few_groups).map(|case| (case, case.element_bytes as f64));
    let mut all = TRAFFIC.iter().map(|(case, bytes)| (case, *bytes)).chain(only_read);
    let (_, bytes) = all.find(|(case, _)| case.name == name)?;
    Some(Box::new(move |input| bytes * input.len as f64))
}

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
        let is_hashed =
            ["group-", "join-", "map-"].iter().any(|start| self.name.starts_with(start));
        let most = if is_hashed { Some(HASHED_LEN) } else { text::usual_len(self.name) };
        let usual = most.map_or(usual, |most| usual.min(most));
        let (usual, longest) =
            if is_loop { (frames::LEN, frames::LONGEST) } else { (usual, u32::MAX) };
        if asked.is_empty() { vec![usual] } else { asked.range(..=longest).copied().collect() }
    }
}

/// The most rows that groups, joins and maps take unless they are asked for more.
const HASHED_LEN: u32 = 1 << 26;

/// How many elements rayon's cases give a task: enough to vectorise, and to stay in cache.
const CHUNK: usize = 1 << 16;

/// Times a call that allocates its result. The result before it is freed first, untimed.
fn result_of<'a, R: 'a>(
    queue: &'a Queue,
    call: impl Fn() -> cl_algorithms::Result<R> + 'a,
    checksum: impl Fn(&R) -> Result<Checksum> + 'a,
) -> Prepared<'a> {
    Steps::new(None, move |result| {
        *result = Some(call()?);
        Ok(queue.finish()?)
    })
    .restore(|result| {
        *result = None;
        Ok(queue.finish()?)
    })
    .check(move |result| checksum(result.as_ref().context("the case has not run")?))
}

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

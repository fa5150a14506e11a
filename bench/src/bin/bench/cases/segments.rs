//! The wrapping sum, and the sort, of each segment of uniform keys.
//!
//! `MEAN` and `COPIES` give the segments, as in [`Input::offsets`].

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, download_checksum, in_place, wrapping_sum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

const WHOLE: usize = 1 << 30;

pub(super) const SUM: Case = sum::<1024, 1>("segment-sum");
pub(super) const SUM_TINY: Case = sum::<16, 1>("segment-sum-tiny");
pub(super) const SUM_LONG: Case = sum::<65536, 1>("segment-sum-long");
pub(super) const SUM_HUGE: Case = sum::<WHOLE, 1>("segment-sum-huge");
pub(super) const SUM_EMPTY: Case = sum::<1024, 64>("segment-sum-empty");
pub(super) const SORT: Case = sort::<1024, 1>("segment-sort");
pub(super) const SORT_TINY: Case = sort::<16, 1>("segment-sort-tiny");
pub(super) const SORT_LONG: Case = sort::<65536, 1>("segment-sort-long");
pub(super) const SORT_HUGE: Case = sort::<WHOLE, 1>("segment-sort-huge");
pub(super) const SORT_EMPTY: Case = sort::<1024, 64>("segment-sort-empty");

const fn sum<const MEAN: usize, const COPIES: usize>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let offsets = input.offsets(MEAN, COPIES);
            let sums = offsets.windows(2).map(|ends| wrapping_sum(segment(input, ends)));
            Checksum::of(&sums.collect::<Vec<_>>())
        },
        clkit: |queue, input| clkit_sums(queue, input, &input.offsets(MEAN, COPIES)),
        rayon: Some(|input| rayon_sums(input, input.offsets(MEAN, COPIES))),
    }
}

fn segment<'a>(input: &'a Input, ends: &[u32]) -> &'a [u32] {
    &input.random()[ends[0] as usize..ends[1] as usize]
}

fn clkit_sums<'a>(queue: &'a Queue, input: &Input, offsets: &[u32]) -> Prepared<'a> {
    let (values, offsets) = (queue.upload(input.random())?, queue.upload(offsets)?);
    Steps::new(queue.zeroed::<u32>(offsets.len() - 1)?, move |sums| {
        values.iter().reduce_segments_into(&offsets, 0, cl!(|a, b| a + b), sums)?;
        Ok(queue.finish()?)
    })
    .check(download_checksum)
}

fn rayon_sums(input: &Input, offsets: Vec<u32>) -> Prepared<'_> {
    Steps::new(Vec::new(), move |sums| {
        let sum = |ends| match segment(input, ends) {
            short if short.len() < CHUNK => wrapping_sum(short),
            long => long.par_chunks(CHUNK).map(wrapping_sum).reduce(|| 0, u32::wrapping_add),
        };
        offsets.par_windows(2).map(sum).collect_into_vec(sums);
        Ok(())
    })
    .check(|sums| Ok(Checksum::of(sums)))
}

const fn sort<const MEAN: usize, const COPIES: usize>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let mut keys = input.random().to_vec();
            sort_on_host(&mut keys, &input.offsets(MEAN, COPIES));
            Checksum::of(&keys)
        },
        clkit: |queue, input| {
            let offsets = queue.upload(&input.offsets(MEAN, COPIES))?;
            in_place::on_device(queue, input.random(), move |keys| keys.sort_segments(&offsets))
        },
        rayon: Some(|input| {
            let offsets = input.offsets(MEAN, COPIES);
            in_place::on_host(input.random().to_vec(), move |keys| sort_on_host(keys, &offsets))
        }),
    }
}

/// `keys` start at the first offset, and end at the last.
fn sort_on_host(keys: &mut [u32], offsets: &[u32]) {
    if offsets.len() == 2 || keys.is_empty() {
        return keys.par_sort_unstable();
    }
    let middle = offsets.len() / 2;
    let (left, right) = keys.split_at_mut((offsets[middle] - offsets[0]) as usize);
    rayon::join(
        || sort_on_host(left, &offsets[..=middle]),
        || sort_on_host(right, &offsets[middle..]),
    );
}

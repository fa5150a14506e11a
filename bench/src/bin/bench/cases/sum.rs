//! Sums, with the result on the host.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, wrapping_sum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = Case {
    name: "sum",
    element_bytes: 4,
    answer: |input| Checksum::of(&[wrapping_sum(input.random())]),
    clkit: |queue, input| on_device(queue, input, |values| Ok(values.iter().sum()?.into())),
    rayon: Some(|input| {
        on_host(input, |values| wrapping_sum(values).into(), |total| total % (1 << 32))
    }),
};

/// The same sum, by an operator that clkit must not assume to commute.
pub(super) const ORDERED: Case = Case {
    name: "reduce-ordered",
    clkit: |queue, input| {
        on_device(queue, input, |values| {
            Ok(values.iter().reduce(cl!(|a, b| a + b))?.unwrap_or_default().into())
        })
    },
    ..CASE
};

/// The even values, added up in 64 bits.
pub(super) const FUSED: Case = Case {
    name: "filter-map-sum",
    element_bytes: 4,
    answer: |input| Checksum::of(&[sum_of_even(input.random())]),
    clkit: |queue, input| {
        on_device(queue, input, |values| {
            values.iter().filter(cl!(|x| x % 2 == 0)).map(cl!(|x| x as u64)).sum()
        })
    },
    rayon: Some(|input| on_host(input, sum_of_even, |total| total)),
};

fn sum_of_even(values: &[u32]) -> u64 {
    values.iter().filter(|value| value.is_multiple_of(2)).map(|&value| u64::from(value)).sum()
}

pub(super) fn on_device<'a>(
    queue: &'a Queue,
    input: &'a Input,
    sum: fn(&Buffer<u32>) -> cl_algorithms::Result<u64>,
) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    Steps::new(0, move |total| {
        *total = sum(&values)?;
        Ok(())
    })
    .check(|&total| Ok(Checksum::of(&[total])))
}

pub(super) fn on_host(
    input: &Input,
    of_chunk: fn(&[u32]) -> u64,
    wrap: fn(u64) -> u64,
) -> Prepared<'_> {
    Steps::new(0, move |total| {
        *total = wrap(input.random().par_chunks(CHUNK).map(of_chunk).sum());
        Ok(())
    })
    .check(|&total| Ok(Checksum::of(&[total])))
}

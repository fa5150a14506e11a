//! Counting masked keys in bins of one width that cover every `u32`, and counting bytes.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, download_indices, masked};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const UNIFORM: Case = even::<8, { u32::MAX }>("histogram");
pub(super) const EQUAL: Case = even::<8, 0>("histogram-equal");
pub(super) const MANY: Case = even::<16, { u32::MAX }>("histogram-64k");
pub(super) const MANY_EQUAL: Case = even::<16, 0>("histogram-64k-equal");

/// The bytes of the keys, so four for each element.
pub(super) const BYTES: Case = Case {
    name: "histogram-bytes",
    element_bytes: 4,
    answer: |input| Checksum::of(&count_bytes(input)),
    clkit: |queue, input| {
        let bytes = queue.upload(input.random())?.cast::<u8>()?;
        Steps::new(queue.zeroed(256)?, move |counts| {
            bytes.iter().histogram_into(counts)?;
            Ok(queue.finish()?)
        })
        .check(download_indices)
    },
    rayon: Some(|input| on_host(|| count_bytes(input))),
};

const fn even<const BITS: u32, const MASK: u32>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| Checksum::of(&count_keys::<BITS, MASK>(input)),
        clkit: |queue, input| {
            let keys = queue.upload(&masked(input, MASK))?;
            Steps::new(queue.zeroed(1 << BITS)?, move |counts| {
                keys.iter().histogram_even_into(.., counts)?;
                Ok(queue.finish()?)
            })
            .check(download_indices)
        },
        rayon: Some(|input| on_host(|| count_keys::<BITS, MASK>(input))),
    }
}

fn on_host<'a>(count: impl Fn() -> Vec<u64> + 'a) -> Prepared<'a> {
    Steps::new(Vec::new(), move |counts| {
        *counts = count();
        Ok(())
    })
    .check(|counts| Ok(Checksum::of(counts)))
}

fn count_keys<const BITS: u32, const MASK: u32>(input: &Input) -> Vec<u64> {
    // With a mask that it knows to be 0, the compiler would not read the keys.
    let mask = std::hint::black_box(MASK);
    count(input, 1 << BITS, |key| [((key & mask) >> (32 - BITS)) as usize])
}

fn count_bytes(input: &Input) -> Vec<u64> {
    count(input, 256, |key| key.to_ne_bytes().map(usize::from))
}

fn count<const N: usize>(
    input: &Input,
    bins: usize,
    bins_of: impl Fn(u32) -> [usize; N] + Sync,
) -> Vec<u64> {
    let parts = input.random().par_chunks(16 * CHUNK).map(|keys| {
        let mut counts = vec![0; bins];
        keys.iter().flat_map(|&key| bins_of(key)).for_each(|bin| counts[bin] += 1);
        counts
    });
    parts.reduce(|| vec![0; bins], |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
}

//! The thousand largest of masked keys, in order, and the median of uniform ones.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, download_checksum, masked};
use crate::data::{Checksum, Input};
use crate::trial::Steps;

pub(super) const UNIFORM: Case = top::<{ u32::MAX }>("top-k");
pub(super) const EQUAL: Case = top::<0>("top-k-equal");
pub(super) const NARROW: Case = top::<0xf_ffff>("top-k-20-bits");

pub(super) const MEDIAN: Case = Case {
    name: "select-nth",
    element_bytes: 4,
    answer: |input| Checksum::of(&[median(&mut input.random().to_vec())]),
    clkit: |queue, input| {
        let unsorted = queue.upload(input.random())?;
        Steps::new((queue.zeroed::<u32>(input.len)?, 0), |(keys, nth)| {
            *nth = keys.select_nth_unstable(input.len / 2)?;
            Ok(())
        })
        .restore(move |(keys, _)| Ok(keys.copy_from(&unsorted).and_then(|()| queue.finish())?))
        .check(|(_, nth)| Ok(Checksum::of(&[*nth])))
    },
    // rayon has no selection, so this is `std`'s.
    rayon: Some(|input| {
        Steps::new((Vec::new(), 0), |(keys, nth)| {
            *nth = median(keys);
            Ok(())
        })
        .restore(|(keys, _)| {
            input.random().clone_into(keys);
            Ok(())
        })
        .check(|(_, nth)| Ok(Checksum::of(&[*nth])))
    }),
};

const fn top<const MASK: u32>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| Checksum::of(&largest(masked(input, MASK), k(input))),
        clkit: |queue, input| {
            let keys = queue.upload(&masked(input, MASK))?;
            Steps::new(queue.zeroed(k(input))?, move |top| {
                keys.iter().top_k_into(top)?;
                Ok(queue.finish()?)
            })
            .check(download_checksum)
        },
        rayon: Some(|input| {
            let keys = masked(input, MASK);
            Steps::new(Vec::new(), move |top| {
                let of_chunk = |chunk: &[u32]| largest(chunk.to_vec(), k(input));
                *top = largest(keys.par_chunks(CHUNK).flat_map_iter(of_chunk).collect(), k(input));
                Ok(())
            })
            .check(|top| Ok(Checksum::of(top)))
        }),
    }
}

fn k(input: &Input) -> usize {
    input.len.min(1000)
}

fn largest(mut keys: Vec<u32>, k: usize) -> Vec<u32> {
    if k < keys.len() {
        keys.select_nth_unstable_by(k, |a, b| b.cmp(a));
        keys.truncate(k);
    }
    keys.sort_unstable_by(|a, b| b.cmp(a));
    keys
}

fn median(keys: &mut [u32]) -> u32 {
    *keys.select_nth_unstable(keys.len() / 2).1
}

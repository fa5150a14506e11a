//! An inner join with a right side of unique keys, whose index is built in the time.

use cl_algorithms::prelude::*;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::{Case, download_indices, result_of};
use crate::data::Checksum;
use crate::grouping::Sides;
use crate::trial::{Prepared, Steps};

/// The right side has 2^`BITS` rows, and one left row in 2^`MISS_BITS` has a match.
pub(super) const fn of<const BITS: u32, const MISS_BITS: u32>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| checksum(&Sides::new::<BITS>(input.len, MISS_BITS).matches().unzip()),
        clkit: |queue, input| clkit(queue, &Sides::new::<BITS>(input.len, MISS_BITS)),
        rayon: Some(|input| rayon(&Sides::new::<BITS>(input.len, MISS_BITS))),
    }
}

fn checksum((left, right): &(Vec<usize>, Vec<usize>)) -> Checksum {
    let of = |rows| Checksum::of_each(rows, |&row: &usize| row as u64);
    Checksum::of_pairs(of(left), of(right))
}

fn clkit<'a>(queue: &'a Queue, sides: &Sides) -> Prepared<'a> {
    let (left, right) = (queue.upload(&sides.asked())?, queue.upload(&sides.built())?);
    result_of(
        queue,
        move || left.iter().inner_join(right.iter()),
        |(left, right)| Ok(Checksum::of_pairs(download_indices(left)?, download_indices(right)?)),
    )
}

/// Each task writes its matches where its rows start, and the gaps are then closed.
fn rayon<'a>(sides: &Sides) -> Prepared<'a> {
    let (left, right) = (sides.asked(), sides.built());
    let (len, share) = (left.len(), left.len().div_ceil(rayon::current_num_threads()));
    Steps::new((Vec::new(), Vec::new()), move |(lefts, rights): &mut (Vec<_>, Vec<_>)| {
        let rows: HashMap<u32, u32> = right.iter().copied().zip(0..right.len() as u32).collect();
        let parts =
            (left.par_chunks(share), lefts.par_chunks_mut(share), rights.par_chunks_mut(share));
        let counts = parts.into_par_iter().enumerate().map(|(part, (keys, lefts, rights))| {
            let mut count = 0;
            for (left, key) in (part * share..).zip(keys) {
                if let Some(&right) = rows.get(key) {
                    (lefts[count], rights[count]) = (left, right as usize);
                    count += 1;
                }
            }
            count
        });
        let counts: Vec<usize> = counts.collect();
        [lefts, rights].into_par_iter().for_each(|rows| close_gaps(rows, share, &counts));
        Ok(())
    })
    .restore(move |(lefts, rights)| {
        lefts.resize(len, 0);
        rights.resize(len, 0);
        Ok(())
    })
    .check(|rows| Ok(checksum(rows)))
}

fn close_gaps(rows: &mut Vec<usize>, share: usize, counts: &[usize]) {
    let mut end = 0;
    for (start, count) in (0..).step_by(share).zip(counts) {
        if start > end {
            rows.copy_within(start..start + count, end);
        }
        end += count;
    }
    rows.truncate(end);
}

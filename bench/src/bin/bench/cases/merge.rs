//! The merge and the multiset union of the sorted halves of uniform keys, into a third buffer.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = case::<false>("merge");
pub(super) const UNION: Case = case::<true>("union");

const fn case<const UNION: bool>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let [left, right] = halves(input);
            Checksum::of(&combine(&left, &right, UNION))
        },
        clkit: |queue, input| clkit(queue, input, UNION),
        rayon: Some(|input| rayon(input, UNION)),
    }
}

fn halves(input: &Input) -> [Vec<u32>; 2] {
    <[_; 2]>::from(input.random().split_at(input.len / 2)).map(|half| {
        let mut half = half.to_vec();
        half.par_sort_unstable();
        half
    })
}

fn combine(left: &[u32], right: &[u32], union: bool) -> Vec<u32> {
    let (mut out, mut i, mut j) = (Vec::with_capacity(left.len() + right.len()), 0, 0);
    while let (Some(&a), Some(&b)) = (left.get(i), right.get(j)) {
        out.push(a.min(b));
        i += usize::from(a <= b);
        j += usize::from(b < a || union && a == b);
    }
    out.extend(left[i..].iter().chain(&right[j..]));
    out
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input, union: bool) -> Prepared<'a> {
    let [left, right] = halves(input);
    let (left, right) = (queue.upload(&left)?, queue.upload(&right)?);
    Steps::new((queue.zeroed::<u32>(input.len)?, 0), move |(out, len)| {
        *len = match union {
            true => left.iter().union(right.iter()).collect_into(out)?,
            false => left.iter().merge(right.iter()).collect_into(out)?,
        };
        Ok(queue.finish()?)
    })
    .check(|(out, len)| Ok(Checksum::of(&out.slice(..*len).to_vec()?)))
}

/// rayon has no merge: each task takes an equal range of key values, and keeps its own output.
fn rayon(input: &Input, union: bool) -> Prepared<'_> {
    let (sides, tasks) = (halves(input), input.len.div_ceil(CHUNK) as u64);
    Steps::new(Vec::new(), move |parts: &mut Vec<Vec<u32>>| {
        let part = |task: u64| {
            let [left, right] = sides.each_ref().map(|side| {
                let start =
                    |task| side.partition_point(|&key| (u64::from(key) * tasks) >> 32 < task);
                &side[start(task)..start(task + 1)]
            });
            combine(left, right, union)
        };
        *parts = (0..tasks).into_par_iter().map(part).collect();
        Ok(())
    })
    .check(|parts| Ok(Checksum::of(&parts.concat())))
}

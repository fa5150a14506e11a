//! Keeping the even half of the values, in order, with their count on the host.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::Case;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "filter", element_bytes: 4, answer, clkit, rayon: Some(rayon) };

fn is_even(value: &u32) -> bool {
    value.is_multiple_of(2)
}

fn answer(input: &Input) -> Checksum {
    let kept = input.random().par_iter().copied().filter(is_even);
    Checksum::of(&kept.collect::<Vec<_>>())
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    Steps::new((queue.zeroed::<u32>(input.len)?, 0), move |(out, kept)| {
        *kept = values.iter().filter(cl!(|x| x % 2 == 0)).collect_into(out)?;
        Ok(queue.finish()?)
    })
    .check(|(out, kept)| Ok(Checksum::of(&out.slice(..*kept).to_vec()?)))
}

fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(Vec::with_capacity(input.len), |out: &mut Vec<u32>| {
        out.clear();
        out.par_extend(input.random().par_iter().copied().filter(is_even));
        Ok(())
    })
    .check(|out| Ok(Checksum::of(out)))
}

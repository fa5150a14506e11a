//! A search of sorted values for each of as many random needles.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, download_indices};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "lower-bounds", element_bytes: 8, answer, clkit, rayon: Some(rayon) };

fn needles(input: &Input) -> Vec<u32> {
    input.random().par_iter().map(|&key| (key as usize % input.len) as u32).collect()
}

fn answer(input: &Input) -> Checksum {
    // Each value is its own index.
    Checksum::of(&needles(input))
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let (values, needles) = (queue.upload(input.ascending())?, queue.upload(&needles(input))?);
    Steps::new(queue.zeroed(input.len)?, move |bounds| {
        values.lower_bound_each(needles.iter()).collect_into(bounds)?;
        Ok(queue.finish()?)
    })
    .check(download_indices)
}

fn rayon(input: &Input) -> Prepared<'_> {
    let (values, needles) = (input.ascending(), needles(input));
    Steps::new(Vec::new(), move |bounds| {
        let bound = |needle| values.partition_point(|value| value < needle) as u64;
        needles.par_iter().map(bound).collect_into_vec(bounds);
        Ok(())
    })
    .check(|bounds| Ok(Checksum::of(bounds)))
}

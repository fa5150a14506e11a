//! One search of sorted values, with the index on the host.

use cl_algorithms::prelude::*;

use super::Case;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "partition-point", element_bytes: 4, answer, clkit, rayon: Some(rayon) };

fn answer(input: &Input) -> Checksum {
    // Each value is its own index.
    Checksum::of(&[input.search_target()])
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let (values, target) = (queue.upload(input.ascending())?, input.search_target());
    Steps::new(0, move |point| {
        *point = values.partition_point(cl!(|x| x < target))?;
        Ok(())
    })
    .check(|&point| Ok(Checksum::of(&[point as u64])))
}

/// One search has nothing for threads to share, so this is `std`'s.
fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(0, |point| {
        *point = input.ascending().partition_point(|&x| x < input.search_target());
        Ok(())
    })
    .check(|&point| Ok(Checksum::of(&[point as u64])))
}

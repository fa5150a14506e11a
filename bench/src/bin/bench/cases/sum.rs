//! A wrapping sum, with the result on the host.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{CHUNK, Case, wrapping_sum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = Case { name: "sum", element_bytes: 4, answer, clkit, rayon };

fn answer(input: &Input) -> Checksum {
    Checksum::of(&[wrapping_sum(input.random())])
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    Steps::new(0u32, move |total| {
        *total = values.iter().sum()?;
        Ok(())
    })
    .check(|&total| Ok(Checksum::of(&[total])))
}

fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(0, |total| {
        *total = input.random().par_chunks(CHUNK).map(wrapping_sum).reduce(|| 0, u32::wrapping_add);
        Ok(())
    })
    .check(|&total| Ok(Checksum::of(&[total])))
}

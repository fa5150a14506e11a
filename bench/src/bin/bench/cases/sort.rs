//! Sorting uniform keys in place.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, download_checksum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = Case { name: "sort", element_bytes: 4, answer, clkit, rayon };

fn answer(input: &Input) -> Checksum {
    let mut keys = input.random().to_vec();
    keys.par_sort_unstable();
    Checksum::of(&keys)
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let unsorted = queue.upload(input.random())?;
    Steps::new(queue.zeroed::<u32>(input.len)?, |keys| {
        keys.sort()?;
        Ok(queue.finish()?)
    })
    .restore(move |keys| {
        keys.copy_from(&unsorted)?;
        Ok(queue.finish()?)
    })
    .check(download_checksum)
}

fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(vec![0; input.len], |keys| {
        keys.par_sort_unstable();
        Ok(())
    })
    .restore(|keys| {
        keys.copy_from_slice(input.random());
        Ok(())
    })
    .check(|keys| Ok(Checksum::of(keys)))
}

//! Splitting the values into the even and the odd, each in order, with their counts on the host.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::Case;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "partition", element_bytes: 4, answer, clkit, rayon: Some(rayon) };

type Parts = (Vec<u32>, Vec<u32>);

fn on_host(input: &Input) -> Parts {
    input.random().par_iter().partition(|value| value.is_multiple_of(2))
}

fn checksum((even, odd): &Parts) -> Checksum {
    Checksum::of_pairs(Checksum::of(even), Checksum::of(odd))
}

fn answer(input: &Input) -> Checksum {
    checksum(&on_host(input))
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    let outputs = (queue.zeroed::<u32>(input.len)?, queue.zeroed::<u32>(input.len)?, (0, 0));
    Steps::new(outputs, move |(even, odd, counts)| {
        *counts = values.iter().partition_into(cl!(|x| x % 2 == 0), even, odd)?;
        Ok(())
    })
    .check(|(even, odd, counts)| {
        Ok(checksum(&(even.slice(..counts.0).to_vec()?, odd.slice(..counts.1).to_vec()?)))
    })
}

fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(Parts::default(), |parts| {
        *parts = on_host(input);
        Ok(())
    })
    .check(|parts| Ok(checksum(parts)))
}

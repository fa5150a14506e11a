//! Keeping the first of each run of random bits, which is half of them, with their count on the host.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::Case;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "dedup", element_bytes: 4, answer, clkit, rayon: Some(rayon) };

fn bits(input: &Input) -> Vec<u32> {
    input.random().par_iter().map(|key| key >> 31).collect()
}

fn answer(input: &Input) -> Checksum {
    let mut firsts = bits(input);
    firsts.dedup();
    Checksum::of(&firsts)
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let (bits, out) = (queue.upload(&bits(input))?, queue.zeroed::<u32>(input.len)?);
    Steps::new((0, out), move |(runs, out)| {
        *runs = bits.iter().dedup().collect_into(out)?;
        Ok(())
    })
    .check(|(runs, out)| Ok(Checksum::of(&out.slice(..*runs).to_vec()?)))
}

fn rayon(input: &Input) -> Prepared<'_> {
    let bits = bits(input);
    Steps::new(vec![bits[0]], move |out: &mut Vec<u32>| {
        out.truncate(1);
        out.par_extend(bits.par_windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| pair[1]));
        Ok(())
    })
    .check(|out| Ok(Checksum::of(out)))
}

//! A copy from one buffer to another: the limit for anything that reads and writes every element.

use cl_core::Queue;
use rayon::prelude::*;

use super::{CHUNK, Case, download_checksum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "copy", element_bytes: 4, answer, clkit, rayon: Some(rayon) };

fn answer(input: &Input) -> Checksum {
    Checksum::of(input.random())
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    Steps::new(queue.zeroed::<u32>(input.len)?, move |out| {
        out.copy_from(&values)?;
        Ok(queue.finish()?)
    })
    .check(download_checksum)
}

fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(vec![0; input.len], |out| {
        let chunks = out.par_chunks_mut(CHUNK).zip(input.random().par_chunks(CHUNK));
        chunks.for_each(|(out, values)| out.copy_from_slice(values));
        Ok(())
    })
    .check(|out| Ok(Checksum::of(out)))
}

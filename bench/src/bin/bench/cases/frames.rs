//! A loop of short calls whose lengths only the device knows. Each frame filters the values, maps
//! them to keys, sorts those, and records the number of their runs in an array on the device.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, download_indices};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case =
    Case { name: "frames", element_bytes: 4, answer, clkit, rayon: Some(rayon) };

const FRAMES: u32 = 100;

/// The length when none is asked for.
pub(super) const LEN: u32 = 1 << 16;
/// Beyond this the work hides the waits, which are what the case measures.
pub(super) const LONGEST: u32 = 1 << 20;

fn key(value: u32, frame: u32) -> Option<u32> {
    ((value ^ frame) & 1 == 0).then_some((value >> 8) & 0xffff)
}

fn answer(input: &Input) -> Checksum {
    let runs = |frame| {
        let mut keys = Vec::from_iter(input.random().iter().filter_map(|&x| key(x, frame)));
        keys.sort_unstable();
        keys.dedup();
        keys.len() as u64
    };
    Checksum::of(&(0..FRAMES).into_par_iter().map(runs).collect::<Vec<_>>())
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    let (keys, firsts) = (queue.bounded::<u32>(input.len)?, queue.bounded(input.len)?);
    let (lengths, runs) = (queue.bounded(input.len)?, queue.zeroed(FRAMES as usize)?);
    Steps::new((keys, firsts, lengths, runs), move |(keys, firsts, lengths, runs)| {
        for frame in 0..FRAMES {
            let kept = values.iter().filter(cl!(|x| (x ^ frame) & 1 == 0));
            keys.assign(kept.map(cl!(|x| (x >> 8) & 0xffff)))?;
            keys.sort()?;
            keys.run_lengths_into_bounded(firsts, lengths)?;
            firsts.iter().count_into(runs.slice_mut(frame as usize..))?;
        }
        Ok(queue.finish()?)
    })
    .check(|(.., runs)| download_indices(runs))
}

fn rayon(input: &Input) -> Prepared<'_> {
    let state = (Vec::new(), Vec::new(), [0; FRAMES as usize]);
    Steps::new(state, |(keys, encoded, runs)| {
        for frame in 0..FRAMES {
            keys.clear();
            keys.par_extend(input.random().par_iter().filter_map(|&x| key(x, frame)));
            keys.par_sort_unstable();
            encoded.clear();
            encoded.par_extend(keys.par_chunk_by(u32::eq).map(|run| (run[0], run.len())));
            runs[frame as usize] = encoded.len() as u64;
        }
        Ok(())
    })
    .check(|(.., runs)| Ok(Checksum::of(runs)))
}

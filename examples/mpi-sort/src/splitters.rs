//! Agreeing on where each rank's range of keys starts.

use anyhow::Result;
use cl_algorithms::prelude::*;
use mpi::traits::{Communicator, Equivalence};

use crate::exchange::all_gather;

/// More samples even out the shares: with this many, none is over 1/16 above the mean.
const SAMPLES_PER_PAIR_OF_RANKS: usize = 32;

/// Where a rank's range starts, in the sorted keys of this one.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The place that evens out the shares, though equal keys may fall on both sides.
    pub even: usize,
    /// The place that sends equal keys to one rank, from wherever they come.
    pub between_keys: usize,
}

/// The cuts in this rank's `sorted` keys, for each rank but the first. Every rank must call it.
///
/// A sample is a key with its position among the keys of all ranks, laid end to end. No two samples
/// are equal, so a splitter can fall inside a run of equal keys.
pub fn cuts<T: SortKey + Equivalence + Default + Ord>(
    world: &impl Communicator,
    sorted: &Buffer<T>,
) -> Result<Vec<Cut>> {
    let (queue, ranks) = (sorted.queue(), world.size() as usize);
    let lengths = all_gather(world, &[sorted.len()])?;
    let first: usize = lengths[..world.rank() as usize].iter().sum();
    // One stride for all, so that a rank has as much say as it has keys.
    let total: usize = lengths.iter().sum();
    let stride = (total / (ranks * ranks * SAMPLES_PER_PAIR_OF_RANKS)).max(1);

    let keys = sorted.iter().step_by(stride).collect()?.to_vec()?;
    let positions: Vec<usize> = (first..first + sorted.len()).step_by(stride).collect();
    let (keys, positions) = (all_gather(world, &keys)?, all_gather(world, &positions)?);
    let mut samples: Vec<(T, usize)> = keys.into_iter().zip(positions).collect();
    if samples.is_empty() {
        return Ok(vec![Cut { between_keys: 0, even: 0 }; ranks - 1]);
    }
    samples.sort();
    let (splitters, positions): (Vec<T>, Vec<usize>) =
        (1..ranks).map(|rank| samples[rank * samples.len() / ranks]).unzip();

    let runs = sorted.equal_range_each(queue.upload(&splitters)?.iter()).collect()?.to_vec()?;
    let cut = |((start, end), at): ((usize, usize), usize)| Cut {
        between_keys: start,
        even: at.saturating_sub(first).clamp(start, end),
    };
    Ok(runs.into_iter().zip(positions).map(cut).collect())
}

/// The lengths of the parts that `cuts` make of `len` keys.
pub fn lengths(cuts: impl Iterator<Item = usize>, len: usize) -> Vec<usize> {
    cuts.chain([len]).scan(0, |start, end| Some(end - std::mem::replace(start, end))).collect()
}

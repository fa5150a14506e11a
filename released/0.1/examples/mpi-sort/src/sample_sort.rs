//! Sample sort: each rank sorts its keys, the ranks agree on splitters and trade the ranges between
//! them, and each sorts what it received.

use anyhow::Result;
use cl_algorithms::prelude::*;
use mpi::traits::{Communicator, Equivalence};

use crate::exchange::{all_gather, all_to_all};

/// More samples even out the shares: with this many, none is over 1/16 above the mean.
const SAMPLES_PER_PAIR_OF_RANKS: usize = 32;

/// Sorts the `keys` of all ranks together, and gives this rank's share of the result. Every rank
/// must call it. The shares follow each other in the order of the ranks, and are of about one
/// length, however the keys are spread and however many each rank brings.
pub fn sample_sort<T: SortKey + Equivalence + Default + Ord>(
    world: &impl Communicator,
    mut keys: Buffer<T>,
) -> Result<Buffer<T>> {
    let queue = keys.queue().clone();
    keys.sort()?;
    let counts = counts_to_send(world, &keys)?;
    let received = all_to_all(world, &keys.into_vec()?, &counts)?;
    let mut share = queue.upload_vec(received).map_err(cl_algorithms::Error::from)?;
    share.sort()?;
    Ok(share)
}

/// How many of the `sorted` keys go to each rank.
///
/// A sample is a key with its position among the keys of all ranks, laid end to end. No two samples
/// are equal, so a splitter can fall inside a run of equal keys.
fn counts_to_send<T: SortKey + Equivalence + Default + Ord>(
    world: &impl Communicator,
    sorted: &Buffer<T>,
) -> Result<Vec<usize>> {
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
        return Ok(vec![0; ranks]);
    }
    samples.sort();
    let (splitters, positions): (Vec<T>, Vec<usize>) =
        (1..ranks).map(|rank| samples[rank * samples.len() / ranks]).unzip();

    let runs = sorted.equal_range_each(queue.upload(&splitters)?.iter()).collect()?.to_vec()?;
    let inner = runs.into_iter().zip(positions);
    let mut cuts = vec![0];
    cuts.extend(inner.map(|((start, end), at)| at.saturating_sub(first).clamp(start, end)));
    cuts.push(sorted.len());
    Ok(cuts.windows(2).map(|pair| pair[1] - pair[0]).collect())
}

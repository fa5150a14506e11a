//! Sample sort: each rank sorts its keys, the ranks agree on splitters and trade the ranges between
//! them, and each sorts what it received.

use anyhow::Result;
use cl_algorithms::prelude::*;
use mpi::traits::{Communicator, Equivalence};

use crate::exchange::all_to_all;
use crate::splitters::{cuts, lengths};

/// Sorts the `keys` of all ranks together, and gives this rank's share of the result. Every rank
/// must call it. The shares follow each other in the order of the ranks, and are of about one
/// length, however the keys are spread and however many each rank brings.
pub fn sample_sort<T: SortKey + Equivalence + Default + Ord>(
    world: &impl Communicator,
    mut keys: Buffer<T>,
) -> Result<Buffer<T>> {
    let queue = keys.queue().clone();
    keys.sort()?;
    let counts = lengths(cuts(world, &keys)?.iter().map(|cut| cut.even), keys.len());
    let received = all_to_all(world, &keys.into_vec()?, &counts)?;
    let mut share = queue.upload_vec(received).map_err(cl_algorithms::Error::from)?;
    share.sort()?;
    Ok(share)
}

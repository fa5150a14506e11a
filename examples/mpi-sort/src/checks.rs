//! Each job, timed, and checked against the first rank's host.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Result, ensure};
use cl_algorithms::prelude::*;
use mpi::traits::{Communicator, CommunicatorCollectives};

use crate::exchange::{all_gather, all_to_first};
use crate::group_by::group_by;
use crate::keys::{Spread, values};
use crate::sample_sort::sample_sort;

pub fn sort_and_check(
    world: &impl Communicator,
    queue: &Queue,
    spread: Spread,
    total: u32,
) -> Result<()> {
    let ranks = world.size();
    let keys = queue.upload(&spread.keys(total, world.rank(), ranks))?;
    world.barrier();
    let start = Instant::now();
    let share = sample_sort(world, keys)?;
    queue.finish()?;
    let shares = all_gather(world, &[share.len()])?;
    let time = start.elapsed();

    let found = all_to_first(world, &share.into_vec()?)?;
    if world.rank() == 0 {
        let mut expected: Vec<_> = (0..ranks).flat_map(|r| spread.keys(total, r, ranks)).collect();
        expected.sort_unstable();
        ensure!(found == expected, "{total} {spread:?} keys differ from the host's sort");
        let most = expected.len() / shares.len() * 17 / 16 + 2;
        ensure!(shares.iter().all(|len| *len <= most), "the shares are uneven: {shares:?}");
        println!(
            "{total} keys, {spread:?}: as on the host, in {time:.1?}, in shares of {shares:?}"
        );
    }
    Ok(())
}

pub fn group_and_check(
    world: &impl Communicator,
    queue: &Queue,
    spread: Spread,
    total: u32,
) -> Result<()> {
    let ranks = world.size();
    let keys = queue.upload(&spread.keys(total, world.rank(), ranks))?;
    let amounts = queue.upload(&values(keys.len(), world.rank()))?;
    world.barrier();
    let start = Instant::now();
    let (keys, sums) = group_by(world, keys.iter().zip(&amounts), cl!(|a, b| a + b))?;
    queue.finish()?;
    let shares = all_gather(world, &[keys.len()])?;
    let time = start.elapsed();

    let keys = all_to_first(world, &keys.into_vec()?)?;
    let sums = all_to_first(world, &sums.into_vec()?)?;
    if world.rank() == 0 {
        let mut expected = BTreeMap::new();
        for rank in 0..ranks {
            let keys = spread.keys(total, rank, ranks);
            for (key, amount) in keys.iter().zip(values(keys.len(), rank)) {
                *expected.entry(*key).or_insert(0) += amount;
            }
        }
        ensure!(
            expected.keys().eq(&keys) && expected.values().eq(&sums),
            "the groups of {total} {spread:?} keys differ from the host's"
        );
        let groups = keys.len();
        println!(
            "{total} keys, {spread:?}: {groups} groups as on the host, in {time:.1?}, in shares of {shares:?}"
        );
    }
    Ok(())
}

//! Sorts keys that are spread over the ranks of an MPI job, and checks the result against a sort
//! on the first rank's host.
//!
//! ```sh
//! cargo build --release && mpirun -n 3 target/release/clkit-mpi-sort
//! ```

mod exchange;
mod keys;
mod sample_sort;

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cl_algorithms::{Device, Queue};
use clap::{Parser, ValueEnum};
use mpi::traits::{Communicator, CommunicatorCollectives};

use crate::exchange::{all_gather, all_to_all};
use crate::keys::Spread;
use crate::sample_sort::sample_sort;

/// Sorts keys across the ranks of an MPI job, one device a rank, and checks the result.
#[derive(Parser)]
struct Options {
    /// How many keys the ranks have together; several counts give several sorts
    #[arg(long, value_name = "COUNT", num_args = 1.., default_value = "3000000")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(mpi::Count::MAX)))]
    keys: Vec<u32>,
    /// How they are spread
    #[arg(long, num_args = 1.., ignore_case = true, value_enum)]
    #[arg(default_values_t = Spread::value_variants().to_vec())]
    spread: Vec<Spread>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    // MPI's plug-ins load the system's C++ library, which may be too old for a driver with its own.
    Device::all()?;
    // Only this thread calls MPI, but drivers and transfers start others.
    let (universe, _) =
        mpi::initialize_with_threading(mpi::Threading::Funneled).context("MPI did not start")?;
    let world = universe.world();
    if let Err(error) = run(&world, &options) {
        eprintln!("error on rank {}: {error:#}", world.rank());
        // The other ranks would wait for this one for ever.
        world.abort(1);
    }
    Ok(())
}

fn run(world: &impl Communicator, options: &Options) -> Result<()> {
    let queue = Queue::new(own_device(world)?)?;
    println!("rank {} uses {}", world.rank(), queue.device());
    for &total in &options.keys {
        for &spread in &options.spread {
            sort_and_check(world, &queue, spread, total)?;
        }
    }
    Ok(())
}

/// The ranks of one machine take turns at the devices that are like its best.
fn own_device(world: &impl Communicator) -> Result<Device> {
    let class = |device: Device| (device.kind(), device.platform_name());
    let best = class(Device::best()?);
    let alike = Device::all()?.iter().filter(|device| class(**device) == best);
    let place = world.split_shared(world.rank()).rank() as usize;
    Ok(*alike.cycle().nth(place).expect("the best device is like itself"))
}

fn sort_and_check(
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

    let mut all_to_first = vec![0; shares.len()];
    all_to_first[0] = share.len();
    let found = all_to_all(world, &share.into_vec()?, &all_to_first)?;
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

//! Sorts or groups keys that are spread over the ranks of an MPI job, and checks the result on the
//! first rank's host.
//!
//! ```sh
//! cargo build --release && mpirun -n 3 target/release/clkit-mpi-sort
//! ```

mod checks;
mod exchange;
mod group_by;
mod keys;
mod sample_sort;
mod splitters;

use anyhow::{Context, Result};
use cl_algorithms::{Device, Queue};
use clap::{Parser, ValueEnum};
use mpi::traits::Communicator;

use crate::checks::{group_and_check, sort_and_check};
use crate::keys::Spread;

/// Sorts or groups keys across the ranks of an MPI job, one device a rank, and checks the result.
#[derive(Parser)]
struct Options {
    /// How many keys the ranks have together; several counts give several runs
    #[arg(long, value_name = "COUNT", num_args = 1.., default_value = "3000000")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(mpi::Count::MAX)))]
    keys: Vec<u32>,
    /// How they are spread
    #[arg(long, num_args = 1.., ignore_case = true, value_enum)]
    #[arg(default_values_t = Spread::value_variants().to_vec())]
    spread: Vec<Spread>,
    /// What to do with them
    #[arg(long, num_args = 1.., ignore_case = true, value_enum, default_value = "sort")]
    work: Vec<Work>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Work {
    /// Sort the keys
    Sort,
    /// Sum a value by key
    GroupBy,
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
            for work in &options.work {
                match work {
                    Work::Sort => sort_and_check(world, &queue, spread, total)?,
                    Work::GroupBy => group_and_check(world, &queue, spread, total)?,
                }
            }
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

//! A reduction, a scan and a sort under a limit on device memory.

use std::time::Instant;

use anyhow::{Result, ensure};
use cl_algorithms::internal::scramble;
use cl_algorithms::prelude::*;
use cl_core::Device;
use rayon::prelude::*;

use crate::{MIB, keys};

pub(crate) fn run(device: Device, bytes: usize, limit: usize) -> Result<()> {
    let queue = Queue::new(device)?;
    queue.set_memory_limit(limit);
    let devices = OutOfCore::new(std::slice::from_ref(&queue))?;
    let (mut keys, add) = (keys(bytes)?, cl!(|a: u32, b: u32| a + b));
    let mut sums: Vec<u32> = keys.par_iter().copied().collect();

    // This builds the programs.
    let part = (keys.len() / 32).max(2);
    devices.reduce(&keys[..part], add)?;
    devices.inclusive_scan_into(&keys[..part], add, &mut sums[..part])?;
    devices.sort(&mut sums[..part])?;

    println!("\n{} MiB of u32 under a limit of {} MiB\n", bytes / MIB, limit / MIB);
    println!("| work | seconds | GB/s | peak on the device, MiB |\n|---|---|---|---|");
    let timed = |name: &str, work: &mut dyn FnMut() -> cl_core::Result<()>| {
        queue.reset_peak_memory();
        let start = Instant::now();
        work()?;
        let (seconds, peak) = (start.elapsed().as_secs_f64(), queue.memory().peak());
        ensure!(peak <= limit, "{name} took {peak} bytes of the device");
        let rate = bytes as f64 / seconds / 1e9;
        println!("| {name} | {seconds:.2} | {rate:.1} | {} |", peak / MIB);
        Ok(())
    };

    let mut total = None;
    timed("reduce", &mut || devices.reduce(&keys, add).map(|found| total = found))?;
    ensure!(total == keys.par_iter().copied().reduce_with(u32::wrapping_add), "the sum is wrong");

    timed("scan", &mut || devices.inclusive_scan_into(&keys, add, &mut sums))?;
    let steps = sums.par_windows(2).map(|pair| pair[1].wrapping_sub(pair[0]));
    ensure!(sums[0] == keys[0] && steps.zip(&keys[1..]).all(|(a, b)| a == *b), "the scan is wrong");
    drop(sums);

    let before = checksum(&keys);
    timed("sort", &mut || devices.sort(&mut keys))?;
    ensure!(keys.par_windows(2).all(|pair| pair[0] <= pair[1]), "the keys are out of order");
    ensure!(checksum(&keys) == before, "the sort changed the keys");
    println!("\nEvery result was checked.");
    Ok(())
}

/// The same for any order of the keys.
fn checksum(keys: &[u32]) -> u64 {
    keys.par_iter().map(|key| scramble(u64::from(*key))).reduce(|| 0, u64::wrapping_add)
}

//! Upload and download rates: by the driver's plain call, staged, and from pinned memory.

use std::time::Instant;

use anyhow::{Result, ensure};
use cl_core::internal::Staging;
use cl_core::{Device, Queue};
use rayon::prelude::*;

use crate::{MIB, keys};

const ROUNDS: usize = 5;

pub(crate) fn run(device: Device, largest: usize) -> Result<()> {
    let staged = Staging::default_for(device);
    let plain = Staging { most_threads: 0, ..staged };
    println!("| MiB | way | upload, GB/s | download, GB/s |\n|---|---|---|---|");
    for bytes in [largest / 256, largest / 64, largest / 8, largest]
        .into_iter()
        .filter(|bytes| *bytes >= MIB)
    {
        let source = keys(bytes)?;
        let mut ways = vec![("the driver's call".to_owned(), plain), ("clkit".into(), staged)];
        if staged.most_threads > 0 && bytes >= largest / 8 {
            for (most_threads, slot_bytes) in
                [(1, 2 * MIB), (4, 2 * MIB), (16, 2 * MIB), (8, MIB / 2), (8, 8 * MIB)]
            {
                let name = format!("{most_threads} threads, slots of {} KiB", slot_bytes >> 10);
                ways.push((name, Staging { most_threads, slot_bytes, ..staged }));
            }
        }
        let mut host = source.clone();
        for (name, staging) in ways {
            let queue = Queue::new(device)?;
            queue.set_staging(staging);
            row(&name, &queue, &source, &mut host)?;
        }
        let queue = Queue::new(device)?;
        row("pinned", &queue, &source, &mut queue.pinned(source.len())?)?;
    }
    Ok(())
}

/// Sends `source` from `host` to the device and back, and prints the median rates.
fn row(name: &str, queue: &Queue, source: &[u32], host: &mut [u32]) -> Result<()> {
    let mut buffer = queue.zeroed(source.len())?;
    let (mut uploads, mut downloads) = (Vec::new(), Vec::new());
    for round in 0..=ROUNDS as u32 {
        // Each round's data differs, so that none can pass on what an earlier one left.
        host.par_iter_mut().zip(source).for_each(|(place, key)| *place = key ^ round);
        let start = Instant::now();
        buffer.write(host)?;
        queue.finish()?;
        uploads.push(start.elapsed());

        host.par_iter_mut().for_each(|place| *place = 0);
        let start = Instant::now();
        buffer.read(host)?;
        downloads.push(start.elapsed());
        let is_whole = host.par_iter().zip(source).all(|(found, key)| *found == key ^ round);
        ensure!(is_whole, "{name}: the data came back changed");
    }
    let bytes = size_of_val(source);
    let [up, down] = [uploads, downloads].map(|mut times| {
        // The first round warms up.
        times[1..].sort();
        bytes as f64 / times[1 + ROUNDS / 2].as_secs_f64() / 1e9
    });
    println!("| {} | {name} | {up:.1} | {down:.1} |", bytes / MIB);
    Ok(())
}

//! Counts the most frequent 8-byte sequences of a file on the device, and checks them on the host.

mod device;
mod host;
mod waiting;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cl_algorithms::prelude::*;
use clap::Parser;
use indicatif::{HumanBytes, HumanCount};

use crate::device::Census;

/// The length of the sequences that are counted: the bytes of a `u64`.
const WINDOW: usize = 8;

const MOST_FREQUENT_SHOWN: usize = 10;

/// Below this size, launching kernels takes much of the device's time.
const SMALL_FILE: usize = 4 << 20;

/// Counts the most frequent 8-byte sequences of a file on the device, and checks them on the host.
#[derive(Parser)]
struct Options {
    /// Any file of at least 8 bytes
    file: PathBuf,
}

fn main() -> ExitCode {
    match run(&Options::parse().file) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(path: &Path) -> Result<()> {
    let name = path.display();
    let file = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(!file.is_empty(), "{name} is empty: choose a file of at least {WINDOW} bytes");
    ensure!(file.len() >= WINDOW, "{name} is too short: choose a file of at least {WINDOW} bytes");

    let queue = Queue::best()?;
    let device = queue.device();
    println!(
        "Device: {} ({}), strategy {}",
        device.name(),
        device.platform_name(),
        queue.strategy()?
    );
    println!("File:   {name} ({})", HumanBytes(file.len() as u64));

    eprintln!(
        "\nA first call waits for its programs. Later runs find them in clkit's cache or the driver's."
    );
    let (first_ms, first) =
        timed(|| waiting::explained(|| Census::take(&queue, &file)?.look_up(host::window(&file))));
    first?;
    let (device_ms, census) = timed(|| Census::take(&queue, &file));
    let census = census?;
    let (host_ms, (windows, counts)) = timed(|| host::census(&file));
    ensure!(
        census.windows.to_vec()? == windows && census.counts.to_vec()? == counts,
        "the device's counts differ from the host's"
    );

    let distinct = HumanCount(windows.len() as u64);
    println!("\nThe most frequent {WINDOW}-byte sequences, of {distinct} distinct:");
    for (&window, &count) in windows.iter().zip(&counts).take(MOST_FREQUENT_SHOWN) {
        print_count(window, count);
    }

    println!("\nLooked up by binary search:");
    let last = file.len() - WINDOW;
    let samples = [&file[..], &file[last / 2..], &file[last..], b"(absent)"];
    for window in samples.map(host::window) {
        let count = census.look_up(window)?;
        ensure!(count == host::count(&file, window), "a search differs from the host's count");
        print_count(window, count);
    }

    println!("\nEvery count matches the host's.");
    println!(
        "Device: {device_ms:.1} ms with the upload (the first run, which built its programs: {first_ms:.0} ms)"
    );
    println!("Host:   {host_ms:.1} ms (rayon, {} threads)", rayon::current_num_threads());
    if file.len() < SMALL_FILE {
        println!("A file this small mostly times kernel launches. Name a large one to see speed.");
    }
    Ok(())
}

/// The milliseconds that `work` takes, and its result.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn print_count(window: u64, count: usize) {
    let count = HumanCount(count as u64).to_string();
    println!("{count:>13}  \"{}\"", window.to_be_bytes().escape_ascii());
}

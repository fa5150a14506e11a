//! Measures transfers, and the algorithms over more data than the device may hold. It checks every
//! result.

mod out_of_core;
mod rates;

use std::process::ExitCode;

use anyhow::Result;
use cl_algorithms::internal::scramble;
use cl_core::{DeviceKind, Queue};
use clap::Parser;
use rayon::prelude::*;

/// Measures transfers, and the algorithms over more data than the device may hold.
#[derive(Parser)]
struct Options {
    /// The largest transfer, in MiB [default: 1024 on a GPU, 128 elsewhere]
    #[arg(long, value_name = "MIB", value_parser = size)]
    transfer: Option<usize>,
    /// The data to sort, reduce and scan, in MiB; the host needs twice that [default: 8192 on a
    /// GPU, 256 elsewhere]
    #[arg(long, value_name = "MIB", value_parser = size)]
    data: Option<usize>,
    /// The device memory that those may take, in MiB [default: a quarter of the data]
    #[arg(long, value_name = "MIB", value_parser = size)]
    limit: Option<usize>,
}

const MIB: usize = 1 << 20;

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = text.trim().parse::<usize>().ok().and_then(|mib| mib.checked_mul(MIB));
    bytes.filter(|bytes| *bytes > 0).ok_or("it must be a whole number of MiB, from 1 up")
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let device = Queue::best()?.device();
    let (transfer, data) = if device.kind() == DeviceKind::Gpu { (1024, 8192) } else { (128, 256) };
    let data = options.data.unwrap_or(data * MIB);
    println!("{device}, {} host threads\n", rayon::current_num_threads());
    rates::run(device, options.transfer.unwrap_or(transfer * MIB))?;
    out_of_core::run(device, data, options.limit.unwrap_or(data / 4))
}

/// `bytes` of random keys.
fn keys(bytes: usize) -> Result<Vec<u32>> {
    let mut keys = cl_core::internal::host_vec(bytes / 4)?;
    keys.par_extend((0..bytes / 4).into_par_iter().map(|i| scramble(i as u64) as u32));
    Ok(keys)
}

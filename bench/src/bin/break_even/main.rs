//! Finds the lengths from which the device beats the host at a sum, a sort and a group-by. It
//! checks every result.

mod group;
mod ladder;
mod sort;
mod sum;
mod timing;

use std::process::ExitCode;

use anyhow::{Context, Result};
use cl_algorithms::internal::scramble;
use cl_core::{DeviceKind, Queue};
use clap::Parser;
use rayon::prelude::*;

use crate::ladder::{Ladder, Times};

/// The ladder starts at 2 to this power.
const LEAST_LOG2: u32 = 8;

type Job = fn(&Queue, usize) -> Result<Times>;

const JOBS: [(&str, Job); 3] =
    [("sum", sum::measure), ("sort", sort::measure), ("group-by", group::measure)];

/// Finds the lengths from which the device beats the host at a sum, a sort and a group-by.
#[derive(Parser)]
struct Options {
    /// End the ladder of lengths at 2^N [default: 26 on a GPU, 24 elsewhere]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(LEAST_LOG2)..=30))]
    up_to: Option<u32>,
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
    let queue = Queue::best()?;
    let device = queue.device();
    let top = options.up_to.unwrap_or(if device.kind() == DeviceKind::Gpu { 26 } else { 24 });
    println!("{device}, {} host threads\n", rayon::current_num_threads());

    println!(
        "| job | length | one core, µs | all cores, µs | device, µs | with the transfers, µs |"
    );
    println!("|---|---|---|---|---|---|");
    let mut summary = Vec::new();
    for (name, measure) in JOBS {
        let mut ladder = Ladder::default();
        for log2 in LEAST_LOG2..=top {
            let times =
                measure(&queue, 1 << log2).with_context(|| format!("{name} of 2^{log2}"))?;
            println!("| {name} | 2^{log2} | {times} |");
            ladder.push(log2, times);
        }
        summary.push((name, ladder));
    }

    println!("\nThe length from which the device stays ahead:\n");
    println!("| job | data | of one core | of all cores |\n|---|---|---|---|");
    for (name, ladder) in summary {
        let [one, all] = ladder.break_evens(|times| times.on_device);
        println!("| {name} | on the device | {one} | {all} |");
        let [one, all] = ladder.break_evens(|times| times.with_transfers);
        println!("| {name} | on the host | {one} | {all} |");
    }
    println!("\nEvery result was checked.");
    Ok(())
}

/// A column of `len` items, each made from 64 random bits that depend only on its row.
fn column(len: usize, item: impl Fn(u64) -> u32 + Sync) -> Result<Vec<u32>> {
    let mut items = cl_core::internal::host_vec(len)?;
    items.par_extend((0..len).into_par_iter().map(|row| item(scramble(row as u64))));
    Ok(items)
}

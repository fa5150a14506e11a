//! Queries 1, 3 and 6 of TPC-H, in exact fixed point, on the device and on all the host's cores.
//! The two answers must be equal, and at scale 1 they must be those that the TPC publishes.
//!
//! `cargo run --release --example tpch [SCALE]`
//!
//! TPC-H is a benchmark and a trademark of the Transaction Processing Performance Council. The data
//! and the published answers come from the `tpchgen` crate. This program is derived from TPC-H and
//! does not follow its rules, so its figures are not comparable to published TPC-H results.

mod answer;
mod contest;
mod q1;
mod q3;
mod q6;
pub(crate) mod scale;
mod sharded;
mod tables;

use cl_algorithms::Queue;
use contest::contest;
use scale::Scale;
use std::error::Error;
use std::process::ExitCode;
use tables::Tables;

const USAGE: &str = "usage: tpch [SCALE]
The scale is 1 by default. Each unit of it is 6 million line items, and takes 200 MB of host memory.";
const TIMED_RUNS: usize = 5;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let scale = match &arguments[..] {
        [] => Ok(Scale::PUBLISHED),
        [flag] if flag == "-h" || flag == "--help" => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        [scale] => scale.to_string_lossy().parse(),
        _ => Err(format!("too many arguments\n{USAGE}")),
    };
    match scale.map_err(Box::from).and_then(|scale| run(&Queue::best()?, scale, TIMED_RUNS)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

pub(crate) fn run(queue: &Queue, scale: Scale, timed_runs: usize) -> Result<(), Box<dyn Error>> {
    println!("On {}, and on {} host threads", queue.device(), rayon::current_num_threads());
    let tables = Tables::generate(scale);
    println!(
        "Scale {}: {} customers, {} orders, {} line items",
        scale.factor(),
        tables.customers.key.len(),
        tables.orders.key.len(),
        tables.lines.order.len()
    );
    let times = [
        contest::<q1::PricingSummary>(queue, &tables, timed_runs)?,
        contest::<q3::ShippingPriority>(queue, &tables, timed_runs)?,
        contest::<q6::RevenueChange>(queue, &tables, timed_runs)?,
    ];
    println!("\nMilliseconds, as the median of {timed_runs} warm runs");
    contest::print_times(&times);
    println!("\nDerived from TPC-H, on data from the tpchgen crate.");
    println!("These figures are not comparable to published TPC-H results.");
    Ok(())
}

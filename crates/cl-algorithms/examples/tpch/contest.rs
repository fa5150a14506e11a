//! Running a query on the device and on the host, checking its answers, and timing it.

use super::answer::{Row, print_table, published};
use super::scale::Scale;
use super::tables::Tables;
use cl_algorithms::{Queue, Result};
use std::error::Error;
use std::fmt::Debug;
use std::time::{Duration, Instant};

/// A query. A value of the type holds the columns that it reads, on a device.
pub(super) trait Query: Sized {
    const NUMBER: i32;
    const HEADING: &[&str];
    /// Exact: nothing is rounded before `rows`.
    type Answer: Debug + PartialEq;

    fn upload(queue: &Queue, tables: &Tables) -> Result<Self>;
    fn on_device(&self) -> Result<Self::Answer>;
    fn on_host(tables: &Tables) -> Self::Answer;
    fn rows(answer: &Self::Answer) -> Vec<Row>;
}

/// Each time ends with the answer on the host.
pub(super) struct Times {
    query: i32,
    device: Duration,
    with_upload: Duration,
    host: Duration,
}

/// Prints the answer. It is an error if any run gives another.
pub(super) fn contest<Q: Query>(
    queue: &Queue,
    tables: &Tables,
    timed_runs: usize,
) -> Result<Times, Box<dyn Error>> {
    let (query, expected) = (Q::NUMBER, Q::on_host(tables));
    let median = |run: &dyn Fn() -> Result<Q::Answer>| -> Result<Duration, Box<dyn Error>> {
        let mut times = Vec::new();
        for _ in 0..=timed_runs {
            let start = Instant::now();
            let found = run()?;
            times.push(start.elapsed());
            if found != expected {
                Err(format!("query {query} gave {found:?}, but the host has {expected:?}"))?;
            }
        }
        // The first run builds the kernels and warms the caches.
        times[1..].sort();
        Ok(times[timed_runs.div_ceil(2)])
    };
    let host = median(&|| Ok(Q::on_host(tables)))?;
    let with_upload = median(&|| Q::upload(queue, tables)?.on_device())?;
    let columns = Q::upload(queue, tables)?;
    let device = median(&|| columns.on_device())?;

    let (rows, is_published) = (Q::rows(&expected), tables.scale == Scale::PUBLISHED);
    if is_published && rows != published(query) {
        Err(format!("query {query} gave {rows:?}, but the TPC has {:?}", published(query)))?;
    }
    println!(
        "\nQuery {query}, as on the host{}",
        if is_published { " and as published" } else { "" }
    );
    print_table(Q::HEADING, &rows);
    Ok(Times { query, device, with_upload, host })
}

pub(super) fn print_times(times: &[Times]) {
    let milliseconds = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1e3);
    let row = |times: &Times| {
        let cells = [times.device, times.with_upload, times.host].map(milliseconds);
        std::iter::once(times.query.to_string()).chain(cells).collect()
    };
    let rows: Vec<Row> = times.iter().map(row).collect();
    print_table(&["query", "device", "with upload", "host"], &rows);
}

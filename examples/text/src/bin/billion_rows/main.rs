//! The One Billion Row Challenge: the least, mean and greatest value of each name, from lines such as
//! `Oslo;-3.5`. The file goes through the device in pieces, and through all the host's cores as a check.
//!
//! `cargo run --release --bin billion_rows -- rows.txt --generate 1000000000`

mod device;
mod generate;
mod host;
mod pieces;

use anyhow::{Context, Result, bail, ensure};
use cl_algorithms::Queue;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use pieces::Pieces;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Prints the least, mean and greatest value of each name in a file of lines such as `Oslo;-3.5`.
#[derive(Parser)]
struct Options {
    /// The file. Blank lines, and spaces round a name or a value, do not matter
    file: PathBuf,
    /// First write so many random lines to the file, which must not exist
    #[arg(long, value_name = "ROWS")]
    generate: Option<u64>,
    /// The size of a piece, and so of the longest line [default: 256 MiB, or less on a small device]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(16..))]
    piece: Option<u32>,
}

/// The least, the greatest, the sum and the number of some values, in tenths.
type Summary = (i32, i32, i64, i64);
type Summaries = BTreeMap<Vec<u8>, Summary>;

/// What a piece gives, or else the index of its first malformed line.
type Parsed = Result<Vec<(Vec<u8>, Summary)>, usize>;

#[cl_algorithms::device]
fn combine(a: Summary, b: Summary) -> Summary {
    (a.0.min(b.0), a.1.max(b.1), a.2 + b.2, a.3 + b.3)
}

fn main() -> Result<()> {
    let Options { file: path, generate, piece } = Options::parse();
    let queue = Queue::best()?;
    if let Some(rows) = generate {
        let written = generate::write(&path, rows, &progress("Writing", "{human_pos} rows", rows)?);
        written.with_context(|| format!("cannot create {}", path.display()))?;
    }
    // A blank line takes 32 bytes of one buffer.
    let room = queue.device().max_allocation() as usize / 32;
    let piece = piece.map_or(room.min(256 << 20), |piece| piece as usize);
    let summaries =
        summarise(&queue, &path, piece).with_context(|| format!("in {}", path.display()))?;

    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for (name, (least, most, sum, count)) in summaries {
        // A half rounds up, as the challenge has it.
        let mean = (2 * sum + count).div_euclid(2 * count);
        let [least, mean, most] =
            [least.into(), mean, most.into()].map(|tenths| tenths as f64 / 10.0);
        out.write_all(&name)?;
        writeln!(out, "={least:.1}/{mean:.1}/{most:.1}")?;
    }
    Ok(out.flush()?)
}

fn progress(task: &str, done: &str, len: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(&format!("{task} {{bar:30}} {done}, {{eta}} left"))?;
    Ok(ProgressBar::new(len).with_style(style))
}

fn summarise(queue: &Queue, path: &Path, piece: usize) -> Result<Summaries> {
    let file = File::open(path)?;
    let bar = progress("Reading", "{bytes}", file.metadata()?.len())?;
    let (mut pieces, mut all) = (Pieces::new(file, piece), Summaries::new());
    let (mut times, mut lines) = ([Duration::ZERO; 2], 0);
    eprintln!("Building the programs for {}", queue.device());
    while let Some(text) = pieces.next().with_context(|| format!("at line {}", lines + 1))? {
        if bar.position() == 0 {
            _ = device::parse(queue, text)?;
        }
        let start = Instant::now();
        let (found, piece_lines) = device::parse(queue, text)?;
        let middle = Instant::now();
        let expected = host::parse(text);
        times = [times[0] + (middle - start), times[1] + middle.elapsed()];
        ensure!(found == expected, "the device and the host disagree after line {lines}");
        match found {
            Ok(found) => found.into_iter().for_each(|(name, summary)| {
                all.entry(name).and_modify(|old| *old = combine(*old, summary)).or_insert(summary);
            }),
            Err(bad) => {
                let line = text.split(|byte| *byte == b'\n').nth(bad).unwrap_or_default();
                let line = line[..line.len().min(80)].escape_ascii();
                bail!(
                    "line {} is not a name, a `;` and a number with one decimal: {line}",
                    lines + bad + 1
                );
            }
        }
        lines += piece_lines;
        bar.inc(text.len() as u64 + 1);
    }
    bar.finish_and_clear();
    let (rows, threads) =
        (all.values().map(|summary| summary.3).sum::<i64>(), rayon::current_num_threads());
    eprintln!(
        "{rows} rows of {} names, the same on the device and the host. Without reading the file:",
        all.len()
    );
    eprintln!(
        "{:.3?} on the device, with the upload; {:.3?} on {threads} host threads",
        times[0], times[1]
    );
    Ok(all)
}

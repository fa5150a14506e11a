//! The first call of a process, with every cache empty and then with the caches that it left.
//!
//! Each figure is the "first use" of a benchmark program that runs one case in a new process. That
//! program may be of another commit, so only options and JSON of version 1 are used with it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::cases::Case;
use crate::report::{FORMAT_VERSION, Outcome};

/// The cases when none is named.
pub(crate) const CASES: [&str; 7] =
    ["sort", "sort-pairs", "sort-u64", "sort-by", "scan", "filter", "top-k"];

/// Long enough for the kernels of long inputs, and short enough that compiling outweighs the work.
pub(crate) const LEN: u32 = 1 << 20;

/// The variables that move a cache of compiled programs.
const CACHES: [&str; 6] = [
    "CLKIT_CACHE_DIR",
    "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "MESA_SHADER_CACHE_DIR",
    "NEO_CACHE_DIR",
    "AMD_COMGR_CACHE_DIR",
];

/// What is read of a child's JSON.
#[derive(Deserialize)]
struct ChildReport {
    version: u32,
    device: String,
    driver: String,
    cases: [ChildRow; 1],
}

#[derive(Deserialize)]
struct ChildRow {
    clkit: Outcome,
}

/// Milliseconds.
#[derive(Clone, Copy, Default)]
struct Times {
    cold: f64,
    warm: f64,
}

/// Prints a row for each case and length as it is measured, and then their total.
pub(crate) fn run(work: &[(&Case, u32)], against: Option<&Path>) -> Result<()> {
    let own = env::current_exe()?;
    let programs = Vec::from_iter([own.as_path()].into_iter().chain(against));
    let mut totals = vec![Times::default(); programs.len()];
    let mut has_heading = false;
    for &(case, len) in work {
        let mut row = Vec::new();
        for (program, total) in programs.iter().zip(&mut totals) {
            let (device, times) = cold_and_warm(program, case, len)
                .with_context(|| format!("{} in {}", case.name, program.display()))?;
            if !std::mem::replace(&mut has_heading, true) {
                print_heading(&device, against);
            }
            *total = Times { cold: total.cold + times.cold, warm: total.warm + times.warm };
            row.push(times);
        }
        println!("{:20} {len:>10}{}", case.name, cells(&row));
    }
    println!("{:31}{}", "total", cells(&totals));
    Ok(())
}

/// Also gives the device that they were measured on.
fn cold_and_warm(program: &Path, case: &Case, len: u32) -> Result<(String, Times)> {
    let folder = tempfile::tempdir()?;
    let json = folder.path().join("report.json");
    let mut child = Command::new(program);
    child.args(["--exact", case.name, &format!("--len={len}"), "--json"]).arg(&json).arg("--peers");
    for variable in CACHES {
        let cache = folder.path().join(variable);
        fs::create_dir(&cache)?;
        child.env(variable, cache);
    }
    let (device, cold) = first_call(&mut child, &json)?;
    let (_, warm) = first_call(&mut child, &json)?;
    Ok((device, Times { cold, warm }))
}

fn first_call(child: &mut Command, json: &Path) -> Result<(String, f64)> {
    let output = child.output().context("cannot start it")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "it stopped ({}):\n{}", output.status, errors.trim_end());
    let report = fs::read(json).context("it wrote no report")?;
    let ChildReport { version, device, driver, cases: [row] } = serde_json::from_slice(&report)?;
    ensure!(version == FORMAT_VERSION, "its report has version {version}, not {FORMAT_VERSION}");
    match row.clkit {
        Outcome::Correct { first_ms, .. } => Ok((format!("{device} (driver {driver})"), first_ms)),
        Outcome::Failed { error } => bail!(error),
    }
}

fn print_heading(device: &str, against: Option<&Path>) {
    println!("{device}");
    println!("The first call of a process, in ms: cold with every cache empty, then warm.");
    let mut columns = vec!["cold", "warm"];
    if let Some(other) = against {
        println!("A ratio is the time of {} over this one's.", other.display());
        columns.extend(["other cold", "other warm", "cold ratio", "warm ratio"]);
    }
    let columns = String::from_iter(columns.iter().map(|column| format!("{column:>12}")));
    println!("\n{:20} {:>10}{columns}", "case", "elements");
}

fn cells(row: &[Times]) -> String {
    let times = row.iter().map(|Times { cold, warm }| format!("{cold:>12.1}{warm:>12.1}"));
    let ratios = row[1..].iter().map(|other| {
        format!("{:>11.2}x{:>11.2}x", other.cold / row[0].cold, other.warm / row[0].warm)
    });
    times.chain(ratios).collect()
}

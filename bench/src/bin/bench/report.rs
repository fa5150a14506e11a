//! The results, as a table and as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use anyhow::Result;
use cl_core::Device;
use serde::{Deserialize, Serialize};

use crate::cases::COPY;
use crate::data::Checksum;
use crate::peers::Name;
use crate::trial::Measurement;

/// Goes up when a field of the JSON changes its meaning or goes away.
pub(crate) const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Report {
    version: u32,
    pub(crate) device: &'static str,
    platform: &'static str,
    driver: &'static str,
    strategy: String,
    host_threads: usize,
    /// Why each peer that could not start did not.
    pub(crate) not_run: BTreeMap<Name, String>,
    pub(crate) cases: Vec<Row>,
}

#[derive(Serialize)]
pub(crate) struct Row {
    pub(crate) case: &'static str,
    pub(crate) len: usize,
    /// The element of their buffers at which the items start.
    pub(crate) start: usize,
    pub(crate) input_bytes: usize,
    /// The most device memory that clkit held beyond the input and the output.
    pub(crate) scratch_bytes: usize,
    #[serde(skip)]
    pub(crate) moved_bytes: Option<f64>,
    /// The bytes that must move over clkit's time, as a share of the same for a copy.
    pub(crate) copy_share: Option<f64>,
    pub(crate) clkit: Outcome,
    pub(crate) peers: BTreeMap<Name, PeerOutcome>,
}

#[derive(Serialize)]
pub(crate) struct PeerOutcome {
    #[serde(flatten)]
    outcome: Outcome,
    /// The peer's median over clkit's.
    ratio: Option<f64>,
}

/// A wrong result has no time.
#[derive(Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(crate) enum Outcome {
    Correct { median_ms: f64, min_ms: f64, max_ms: f64, first_ms: f64, runs: usize },
    Failed { error: String },
}

impl Outcome {
    pub(crate) fn new(measurement: Result<Measurement>, answer: Checksum) -> Self {
        let ms = |time: Duration| time.as_nanos() as f64 / 1e6;
        match measurement {
            Ok(Measurement { first, times, checksum }) if checksum == answer => Self::Correct {
                median_ms: ms(times[times.len() / 2]),
                min_ms: ms(times[0]),
                max_ms: ms(times[times.len() - 1]),
                first_ms: ms(first),
                runs: times.len(),
            },
            Ok(_) => Self::Failed { error: "the result differs from the host's".into() },
            Err(error) => Self::Failed { error: format!("{error:#}") },
        }
    }

    fn median_ms(&self) -> Option<f64> {
        match *self {
            Self::Correct { median_ms, .. } => Some(median_ms),
            Self::Failed { .. } => None,
        }
    }

    fn cell(&self) -> String {
        self.median_ms().map_or("FAILED".into(), three_figures)
    }
}

impl Row {
    /// The time of a peer, or with `None` clkit's.
    pub(crate) fn median_ms(&self, peer: Option<Name>) -> Option<f64> {
        match peer {
            Some(name) => self.peers.get(&name)?.outcome.median_ms(),
            None => self.clkit.median_ms(),
        }
    }

    fn bytes_per_ms(&self) -> Option<f64> {
        Some(self.moved_bytes? / self.median_ms(None)?)
    }

    pub(crate) fn add_peer(&mut self, name: Name, outcome: Outcome) {
        let ratio = outcome.median_ms().zip(self.clkit.median_ms()).map(|(peer, ours)| peer / ours);
        self.peers.insert(name, PeerOutcome { outcome, ratio });
    }
}

impl Report {
    pub(crate) fn new(device: Device, strategy: String) -> Self {
        Self {
            version: FORMAT_VERSION,
            device: device.name(),
            platform: device.platform_name(),
            driver: device.driver_version(),
            strategy,
            host_threads: rayon::current_num_threads(),
            not_run: BTreeMap::new(),
            cases: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, mut row: Row) {
        let copy = self.cases.iter().find(|copy| copy.case == COPY.name && copy.len == row.len);
        row.copy_share = copy.and_then(|copy| Some(row.bytes_per_ms()? / copy.bytes_per_ms()?));
        self.cases.push(row);
    }

    /// The peers that took part.
    pub(crate) fn peers(&self) -> BTreeSet<Name> {
        self.cases.iter().flat_map(|row| row.peers.keys()).copied().collect()
    }

    /// One line for each measurement that failed or gave a wrong result.
    pub(crate) fn failures(&self) -> Vec<String> {
        let mut failures = Vec::new();
        for row in &self.cases {
            let peers = row.peers.iter().map(|(name, peer)| (name.to_string(), &peer.outcome));
            for (name, outcome) in [("clkit".into(), &row.clkit)].into_iter().chain(peers) {
                if let Outcome::Failed { error } = outcome {
                    failures.push(format!("{} in {name}: {error}", row.case));
                }
            }
        }
        failures
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { device, platform, driver, strategy, host_threads, .. } = self;
        writeln!(f, "{device} ({platform}, driver {driver})")?;
        writeln!(f, "Strategy {strategy}; {host_threads} host threads.")?;
        writeln!(f, "Median ms, then the peer's time over clkit's: above 1, clkit is faster.\n")?;

        let names = self.peers();
        let width = self.cases.iter().map(|row| row.case.len()).fold(4, usize::max);
        write!(f, "{:width$}   elements  scratch  of copy first use    clkit", "case")?;
        names.iter().try_for_each(|name| write!(f, "  {name:>19}"))?;
        for row @ Row { case, len, start, .. } in &self.cases {
            let len = if *start > 0 { format!("{start}+{len}") } else { len.to_string() };
            let scratch = row.scratch_bytes as f64 / row.input_bytes as f64 * 1e2;
            let share = row.copy_share.map(|share| format!("{:.0}%", share * 1e2));
            let first = match row.clkit {
                Outcome::Correct { first_ms, .. } => three_figures(first_ms),
                Outcome::Failed { .. } => String::new(),
            };
            let (share, time) = (share.unwrap_or_default(), row.clkit.cell());
            write!(f, "\n{case:width$} {len:>10} {scratch:>7.1}% {share:>8} {first:>9} {time:>8}")?;
            for name in &names {
                let peer = row.peers.get(name);
                let time = peer.map_or("-".into(), |peer| peer.outcome.cell());
                let ratio =
                    peer.and_then(|peer| peer.ratio).map(|ratio| three_figures(ratio) + "x");
                write!(f, "  {time:>9} {:>9}", ratio.unwrap_or_default())?;
            }
        }
        writeln!(f)?;
        self.not_run.iter().try_for_each(|(name, why)| write!(f, "\n{name} was not run: {why}"))
    }
}

fn three_figures(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_right_result_has_a_time() {
        let measurement = || {
            let times = [1, 2, 9].map(Duration::from_millis).into();
            Ok(Measurement { first: Duration::ZERO, times, checksum: Checksum(7) })
        };
        assert_eq!(Outcome::new(measurement(), Checksum(7)).cell(), "2.00");
        assert_eq!(Outcome::new(measurement(), Checksum(8)).cell(), "FAILED");
    }
}

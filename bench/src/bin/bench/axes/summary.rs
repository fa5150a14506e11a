//! What each job's cases come to.

use std::fmt;

use crate::report::{Report, Row};

pub(crate) struct Summary<'a>(pub(crate) &'a Report);

fn job(row: &Row) -> Option<&'static str> {
    Some(row.case.split_once('/')?.0)
}

/// The fastest peer's time over clkit's.
fn ratio(row: &Row) -> Option<f64> {
    let peers = row.peers.keys().filter_map(|&name| row.median_ms(Some(name)));
    Some(peers.reduce(f64::min)? / row.median_ms(None)?)
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut jobs = Vec::new();
        for job in self.0.cases.iter().filter_map(job) {
            if !jobs.contains(&job) {
                jobs.push(job);
            }
        }
        writeln!(f, "Ratios are to the fastest peer of each case.\n")?;
        write!(f, "job        least of copy  least ratio  geometric mean")?;
        for name in jobs {
            let rows = self.0.cases.iter().filter(|row| job(row) == Some(name));
            let share = rows.clone().filter_map(|row| row.copy_share).reduce(f64::min);
            let share = share.map_or("-".into(), |share| format!("{:.0}%", share * 1e2));
            let ratios = Vec::from_iter(rows.filter_map(ratio));
            let least = ratios.iter().copied().reduce(f64::min);
            let logarithms: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
            let mean = least.map(|_| (logarithms / ratios.len() as f64).exp());
            let [least, mean] =
                [least, mean].map(|ratio| ratio.map_or("-".into(), |ratio| format!("{ratio:.2}x")));
            write!(f, "\n{name:9} {share:>14} {least:>12} {mean:>15}")?;
        }
        Ok(())
    }
}

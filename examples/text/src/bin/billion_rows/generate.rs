//! Random lines for 400 invented places.

use cl_algorithms::random::Philox;
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::fs::File;
use std::io::{Result, Write};
use std::path::Path;

const STARTS: [&str; 20] = [
    "Ash",
    "Bel",
    "Cor",
    "Dun",
    "Ély",
    "Fair",
    "Glen",
    "Høj",
    "Iver",
    "Jun",
    "Kil",
    "Lower Lyn",
    "Mar",
    "New Nor",
    "Ol",
    "Port Pen",
    "Quar",
    "Ros",
    "St. Sel",
    "Tor",
];
const ENDS: [&str; 20] = [
    "a",
    "berg",
    "by",
    "caster",
    "dal",
    "field",
    "ford",
    "grad",
    "ham",
    "ia",
    "kirk",
    "mont",
    "mouth",
    "ø",
    "polis",
    "stadt",
    "ton",
    "ville",
    "wick",
    "worth-on-Sea",
];
const BLOCK_ROWS: u64 = 1 << 16;

fn block(rows: std::ops::Range<u64>) -> Result<Vec<u8>> {
    let (mut text, random) = (Vec::new(), Philox::new(1).bits());
    for [place, spread, ..] in rows.map(|row| random(row as usize)) {
        let place = place as usize % (STARTS.len() * ENDS.len());
        let tenths = (place * 7 % 350) as i32 - 300 + (spread % 500) as i32;
        let (start, end) = (STARTS[place / ENDS.len()], ENDS[place % ENDS.len()]);
        let sign = if tenths < 0 { "-" } else { "" };
        writeln!(text, "{start}{end};{sign}{}.{}", tenths.abs() / 10, tenths.abs() % 10)?;
    }
    Ok(text)
}

pub(crate) fn write(path: &Path, rows: u64, bar: &ProgressBar) -> Result<()> {
    let mut file = File::create_new(path)?;
    let starts = Vec::from_iter((0..rows.min(64 * BLOCK_ROWS)).step_by(BLOCK_ROWS as usize));
    for first in (0..rows).step_by(64 * BLOCK_ROWS as usize) {
        let blocks = starts
            .par_iter()
            .map(|start| block(first + start..rows.min(first + start + BLOCK_ROWS)));
        blocks.collect::<Result<Vec<_>>>()?.iter().try_for_each(|text| file.write_all(text))?;
        bar.set_position(rows.min(first + 64 * BLOCK_ROWS));
    }
    bar.finish_and_clear();
    Ok(())
}

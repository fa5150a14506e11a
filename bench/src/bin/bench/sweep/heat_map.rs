//! The sweep's ratios to CUB as an SVG: a row for each job, and a panel of widths for each length.

use std::fmt;

use super::WIDTHS;
use super::summary::{Summary, times};
use crate::data::Place;
use crate::report::{Report, Row};

const CELL: (usize, usize) = (33, 20);
const PANEL: usize = CELL.0 * WIDTHS.len() + 12;
/// Where the first cell lies.
const CORNER: (usize, usize) = (140, 86);
/// The colours of half and of twice the peer's speed.
const SLOWER: [f64; 3] = [230.0, 120.0, 50.0];
const FASTER: [f64; 3] = [80.0, 155.0, 215.0];

pub(crate) struct HeatMap<'a>(pub(crate) &'a Report);

fn job_of(row: &Row) -> &'static str {
    row.case.split_once('/').map_or(row.case, |(job, _)| job)
}

/// The place of `value` in `list`, at whose end it is put if it is new.
fn number_in<T: PartialEq>(list: &mut Vec<T>, value: T) -> usize {
    list.iter().position(|known| *known == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    })
}

fn colour(ratio: f64) -> String {
    let (full, depth) = (if ratio < 1.0 { SLOWER } else { FASTER }, ratio.log2().abs().min(1.0));
    let [red, green, blue] = full.map(|full| (247.0 + (full - 247.0) * depth) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn heading(Place { len, start }: Place) -> String {
    let len = match len.is_power_of_two() {
        true => format!("2^{}", len.ilog2()),
        false => len.to_string(),
    };
    format!("{len} items{}", if start > 0 { ", unaligned" } else { "" })
}

impl fmt::Display for HeatMap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut jobs, mut places, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for row in &self.0.cases {
            let width = WIDTHS.iter().position(|width| width * row.len == row.input_bytes);
            let panel = number_in(&mut places, Place { len: row.len, start: row.start });
            let x = CORNER.0 + PANEL * panel + CELL.0 * width.unwrap_or(0);
            let y = CORNER.1 + CELL.1 * number_in(&mut jobs, job_of(row));
            cells.push((x, y, times(row).map(|(ours, peer)| peer / ours)));
        }
        let width = CORNER.0 + PANEL * places.len().max(3);
        let height = CORNER.1 + CELL.1 * jobs.len() + 12;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="12" y="22" font-size="15">CUB's time over clkit's, on {}: above 1, clkit is faster</text>
<text x="12" y="40">{}</text>
<g text-anchor="end">
<text x="{}" y="{}">bytes of an item</text>"#,
            html_escape::encode_text(self.0.device),
            Summary(self.0),
            CORNER.0 - 8,
            CORNER.1 - 6,
        )?;
        for (number, job) in jobs.iter().enumerate() {
            let (x, y) = (CORNER.0 - 8, CORNER.1 + CELL.1 * number + 14);
            writeln!(f, r#"<text x="{x}" y="{y}">{job}</text>"#)?;
        }
        writeln!(f, "</g>\n<g text-anchor=\"middle\" font-size=\"11\">")?;
        for (number, place) in places.into_iter().enumerate() {
            let left = CORNER.0 + PANEL * number;
            let (x, y) = (left + CELL.0 * WIDTHS.len() / 2, CORNER.1 - 22);
            writeln!(f, r#"<text x="{x}" y="{y}" font-weight="bold">{}</text>"#, heading(place))?;
            for (column, bytes) in WIDTHS.iter().enumerate() {
                let (x, y) = (left + CELL.0 * column + CELL.0 / 2, CORNER.1 - 6);
                writeln!(f, r#"<text x="{x}" y="{y}">{bytes}</text>"#)?;
            }
        }
        for (x, y, ratio) in cells {
            let fill = ratio.map_or("silver".into(), colour);
            let (width, height) = (CELL.0 - 1, CELL.1 - 1);
            let label = ratio.map_or("-".into(), |ratio| match ratio < 9.995 {
                true => format!("{ratio:.2}"),
                false => format!("{ratio:.0}"),
            });
            writeln!(
                f,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#
            )?;
            writeln!(f, r#"<text x="{}" y="{}">{label}</text>"#, x + width / 2, y + 14)?;
        }
        writeln!(f, "</g>\n</svg>")
    }
}

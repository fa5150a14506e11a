//! Throughput by size, as an SVG with a panel for each case.

use std::fmt::{self, Write};

use crate::peers::Name;
use crate::report::{Report, Row};

const COLUMNS: usize = 2;
const PANEL: (f64, f64) = (380.0, 230.0);
const PLOT: (f64, f64) = (305.0, 165.0);
const HEADER: f64 = 56.0;
const COLOURS: [&str; 6] = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#666666"];

pub(crate) struct Chart<'a>(pub(crate) &'a Report);

/// The binary logarithm of the length, and the decimal one of the elements a second.
type Point = (f64, f64);

/// `None` is clkit.
fn points(rows: &[&Row], who: Option<Name>) -> Vec<Point> {
    let point = |row: &&Row| {
        let len = row.len as f64;
        Some((len.log2(), (len / row.median_ms(who)? * 1e3).log10()))
    };
    rows.iter().filter_map(point).collect()
}

impl fmt::Display for Chart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        let mut cases: Vec<Vec<&Row>> = Vec::new();
        for row in &report.cases {
            match cases.iter_mut().find(|rows| rows[0].case == row.case) {
                Some(rows) => rows.push(row),
                None => cases.push(vec![row]),
            }
        }
        let lines: Vec<_> =
            [None].into_iter().chain(report.peers().into_iter().map(Some)).collect();
        let width = PANEL.0 * COLUMNS as f64;
        let height = HEADER + PANEL.1 * cases.len().div_ceil(COLUMNS) as f64;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="12" y="22" font-size="15">Elements a second by length, on {}</text>"#,
            html_escape::encode_text(report.device)
        )?;
        for (index, (who, colour)) in lines.iter().zip(COLOURS).enumerate() {
            let (x, name) = (12 + 125 * index, who.map_or("clkit".into(), |name| name.to_string()));
            writeln!(f, r#"<text x="{x}" y="42" fill="{colour}">● {name}</text>"#)?;
        }
        for (index, rows) in cases.iter_mut().enumerate() {
            rows.sort_by_key(|row| row.len);
            let x = PANEL.0 * (index % COLUMNS) as f64 + 55.0;
            let y = PANEL.1 * (index / COLUMNS) as f64 + HEADER + 25.0;
            writeln!(f, r#"<g transform="translate({x} {y})">"#)?;
            writeln!(f, r#"<text y="-8" font-weight="bold">{}</text>"#, rows[0].case)?;
            panel(f, &lines.iter().map(|&who| points(rows, who)).collect::<Vec<_>>())?;
            writeln!(f, "</g>")?;
        }
        writeln!(f, "</svg>")
    }
}

fn panel(f: &mut impl Write, lines: &[Vec<Point>]) -> fmt::Result {
    let range = |axis: fn(&Point) -> f64| {
        let values = lines.iter().flatten().map(axis);
        let low = values.clone().reduce(f64::min).unwrap_or_default().floor();
        (low, values.fold(low + 1.0, f64::max).ceil())
    };
    let (across, up) = (range(|point| point.0), range(|point| point.1));
    let x = |value: f64| (value - across.0) / (across.1 - across.0) * PLOT.0;
    let y = |value: f64| (up.1 - value) / (up.1 - up.0) * PLOT.1;
    let power =
        |base, exponent| format!(r#"{base}<tspan dy="-5" font-size="9">{exponent}</tspan>"#);
    for exponent in up.0 as i32..=up.1 as i32 {
        let (y, label) = (y(exponent.into()), power(10, exponent));
        writeln!(f, r#"<path d="M0 {y:.1}h{}" stroke="gainsboro"/>"#, PLOT.0)?;
        writeln!(f, r#"<text x="-32" y="{:.1}">{label}</text>"#, y + 4.0)?;
    }
    for exponent in (across.0 as i32..=across.1 as i32).step_by(2) {
        let (x, label) = (x(exponent.into()) - 8.0, power(2, exponent));
        writeln!(f, r#"<text x="{x:.1}" y="{}">{label}</text>"#, PLOT.1 + 20.0)?;
    }
    for (line, colour) in lines.iter().zip(COLOURS).rev() {
        let places: Vec<_> = line.iter().map(|point| (x(point.0), y(point.1))).collect();
        let path: Vec<_> = places.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        writeln!(f, r#"<polyline points="{}" fill="none" stroke="{colour}"/>"#, path.join(" "))?;
        for (x, y) in places {
            writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{colour}"/>"#)?;
        }
    }
    Ok(())
}

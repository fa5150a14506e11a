//! Answers as text, in the form that the TPC publishes.

use super::tables::Date;
use tpchgen::dates::{MIN_GENERATE_DATE, TPCHDate};
use tpchgen::q_and_a::answers_sf1;

pub(super) type Row = Vec<String>;

/// The quotient to two decimal places. Halves round up.
pub(super) fn decimal(numerator: impl Into<u128>, denominator: u64) -> String {
    let denominator = u128::from(denominator);
    let hundredths = (numerator.into() * 100 + denominator / 2) / denominator;
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

pub(super) fn date_text(date: Date) -> String {
    TPCHDate::new(MIN_GENERATE_DATE + i32::from(date)).to_string()
}

/// The rows of a query's answer at scale 1, without their heading.
pub(super) fn published(query: i32) -> Vec<Row> {
    let text = answers_sf1::answer(query).expect("each query has an answer");
    let cells = |line: &str| line.split('|').map(|cell| cell.trim().to_owned()).collect();
    text.trim().lines().skip(1).map(cells).collect()
}

pub(super) fn print_table(heading: &[&str], rows: &[Row]) {
    let heading: Row = heading.iter().map(|name| name.to_string()).collect();
    let width = |i: usize| rows.iter().map(|row| row[i].len()).fold(heading[i].len(), usize::max);
    for row in std::iter::once(&heading).chain(rows) {
        let cells = row.iter().enumerate().map(|(i, cell)| format!("{cell:>0$}", width(i)));
        println!("{}", cells.collect::<Vec<_>>().join("  "));
    }
}

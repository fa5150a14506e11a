//! Two database queries over columns, each checked against the host: the group-by of TPC-H's first
//! query, and a sort-merge join in which keys repeat on both sides.
//!
//! `cargo run --release --example group_and_join [ROWS]`

use cl_algorithms::prelude::*;
use std::collections::BTreeMap;
use std::error::Error;

/// Rows shipped after this day are left out of the summary.
const LAST_DAY: u16 = 2400;

/// Return flag, line status, day shipped, quantity, price in cents, and discount and tax in percent.
type Line = (u8, u8, u16, u32, u32, u8, u8);
type Group = (u8, u8);

/// Sums of money are exact: each percentage adds two decimal places.
#[derive(Clone, Copy, Debug, Default, Element, PartialEq)]
struct Totals {
    rows: u64,
    quantity: u64,
    price: u64,
    discounted: u64,
    charged: u64,
    discount: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let rows = std::env::args().nth(1).map_or(Ok(1 << 20), |text| text.parse());
    run(&Queue::best()?, rows.map_err(|error| format!("bad number of rows: {error}"))?)
}

pub(crate) fn run(queue: &Queue, rows: u32) -> Result<(), Box<dyn Error>> {
    let lines: Vec<Line> = (0..rows).map(line).collect();
    let summary = summarize(queue, &lines)?;
    assert_eq!(summary, summarize_on_host(&lines));
    println!("flag status      rows  mean quantity  mean discount           charged");
    for ((flag, status), totals) in summary {
        let mean = |sum: u64| sum as f64 / totals.rows as f64;
        let (quantity, discount) = (mean(totals.quantity), mean(totals.discount));
        let (rows, charged) = (totals.rows, totals.charged as f64 / 1e6);
        let (flag, status) = (char::from(flag), char::from(status));
        println!("{flag:4} {status:6} {rows:9} {quantity:14.2} {discount:13.2}% {charged:17.2}");
    }

    // The part that each line orders, and the part of each offer that suppliers make.
    let parts = |rows: u32, column| (0..rows).map(move |row| draw(row, column, rows.max(4) / 4));
    let ordered: Vec<u32> = parts(rows, 7).collect();
    let offered: Vec<u32> = parts(rows, 8).take(rows as usize / 2).collect();
    let matches = join(queue.upload(&ordered)?, queue.upload(&offered)?)?.to_vec()?;
    assert!(matches == join_on_host(&ordered, &offered), "the host finds other matches");
    println!("{} lines and {} offers match {} times", ordered.len(), offered.len(), matches.len());
    Ok(())
}

fn summarize(queue: &Queue, lines: &[Line]) -> cl_algorithms::Result<Vec<(Group, Totals)>> {
    let flag = column(queue, lines, |line| line.0)?;
    let status = column(queue, lines, |line| line.1)?;
    let shipped = column(queue, lines, |line| line.2)?;
    let quantity = column(queue, lines, |line| line.3)?;
    let price = column(queue, lines, |line| line.4)?;
    let discount = column(queue, lines, |line| line.5)?;
    let tax = column(queue, lines, |line| line.6)?;

    // Only row numbers are sorted. The other columns are read once, by the reduction.
    let mut rows = queue.range(0..lines.len()).filter(cl!(|i| shipped[i] <= LAST_DAY)).collect()?;
    let mut groups = flag.iter().zip(status.iter()).gather(rows.iter()).collect()?;
    groups.sort_pairs(&mut rows)?;

    let amounts = zip((quantity.iter(), price.iter(), discount.iter(), tax.iter()))?;
    let terms = amounts.gather(rows.iter()).map(cl!(|(quantity, price, discount, tax)| {
        let (quantity, price, discount) = (quantity as u64, price as u64, discount as u64);
        let discounted = price * (100 - discount);
        let charged = discounted * (100 + tax as u64);
        Totals { rows: 1, quantity, price, discounted, charged, discount }
    }));
    let add = cl!(|a: Totals, b: Totals| Totals {
        rows: a.rows + b.rows,
        quantity: a.quantity + b.quantity,
        price: a.price + b.price,
        discounted: a.discounted + b.discounted,
        charged: a.charged + b.charged,
        discount: a.discount + b.discount,
    });
    let (groups, totals) = groups.iter().reduce_pairs(terms, add)?;
    Ok(groups.to_vec()?.into_iter().zip(totals.to_vec()?).collect())
}

fn summarize_on_host(lines: &[Line]) -> Vec<(Group, Totals)> {
    let mut groups = BTreeMap::<Group, Totals>::new();
    for &(flag, status, shipped, quantity, price, discount, tax) in lines {
        if shipped <= LAST_DAY {
            let totals = groups.entry((flag, status)).or_default();
            let discounted = u64::from(price) * u64::from(100 - discount);
            totals.rows += 1;
            totals.quantity += u64::from(quantity);
            totals.price += u64::from(price);
            totals.discounted += discounted;
            totals.charged += discounted * u64::from(100 + tax);
            totals.discount += u64::from(discount);
        }
    }
    groups.into_iter().collect()
}

/// Every left row and right row whose keys are equal, by key and then by row.
fn join(mut left: Buffer<u32>, mut right: Buffer<u32>) -> cl_algorithms::Result<Buffer<[u32; 2]>> {
    let sort_rows = |keys: &mut Buffer<u32>| {
        let mut rows = keys.queue().range(0..keys.len() as u32).collect()?;
        keys.sort_pairs(&mut rows).map(|()| rows)
    };
    let (left_rows, right_rows) = (sort_rows(&mut left)?, sort_rows(&mut right)?);
    let partners = right.equal_range_each(left.iter()).collect()?;
    left_rows.iter().zip(partners.iter()).flat_map(
        cl!(|(_, (start, end))| end - start),
        cl!(|(row, (start, _)), i| [row, right_rows[start + i]]),
    )
}

fn join_on_host(left: &[u32], right: &[u32]) -> Vec<[u32; 2]> {
    let mut rows = BTreeMap::<u32, [Vec<u32>; 2]>::new();
    for (side, keys) in [left, right].into_iter().enumerate() {
        (0..).zip(keys).for_each(|(row, key)| rows.entry(*key).or_default()[side].push(row));
    }
    let mut matches = Vec::new();
    for [left, right] in rows.values() {
        matches.extend(left.iter().flat_map(|a| right.iter().map(move |b| [*a, *b])));
    }
    matches
}

fn column<T: Element>(
    queue: &Queue,
    lines: &[Line],
    field: fn(&Line) -> T,
) -> cl_algorithms::Result<Buffer<T>> {
    queue.upload(&lines.iter().map(field).collect::<Vec<_>>())
}

fn line(row: u32) -> Line {
    let shipped = draw(row, 0, 2526) as u16;
    let is_open = shipped > 1260;
    let flag = if shipped > 1230 { b'N' } else { b"AR"[draw(row, 1, 2) as usize] };
    let quantity = 1 + draw(row, 2, 50);
    let price = quantity * (90_000 + draw(row, 3, 110_000));
    let (discount, tax) = (draw(row, 4, 11) as u8, draw(row, 5, 9) as u8);
    (flag, if is_open { b'O' } else { b'F' }, shipped, quantity, price, discount, tax)
}

/// A number below `limit` that looks random.
fn draw(row: u32, column: u64, limit: u32) -> u32 {
    let mixed = (u64::from(row) << 4 | column).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ mixed >> 32).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32 % limit
}

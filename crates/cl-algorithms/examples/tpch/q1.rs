//! Query 1, the pricing summary: many sums over few groups.
//!
//! ```sql
//! select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
//!     sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
//!     avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
//! from lineitem where l_shipdate <= date '1998-12-01' - interval '90' day
//! group by l_returnflag, l_linestatus order by l_returnflag, l_linestatus
//! ```

use super::answer::{Row, decimal};
use super::contest::Query;
use super::tables::{Date, LineStatus, ReturnFlag, Tables, blocks, date};
use cl_algorithms::{Result, device, prelude::*};
use rayon::prelude::*;
use std::ops::Add;

const LAST_DAY: Date = date(1998, 12, 1) - 90;

/// Each percentage in a product adds two decimal places.
#[derive(Clone, Copy, Debug, Default, Element, PartialEq)]
pub(super) struct Totals {
    lines: u64,
    quantity: u64,
    discount: u64,
    price: u64,
    discounted: u64,
    /// The charge is `discounted` plus this. A sum of whole charges would overflow 13 times sooner.
    tax: u64,
}

#[device]
impl Totals {
    fn of_line(quantity: u8, price: u32, discount: u8, tax: u8) -> Self {
        let (quantity, price, discount) = (quantity as u64, price as u64, discount as u64);
        let discounted = price * (100 - discount);
        Self { lines: 1, quantity, discount, price, discounted, tax: discounted * tax as u64 }
    }
}

#[device]
impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            quantity: self.quantity + other.quantity,
            discount: self.discount + other.discount,
            price: self.price + other.price,
            discounted: self.discounted + other.discounted,
            tax: self.tax + other.tax,
        }
    }
}

pub(super) struct PricingSummary {
    shipped: Buffer<Date>,
    flag: Buffer<ReturnFlag>,
    status: Buffer<LineStatus>,
    quantity: Buffer<u8>,
    price: Buffer<u32>,
    discount: Buffer<u8>,
    tax: Buffer<u8>,
}

impl Query for PricingSummary {
    const NUMBER: i32 = 1;
    const HEADING: &[&str] = &[
        "flag",
        "status",
        "sum_qty",
        "sum_base_price",
        "sum_disc_price",
        "sum_charge",
        "avg_qty",
        "avg_price",
        "avg_disc",
        "count_order",
    ];
    type Answer = Vec<((ReturnFlag, LineStatus), Totals)>;

    fn upload(queue: &Queue, Tables { lines, .. }: &Tables) -> Result<Self> {
        Ok(Self {
            shipped: queue.upload(&lines.shipped)?,
            flag: queue.upload(&lines.flag)?,
            status: queue.upload(&lines.status)?,
            quantity: queue.upload(&lines.quantity)?,
            price: queue.upload(&lines.price)?,
            discount: queue.upload(&lines.discount)?,
            tax: queue.upload(&lines.tax)?,
        })
    }

    fn on_device(&self) -> Result<Self::Answer> {
        let Self { shipped, flag, status, quantity, price, discount, tax } = self;
        let (groups, totals) = zip((shipped, flag, status, quantity, price, discount, tax))?
            .filter(cl!(|(shipped, ..)| shipped <= LAST_DAY))
            .map(cl!(|(_, flag, status, quantity, price, discount, tax)| {
                ((flag, status), Totals::of_line(quantity, price, discount, tax))
            }))
            .group_reduce(cl!(|a, b| a + b))?;
        Ok(groups.to_vec()?.into_iter().zip(totals.to_vec()?).collect())
    }

    /// Each block of rows adds into an array with a place for every possible group.
    fn on_host(Tables { lines, .. }: &Tables) -> Self::Answer {
        let none = || [Totals::default(); 6];
        let place = |flag: ReturnFlag, status: LineStatus| 2 * flag as usize + status as usize;
        let blocks = blocks(lines.shipped.len()).map(|rows| {
            let (shipped, tax) = (&lines.shipped[rows.clone()], &lines.tax[rows.clone()]);
            let (flag, status) = (&lines.flag[rows.clone()], &lines.status[rows.clone()]);
            let (quantity, price) = (&lines.quantity[rows.clone()], &lines.price[rows.clone()]);
            let (discount, mut totals) = (&lines.discount[rows], none());
            for i in 0..shipped.len() {
                if shipped[i] <= LAST_DAY {
                    let total = &mut totals[place(flag[i], status[i])];
                    *total = *total + Totals::of_line(quantity[i], price[i], discount[i], tax[i]);
                }
            }
            totals
        });
        let totals = blocks.reduce(none, |a, b| std::array::from_fn(|i| a[i] + b[i]));
        [ReturnFlag::A, ReturnFlag::N, ReturnFlag::R]
            .into_iter()
            .flat_map(|flag| [(flag, LineStatus::F), (flag, LineStatus::O)])
            .map(|(flag, status)| ((flag, status), totals[place(flag, status)]))
            .filter(|(_, total)| total.lines > 0)
            .collect()
    }

    fn rows(answer: &Self::Answer) -> Vec<Row> {
        let row = |&((flag, status), total): &(_, Totals)| {
            vec![
                format!("{flag:?}"),
                format!("{status:?}"),
                decimal(total.quantity, 1),
                decimal(total.price, 100),
                decimal(total.discounted, 10_000),
                decimal(u128::from(total.discounted) * 100 + u128::from(total.tax), 1_000_000),
                decimal(total.quantity, total.lines),
                decimal(total.price, 100 * total.lines),
                decimal(total.discount, 100 * total.lines),
                total.lines.to_string(),
            ]
        };
        answer.iter().map(row).collect()
    }
}

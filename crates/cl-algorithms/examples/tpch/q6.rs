//! Query 6, the forecast of a change in revenue: one sum over a filter.
//!
//! ```sql
//! select sum(l_extendedprice * l_discount) as revenue from lineitem
//! where l_shipdate >= date '1994-01-01' and l_shipdate < date '1995-01-01'
//!     and l_discount between 0.05 and 0.07 and l_quantity < 24
//! ```

use super::answer::{Row, decimal};
use super::contest::Query;
use super::tables::{BLOCK_ROWS, Date, Tables, blocks, date};
use cl_algorithms::{Result, prelude::*};
use rayon::prelude::*;

const START: Date = date(1994, 1, 1);
const END: Date = date(1995, 1, 1);

pub(super) struct RevenueChange {
    shipped: Buffer<Date>,
    discount: Buffer<u8>,
    quantity: Buffer<u8>,
    price: Buffer<u32>,
}

impl Query for RevenueChange {
    const NUMBER: i32 = 6;
    const HEADING: &[&str] = &["revenue"];
    /// In hundredths of a cent.
    type Answer = u64;

    fn upload(queue: &Queue, Tables { lines, .. }: &Tables) -> Result<Self> {
        Ok(Self {
            shipped: queue.upload(&lines.shipped)?,
            discount: queue.upload(&lines.discount)?,
            quantity: queue.upload(&lines.quantity)?,
            price: queue.upload(&lines.price)?,
        })
    }

    fn on_device(&self) -> Result<u64> {
        zip((&self.shipped, &self.discount, &self.quantity, &self.price))?
            .filter(cl!(|(shipped, discount, quantity, _)| {
                (START..END).contains(&shipped) && (5..=7).contains(&discount) && quantity < 24
            }))
            .map(cl!(|(_, discount, _, price)| price as u64 * discount as u64))
            .sum()
    }

    /// Neither loop has a branch, and the narrow columns have their own, so that both fill wide vectors.
    fn on_host(Tables { lines, .. }: &Tables) -> u64 {
        let blocks = blocks(lines.shipped.len()).map(|rows| {
            let (shipped, discount) = (&lines.shipped[rows.clone()], &lines.discount[rows.clone()]);
            let (quantity, price) = (&lines.quantity[rows.clone()], &lines.price[rows]);
            let mut percents = [0; BLOCK_ROWS];
            let columns = shipped.iter().zip(discount).zip(quantity);
            for (percent, ((&shipped, &discount), &quantity)) in percents.iter_mut().zip(columns) {
                let is_kept =
                    (START..END).contains(&shipped) & (5..=7).contains(&discount) & (quantity < 24);
                *percent = discount * u8::from(is_kept);
            }
            price.iter().zip(&percents).map(|(&a, &b)| u64::from(a) * u64::from(b)).sum::<u64>()
        });
        blocks.sum()
    }

    fn rows(revenue: &u64) -> Vec<Row> {
        vec![vec![decimal(*revenue, 10_000)]]
    }
}

//! Query 3, the shipping priority: two joins, a sum over many groups, and the ten largest.
//!
//! ```sql
//! select l_orderkey, sum(l_extendedprice * (1 - l_discount)) as revenue, o_orderdate, o_shippriority
//! from customer, orders, lineitem
//! where c_mktsegment = 'BUILDING' and c_custkey = o_custkey and l_orderkey = o_orderkey
//!     and o_orderdate < date '1995-03-15' and l_shipdate > date '1995-03-15'
//! group by l_orderkey, o_orderdate, o_shippriority order by revenue desc, o_orderdate limit 10
//! ```

use super::answer::{Row, date_text, decimal};
use super::contest::Query;
use super::sharded::Sharded;
use super::tables::{Date, Segment, Tables, blocks, date};
use cl_algorithms::{Result, prelude::*};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const DAY: Date = date(1995, 3, 15);
const LIMIT: usize = 10;

/// The date comes first, so that groups come out in the order that breaks ties of revenue.
#[derive(Clone, Copy, Debug, Element, Eq, Ord, PartialEq, PartialOrd, SortKey)]
pub(super) struct Order {
    date: Date,
    key: u32,
    priority: u8,
}

pub(super) struct ShippingPriority {
    c_key: Buffer<u32>,
    c_segment: Buffer<Segment>,
    o_key: Buffer<u32>,
    o_customer: Buffer<u32>,
    o_date: Buffer<Date>,
    o_priority: Buffer<u8>,
    l_shipped: Buffer<Date>,
    l_order: Buffer<u32>,
    l_price: Buffer<u32>,
    l_discount: Buffer<u8>,
}

impl Query for ShippingPriority {
    const NUMBER: i32 = 3;
    const HEADING: &[&str] = &["l_orderkey", "revenue", "o_orderdate", "o_shippriority"];
    /// Revenues are in hundredths of a cent.
    type Answer = Vec<(u64, Order)>;

    fn upload(queue: &Queue, Tables { customers, orders, lines, .. }: &Tables) -> Result<Self> {
        Ok(Self {
            c_key: queue.upload(&customers.key)?,
            c_segment: queue.upload(&customers.segment)?,
            o_key: queue.upload(&orders.key)?,
            o_customer: queue.upload(&orders.customer)?,
            o_date: queue.upload(&orders.date)?,
            o_priority: queue.upload(&orders.priority)?,
            l_shipped: queue.upload(&lines.shipped)?,
            l_order: queue.upload(&lines.order)?,
            l_price: queue.upload(&lines.price)?,
            l_discount: queue.upload(&lines.discount)?,
        })
    }

    /// A join on a unique key is a look-up, so no joined table is ever stored.
    fn on_device(&self) -> Result<Self::Answer> {
        let builders = zip((&self.c_key, &self.c_segment))?
            .filter_map(cl!(|(key, segment)| (segment == Segment::Building).then_some(key)))
            .collect_set()?;
        let placed = zip((&self.o_date, &self.o_customer, &self.o_key, &self.o_priority))?
            .filter(cl!(|(date, customer, ..)| date < DAY && builders.contains(&customer)))
            .map(cl!(|(date, _, key, priority)| (key, (date, priority))))
            .collect_map()?;
        let lines = zip((&self.l_shipped, &self.l_order, &self.l_price, &self.l_discount))?;
        let (orders, revenues) = lines
            .filter(cl!(|(shipped, ..)| shipped > DAY))
            .filter_map(cl!(|(_, key, price, discount)| {
                let (date, priority) = placed.get(&key)?;
                Some((Order { date, key, priority }, price as u64 * (100 - discount as u64)))
            }))
            .group_reduce(cl!(|a, b| a + b))?;
        let (revenues, orders) =
            revenues.iter().top_k_pairs(orders.iter(), LIMIT.min(orders.len()))?;
        Ok(revenues.to_vec()?.into_iter().zip(orders.to_vec()?).collect())
    }

    /// Few lines find an order, so they add straight into its entry, and no third table is needed.
    fn on_host(Tables { customers, orders, lines, .. }: &Tables) -> Self::Answer {
        let builders = Sharded::build(customers.key.len(), |i| {
            (customers.segment[i] == Segment::Building).then(|| (customers.key[i], ()))
        });
        let placed = Sharded::build(orders.key.len(), |i| {
            let is_wanted = orders.date[i] < DAY && builders.get(orders.customer[i]).is_some();
            is_wanted
                .then(|| (orders.key[i], (orders.date[i], orders.priority[i], AtomicU64::new(0))))
        });
        blocks(lines.order.len()).for_each(|rows| {
            for i in rows {
                if lines.shipped[i] > DAY
                    && let Some((.., revenue)) = placed.get(lines.order[i])
                {
                    let percent = 100 - u64::from(lines.discount[i]);
                    revenue.fetch_add(u64::from(lines.price[i]) * percent, Relaxed);
                }
            }
        });
        // Every line is worth something, so an order without revenue has no line.
        let mut ranked: Vec<_> = placed
            .into_entries()
            .map(|(key, (date, priority, sum))| (sum.into_inner(), Order { date, key, priority }))
            .filter(|(revenue, _)| *revenue > 0)
            .collect();
        let rank = |&(revenue, order): &(u64, Order)| (Reverse(revenue), order);
        if ranked.len() > LIMIT {
            ranked.select_nth_unstable_by_key(LIMIT, rank);
            ranked.truncate(LIMIT);
        }
        ranked.sort_unstable_by_key(rank);
        ranked
    }

    fn rows(answer: &Self::Answer) -> Vec<Row> {
        let row = |&(revenue, Order { date, key, priority }): &(u64, Order)| {
            vec![key.to_string(), decimal(revenue, 10_000), date_text(date), priority.to_string()]
        };
        answer.iter().map(row).collect()
    }
}

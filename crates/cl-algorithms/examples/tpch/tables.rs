//! The columns that the queries read, on the host. Prices are in cents, discounts and taxes in
//! percent, and words are enums.

use super::scale::Scale;
use cl_algorithms::prelude::*;
use rayon::prelude::*;
use tpchgen::dates::TPCHDate;
use tpchgen::distribution::Distributions;
use tpchgen::generators::{CustomerGenerator, LineItemGenerator, OrderGenerator};
use tpchgen::text::TextPool;

/// The rows that a host thread takes at a time.
pub(super) const BLOCK_ROWS: usize = 1 << 14;
/// Comments are cut from this much text. No query reads them, and no other column depends on them.
const TEXT_BYTES: i32 = 1 << 12;

/// Days since 1 January 1992.
pub(super) type Date = u16;

/// For the years of the data, 1992 to 1998.
pub(super) const fn date(year: u16, month: usize, day: u16) -> Date {
    let before_month = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334][month - 1];
    let leap_days = (year - 1992 + (month > 2) as u16).div_ceil(4);
    (year - 1992) * 365 + before_month + leap_days + day - 1
}

#[derive(Clone, Copy, Debug, Element, PartialEq, SortKey)]
#[repr(u8)]
pub(super) enum ReturnFlag {
    A,
    N,
    R,
}

#[derive(Clone, Copy, Debug, Element, PartialEq, SortKey)]
#[repr(u8)]
pub(super) enum LineStatus {
    F,
    O,
}

#[derive(Clone, Copy, Element, PartialEq)]
#[repr(u8)]
pub(super) enum Segment {
    Automobile,
    Building,
    Furniture,
    Household,
    Machinery,
}

pub(super) struct Tables {
    pub(super) scale: Scale,
    pub(super) customers: Customers,
    pub(super) orders: Orders,
    pub(super) lines: Lines,
}

pub(super) struct Customers {
    pub(super) key: Vec<u32>,
    pub(super) segment: Vec<Segment>,
}

pub(super) struct Orders {
    pub(super) key: Vec<u32>,
    pub(super) customer: Vec<u32>,
    pub(super) date: Vec<Date>,
    pub(super) priority: Vec<u8>,
}

pub(super) struct Lines {
    pub(super) order: Vec<u32>,
    pub(super) quantity: Vec<u8>,
    pub(super) price: Vec<u32>,
    pub(super) discount: Vec<u8>,
    pub(super) tax: Vec<u8>,
    pub(super) flag: Vec<ReturnFlag>,
    pub(super) status: Vec<LineStatus>,
    pub(super) shipped: Vec<Date>,
}

impl Tables {
    pub(super) fn generate(scale: Scale) -> Self {
        let words = Distributions::static_default();
        let source = Source {
            factor: scale.factor(),
            parts: 4 * rayon::current_num_threads() as i32,
            words,
            text: TextPool::new(TEXT_BYTES, words),
        };
        Self {
            scale,
            customers: source.customers(),
            orders: source.orders(),
            lines: source.lines(),
        }
    }
}

/// The rows of a table of `len`, in blocks for the host's threads.
pub(super) fn blocks(len: usize) -> impl ParallelIterator<Item = std::ops::Range<usize>> {
    (0..len)
        .into_par_iter()
        .step_by(BLOCK_ROWS)
        .map(move |start| start..len.min(start + BLOCK_ROWS))
}

/// What the generators take. The parts of a table, end to end, are the same for any number of them.
struct Source {
    factor: f64,
    parts: i32,
    words: &'static Distributions,
    text: TextPool,
}

impl Source {
    fn customers(&self) -> Customers {
        let rows = self.rows(CustomerGenerator::new_with_distributions_and_text_pool, |customer| {
            let segment = match customer.c_mktsegment {
                "AUTOMOBILE" => Segment::Automobile,
                "BUILDING" => Segment::Building,
                "FURNITURE" => Segment::Furniture,
                "HOUSEHOLD" => Segment::Household,
                "MACHINERY" => Segment::Machinery,
                other => unreachable!("TPC-H has no segment {other}"),
            };
            (narrow(customer.c_custkey), segment)
        });
        Customers { key: column(&rows, |row| row.0), segment: column(&rows, |row| row.1) }
    }

    fn orders(&self) -> Orders {
        let rows = self.rows(OrderGenerator::new_with_distributions_and_text_pool, |order| {
            let (key, customer) = (narrow(order.o_orderkey), narrow(order.o_custkey));
            (key, customer, days(order.o_orderdate), narrow(order.o_shippriority.into()))
        });
        Orders {
            key: column(&rows, |row| row.0),
            customer: column(&rows, |row| row.1),
            date: column(&rows, |row| row.2),
            priority: column(&rows, |row| row.3),
        }
    }

    fn lines(&self) -> Lines {
        let rows = self.rows(LineItemGenerator::new_with_distributions_and_text_pool, |line| {
            let flag = match line.l_returnflag {
                "A" => ReturnFlag::A,
                "N" => ReturnFlag::N,
                "R" => ReturnFlag::R,
                other => unreachable!("TPC-H has no return flag {other}"),
            };
            let status = if line.l_linestatus == "F" { LineStatus::F } else { LineStatus::O };
            let (order, quantity) = (narrow(line.l_orderkey), narrow(line.l_quantity));
            let price = narrow(line.l_extendedprice.0);
            let (discount, tax) = (narrow(line.l_discount.0), narrow(line.l_tax.0));
            (order, quantity, price, discount, tax, flag, status, days(line.l_shipdate))
        });
        Lines {
            order: column(&rows, |row| row.0),
            quantity: column(&rows, |row| row.1),
            price: column(&rows, |row| row.2),
            discount: column(&rows, |row| row.3),
            tax: column(&rows, |row| row.4),
            flag: column(&rows, |row| row.5),
            status: column(&rows, |row| row.6),
            shipped: column(&rows, |row| row.7),
        }
    }

    /// What `keep` takes from each row of a table.
    fn rows<'a, G: IntoIterator, R: Send>(
        &'a self,
        generator: fn(f64, i32, i32, &'a Distributions, &'a TextPool) -> G,
        keep: impl Fn(G::Item) -> R + Sync,
    ) -> Vec<R> {
        let part = |part| generator(self.factor, part, self.parts, self.words, &self.text);
        (1..=self.parts).into_par_iter().flat_map_iter(|i| part(i).into_iter().map(&keep)).collect()
    }
}

fn column<R: Sync, T: Send>(rows: &[R], field: impl Fn(&R) -> T + Send + Sync) -> Vec<T> {
    rows.par_iter().map(field).collect()
}

fn narrow<T: TryFrom<i64>>(value: i64) -> T {
    T::try_from(value).unwrap_or_else(|_| panic!("{value} is outside the specification's range"))
}

fn days(date: TPCHDate) -> Date {
    narrow(date.into_inner().into())
}

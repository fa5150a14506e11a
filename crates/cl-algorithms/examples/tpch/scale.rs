//! The scale factor, and the range in which every sum and key fits its type.

use std::str::FromStr;

// The ranges of the specification. A part's price in cents is
// `90000 + key / 10 % 20001 + 100 * (key % 1000)`, and a quarter of the order keys are used.
const ORDERS_PER_SCALE: u64 = 1_500_000;
const MOST_LINES_PER_SCALE: u64 = 7 * ORDERS_PER_SCALE;
const ORDER_KEYS_PER_SCALE: u64 = 4 * ORDERS_PER_SCALE;
const SUPPLIERS_PER_SCALE: f64 = 10_000.0;
const MOST_QUANTITY: u64 = 50;
const MOST_LINE_PRICE: u64 = MOST_QUANTITY * (90_000 + 20_000 + 100 * 999);
const MOST_TAX_PERCENT: u64 = 8;

/// The most that a line adds to any sum: the tax of query 1, on a price without discount.
const MOST_TERM: u64 = MOST_LINE_PRICE * 100 * MOST_TAX_PERCENT;
const LARGEST: u64 = u64::MAX / (MOST_TERM * MOST_LINES_PER_SCALE);

// Prices and keys have 32 bits, and orders have the largest keys.
const _: () = assert!(MOST_LINE_PRICE <= u32::MAX as u64);
const _: () = assert!(LARGEST * ORDER_KEYS_PER_SCALE <= u32::MAX as u64);

/// A scale factor at which the data can be generated, and nothing can overflow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale(f64);

impl Scale {
    /// The one for which the TPC publishes answers.
    pub(crate) const PUBLISHED: Self = Self(1.0);

    pub(crate) fn factor(self) -> f64 {
        self.0
    }
}

impl FromStr for Scale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let factor = text.trim().parse().unwrap_or(f64::NAN);
        let problem = if factor.is_nan() {
            "is not a number"
        } else if factor <= 0.0 {
            "is not positive"
        } else if factor * SUPPLIERS_PER_SCALE < 1.0 {
            "is too small to have a supplier"
        } else if factor > LARGEST as f64 {
            "could overflow the 64-bit sums of query 1"
        } else {
            return Ok(Self(factor));
        };
        let smallest = SUPPLIERS_PER_SCALE.recip();
        Err(format!("the scale {text:?} {problem}: give one from {smallest} to {LARGEST}"))
    }
}

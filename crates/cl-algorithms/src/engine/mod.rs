//! The few tuned kernels that carry every algorithm.
//!
//! An engine declares its kernels, and is a [`Planner`](crate::plan::Planner) of their launches. It
//! passes its sequences and closures on as `dyn Stage`, so it is compiled once, not for each closure.

mod boxes;
pub(crate) mod by_key;
pub(crate) mod concatenate;
pub(crate) mod expand;
pub(crate) mod find;
pub(crate) mod hash;
pub(crate) mod histogram;
pub(crate) mod lines;
pub(crate) mod map;
pub(crate) mod merge;
pub(crate) mod radix;
mod ranks;
pub(crate) mod reduce;
pub(crate) mod scan;
pub(crate) mod scatter;
pub(crate) mod search;
pub(crate) mod segments;
pub(crate) mod select;
pub(crate) mod shortlist;
mod strips;
mod totals;

use crate::plan::prelude::*;

c_names!(Key, Value);

/// Past this many items, their tiles might be too many for [`numbered`].
const MOST_NUMBERED_ITEMS: u64 = 1 << 38;

/// What `small_division.cl` divides by. The product of the number and `divisor` must be below 2^31.
fn reciprocal(divisor: usize) -> u32 {
    (1usize << 31).div_ceil(divisor) as u32
}

/// A count of groups or blocks that a kernel holds in 32 bits. Only a hand-made policy of a few items,
/// over billions of them, could need more.
fn numbered(count: usize) -> usize {
    assert!(u32::try_from(count).is_ok(), "the policy's tiles are too small for so many items");
    count
}

/// What a program knows of a sequence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Items {
    ty: ItemType,
    filtered: bool,
    source_bytes: usize,
}

impl Items {
    fn of<S: Sequence>() -> Self {
        Self { ty: ItemType::of::<S::Item>(), filtered: S::FILTERED, source_bytes: S::SOURCE_BYTES }
    }

    /// Defines `Item` and `FILTERED`.
    fn define(self, generator: &mut Generator) {
        Item::define(generator, self.ty);
        generator.define("FILTERED", u8::from(self.filtered));
    }
}

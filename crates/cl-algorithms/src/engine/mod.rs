//! The few tuned kernels that carry every algorithm.
//!
//! An engine declares its kernels, and is a [`Planner`](crate::plan::Planner) of their launches. It
//! passes its sequences and closures on as `dyn Stage`, so it is compiled once, not for each closure.

pub(crate) mod by_key;
pub(crate) mod concatenate;
pub(crate) mod expand;
pub(crate) mod find;
pub(crate) mod hash;
pub(crate) mod histogram;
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

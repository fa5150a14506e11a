//! The few tuned kernels that carry every algorithm, and what launches them.
//!
//! An engine describes its program as a [`Blueprint`], opens a [`Call`], and launches. Engines take
//! their sequences and closures as `dyn Stage`, so they are compiled once, not for each closure.

mod board;
pub(crate) mod by_key;
mod call;
pub(crate) mod find;
pub(crate) mod histogram;
mod layout;
pub(crate) mod map;
pub(crate) mod merge;
mod program;
pub(crate) mod radix;
pub(crate) mod reduce;
pub(crate) mod rehearsal;
mod rounding;
pub(crate) mod scan;
pub(crate) mod scatter;
pub(crate) mod search;
pub(crate) mod segments;
pub(crate) mod select;
mod share;
pub(crate) mod shortlist;
pub(crate) mod sink;
mod totals;

pub(crate) use call::{Call, Place};
pub(crate) use layout::{Chunks, Layout, Shape};
pub(crate) use program::Blueprint;

use crate::Sequence;
use crate::codegen::{Generator, Stage};
use cl_core::internal::{Block, Type};
use cl_core::{Queue, Result, Value};

/// What an engine needs to know of a type.
#[derive(Clone, Copy)]
pub(crate) struct ItemType {
    pub(crate) bytes: usize,
    describe: fn() -> Type,
}

impl ItemType {
    pub(crate) fn of<T: Value>() -> Self {
        Self { bytes: size_of::<T>().max(1), describe: T::device_type }
    }

    /// Makes `alias` a C name for the type.
    pub(crate) fn declare(self, generator: &mut Generator, alias: &str) {
        let name = generator.type_name(&(self.describe)());
        generator.append(format_args!("typedef {name} {alias};"));
    }
}

/// A sequence, without its type.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) stage: &'a dyn Stage,
    pub(crate) queue: &'a Queue,
    /// The number of positions, kept or not.
    pub(crate) len: usize,
    pub(crate) item: ItemType,
    pub(crate) filtered: bool,
    pub(crate) source_bytes: usize,
}

impl<'a> Input<'a> {
    pub(crate) fn of<S: Sequence>(sequence: &'a S) -> Self {
        Self {
            stage: sequence,
            queue: sequence.queue(),
            len: sequence.positions(),
            item: ItemType::of::<S::Item>(),
            filtered: S::FILTERED,
            source_bytes: S::SOURCE_BYTES,
        }
    }

    /// Defines `Item` and `FILTERED`.
    pub(crate) fn declare(self, generator: &mut Generator) {
        self.item.declare(generator, "Item");
        generator.define("FILTERED", u8::from(self.filtered));
    }
}

/// Whether positions need 64 bits. Half the range of 32 leaves room for a tile's overhang.
pub(crate) fn is_wide(len: usize) -> bool {
    len >= 1 << 31
}

/// The size of `Index`.
pub(crate) fn index_bytes(wide: bool) -> usize {
    if wide { 8 } else { 4 }
}

/// Defines `Index`, and makes it the type that scans add up.
pub(crate) fn declare_index(generator: &mut Generator, wide: bool) {
    generator.append(if wide { "typedef ulong Index;" } else { "typedef uint Index;" });
    generator.define("WIDE_INDEX", u8::from(wide));
    generator.append(cl_kernels::algorithms::INDEX_SUM);
}

/// Pooled memory that only kernels look at.
pub(crate) fn scratch(queue: &Queue, len: usize, item_bytes: usize) -> Result<Block> {
    // SAFETY: a block has no way to be read but as an argument of an unsafe launch.
    Ok(unsafe { queue.uninitialized::<u8>(len.saturating_mul(item_bytes))? }.into_block())
}

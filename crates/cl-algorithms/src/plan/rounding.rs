//! How totals of floats stay accurate. Each addition can lose a part in 2^24 of an `f32` total, so
//! no item may pass through more than a few thousand of them.

use super::types::ItemType;
use crate::codegen::Generator;
use crate::policy::{Engine, Strategy};
use cl_core::internal::{Scalar, Type};

/// The most that are added one after another: items into a block, and blocks or tiles into a chunk.
const CHAIN: usize = 1 << 10;
/// Enough items to pay for starting a work-group on a CPU.
const SHORT_CHUNK: usize = 4 * CHAIN;
/// The most items that stay one chunk, and so one launch. At worst they lose 0.098%.
const LONE_CHUNK: usize = 16 * CHAIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rounding {
    /// The totals hold no float.
    Exact,
    /// A group adds each tile up as a tree, and a chunk has few tiles.
    InTiles,
    /// One work-item totals each block from nothing, and a chunk has few blocks. A scan then takes
    /// twice the operations, which only bare floats get for free.
    InBlocks,
    /// One work-item goes straight through its chunk, which is short.
    InShortChunks,
}

impl Rounding {
    pub(super) fn new(engine: Engine, strategy: Strategy, total: Option<ItemType>) -> Self {
        let total = total.map(|total| (total.describe)()).filter(Type::holds_floats);
        match (total, strategy, engine) {
            (None, ..) => Self::Exact,
            (Some(Type::Scalar(Scalar::F32 | Scalar::F64)), Strategy::Cpu, Engine::Scan) => {
                Self::InBlocks
            }
            (_, Strategy::Cpu, Engine::Scan) => Self::InShortChunks,
            (_, Strategy::Cpu, _) => Self::InBlocks,
            _ => Self::InTiles,
        }
    }

    /// The length of the chunks of `len` items: whole tiles, and as near to `wanted` as is accurate.
    pub(super) fn chunk(self, wanted: usize, len: usize, tile: usize) -> usize {
        // Past CHAIN chunks, their number and their length grow alike.
        let few = |unit: usize| wanted.div_ceil(unit).min(CHAIN.max((len / unit).isqrt())) * unit;
        match self {
            Self::InTiles => few(tile),
            Self::InBlocks => few(CHAIN),
            Self::InShortChunks if len > LONE_CHUNK => wanted.min(SHORT_CHUNK.max(len >> 22)),
            Self::InShortChunks | Self::Exact => wanted.next_multiple_of(tile),
        }
    }

    pub(super) fn declare(self, generator: &mut Generator) {
        generator.define("ROUNDS", u8::from(self != Self::Exact));
        generator.define("IN_BLOCKS", u8::from(self == Self::InBlocks));
        generator.define("CHAIN", CHAIN);
    }
}

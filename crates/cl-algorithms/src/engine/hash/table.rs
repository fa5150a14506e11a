//! The kind and the size of a table in local memory.

use super::{Hash, LARGEST_ROW};
use crate::SortKey;
use crate::closure::{Operation, Plain};
use crate::plan::prelude::*;
use cl_core::{Device, Feature};

/// The kernels keep the number of a slot in 16 bits, and that of a place in 15.
const MOST_PLACES: usize = (1 << 15) - 2;
const FEWEST_PLACES: usize = 16;
/// A work-item has a bit for each.
const MOST_FRONTS: usize = 32;
/// For a table's single words, and the gaps between its arrays.
const SLACK: usize = 128;

c_names!(Code);

/// How the table of `hash_atomic.cl` holds a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Atomics {
    code_bytes: usize,
    words: [Word; LARGEST_ROW / 4],
}

/// What becomes of a word of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Word {
    /// Padding, or the high word of a sum.
    Skipped,
    Added,
    AddedWithTheNext,
    /// The greatest is kept, once these bits are inverted.
    Greatest(u32),
}

impl Atomics {
    /// `None` if the key or the operator needs the table of `hash_rounds.cl`.
    pub(super) fn of<K: SortKey>(device: Device, operator: Option<Vec<Plain>>) -> Option<Self> {
        let code_bytes = match K::CODE_BITS {
            ..=32 => 4,
            33..=64 if device.supports(Feature::Int64Atomics) => 8,
            _ => return None,
        };
        let mut words = [Word::Skipped; _];
        for Plain { offset, scalar, operation } in operator? {
            let sign = u32::from(scalar.is_signed_integer()) << 31;
            words[offset / 4] = match (operation, scalar.bits()) {
                _ if scalar.is_float() => return None,
                (Operation::Add, 32) => Word::Added,
                (Operation::Add, 64) if cfg!(target_endian = "little") => Word::AddedWithTheNext,
                (Operation::Max, 32) => Word::Greatest(sign),
                (Operation::Min, 32) => Word::Greatest(!sign),
                _ => return None,
            };
        }
        Some(Self { code_bytes, words })
    }

    fn define(self, generator: &mut Generator, value: ItemType) {
        Code::define(generator, ItemType::unsigned(self.code_bytes));
        generator.define("CODE_BITS", 8 * self.code_bytes);
        let describe = |word: &Word| match *word {
            Word::Skipped => "{SKIPPED, 0}".into(),
            Word::Added => "{ADDED, 0}".into(),
            Word::AddedWithTheNext => "{ADDED_WITH_THE_NEXT, 0}".into(),
            Word::Greatest(flip) => format!("{{GREATEST, {flip}u}}"),
        };
        let words = Vec::from_iter(self.words[..value.bytes / 4].iter().map(describe));
        generator.define("WORD_RULES", words.join(", "));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table {
    slots: usize,
    /// Where groups lie.
    places: usize,
    /// The first groups, of which each work-item has its own total.
    fronts: usize,
    /// The most groups that it takes.
    pub(super) limit: usize,
    pub(super) bytes: usize,
}

impl Table {
    /// The largest that fits in `room`, unless that is uselessly small.
    pub(super) fn new(hash: Hash, room: usize, group: usize) -> Self {
        let room = room.saturating_sub(SLACK);
        if let Some(Atomics { code_bytes, .. }) = hash.atomics {
            let each = code_bytes + hash.value.bytes;
            let slots = (room / each).clamp(FEWEST_PLACES, MOST_PLACES);
            let (limit, bytes) = (slots - slots / 16, slots * each + SLACK);
            return Self { slots, places: slots, fronts: 0, limit, bytes };
        }
        // Two places have their tickets, and 7/2 slots of 2 bytes.
        let (two, front) = (2 * (hash.listed_bytes() + 4) + 7, group * hash.value.bytes);
        // The fronts leave a place for each row of the longest run, and some to spare.
        let spare = room.saturating_sub(group * 33 / 16 * two).min(room * 4 / 7);
        let fronts = if hash.splits { 0 } else { (spare / front).min(MOST_FRONTS) };
        let places = ((room - fronts * front) * 2 / two).clamp(FEWEST_PLACES, MOST_PLACES);
        let (limit, bytes) = (places - places / 128, places * two / 2 + fronts * front + SLACK);
        Self { slots: places * 7 / 4, places, fronts, limit, bytes }
    }

    pub(super) fn define(self, hash: Hash, generator: &mut Generator) {
        generator.define("SLOTS", format_args!("{}u", self.slots));
        generator.define("PLACES", format_args!("{}u", self.places));
        generator.define("FRONTS", self.fronts);
        generator.define("ATOMIC", u8::from(hash.atomics.is_some()));
        hash.atomics.inspect(|atomics| atomics.define(generator, hash.value));
    }
}

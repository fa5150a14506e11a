//! What the program of a sort is made of.

use super::adaptive::Finish;
use super::passes::{COUNT_BITS, Columns, Order, Portion, Slot, Sort};
use super::{Column, KeyOrder};
use crate::engine::{Key, Value, ranks};
use crate::plan::prelude::*;
use cl_kernels::Backend;

/// Larger values go straight from one place in global memory to the next, as do those of more words.
const LARGEST_STAGED_VALUE: usize = 32;
const MOST_STAGED_WORDS: usize = 8;
/// The most keys that one group merges.
const MOST_MERGED: usize = 2048;

c_names!(ValueWord);

/// What the host knows of the length.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Known {
    Exactly,
    /// Exactly, and too short to fill a GPU.
    Short,
    /// Exactly, and long enough that `radix_finish.cl` packs keys and origins.
    Long,
    SmallBound,
    LargeBound,
}

impl Known {
    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::Exactly | Self::Short | Self::Long)
    }

    /// The size of a tile, in percent of the policy's.
    fn percent(self) -> usize {
        match self {
            Self::Exactly | Self::Long => 100,
            // Small tiles spread so few keys over more of the device.
            Self::Short | Self::SmallBound => 34,
            // A loop over tiles leaves fewer registers for their keys.
            Self::LargeBound => 75,
        }
    }
}

/// One program serves all keys and values of the same sizes in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Radix {
    pub(super) key: usize,
    /// 0 without values.
    pub(super) value: usize,
    /// Values are moved as words of this size.
    pub(super) word: usize,
    pub(super) index: ItemType,
    /// Whether the keys are `f64`, which `radix_spread.cl` treats apart.
    pub(super) doubles: bool,
    /// Whether the values are to be the places that the keys start at.
    pub(super) numbers: bool,
    pub(super) length: Known,
}

impl Radix {
    /// The bytes of a key in local memory, with the place that its value came from.
    pub(super) fn traced_key(self) -> usize {
        self.key + if self.value > 0 { 2 } else { 0 }
    }

    /// The bytes of a key and its place in `radix_ranks.cl`.
    pub(super) fn ranked_bytes(self) -> usize {
        2 * self.key.max(4)
    }

    /// The most keys that `radix_few.cl` takes.
    pub(super) fn few(self, layout: &Layout) -> usize {
        let fitting = layout.local_room / (2 * self.traced_key());
        1 << MOST_MERGED.min(8 * layout.group).min(fitting).max(4).ilog2()
    }

    pub(super) fn stages_values(self) -> bool {
        (1..=LARGEST_STAGED_VALUE.min(MOST_STAGED_WORDS * self.word)).contains(&self.value)
    }

    /// Whether the first pass makes up the values. Otherwise a kernel of its own writes them.
    pub(super) fn is_numbered(self, layout: &Layout) -> bool {
        self.numbers && self.length.is_exact() && layout.strategy != Strategy::Cpu
    }

    /// The largest item that goes through local memory.
    fn staged(self) -> usize {
        if self.stages_values() { self.key.max(self.value) } else { self.key }
    }

    /// The passes that a whole key takes.
    pub(super) fn most_passes(self, layout: &Layout) -> usize {
        (8 * self.key).div_ceil(layout.digit_bits as usize)
    }

    fn value_word(self) -> ItemType {
        if self.word == 16 {
            ItemType::of::<cl_core::vector::Uint4>()
        } else {
            ItemType::unsigned(self.word)
        }
    }

    pub(super) fn value_words(self) -> Record {
        let word = ValueWord::like(self.value_word());
        record!(Value { words: word.array(self.value / word.bytes) })
    }
}

impl Planner for Radix {
    /// The last says whether the sorted keys are wanted.
    type Job<'a> = (Column<'a>, Option<Column<'a>>, &'a KeyOrder, bool);

    fn shape(self) -> (Engine, Shape) {
        let engine = if self.value > 0 { Engine::SortPairs } else { Engine::SortKeys };
        let shape = Shape { percent: self.length.percent(), ..Shape::single(self.staged()) };
        let percent = match (self.staged(), self.length) {
            // Each sub-group has a counter for every digit. With few keys in a tile, fewer
            // work-items that fill all of local memory spend less of their time on those.
            (9.., Known::Short) => 84,
            (9.., _) => shape.percent * 11 / 8,
            // These take more registers than their bytes, and a unit would hold only one large group.
            (_, Known::Exactly) if self.value == 1 || self.value > 0 && self.key <= 2 => 88,
            // Packed keys are sorted in stretches, which would leave half of a large group idle.
            (_, Known::Long) => 88,
            _ => return (engine, shape),
        };
        (engine, Shape { percent, largest_group: 256, ..shape })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let (digits, index) = (1 << layout.digit_bits, self.index.bytes);
        let tables = if matches_by_ballot(layout) { 1 } else { 2 };
        let ranking = tables * layout.group / layout.lanes * digits * 4;
        let tile = ranking.max(layout.tile() * self.staged()) + digits * index;
        let split = if self.value == 0 { (2 * digits + 2) * 4 } else { 0 };
        // `radix_at_once.cl` has these in the place of a tile.
        let merged =
            if self.length.is_exact() { 0 } else { 2 * self.few(layout) * self.traced_key() };
        let tile = tile.max(merged).max(self.most_passes(layout) * digits * 4);
        let ranked =
            if layout.has_fences { ranks::local_bytes(layout, self.ranked_bytes()) } else { 0 };
        ranked.max(tile + split + layout.group_scan_bytes(index))
    }

    /// It lets three groups of a key sort share a compute unit, which gains a fifth over two.
    fn register_cap(self, layout: &Layout, kernels: &[&Declaration]) -> Option<u32> {
        let is_for_few_keys = |files: &[_]| {
            matches!(
                files,
                &[Source::RadixFew
                    | Source::RadixRanks
                    | Source::RadixRuns
                    | Source::RadixTile
                    | Source::RadixAtOnce]
            )
        };
        let suits = (self.value, self.length, layout.strategy)
            == (0, Known::Exactly, Strategy::SinglePass)
            && !kernels.iter().all(|kernel| is_for_few_keys(kernel.sources));
        suits.then_some(56)
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        Key::define(generator, ItemType::unsigned(self.key));
        Index::define(generator, self.index);
        if self.value > self.value_word().bytes {
            ValueWord::define(generator, self.value_word());
            self.value_words().define(generator);
        } else {
            Value::define(generator, self.value_word());
        }
        generator.define("HAS_VALUES", u8::from(self.value > 0));
        generator.define("NUMBERED", u8::from(self.is_numbered(layout)));
        Columns::define(generator);
        Order::define(generator);
        if layout.strategy == Strategy::Cpu {
            return super::cpu::define(generator, layout);
        }
        generator.define("STAGE_VALUES", u8::from(self.stages_values()));
        generator.define("MOST_COPIES", if layout.local_room >= 42 << 10 { 16 } else { 4 });
        generator.define("WIDE_INDEX", u8::from(self.index.bytes == 8));
        generator.define("KEYS", layout.runs);
        generator.define("DIGIT_BITS", layout.digit_bits);
        generator.define("DIGITS", format_args!("{}u", 1 << layout.digit_bits));
        generator.define("MATCH_BY_BALLOT", u8::from(matches_by_ballot(layout)));
        generator.define("KEY_BYTES", self.key);
        ranks::define(generator, layout, self.ranked_bytes());
        generator.define("FEW", self.few(layout));
        generator.define("COUNT_BITS", COUNT_BITS);
        Finish::define(generator, self, layout);
        Slot::define(generator);
        Portion::define(generator);
    }

    fn plan<'a>(
        self,
        layout: &Layout,
        (keys, values, order, keeps_keys): Self::Job<'a>,
    ) -> Plan<'a> {
        Sort { keeps_keys, ..Sort::new(self, layout, keys, values, order) }.plan()
    }
}

/// Without real sub-groups, eight ballots a key would cost sixteen barriers.
fn matches_by_ballot(layout: &Layout) -> bool {
    layout.backend != Backend::Emulated
}

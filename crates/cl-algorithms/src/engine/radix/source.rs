//! The source of a sort's program, and the local memory that it takes.

use super::adaptive::Finish;
use crate::codegen::Generator;
use crate::engine::{ItemType, Layout, declare_index, index_bytes};
use crate::policy::Strategy;
use cl_kernels::{Backend, algorithms as source};

/// Larger values go straight from one place in global memory to the next.
const LARGEST_STAGED_VALUE: usize = 8;

/// What a program depends on. Sizes are in bytes.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub(super) key: usize,
    pub(super) value: usize,
    pub(super) wide: bool,
    /// Whether the keys are `f64`, which `radix_spread.cl` treats apart.
    pub(super) doubles: bool,
}

impl Sizes {
    pub(super) fn variant(self) -> u64 {
        let flags = usize::from(self.doubles) << 1 | usize::from(self.wide);
        (self.value << 6 | self.key << 2 | flags) as u64
    }

    /// The most keys that `radix_few.cl` takes.
    pub(super) fn few(self, layout: &Layout) -> usize {
        let item_bytes = self.key + if self.value > 0 { 2 } else { 0 };
        let worthwhile = layout.tile() * self.key / 16;
        1 << worthwhile.min(layout.local_room / (2 * item_bytes)).max(4).ilog2()
    }

    pub(super) fn stages_values(self) -> bool {
        (1..=LARGEST_STAGED_VALUE).contains(&self.value)
    }

    /// The largest item that goes through local memory.
    pub(super) fn staged(self) -> usize {
        if self.stages_values() { self.key.max(self.value) } else { self.key }
    }

    pub(super) fn local_bytes(self, layout: &Layout) -> usize {
        let (digits, index) = (1 << layout.digit_bits, index_bytes(self.wide));
        let tables = if matches_by_ballot(layout) { 1 } else { 2 };
        let ranking = tables * layout.group / layout.lanes * digits * 4;
        let tile = ranking.max(layout.tile() * self.staged()) + digits * index;
        let split = if self.value == 0 { (2 * digits + 2) * 4 } else { 0 };
        tile + split + layout.group_scan_bytes(index)
    }

    pub(super) fn write(self, generator: &mut Generator, layout: &Layout) {
        unsigned(self.key).declare(generator, "Key");
        if self.value > 0 {
            // Values are moved as the widest words that their size is a multiple of.
            let word = 1 << (self.value | 8).trailing_zeros();
            unsigned(word).declare(generator, "ValueWord");
            generator.define("VALUE_WORDS", self.value / word);
        }
        generator.define("STAGE_VALUES", u8::from(self.stages_values()));
        generator.define("MOST_COPIES", if layout.local_room >= 42 << 10 { 8 } else { 2 });
        generator.define("KEYS", layout.runs);
        generator.define("DIGIT_BITS", layout.digit_bits);
        generator.define("MATCH_BY_BALLOT", u8::from(matches_by_ballot(layout)));
        generator.define("FEW", self.few(layout));
        let finish = Finish::new(self, layout);
        generator.define("ADAPTIVE", u8::from(finish.is_some()));
        generator.define("SPLITS", u8::from(finish.is_some() && self.value == 0));
        generator.define("SPREADS", u8::from(finish.is_some() && self.doubles));
        finish.inspect(|finish| finish.define(generator));
        declare_index(generator, self.wide);
        let tiles = [
            source::GROUP_SCAN,
            source::RADIX_FEW,
            source::RADIX_SPREAD,
            source::RADIX_PLAN,
            source::RADIX_TILE,
            source::RADIX_SPLIT,
            source::RADIX_COUNT,
            source::RADIX_FINISH,
        ];
        let (shared, own): (&[_], &[_]) = match layout.strategy {
            Strategy::Cpu => (&[], &[source::RADIX_CPU]),
            Strategy::Portable => (&tiles, &[source::RADIX_PORTABLE]),
            Strategy::SinglePass => (&tiles, &[source::COHERENT, source::RADIX_ONESWEEP]),
        };
        [source::RADIX_KEYS]
            .iter()
            .chain(shared)
            .chain(own)
            .for_each(|part| generator.append(part));
    }
}

/// Without real sub-groups, eight ballots a key would cost sixteen barriers.
fn matches_by_ballot(layout: &Layout) -> bool {
    layout.backend != Backend::Emulated
}

fn unsigned(bytes: usize) -> ItemType {
    match bytes {
        1 => ItemType::of::<u8>(),
        2 => ItemType::of::<u16>(),
        4 => ItemType::of::<u32>(),
        _ => ItemType::of::<u64>(),
    }
}

//! The launches of a sort, for each strategy.

use super::adaptive::{Finish, Schedule};
use super::program::Radix;
use super::{Column, KeyOrder};
use crate::engine::{Key, Value};
use crate::plan::prelude::*;

/// Tables take at most this share of the bytes that are sorted.
const TABLE_SHARE: usize = 20;
/// The bits for a count in a word that the tiles of a sweep publish.
pub(super) const COUNT_BITS: u32 = 29;
/// Rows that a short sort may have past that share, within the 64 KiB that the documentation adds.
const SPARE_ROWS: usize = 48;
/// The counts of this many tiles are too few to be worth more launches.
const FEW_TILES: usize = 16;

groups! {
    /// The values are null if there are none.
    Columns { keys: Pointer<Key>, values: Pointer<Value> };
    /// One program serves unsigned, signed and float keys in both directions.
    Order {
        /// The bits to invert in every key.
        flip: Narrowed<Key>,
        /// Those to invert as well if the top bit is set, which never include that bit itself.
        negative_flip: Narrowed<Key>,
        /// A kernel ends at once if a length on the device is no more than this.
        most_skipped: u32,
    } then SKIP_IF_SORTED;
    /// A pass that the host has queued, and that the schedule, if there is one, may not need.
    Slot { order: Order, low_bit: u32, high_bit: u32, schedule: Memory<Schedule>, number: u32 };
    /// The part of a pass that one sweep takes: `len` keys, of `count` parts that start `stride` apart.
    Portion { len: u32, number: u32, count: u32, stride: u32 } then FIT_PORTION;
}

kernels! {
    sort_one_tile(data: Columns, spare: Columns, length: Length, slot: Slot) in RadixTile;
    number_values(data: Columns, chunks: Chunks) in RadixKeys;
    fill_by_counts(data: Columns, chunks: Chunks, order: Order, totals: Memory<Index>) in RadixFill;
    copy_back(from: Columns, to: Columns, chunks: Chunks, order: Order) in RadixKeys;

    count_chunks(from: Columns, chunks: Chunks, slot: Slot, counts: Memory<Index>) in RadixPortable;
    scan_counts(chunks: Chunks, slot: Slot, counts: Memory<Index>) in RadixPortable;
    move_chunks(from: Columns, to: Columns, chunks: Chunks, slot: Slot, counts: Memory<Index>)
        in RadixPortable;

    start_digits(order: Order, totals: Memory<Index>) in RadixOnesweep;
    sweep(from: Columns, to: Columns, portion: Portion, slot: Slot, starts: Memory<Index>, counts: Memory<u32>)
        in RadixOnesweep;
    sort_at_once(data: Columns, spare: Columns, length: Length, slot: Slot, most_left: u32,
        published: Published, totals: Memory<u32>, counts: Memory<u32>) in RadixAtOnce;
}

/// A plan in the making.
pub(super) struct Sort<'a, 'l> {
    pub(super) plan: Plan<'a>,
    pub(super) radix: Radix,
    pub(super) layout: &'l Layout,
    pub(super) len: usize,
    pub(super) data: Columns,
    pub(super) spare: Columns,
    pub(super) keeps_keys: bool,
    /// The first.
    pub(super) slot: Slot,
    /// With a schedule, its last step and the totals of all digits.
    pub(super) adaptive: Option<(Finish, Memory<Index>)>,
}

impl<'a, 'l> Sort<'a, 'l> {
    pub(super) fn new(
        radix: Radix,
        layout: &'l Layout,
        keys: Column<'a>,
        values: Option<Column<'a>>,
        KeyOrder { key, descending, bits }: &KeyOrder,
    ) -> Self {
        let (mut plan, len) = (Plan::default(), keys.len());
        let mut data = Columns { keys: plan.bytes(keys.bytes, radix.key), values: Pointer::NULL };
        let room = len.next_multiple_of(radix.run_len(layout, len).unwrap_or(1));
        let spare_keys = plan.scratch(room, Key::like(ItemType::unsigned(radix.key)));
        let mut spare = Columns { keys: spare_keys.from(0), ..data };
        if let Some(values) = values {
            data.values = plan.bytes(values.bytes, radix.value);
            spare.values = plan.scratch(len, radix.value_words().ty()).from(0);
        }
        let sign = 1u64 << (key.bits() - 1);
        let ascending = if key.is_float() || key.is_signed_integer() { sign } else { 0 };
        let flip = if *descending { !ascending } else { ascending }.into();
        let negative_flip = if key.is_float() { sign - 1 } else { 0 }.into();
        let (order, schedule) = (Order { flip, negative_flip, most_skipped: 1 }, Memory::NULL);
        let slot = Slot { order, low_bit: bits.start, high_bit: bits.end, schedule, number: 0 };
        Self { plan, radix, layout, len, data, spare, keeps_keys: true, slot, adaptive: None }
    }

    pub(super) fn plan(mut self) -> Plan<'a> {
        let Self { radix, layout, len, data, .. } = self;
        if radix.numbers && !radix.is_numbered(layout) {
            let chunks = layout.chunks(len);
            self.plan.launch(chunks.count, number_values { data, chunks });
        }
        if layout.strategy == Strategy::Cpu {
            self.on_a_cpu();
        } else if !self.sort_if_short() {
            self.by_digits();
        }
        self.plan
    }

    fn by_digits(&mut self) {
        let Self { radix, layout, len, data, slot, .. } = *self;
        let is_one_digit = radix.most_passes(layout) == 1 && self.takes_whole_keys();
        // Its tasks are numbered in 32 bits.
        let fits_one_launch = len < 1 << COUNT_BITS && len / layout.tile() < 1 << 24;
        let most_tiles = self.table_rows(UINT.array(1 << layout.digit_bits)) + SPARE_ROWS;
        let is_short = (layout.tile() + 1..self.least_that_fills().min(most_tiles * layout.tile()))
            .contains(&len);
        if is_one_digit && radix.value == 0 && radix.index.bytes == 4 {
            let (chunks, totals) = (layout.chunks(len), self.count_digits(Memory::NULL, 0));
            return self
                .plan
                .launch(chunks.count, fill_by_counts { data, chunks, order: slot.order, totals });
        } else if (layout.has_device_length || is_short) && layout.has_fences && fits_one_launch {
            return self.at_once();
        } else if radix.is_numbered(layout) && self.pass_count() % 2 == 1 {
            // The first pass reads no values, so the last can write the caller's.
            std::mem::swap(&mut self.data.values, &mut self.spare.values);
        }
        let Self { data, spare, .. } = *self;
        if len <= layout.tile() {
            self.plan.launch(1, sort_one_tile { data, spare, length: Length(len), slot });
        } else if layout.strategy == Strategy::SinglePass || layout.looks_back {
            self.onesweep();
        } else {
            self.portable();
        }
        self.bring_back();
    }

    fn portable(&mut self) {
        let (digits, index) = (1 << self.layout.digit_bits, Index::like(self.radix.index));
        let chunks = self.chunks_with_rows(index.array(digits));
        let counts = self.plan.scratch((chunks.count + 1) * digits, index);
        self.schedule(Memory::NULL, 0);
        self.passes(self.pass_count(), |plan, from, to, slot| {
            plan.launch(chunks.count, count_chunks { from, chunks, slot, counts });
            plan.launch(digits, scan_counts { chunks, slot, counts });
            plan.launch(chunks.count, move_chunks { from, to, chunks, slot, counts });
        });
    }

    fn onesweep(&mut self) {
        let (digits, tile) = (1 << self.layout.digit_bits, self.layout.tile());
        let most_tiles = self.table_rows(UINT.array(digits)).max(FEW_TILES);
        let most_tiles = most_tiles.min(((1 << COUNT_BITS) - 1) / tile);
        let tiles = self.len.div_ceil(tile).div_ceil(self.len.div_ceil(tile * most_tiles));
        let counts = self.plan.scratch((tiles + 1) * digits, UINT);
        self.schedule(counts, tiles + 1);
        self.sweeps(tiles, counts, self.pass_count());
    }

    /// One launch. If the bound is worth a schedule, its head comes first, for lengths that are too.
    fn at_once(&mut self) {
        let Self { radix, layout, len, data, spare, slot, .. } = *self;
        let (digits, tiles) = (1 << layout.digit_bits, len.div_ceil(layout.tile()));
        let counts = self.plan.scratch((tiles + 1) * digits, UINT);
        let most_left = self.least_that_fills().min(len) as u32;
        self.slot.order.most_skipped = most_left;
        self.schedule(counts, tiles + 1);
        if self.adaptive.is_some() {
            self.sweeps(tiles, counts, 0);
        }
        let totals = self.plan.scratch(radix.most_passes(layout) * (digits + 1), UINT);
        let (length, slot) = (Length(len), Slot { schedule: self.slot.schedule, ..slot });
        let published = self.plan.published(0, UINT);
        let all = sort_at_once { data, spare, length, slot, most_left, published, totals, counts };
        self.plan.launch(layout.groups_for(tiles), all);
    }

    /// Passes that go in portions of `tiles`, each of which has a row of `counts`.
    fn sweeps(&mut self, tiles: usize, counts: Memory<u32>, tail_slots: usize) {
        let Self { layout, len, .. } = *self;
        let (starts, rows) = match self.adaptive {
            Some((_, totals)) => (totals, self.radix.counted_rows(layout)),
            None => (self.count_digits(counts, tiles + 1), self.pass_count()),
        };
        self.plan.launch(rows, start_digits { order: self.slot.order, totals: starts });
        let stride = tiles * layout.tile();
        let count = len.div_ceil(stride) as u32;
        self.passes(tail_slots, |plan, Columns { keys, values }, to, slot| {
            for (number, start) in (0..count).zip((0..).step_by(stride)) {
                let from = Columns { keys: keys.skip(start), values: values.skip(start) };
                let len = stride.min(len - start);
                let portion = Portion { len: len as u32, number, count, stride: stride as u32 };
                let groups = layout.groups_for(len.div_ceil(layout.tile()));
                plan.launch(groups, sweep { from, to, portion, slot, starts, counts });
            }
        });
    }

    /// Has `pass` move the items to and fro: for each slot of the head, if any, and then of the tail.
    fn passes(&mut self, tail_slots: usize, pass: impl Fn(&mut Plan<'a>, Columns, Columns, Slot)) {
        let head_slots = self.adaptive.map_or(0, |_| self.radix.head_slots(self.layout));
        let (mut from, mut to) = (self.data, self.spare);
        for number in 0..head_slots + tail_slots {
            if number > 0 || !self.split_bare_keys() {
                pass(&mut self.plan, from, to, Slot { number: number as u32, ..self.slot });
            }
            if number + 1 == head_slots {
                self.finish_buckets();
            }
            (from, to) = (to, from);
        }
    }

    /// An odd number of passes ends in `spare`.
    fn bring_back(&mut self) {
        let Self { radix, len, data: to, spare: from, slot: Slot { order, .. }, .. } = *self;
        if self.pass_count().is_multiple_of(2) || radix.is_numbered(self.layout) {
            return;
        } else if self.layout.has_device_length {
            let chunks = self.layout.chunks(len);
            return self.plan.launch(chunks.count, copy_back { from, to, chunks, order });
        }
        if self.keeps_keys {
            self.plan.copy(from.keys, to.keys, len, radix.key);
        }
        if radix.value > 0 {
            self.plan.copy(from.values, to.values, len, radix.value);
        }
    }

    pub(super) fn takes_whole_keys(&self) -> bool {
        self.slot.high_bit - self.slot.low_bit == 8 * self.radix.key as u32
    }

    /// The length from which the tiles fill the device.
    pub(super) fn least_that_fills(&self) -> usize {
        2 * self.layout.compute_units * self.layout.tile()
    }

    fn pass_count(&self) -> usize {
        (self.slot.high_bit - self.slot.low_bit).div_ceil(self.layout.digit_bits) as usize
    }

    /// The most rows that a table may have.
    fn table_rows(&self, row: CType) -> usize {
        (self.len * (self.radix.key + self.radix.value) / TABLE_SHARE / row.bytes).max(1)
    }

    pub(super) fn chunks_with_rows(&self, row: CType) -> Chunks {
        self.layout.chunks_up_to(self.len, self.table_rows(row))
    }
}

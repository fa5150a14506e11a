//! The counts of all digits, and the schedule that the device makes from them; see `radix_pass.cl`.

use super::passes::{Columns, Order, Slot, Sort};
use super::program::Radix;
use crate::plan::prelude::*;

/// The table of totals has a row for each digit, and two for the highest digits of a spread. These
/// rows of `radix_onesweep.cl` follow, and then those of `radix_split.cl`.
const SWEEP_ROWS: usize = 2;
const SPLIT_ROWS: usize = 3;
/// The 65,536 buckets of 2^28 even keys hold 4,096 each, give or take 64.
const LARGEST_SEGMENT: usize = 4608;
/// The most that a work-item holds of a segment's values.
const HELD_VALUE_BYTES: usize = 192;

c_names!(Spread, Schedule);

kernels! {
    choose_spread(data: Columns, length: Length, order: Order, margin: u32, schedule: Memory<Schedule>)
        in RadixSpread;
    count_all_digits(from: Columns, chunks: Chunks, slot: Slot, totals: Memory<Index>,
        counts: Memory<u32>, rows: u32) in RadixCount;
    make_schedule(length: Length, slot: Slot, totals: Memory<Index>) in RadixSchedule;
    split(from: Columns, to: Columns, chunks: Chunks, slot: Slot, totals: Memory<Index>) in RadixSplit;
    cut_segments(data: Columns, length: Length, order: Order, schedule: Memory<Schedule>,
        segments: Memory<[u32; 2]>) in RadixFinish;
    sort_segments(all: Columns, length: Length, order: Order, schedule: Memory<Schedule>,
        segments: Memory<[u32; 2]>) in RadixFinish;
}

/// `low..high` is a range in fixed point, and keys outside it go to its ends. `scale` is 2^48 over its
/// length, or 0 if positions are the codes.
fn spread() -> Record {
    record!(Spread { top_exponent: UINT, low: INT, high: INT, scale: UINT })
}

impl Radix {
    /// `head_digit` is the head's lowest; its others are next to it. `failed` says that some bucket or
    /// bin was too large, or none was made, so the tail must run. `effort` was spent on large bins.
    fn schedule(self, layout: &Layout) -> Record {
        record!(Schedule {
            spread: spread().ty(),
            head_len: UINT,
            tail_len: UINT,
            head_digit: UINT,
            failed: UINT,
            effort: UINT,
            tail_digits: UCHAR.array(self.most_passes(layout)),
        })
    }

    pub(super) fn head_slots(self, layout: &Layout) -> usize {
        // Under a bound, more would make a short sort wait for launches that do nothing.
        (self.most_passes(layout) / 4 * 2).min(if self.length.is_exact() { usize::MAX } else { 2 })
    }

    pub(super) fn counted_rows(self, layout: &Layout) -> usize {
        let spreads = self.doubles && Finish::new(self, layout).is_some();
        self.most_passes(layout) + 2 * usize::from(spreads)
    }
}

/// The sizes of the last step, which sorts segments in local memory.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    segment: usize,
    bin_bits: u32,
}

impl Finish {
    /// `None` where keys are too short to gain, or positions or values too large.
    fn new(radix: Radix, layout: &Layout) -> Option<Self> {
        let suits = radix.key >= 4
            && radix.index.bytes == 4
            && (radix.value == 0 || radix.stages_values())
            && layout.digit_bits.is_power_of_two();
        let each = 24.min(HELD_VALUE_BYTES / radix.value.max(1));
        let wanted = LARGEST_SEGMENT.min(3 * layout.tile()).min(each * layout.group);
        let bin_bits = if radix.value > 0 { wanted * 4 / radix.key } else { wanted }.max(2).ilog2();
        let bin_words = (1usize << bin_bits) / 2 + 1;
        let bin_words = bin_words.next_multiple_of(bin_words.div_ceil(layout.group) | 1);
        let fixed = bin_words * 4 + layout.group_scan_bytes(4);
        let segment = wanted.min(layout.local_room.saturating_sub(fixed) / radix.traced_key());
        (suits && segment > 0).then_some(Self { segment, bin_bits })
    }

    /// Defines all that a schedule needs, whether or not there can be one.
    pub(super) fn define(generator: &mut Generator, radix: Radix, layout: &Layout) {
        spread().define(generator);
        radix.schedule(layout).define(generator);
        let (finish, rows) = (Self::new(radix, layout), radix.counted_rows(layout));
        generator.define("MOST_PASSES", format_args!("{}u", radix.most_passes(layout)));
        generator.define("HEAD_SLOTS", format_args!("{}u", radix.head_slots(layout)));
        generator.define("COUNTED_ROWS", format_args!("{rows}u"));
        generator.define("SPLIT_ROW", format_args!("{}u", rows + SWEEP_ROWS));
        generator.define("ADAPTIVE", u8::from(finish.is_some()));
        generator.define("SPLITS", u8::from(finish.is_some() && radix.value == 0));
        generator.define("SPREADS", u8::from(finish.is_some() && radix.doubles));
        if let Some(finish) = finish {
            generator.define("SEGMENT", finish.segment);
            generator.define("WINDOW", finish.window());
            generator.define("BIN_BITS", finish.bin_bits);
            // Picking narrow values out of global memory would take longer than all the rest.
            let room = layout.local_room.saturating_sub(layout.group_scan_bytes(4));
            let fits = (1..=8).contains(&radix.value) && finish.segment * radix.value <= room;
            generator.define("PICKS_STAGED_VALUES", u8::from(fits));
        }
    }

    /// Leaves room for the part of a small bucket that sticks out.
    fn window(self) -> usize {
        (self.segment * 7 / 8).max(1)
    }
}

impl Sort<'_, '_> {
    /// Makes a schedule, if one is worth its launches: for whole keys that fill the device. It then
    /// counts the digits, and so clears `counts`.
    pub(super) fn schedule(&mut self, counts: Memory<u32>, rows: usize) {
        let Self { radix, layout, len, data, slot: Slot { order, .. }, .. } = *self;
        let is_worth_it = len >= self.least_that_fills() && self.takes_whole_keys();
        let Some(finish) = Finish::new(radix, layout).filter(|_| is_worth_it) else { return };
        let (length, schedule) = (Length(len), self.plan.scratch(1, radix.schedule(layout).ty()));
        self.slot.schedule = schedule;
        if radix.doubles {
            // A wide margin takes in the tails that a sample misses, but leaves buckets unused.
            let capacity = finish.segment << (2 * layout.digit_bits);
            let margin = if len <= capacity / 4 { 4 } else { 1024 };
            self.plan.launch(1, choose_spread { data, length, order, margin, schedule });
        }
        let totals = self.count_digits(counts, rows);
        self.plan.launch(1, make_schedule { length, slot: self.slot, totals });
        self.adaptive = Some((finish, totals));
    }

    /// Counts every digit into a table of totals. It also clears so many `rows` of `counts`.
    pub(super) fn count_digits(&mut self, counts: Memory<u32>, rows: usize) -> Memory<Index> {
        let Self { radix, layout, data: from, slot, .. } = *self;
        let own = SWEEP_ROWS + if slot.schedule.is_null() { 0 } else { SPLIT_ROWS };
        let words = (radix.counted_rows(layout) + own) << layout.digit_bits;
        let totals = self.plan.zeroed(words, Index::like(radix.index));
        let (chunks, rows) = (layout.chunks(self.len), rows as u32);
        let kernel = count_all_digits { from, chunks, slot, totals, counts, rows };
        self.plan.launch(chunks.count, kernel);
        totals
    }

    /// Takes the first slot, if there is a schedule and no values.
    pub(super) fn split_bare_keys(&mut self) -> bool {
        let Some((_, totals)) = self.adaptive.filter(|_| self.radix.value == 0) else {
            return false;
        };
        let (from, to, slot, chunks) =
            (self.data, self.spare, self.slot, self.layout.chunks(self.len));
        self.plan.launch(chunks.count, split { from, to, chunks, slot, totals });
        true
    }

    /// With a schedule, sorts the buckets that the head's passes left.
    pub(super) fn finish_buckets(&mut self) {
        let Self { layout, len, data, slot: Slot { order, schedule, .. }, .. } = *self;
        let Some((finish, _)) = self.adaptive else { return };
        let (length, windows) = (Length(len), len.div_ceil(finish.window()));
        let segments = self.plan.scratch(2 * windows, CType::number::<[u32; 2]>());
        self.plan.launch(
            layout.groups_over(windows),
            cut_segments { data, length, order, schedule, segments },
        );
        let kernel = sort_segments { all: data, length, order, schedule, segments };
        self.plan.launch(layout.groups_for(2 * windows), kernel);
    }
}

//! The launches of `radix_plan.cl` and `radix_finish.cl`.

use super::{Sizes, Sort};
use crate::codegen::Generator;
use crate::engine::{Layout, scratch};
use crate::policy::Strategy;
use cl_core::internal::Block;
use cl_core::{Arg, Result};

/// More than the size of `Plan`.
const PLAN_BYTES: usize = 128;
/// The 65,536 buckets of 2^28 even keys hold 4,096 each, give or take 64.
const LARGEST_SEGMENT: usize = 4608;

/// The sizes of the last step, which sorts segments in local memory.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    segment: usize,
    bin_bits: u32,
}

impl Finish {
    /// `None` where keys are too short to gain, or positions or values too large.
    pub(super) fn new(sizes: Sizes, layout: &Layout) -> Option<Self> {
        let suits = sizes.key >= 4
            && !sizes.wide
            && (sizes.value == 0 || sizes.stages_values())
            && layout.digit_bits.is_power_of_two()
            && layout.strategy != Strategy::Cpu;
        let item_bytes = sizes.key + if sizes.value > 0 { 2 } else { 0 };
        let wanted = LARGEST_SEGMENT.min(3 * layout.tile()).min(24 * layout.group);
        let bin_bits = (wanted * 4 / sizes.key).max(2).ilog2();
        let bin_words = layout.group * (((1usize << bin_bits) / 2 + 1).div_ceil(layout.group) | 1);
        let fixed = bin_words * 4 + layout.group_scan_bytes(4);
        let segment = wanted.min(layout.local_room.saturating_sub(fixed) / item_bytes);
        (suits && segment > 0).then_some(Self { segment, bin_bits })
    }

    pub(super) fn define(self, generator: &mut Generator) {
        generator.define("SEGMENT", self.segment);
        generator.define("WINDOW", self.window());
        generator.define("BIN_BITS", self.bin_bits);
    }

    /// Leaves room for the part of a small bucket that sticks out.
    fn window(self) -> usize {
        (self.segment * 7 / 8).max(1)
    }
}

/// Which passes run. Only the device ever reads it.
pub(super) struct Plan {
    pub(super) memory: Block,
    finish: Finish,
}

impl Sort<'_> {
    /// The finish, if a plan is worth its launches: for whole keys that fill the device.
    pub(super) fn adaptive(&self) -> Option<Finish> {
        let layout = self.call.layout();
        let whole_key = self.order.bits == (0..self.order.key.bits());
        let large = self.len / layout.tile() >= 2 * self.call.queue().device().compute_units();
        Finish::new(self.sizes, layout).filter(|_| whole_key && large)
    }

    /// Counts every digit into a table with a row for each, and `spare_rows` more. It also clears
    /// `board`, which has `board_words`.
    pub(super) fn count_all_digits(
        &self,
        spare_rows: usize,
        board: Option<(&Block, usize)>,
    ) -> Result<Block> {
        let Sort { call, len, .. } = *self;
        let row_bytes = self.index_bytes() << call.layout().digit_bits;
        let totals = call.queue().zeroed::<u8>((self.most_passes() + spare_rows) * row_bytes)?;
        let totals = totals.into_block();
        let chunks = call.layout().chunks(len);
        let sizes = [len, chunks.len].map(|size| Arg::value(size as u64));
        let args = self.data.args(0).chain(sizes).chain(self.order_args()).chain([
            Arg::value(self.order.bits.start),
            Arg::value(self.key_mask()),
            call.arg(&totals),
            board.map_or(Arg::null(), |(memory, _)| call.arg(memory)),
            Arg::value(board.map_or(0, |(_, words)| words as u32)),
        ]);
        // SAFETY: the data holds `len` items, and the tables have the sizes that the kernel expects.
        unsafe { call.launch("count_all_digits", chunks.count, args)? };
        Ok(totals)
    }

    /// `totals` are those of `count_all_digits`.
    pub(super) fn plan(&self, finish: Finish, totals: &Block) -> Result<Plan> {
        let memory = scratch(self.call.queue(), 1, PLAN_BYTES)?;
        let args = [Arg::value(self.len as u32), self.call.arg(totals), self.call.arg(&memory)];
        // SAFETY: there is a row of totals for each digit, and room for the plan.
        unsafe { self.call.launch("make_plan", 1, args)? };
        Ok(Plan { memory, finish })
    }

    /// Sorts the buckets that the head's passes left.
    pub(super) fn finish(&self, plan: &Plan) -> Result<()> {
        let Sort { call, len, .. } = *self;
        let windows = len.div_ceil(plan.finish.window());
        let segments = scratch(call.queue(), 2 * windows, 8)?;
        let args = || {
            let data = self.data.args(0).chain([Arg::value(len as u32)]);
            data.chain(self.order_args()).chain([call.arg(&plan.memory), call.arg(&segments)])
        };
        // SAFETY: the first kernel writes two segments for each window. They lie inside the data,
        // do not overlap, and fit in a group, because the keys are in order by their high digits.
        unsafe {
            call.launch("cut_segments", windows.div_ceil(call.layout().group), args())?;
            call.launch("sort_segments", 2 * windows, args())
        }
    }
}

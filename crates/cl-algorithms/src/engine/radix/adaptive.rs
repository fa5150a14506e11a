//! The launches of `radix_count.cl`, and of the kernels that only a sort with a plan has.

use super::{Sizes, Sort};
use crate::codegen::Generator;
use crate::engine::{Layout, scratch};
use crate::policy::Strategy;
use cl_core::internal::Block;
use cl_core::{Arg, Result};

/// More than the size of `Plan`.
const PLAN_BYTES: usize = 128;
/// Rows of totals behind those that are counted; see `radix_plan.cl`.
const SWEEP_ROWS: usize = 2;
const SPLIT_ROWS: usize = 3;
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
        let bin_bits = if sizes.value > 0 { wanted * 4 / sizes.key } else { wanted }.max(2).ilog2();
        let bin_words = (1usize << bin_bits) / 2 + 1;
        let bin_words = bin_words.next_multiple_of(bin_words.div_ceil(layout.group) | 1);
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
    pub(super) totals: Block,
    finish: Finish,
}

impl Sort<'_> {
    /// Makes a plan, if one is worth its launches: for whole keys that fill the device. It then
    /// clears `board` too, as [`count_all_digits`](Self::count_all_digits) does.
    pub(super) fn plan(&self, board: Option<(&Block, usize)>) -> Result<Option<Plan>> {
        let Sort { call, len, .. } = *self;
        let large = len / call.layout().tile() >= 2 * call.queue().device().compute_units();
        let finish = Finish::new(self.sizes, call.layout());
        let Some(finish) = finish.filter(|_| large && self.takes_whole_keys()) else {
            return Ok(None);
        };
        let memory = scratch(call.queue(), 1, PLAN_BYTES)?;
        if self.sizes.doubles {
            self.choose_spread(finish, &memory)?;
        }
        let totals = self.count_all_digits(Some(&memory), board)?;
        let args = [Arg::value(len as u32), call.arg(&totals), call.arg(&memory)];
        // SAFETY: the totals have all their rows, and there is room for the plan.
        unsafe { call.launch("make_plan", 1, args)? };
        Ok(Some(Plan { memory, totals, finish }))
    }

    fn choose_spread(&self, finish: Finish, plan: &Block) -> Result<()> {
        let Sort { call, len, .. } = *self;
        // A wide margin takes in the tails that a sample misses, but leaves buckets unused.
        let capacity = finish.segment << (2 * call.layout().digit_bits);
        let margin: u32 = if len <= capacity / 4 { 4 } else { 1024 };
        let args = self.data.args(0).chain([Arg::value(len as u32)]).chain(self.order_args());
        // SAFETY: the data holds `len` keys, and a plan starts with a spread.
        unsafe { call.launch("choose_spread", 1, args.chain([Arg::value(margin), call.arg(plan)])) }
    }

    /// A row for each digit of a whole key, and for doubles two for the spread.
    pub(super) fn counted_rows(&self) -> usize {
        self.most_passes() + if self.sizes.doubles { 2 } else { 0 }
    }

    /// Counts every digit into a table of totals. It also clears `board`, which has the given number
    /// of words.
    pub(super) fn count_all_digits(
        &self,
        plan: Option<&Block>,
        board: Option<(&Block, usize)>,
    ) -> Result<Block> {
        let Sort { call, len, .. } = *self;
        let row_bytes = self.index_bytes() << call.layout().digit_bits;
        let rows = self.counted_rows() + SWEEP_ROWS + plan.map_or(0, |_| SPLIT_ROWS);
        let totals = call.queue().zeroed::<u8>(rows * row_bytes)?.into_block();
        let chunks = call.layout().chunks(len);
        let sizes = [len, chunks.len].map(|size| Arg::value(size as u64));
        let args = self.data.args(0).chain(sizes).chain(self.order_args()).chain([
            Arg::value(self.order.bits.start),
            Arg::value(self.key_mask()),
            plan.map_or(Arg::null(), |plan| call.arg(plan)),
            call.arg(&totals),
            board.map_or(Arg::null(), |(memory, _)| call.arg(memory)),
            Arg::value(board.map_or(0, |(_, words)| words as u32)),
        ]);
        // SAFETY: the data holds `len` items, and the tables have the sizes that the kernel expects.
        unsafe { call.launch("count_all_digits", chunks.count, args)? };
        Ok(totals)
    }

    /// The head's first pass over bare keys. `pass` has its `PASS_PARAMETERS`.
    pub(super) fn split(&self, plan: &Plan, pass: &[Arg<'_>]) -> Result<()> {
        let Sort { call, len, .. } = *self;
        let chunks = call.layout().chunks(len);
        let sizes = [len, chunks.len].map(|size| Arg::value(size as u32));
        let args = self.data.args(0).chain(self.spare.args(0)).chain(sizes);
        let args = args.chain(pass.iter().cloned()).chain([call.arg(&plan.totals)]);
        // SAFETY: both sides hold `len` keys, and the digits' ranges were counted
        // from these very keys, so every place is below `len`.
        unsafe { call.launch("split", chunks.count, args) }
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
        // do not overlap, and fit in a group, because the keys are in order by their buckets.
        unsafe {
            call.launch("cut_segments", windows.div_ceil(call.layout().group), args())?;
            call.launch("sort_segments", 2 * windows, args())
        }
    }
}

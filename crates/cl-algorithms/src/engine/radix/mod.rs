//! Stable radix sort of numbers, with or without values.
//!
//! Scratch is one copy of the keys and values, and at most 5% more. A program depends only on the
//! sizes of the key and the value.

mod adaptive;
mod cpu;
mod onesweep;
mod portable;

use self::adaptive::{Finish, Plan};
use super::{
    Blueprint, Call, ItemType, Layout, Shape, declare_index, index_bytes, is_wide, scratch,
};
use crate::codegen::Generator;
use crate::policy::{Engine, Strategy};
use cl_core::internal::{Block, Scalar};
use cl_core::{Arg, Element, Error, Queue, Result, Slice, SliceMut};
use cl_kernels::{Backend, algorithms as source};
use std::ops::Range;

/// Larger values go straight from one place in global memory to the next.
const LARGEST_STAGED_VALUE: usize = 8;
/// Tables take at most this share of the bytes that are sorted.
const TABLE_SHARE: usize = 20;

/// How keys are ordered.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) key: Scalar,
    pub(crate) descending: bool,
    /// The bits that count, of the key as an unsigned number of the same order.
    pub(crate) bits: Range<u32>,
}

/// A slice that is sorted, without its type.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    queue: &'a Queue,
    block: &'a Block,
    start: usize,
    len: usize,
    bytes: usize,
}

impl<'a> Column<'a> {
    pub(crate) fn of<T: Element>(slice: SliceMut<'a, T>) -> Self {
        let slice = slice.into_slice();
        let (block, start) = slice.location();
        Self { queue: slice.queue(), block, start, len: slice.len(), bytes: size_of::<T>() }
    }

    fn as_bytes(self) -> Slice<'a, u8> {
        let (start, end) = (self.start * self.bytes, (self.start + self.len) * self.bytes);
        // SAFETY: the block holds these bytes, and they are only ever copied on the device.
        unsafe { Slice::from_block(self.queue, self.block, end) }.slice(start..)
    }
}

/// The keys, and the values if there are any.
#[derive(Clone, Copy)]
struct Columns<'a>(Column<'a>, Option<Column<'a>>);

impl<'a> Columns<'a> {
    fn iter(self) -> impl Iterator<Item = Column<'a>> {
        [self.0].into_iter().chain(self.1)
    }

    /// The `COLUMN_PARAMETERS`, from item `skip` on.
    fn args(self, skip: usize) -> impl Iterator<Item = Arg<'a>> {
        self.iter().flat_map(move |column| {
            [Arg::block(column.queue, column.block), Arg::value((column.start + skip) as u64)]
        })
    }
}

/// A sort whose program and scratch are ready.
struct Sort<'a> {
    call: &'a Call<'a>,
    data: Columns<'a>,
    spare: Columns<'a>,
    order: &'a Order,
    sizes: Sizes,
    len: usize,
}

/// Sorts `keys`, which are of the type `order.key`, and moves `values` with them.
pub(crate) fn run(keys: Column<'_>, values: Option<Column<'_>>, order: &Order) -> Result<()> {
    let Column { queue, len, .. } = keys;
    let _span = tracing::debug_span!("radix_sort", len).entered();
    assert!(keys.bytes * 8 == order.key.bits() as usize && order.bits.end <= order.key.bits());
    match values {
        Some(values) if values.len != len => {
            return Err(Error::LengthMismatch { left: len, right: values.len });
        }
        Some(values) if values.queue != queue => return Err(Error::QueueMismatch),
        _ if len < 2 || order.bits.is_empty() => return Ok(()),
        _ => {}
    }

    let sizes = Sizes { key: keys.bytes, value: values.map_or(0, |v| v.bytes), wide: is_wide(len) };
    let blueprint = Blueprint {
        engine: if values.is_some() { Engine::SortPairs } else { Engine::SortKeys },
        stages: &[],
        variant: (sizes.value << 5 | sizes.key << 1) as u64 | u64::from(sizes.wide),
        shape: Shape::single(sizes.staged()),
        local_bytes: &|layout| sizes.local_bytes(layout),
        write: &|generator, layout| sizes.write(generator, layout),
    };
    let call = Call::open(queue, &blueprint, 0)?;
    let spare_keys = scratch(queue, len, sizes.key)?;
    let spare_values = values.map(|_| scratch(queue, len, sizes.value)).transpose()?;
    let spare = Columns(
        Column { block: &spare_keys, start: 0, ..keys },
        values.zip(spare_values.as_ref()).map(|(values, block)| Column {
            block,
            start: 0,
            ..values
        }),
    );
    let sort = Sort { call: &call, data: Columns(keys, values), spare, order, sizes, len };
    match call.layout().strategy {
        Strategy::Cpu => cpu::run(&sort),
        _ if len <= call.layout().tile() => sort.one_tile(),
        Strategy::Portable => portable::run(&sort),
        Strategy::SinglePass => onesweep::run(&sort),
    }
}

impl<'a> Sort<'a> {
    /// The `ORDER_PARAMETERS`.
    fn order_args(&self) -> [Arg<'a>; 2] {
        let Order { key, descending, .. } = *self.order;
        let sign = 1u64 << (key.bits() - 1);
        let ascending = if key.is_float() || key.is_signed_integer() { sign } else { 0 };
        let flip = if descending { !ascending } else { ascending };
        [flip, if key.is_float() { sign - 1 } else { 0 }].map(Arg::value)
    }

    /// As many low bits as are sorted.
    fn key_mask(&self) -> u64 {
        u64::MAX >> (64 - self.order.bits.len())
    }

    fn pass_count(&self) -> usize {
        self.order.bits.len().div_ceil(self.call.layout().digit_bits as usize)
    }

    /// The passes that a whole key takes.
    fn most_passes(&self) -> usize {
        self.order.key.bits().div_ceil(self.call.layout().digit_bits) as usize
    }

    /// The most rows of `row_bytes` that a table may have.
    fn table_rows(&self, row_bytes: usize) -> usize {
        let bytes: usize = self.data.iter().map(|column| column.bytes * self.len).sum();
        (bytes / TABLE_SHARE / row_bytes).max(1)
    }

    fn index_bytes(&self) -> usize {
        index_bytes(is_wide(self.len))
    }

    /// Calls `pass` for each slot, with its source, target and `PASS_PARAMETERS`, and leaves the
    /// result in `data`.
    fn passes(
        &self,
        plan: Option<&Plan>,
        pass: impl Fn(Columns<'_>, Columns<'_>, &[Arg<'_>]) -> Result<()>,
    ) -> Result<()> {
        let head_slots = if plan.is_some() { self.most_passes() / 4 * 2 } else { 0 };
        let (mut from, mut to) = (self.data, self.spare);
        for slot in 0..head_slots + self.pass_count() {
            if let Some(plan) = plan.filter(|_| slot == head_slots) {
                self.finish(plan)?;
            }
            let [flip, negative_flip] = self.order_args();
            let [low, high] = [self.order.bits.start, self.order.bits.end].map(Arg::value);
            let plan = plan.map_or(Arg::null(), |plan| self.call.arg(&plan.memory));
            pass(from, to, &[flip, negative_flip, low, high, plan, Arg::value(slot as u32)])?;
            (from, to) = (to, from);
        }
        self.bring_back()
    }

    /// The whole sort in one launch, for at most a tile of keys.
    fn one_tile(&self) -> Result<()> {
        let columns = self.data.args(0).chain(self.spare.args(0));
        let bits = [self.order.bits.start, self.order.bits.end].map(Arg::value);
        let args = columns.chain([Arg::value(self.len as u32)]).chain(self.order_args());
        // SAFETY: both sides hold `len` items, which one group can rank.
        unsafe { self.call.launch("sort_one_tile", 1, args.chain(bits))? };
        self.bring_back()
    }

    /// An odd number of passes ends in `spare`.
    fn bring_back(&self) -> Result<()> {
        if self.pass_count() % 2 == 1 {
            for (from, to) in self.spare.iter().zip(self.data.iter()) {
                // SAFETY: the caller's slices are borrowed exclusively, and get their own items.
                unsafe { to.as_bytes().assume_exclusive() }.copy_from(from.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// What a program depends on. Sizes are in bytes.
#[derive(Clone, Copy)]
struct Sizes {
    key: usize,
    value: usize,
    wide: bool,
}

impl Sizes {
    fn stages_values(self) -> bool {
        (1..=LARGEST_STAGED_VALUE).contains(&self.value)
    }

    /// The largest item that goes through local memory.
    fn staged(self) -> usize {
        if self.stages_values() { self.key.max(self.value) } else { self.key }
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let (digits, index) = (1 << layout.digit_bits, index_bytes(self.wide));
        let tables = if matches_by_ballot(layout) { 1 } else { 2 };
        let ranking = tables * layout.group / layout.lanes * digits * 4;
        let tile = ranking.max(layout.tile() * self.staged()) + digits * index;
        tile + layout.group_scan_bytes(index)
    }

    fn write(self, generator: &mut Generator, layout: &Layout) {
        unsigned(self.key).declare(generator, "Key");
        if self.value > 0 {
            // Values are moved as the widest words that their size is a multiple of.
            let word = 1 << (self.value | 8).trailing_zeros();
            unsigned(word).declare(generator, "ValueWord");
            generator.define("VALUE_WORDS", self.value / word);
        }
        generator.define("STAGE_VALUES", u8::from(self.stages_values()));
        generator.define("MOST_COPIES", if layout.local_room >= 32 << 10 { 8 } else { 2 });
        generator.define("KEYS", layout.runs);
        generator.define("DIGIT_BITS", layout.digit_bits);
        generator.define("MATCH_BY_BALLOT", u8::from(matches_by_ballot(layout)));
        let finish = Finish::new(self, layout);
        generator.define("ADAPTIVE", u8::from(finish.is_some()));
        finish.inspect(|finish| finish.define(generator));
        declare_index(generator, self.wide);
        let tiles =
            [source::GROUP_SCAN, source::RADIX_PLAN, source::RADIX_TILE, source::RADIX_FINISH];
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

//! Stable radix sort of numbers, with or without values.
//!
//! Scratch is one copy of the keys and values, and at most 5% more. A program depends only on the
//! sizes of the key and the value, and on whether the keys are `f64`.

mod adaptive;
mod cpu;
mod onesweep;
mod portable;
mod source;

use self::adaptive::Plan;
use self::source::Sizes;
use super::{Blueprint, Call, Shape, index_bytes, is_wide, scratch};
use crate::policy::{Engine, Strategy};
use cl_core::internal::{Block, Scalar};
use cl_core::{Arg, Element, Error, Queue, Result, Slice, SliceMut};
use std::ops::Range;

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

    let sizes = Sizes {
        key: keys.bytes,
        value: values.map_or(0, |v| v.bytes),
        wide: is_wide(len),
        doubles: order.key.is_float() && keys.bytes == 8,
    };
    let blueprint = Blueprint {
        engine: if values.is_some() { Engine::SortPairs } else { Engine::SortKeys },
        stages: &[],
        variant: sizes.variant(),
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
        _ if len <= sizes.few(call.layout()) && sort.takes_whole_keys() => sort.few(),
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

    fn takes_whole_keys(&self) -> bool {
        self.order.bits == (0..self.order.key.bits())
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
            let memory = plan.map_or(Arg::null(), |plan| self.call.arg(&plan.memory));
            let args = [flip, negative_flip, low, high, memory, Arg::value(slot as u32)];
            match plan {
                Some(plan) if slot == 0 && self.sizes.value == 0 => self.split(plan, &args)?,
                _ => pass(from, to, &args)?,
            }
            (from, to) = (to, from);
        }
        self.bring_back()
    }

    /// Both sides, the length and the order.
    fn one_launch_args(&self) -> impl Iterator<Item = Arg<'a>> {
        let columns = self.data.args(0).chain(self.spare.args(0));
        columns.chain([Arg::value(self.len as u32)]).chain(self.order_args())
    }

    /// The whole sort in one launch, by merging.
    fn few(&self) -> Result<()> {
        // SAFETY: both sides hold `len` items, which fit in the group's local memory.
        unsafe { self.call.launch("sort_few", 1, self.one_launch_args()) }
    }

    /// The whole sort in one launch, for at most a tile of keys.
    fn one_tile(&self) -> Result<()> {
        let bits = [self.order.bits.start, self.order.bits.end].map(Arg::value);
        // SAFETY: both sides hold `len` items, which one group can rank.
        unsafe { self.call.launch("sort_one_tile", 1, self.one_launch_args().chain(bits))? };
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

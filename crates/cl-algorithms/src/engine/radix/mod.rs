//! Stable radix sort of numbers, with or without values.
//!
//! Scratch is one copy of the keys and values, and tables: at most 5% and 64 KiB more.

mod adaptive;
mod cpu;
mod passes;
mod program;
mod short;

use self::program::{Known, Radix};
use crate::plan::prelude::*;
use crate::sequence::{DeviceLength, same_length};
use cl_core::DeviceKind;
use cl_core::internal::Scalar;
use std::ops::Range;

/// Up to this length, tiles are small.
const SHORT: usize = 1 << 18;
/// From this length on, the buckets of even keys are narrow enough to pack with their origins.
const LONG: usize = 1 << 26;

/// How keys are ordered.
#[derive(Clone, Debug)]
pub(crate) struct KeyOrder {
    pub(crate) key: Scalar,
    pub(crate) descending: bool,
    /// The bits that count, of the key as an unsigned number of the same order.
    pub(crate) bits: Range<u32>,
}

/// A slice that is sorted, without its type.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    bytes: Slice<'a, u8>,
    item_bytes: usize,
}

impl<'a> Column<'a> {
    pub(crate) fn of<T: Element>(slice: SliceMut<'a, T>) -> Self {
        // SAFETY: only kernels and copies read the bytes, and they move whole elements.
        Self { bytes: unsafe { slice.into_slice().bytes() }, item_bytes: size_of::<T>() }
    }

    fn len(self) -> usize {
        self.bytes.len() / self.item_bytes
    }
}

/// What moves with the keys.
#[derive(Clone, Copy)]
pub(crate) enum Values<'a> {
    None,
    Given(Column<'a>),
    /// As `Given`, but the keys are left in any order.
    Carried(Column<'a>),
    /// Unsigned numbers, which are not read. Each becomes the place that its key started at, and the
    /// keys are left in any order.
    Origins(Column<'a>),
}

impl<'a> Values<'a> {
    pub(crate) fn of<T: Element>(values: Option<SliceMut<'a, T>>) -> Self {
        values.map_or(Self::None, |values| Self::Given(Column::of(values)))
    }
}

/// Sorts `keys`, which are of the type `order.key`, and moves `values` with them. With a `length`,
/// it sorts only that many.
pub(crate) fn run(
    keys: Column<'_>,
    values: Values<'_>,
    order: &KeyOrder,
    length: Option<DeviceLength<'_>>,
) -> Result<()> {
    let keeps_keys = matches!(values, Values::None | Values::Given(_));
    let (values, numbers) = match values {
        Values::None => (None, false),
        Values::Given(values) | Values::Carried(values) => (Some(values), false),
        Values::Origins(values) => (Some(values), true),
    };
    let (queue, len, key) = (keys.bytes.queue(), keys.len(), keys.item_bytes);
    let _span = tracing::debug_span!("radix_sort", len).entered();
    assert!(key * 8 == order.key.bits() as usize && order.bits.end <= order.key.bits());
    assert!(!numbers || !order.bits.is_empty());
    same_length(len, values.map_or(len, Column::len))?;
    if values.is_some_and(|values| values.bytes.queue() != queue) {
        return Err(Error::QueueMismatch);
    } else if len == 0 || !numbers && (len == 1 || order.bits.is_empty()) {
        return Ok(());
    }
    let (value, doubles) = (values.map_or(0, |values| values.item_bytes), order.key == Scalar::F64);
    let is_gpu = queue.device().kind() == DeviceKind::Gpu;
    let known = match (length, len <= SHORT) {
        (Some(_), true) => Known::SmallBound,
        (Some(_), false) => Known::LargeBound,
        (None, true) if is_gpu => Known::Short,
        (None, false) if is_gpu && len >= LONG && key == 4 && (2..=4).contains(&value) => {
            Known::Long
        }
        (None, _) => Known::Exactly,
    };
    // A CPU's buffer may lie in the user's own memory, which need not suit wider words.
    let widest = if queue.device().kind() == DeviceKind::Cpu { 8 } else { 16 };
    let (word, index) = (1 << (value | widest).trailing_zeros(), ItemType::index(len));
    let planner = Radix { key, value, word, index, doubles, numbers, length: known };
    let length = length.as_ref().map(|length| (Role::Length, length as &dyn Stage));
    // SAFETY: both columns are borrowed exclusively and hold `len` items. Every place is worked out
    // from counts of these very keys, and so lies below the length.
    unsafe { planner.run(queue, length.as_slice(), (keys, values, order, keeps_keys)) }.map(drop)
}

//! Stable radix sort of numbers, with or without values.
//!
//! Scratch is one copy of the keys and values, and tables: at most 5% and 64 KiB more.

mod adaptive;
mod passes;
mod program;

use self::program::{Known, Radix};
use crate::plan::prelude::*;
use crate::sequence::{DeviceLength, same_length};
use cl_core::internal::Scalar;
use std::ops::Range;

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

/// Sorts `keys`, which are of the type `order.key`, and moves `values` with them. With a `length`,
/// it sorts only that many.
pub(crate) fn run(
    keys: Column<'_>,
    values: Option<Column<'_>>,
    order: &KeyOrder,
    length: Option<DeviceLength<'_>>,
) -> Result<()> {
    let (queue, len, key) = (keys.bytes.queue(), keys.len(), keys.item_bytes);
    let _span = tracing::debug_span!("radix_sort", len).entered();
    assert!(key * 8 == order.key.bits() as usize && order.bits.end <= order.key.bits());
    same_length(len, values.map_or(len, Column::len))?;
    if values.is_some_and(|values| values.bytes.queue() != queue) {
        return Err(Error::QueueMismatch);
    } else if len < 2 || order.bits.is_empty() {
        return Ok(());
    }
    let (value, doubles) = (values.map_or(0, |values| values.item_bytes), order.key == Scalar::F64);
    let bound = if len <= 1 << 18 { Known::SmallBound } else { Known::LargeBound };
    let known = length.map_or(Known::Exactly, |_| bound);
    let planner = Radix { key, value, index: ItemType::index(len), doubles, length: known };
    let length = length.as_ref().map(|length| (Role::Length, length as &dyn Stage));
    // SAFETY: both columns are borrowed exclusively and hold `len` items. Every place is worked out
    // from counts of these very keys, and so lies below the length.
    unsafe { planner.run(queue, length.as_slice(), (keys, values, order)) }.map(drop)
}

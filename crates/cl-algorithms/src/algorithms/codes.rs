//! Sorting keys of any shape through their codes, a word at a time.
//!
//! The branches on `const` blocks spare rustc the paths that a key type never takes.

use super::sort_by::with_items;
use super::wide_keys;
use crate::closure::{Body, Func, Integer, cl};
use crate::engine::radix::{self, Column, KeyOrder, Values};
use crate::sequence::{DeviceLength, Picked, same_length, same_queue};
use crate::{Collect, IndexedSequence, Iterate, Sequence, SortKey};
use cl_core::{Buffer, Element, Result, SliceMut};
use std::cmp::Ordering;
use std::ops::Range;

/// Larger values are moved once, after their positions were sorted, and not in every pass.
const LARGEST_CARRIED_VALUE: usize = 32;
/// From this length on, sorting positions as `u32` saves more than a launch that widens them costs.
const WORTH_NARROW_POSITIONS: usize = 1 << 18;

/// What holds a code, or a part of one.
pub(super) trait Word: Integer + SortKey {}

impl Word for u8 {}
impl Word for u16 {}
impl Word for u32 {}
impl Word for u64 {}

/// Returns what `$function` gives for the narrowest word that holds a code of `$key`, if one does.
macro_rules! return_if_a_word_fits {
    ($function:ident::<$key:ident> $arguments:tt) => {
        return_if_a_word_fits!($function, $key, $arguments, u8 u16 u32 u64)
    };
    ($function:ident, $key:ident, $arguments:tt, $($word:ident)*) => {
        $(if const { $key::CODE_BITS <= $word::BITS } {
            return $function::<$key, $word> $arguments;
        })else*
    };
}

/// How much of its slices a sort takes. Past that, the buffers in between are never written or read.
pub(crate) trait Extent: Copy {
    fn length(&self) -> Option<DeviceLength<'_>>;
    fn cut<S: IndexedSequence>(self, items: S) -> impl IndexedSequence<Item = S::Item>;
    fn copy<T: Element>(self, from: &Buffer<T>, to: SliceMut<'_, T>) -> Result<()>;
}

#[derive(Clone, Copy)]
pub(crate) struct Whole;

impl Extent for Whole {
    fn length(&self) -> Option<DeviceLength<'_>> {
        None
    }

    fn cut<S: IndexedSequence>(self, items: S) -> impl IndexedSequence<Item = S::Item> {
        items
    }

    fn copy<T: Element>(self, from: &Buffer<T>, mut to: SliceMut<'_, T>) -> Result<()> {
        to.copy_from(from)
    }
}

/// The slices are as long as its bound.
impl Extent for DeviceLength<'_> {
    fn length(&self) -> Option<DeviceLength<'_>> {
        self.word.map(|_| *self)
    }

    fn cut<S: IndexedSequence>(self, items: S) -> impl IndexedSequence<Item = S::Item> {
        DeviceLength::cut(self, items)
    }

    fn copy<T: Element>(self, from: &Buffer<T>, to: SliceMut<'_, T>) -> Result<()> {
        self.cut(from.iter()).collect_into(to).map(drop)
    }
}

/// A code that fits one word, inverted for a descending order.
fn encode<K: SortKey, W: Word>(descending: bool) -> Func<(K,), W, impl Body<(K,), W>> {
    let (code, flip) = (K::code(), W::cast_from(if descending { u64::MAX } else { 0 }));
    cl!(|key| W::cast_from(code(key, 0)) ^ flip)
}

/// The built-in order, or its reverse.
pub(super) fn in_order<K: SortKey>(
    descending: bool,
) -> Func<(K, K), Ordering, impl Body<(K, K), Ordering>> {
    let compare = K::compare();
    cl!(|a: K, b: K| if descending { compare(b, a) } else { compare(a, b) })
}

/// Sorts numbers by some of their bits.
pub(super) fn sort_bits<K: SortKey>(
    extent: impl Extent,
    keys: SliceMut<'_, K>,
    values: Values<'_>,
    bits: Range<u32>,
    descending: bool,
) -> Result<()> {
    let key = K::SCALAR.expect("only a number has bits to sort");
    radix::run(Column::of(keys), values, &KeyOrder { key, descending, bits }, extent.length())
}

/// Sorts `keys`, and `values` with them.
pub(crate) fn sort<K: SortKey, V: Element>(
    extent: impl Extent,
    keys: SliceMut<'_, K>,
    values: Option<SliceMut<'_, V>>,
    descending: bool,
) -> Result<()> {
    if const { K::SCALAR.is_some() } {
        let bits = 0..8 * size_of::<K>() as u32;
        return sort_bits(extent, keys, Values::of(values), bits, descending);
    }
    if let Some(values) = &values {
        same_length(keys.len(), values.len())?;
        same_queue(values.queue(), keys.queue())?;
    }
    return_if_a_word_fits!(sort_packed::<K>(extent, keys, Values::of(values), descending));
    if const { K::CODE_BITS > 64 }
        && values.is_none()
        && wide_keys::merges::<K>(keys.queue(), keys.len())?
    {
        return with_items(extent, keys, in_order(descending), |sorting| sorting.whole());
    }
    let order = argsort(extent, keys.iter(), descending)?;
    permute_pairs(extent, keys, values, &order)
}

fn sort_packed<K: SortKey, W: Word>(
    extent: impl Extent,
    keys: SliceMut<'_, K>,
    values: Values<'_>,
    descending: bool,
) -> Result<()> {
    let (codes, key) =
        (sorted_codes::<K, W>(extent, keys.iter(), values, descending)?, K::from_code());
    let flip = if descending { u64::MAX } else { 0 };
    let decode = cl!(|code: W| key(u64::cast_from(code) ^ flip));
    extent.cut(codes.iter().map(decode)).collect_into(keys).map(drop)
}

fn sorted_codes<K: SortKey, W: Word>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    values: Values<'_>,
    descending: bool,
) -> Result<Buffer<W>> {
    let mut codes = extent.cut(keys.map(encode(descending))).collect()?;
    // The bits above the code are the same in all, and whole words take the quicker ways.
    let bits = K::CODE_BITS.next_multiple_of(8).max(8);
    sort_bits(extent, codes.as_slice_mut(), values, 0..bits, false)?;
    Ok(codes)
}

/// Sorts `items` by the key of each.
pub(crate) fn sort_by_key<T: Element, K: SortKey>(
    extent: impl Extent,
    items: SliceMut<'_, T>,
    key: Func<(T,), K, impl Body<(T,), K>>,
    descending: bool,
) -> Result<()> {
    let items = items.into_slice();
    // SAFETY: the caller's borrow is exclusive, and every key is read before an item moves.
    sort_values(extent, items.iter().map(key), unsafe { items.assume_exclusive() }, descending)
}

/// Moves `values` as a stable sort would move `keys`, which may be computed from them.
pub(super) fn sort_values<K: SortKey, V: Element>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    values: SliceMut<'_, V>,
    descending: bool,
) -> Result<()> {
    if const { K::CODE_BITS > 64 || size_of::<V>() > LARGEST_CARRIED_VALUE } {
        return permute(extent, values, &argsort(extent, keys, descending)?);
    }
    carry(extent, keys, Values::Carried(Column::of(values)), descending)
}

/// For codes of at most 64 bits.
fn carry<K: SortKey>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    values: Values<'_>,
    descending: bool,
) -> Result<()> {
    return_if_a_word_fits!(carry_by::<K>(extent, keys, values, descending));
    unreachable!("a word holds the code")
}

fn carry_by<K: SortKey, W: Word>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    values: Values<'_>,
    descending: bool,
) -> Result<()> {
    sorted_codes::<K, W>(extent, keys, values, descending).map(drop)
}

pub(super) fn argsort<K: SortKey>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    descending: bool,
) -> Result<Buffer<usize>> {
    // SAFETY: `argsort_into` writes every element.
    let mut order = unsafe { keys.queue().uninitialized(keys.len())? };
    argsort_into(extent, keys, order.as_slice_mut(), descending)?;
    Ok(order)
}

/// `order` is as long as `keys`.
pub(super) fn argsort_into<K: SortKey>(
    extent: impl Extent,
    keys: impl IndexedSequence<Item = K>,
    order: SliceMut<'_, usize>,
    descending: bool,
) -> Result<()> {
    let len = keys.len();
    if const { K::CODE_BITS > 64 } {
        return wide_keys::argsort_into(extent, keys, order, descending);
    } else if K::CODE_BITS <= 16 || len < WORTH_NARROW_POSITIONS || u32::try_from(len).is_err() {
        return carry(extent, keys, Values::Origins(Column::of(order)), descending);
    }
    // SAFETY: the sort writes every element that is then read.
    let mut narrow = unsafe { keys.queue().uninitialized::<u32>(len)? };
    carry(extent, keys, Values::Origins(Column::of(narrow.as_slice_mut())), descending)?;
    extent.cut(narrow.iter().map(cl!(|position| position as usize))).collect_into(order).map(drop)
}

pub(super) fn permute_pairs<K: Element, V: Element>(
    extent: impl Extent,
    keys: SliceMut<'_, K>,
    values: Option<SliceMut<'_, V>>,
    order: &Buffer<usize>,
) -> Result<()> {
    // Nothing is overwritten until nothing is left to allocate.
    let sorted = extent.cut(Picked::new(keys.iter(), order)).collect()?;
    values.map_or(Ok(()), |values| permute(extent, values, order))?;
    extent.copy(&sorted, keys)
}

pub(super) fn permute<T: Element>(
    extent: impl Extent,
    items: SliceMut<'_, T>,
    order: &Buffer<usize>,
) -> Result<()> {
    let moved = extent.cut(Picked::new(items.iter(), order)).collect()?;
    extent.copy(&moved, items)
}

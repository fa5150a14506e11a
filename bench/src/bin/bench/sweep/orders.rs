//! The sorts, and the largest items.

use std::cmp::Reverse;

use cl_algorithms::Integer;
use cl_algorithms::prelude::*;
use cl_core::SliceMut;
use rayon::prelude::*;

use super::columns::{Column, case, changing, filling};
use super::items::{Item, checksum, generate, uniform};
use super::streams::{SEGMENT, by_segment};
use crate::cases::Case;
use crate::data::{Checksum, Input};
use crate::trial::Steps;

/// A key is the first word times this, so that no peer can sort by a part of the item instead.
const KEY_FACTOR: u64 = 101;

/// The positions of the keys, in the order of a stable sort.
fn order_of<K: Ord + Send>(input: &Input, key: impl Fn(usize) -> K + Sync + Send) -> Vec<u32> {
    let mut pairs = generate(input.len, |index| (key(index), index as u32));
    pairs.par_sort_unstable();
    pairs.into_par_iter().map(|(_, index)| index).collect()
}

fn drawn_in<T: Item>(order: &[u32]) -> Checksum {
    Checksum::of_each(order, |index| T::drawn(*index as usize).digest())
}

pub(super) const fn sort<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let mut items = uniform::<T>(input.len);
            items.par_sort_unstable();
            checksum(&items)
        },
        |queue, input| changing(queue, input, &uniform::<T>(input.len), |mut items| items.sort()),
    )
}

pub(super) const fn segment_sort<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| by_segment::<T>(input, <[T]>::sort_unstable),
        |queue, input| {
            let offsets = queue.upload(&input.offsets(SEGMENT, 1))?;
            changing(queue, input, &uniform::<T>(input.len), move |mut items| {
                items.sort_segments(&offsets)
            })
        },
    )
}

/// The items are the values of uniform `u32` keys.
pub(super) const fn sort_pairs<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let keys = input.random();
            let order = order_of(input, |index| keys[index]);
            let sorted = Checksum::of_each(&order, |index| keys[*index as usize].into());
            Checksum::of_pairs(sorted, drawn_in::<T>(&order))
        },
        |queue, input| {
            let original_keys = Column::of(queue, input, input.random())?;
            let original_values = Column::of(queue, input, &uniform::<T>(input.len))?;
            let keys = Column::zeroed(queue, input, input.len)?;
            let values = Column::zeroed(queue, input, input.len)?;
            Steps::new((keys, values), move |(keys, values)| {
                keys.items_mut().sort_pairs(values.items_mut())?;
                Ok(queue.finish()?)
            })
            .restore(move |(keys, values)| {
                keys.restore(&original_keys)?;
                values.restore(&original_values)
            })
            .check(|(keys, values)| {
                Ok(Checksum::of_pairs(keys.checksum(input.len)?, values.checksum(input.len)?))
            })
        },
    )
}

pub(super) const fn sort_by_key<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let key = |at| T::Key::from_words(|_| T::drawn(at).lead().wrapping_mul(KEY_FACTOR));
            drawn_in::<T>(&order_of(input, key))
        },
        |queue, input| changing(queue, input, &uniform(input.len), sort_by_product::<T, T::Key>),
    )
}

fn sort_by_product<T: Item, K: Item + Integer>(mut items: SliceMut<'_, T>) -> cl_core::Result<()> {
    let lead = T::lead_on_device();
    items.sort_by_key(cl!(|item| K::cast_from(lead(item) * KEY_FACTOR)))
}

pub(super) const fn argsort<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| Checksum::of(&order_of(input, T::drawn)),
        |queue, input| {
            let keys = Column::of(queue, input, &uniform::<T>(input.len))?;
            Steps::new(Column::<usize>::zeroed(queue, input, input.len)?, move |order| {
                keys.items().iter().argsort_into(order.items_mut())?;
                Ok(queue.finish()?)
            })
            .check(|order| Ok(Checksum::of_each(&order.items().to_vec()?, |at| *at as u64)))
        },
    )
}

/// The comparator looks at the first word.
pub(super) const fn sort_by<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| drawn_in::<T>(&order_of(input, |index| T::drawn(index).lead())),
        |queue, input| {
            changing(queue, input, &uniform::<T>(input.len), |mut items| {
                let lead = T::lead_on_device();
                items.sort_by(cl!(|a, b| lead(a).cmp(&lead(b))))
            })
        },
    )
}

/// How many of the largest items are wanted.
pub(super) trait Wanted {
    fn of(len: usize) -> usize;
}

pub(super) struct Thousand;
pub(super) struct Share;

impl Wanted for Thousand {
    fn of(len: usize) -> usize {
        len.min(1000)
    }
}

impl Wanted for Share {
    fn of(len: usize) -> usize {
        len.div_ceil(64)
    }
}

pub(super) const fn top_k<T: Item, K: Wanted>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let (mut items, k) = (uniform::<T>(input.len), K::of(input.len));
            items.select_nth_unstable_by_key(k - 1, |item| Reverse(*item));
            items[..k].par_sort_unstable_by_key(|item| Reverse(*item));
            checksum(&items[..k])
        },
        |queue, input| {
            let items = Column::of(queue, input, &uniform::<T>(input.len))?;
            let k = K::of(input.len);
            filling(queue, input, k, move |out| {
                items.items().iter().top_k_into(out)?;
                queue.finish().map(|()| k)
            })
        },
    )
}

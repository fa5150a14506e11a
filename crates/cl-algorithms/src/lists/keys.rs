//! The order and the hash of a list, for one work-item.

use super::bytes::{self, bytes_of, part, walked};
use crate::List;
use crate::prelude::*;
use cl_core::internal::Scalar;
use std::cmp::Ordering;

pub(super) const fn is_byte<T: SortKey>() -> bool {
    matches!(T::SCALAR, Some(Scalar::U8))
}

/// The order of [`Lists::sort`](crate::Lists::sort).
pub(crate) fn compare<T: SortKey>()
-> Func<(List<T>, List<T>), Ordering, impl Body<(List<T>, List<T>), Ordering>> {
    let (bytes_of, compare) = (bytes_of::<T>(), T::compare());
    cl!(|a: List<T>, b: List<T>| {
        if const { is_byte::<T>() } {
            return bytes_of(a).cmp(&bytes_of(b));
        }
        let (mut order, mut i) = (Ordering::Equal, 0);
        while order.is_eq() && i < a.len().min(b.len()) {
            (order, i) = (compare(a[i], b[i]), i + 1);
        }
        order.then(a.len().cmp(&b.len()))
    })
    .infallible()
}

/// Of a seed, and a list's length and first piece. Lists that sort equal have one hash.
pub(crate) fn hash<T: SortKey>() -> Func<(List<T>, u64), u32, impl Body<(List<T>, u64), u32>> {
    let (bytes_of, part) = (bytes_of::<T>(), part::<T>());
    let (of_bytes, of_item) = (bytes::hash(), crate::hash::hash::<T>());
    cl!(|list: List<T>, seed: u64| {
        let (start, seed) = (part(list, 0, const { walked::<T>() }), seed + list.len() as u64);
        // Other types may have padding.
        if const { T::SCALAR.is_some() } {
            return of_bytes(bytes_of(start), seed);
        }
        let mut hash = seed as u32;
        for item in start {
            hash = of_item(item, seed ^ hash.rotate_left(13) as u64);
        }
        hash
    })
}

/// Whether a list is too long for one work-item to compare.
pub(crate) fn is_long<T: Element>() -> Func<(List<T>,), bool, impl Body<(List<T>,), bool>> {
    cl!(|list: List<T>| list.len() > const { walked::<T>() })
}

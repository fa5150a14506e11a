//! What the library's closures do with the bytes of lists.

use crate::List;
use crate::closure::native::expression;
use crate::prelude::*;

pub(crate) type Bytes = List<u8>;

/// The most bytes of a key that one work-item hashes or compares. Longer keys are cut into pieces.
pub(super) const WALKED_BYTES: usize = 512;

/// The items of `T` in so many bytes, and at least one.
pub(super) const fn walked<T>() -> usize {
    WALKED_BYTES.div_ceil(size_of::<T>())
}

pub(super) fn bytes_of<T: Element>() -> Func<(List<T>,), Bytes, impl Body<(List<T>,), Bytes>> {
    // SAFETY: it is the same memory.
    unsafe { expression(|| "(Result){(global uchar *)a0.item, a0.len * sizeof(*a0.item)}") }
}

/// The first 8 bytes, or all and zeros, from the lowest up.
pub(super) fn word() -> Func<(Bytes,), u64, impl Body<(Bytes,), u64>> {
    // SAFETY: it heeds the length.
    unsafe { expression(|| "clkit_word(a0.item, a0.len)") }
}

/// The length of the start that two lists share.
pub(super) fn common() -> Func<(Bytes, Bytes), usize, impl Body<(Bytes, Bytes), usize>> {
    // SAFETY: it heeds both lengths.
    unsafe { expression(|| "clkit_common(a0.item, a1.item, min(a0.len, a1.len))") }
}

/// `list[start..start + len]`, or as much of that as there is.
pub(super) fn part<T: Element>()
-> Func<(List<T>, usize, usize), List<T>, impl Body<(List<T>, usize, usize), List<T>>> {
    // SAFETY: it heeds the length.
    unsafe {
        expression(
            || "(Result){a0.item + min((ulong)a1, a0.len), min((ulong)a2, sub_sat(a0.len, (ulong)a1))}",
        )
    }
}

/// Of some bytes and a seed. Its high bits are the best.
pub(super) fn hash() -> Func<(Bytes, u64), u32, impl Body<(Bytes, u64), u32>> {
    let (word, part) = (word(), part::<u8>());
    cl!(|bytes: Bytes, seed: u64| {
        let (mut hash, mut at) = (seed + bytes.len() as u64, 0);
        while at < bytes.len() {
            hash = (hash ^ word(part(bytes, at, 8))) * 0x9E37_79B9_7F4A_7C15;
            hash ^= hash >> 32;
            at += 8;
        }
        ((hash * 0xD6E8_FEB8_6659_FD93) >> 32) as u32
    })
}

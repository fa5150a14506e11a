//! Comparing long rows, with a work-item for each piece.

use super::bytes::{part, walked};
use crate::List;
use crate::prelude::*;
use cl_core::Result;

type Pair<T> = (List<T>, List<T>);

/// For each of `count` pairs, how many items lie before the first piece in which they differ, or else
/// before the last piece of the shorter. A piece has [`walked`] items.
pub(super) fn equal_starts<T: Element + Equatable>(
    queue: &Queue,
    count: usize,
    pair: Func<(usize,), Pair<T>, impl Body<(usize,), Pair<T>>>,
) -> Result<Buffer<usize>> {
    let part = part::<T>();
    let pieces = cl!(|i: usize| {
        let (a, b) = if i < count { pair(i) } else { return 0 };
        a.len().min(b.len()).div_ceil(const { walked::<T>() }).max(1)
    });
    let stop = cl!(|i: usize, piece: usize| {
        let ((a, b), size) = (pair(i), const { walked::<T>() });
        let is_last = a.len().min(b.len()) <= (piece + 1) * size;
        let stops = is_last || part(a, piece * size, size) != part(b, piece * size, size);
        if stops { piece * size } else { usize::MAX }
    });
    let stops = queue.range(0..count).flat_map(pieces, stop)?;
    let offsets = queue.range(0..count + 1).map(pieces).exclusive_scan(0, cl!(|a, b| a + b))?;
    stops.iter().reduce_segments(&offsets, usize::MAX, cl!(|a: usize, b: usize| a.min(b)))
}

//! Comparing long rows, with a work-item for each piece.

use super::bytes::{part, walked};
use crate::List;
use crate::algorithms::expansion::Expansion;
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
    // The pairs count from 1, after an item without pieces, so that the ends serve as offsets.
    let pieces = cl!(|i: usize| {
        let (a, b) = if i > 0 { pair(i - 1) } else { return 0 };
        a.len().min(b.len()).div_ceil(const { walked::<T>() }).max(1) as u64
    });
    let stop = cl!(|i: usize, piece: usize| {
        let ((a, b), size) = (pair(i - 1), const { walked::<T>() });
        let is_last = a.len().min(b.len()) <= (piece + 1) * size;
        let stops = is_last || part(a, piece * size, size) != part(b, piece * size, size);
        if stops { piece * size } else { usize::MAX }
    });
    let items = queue.range(0..count + 1);
    let expansion = Expansion::new(items.map(pieces).collect()?)?;
    let stops = expansion.collect(&items, &stop)?;
    stops.iter().reduce_segments(expansion.ends(), usize::MAX, cl!(|a: usize, b: usize| a.min(b)))
}

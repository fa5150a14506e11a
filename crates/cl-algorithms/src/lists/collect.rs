//! From a sequence of lists to memory.

use super::bytes::{Bytes, bytes_of};
use super::pool::Pool;
use crate::engine::concatenate;
use crate::prelude::*;
use crate::{List, Lists};
use cl_core::Result;

pub(crate) fn collect<T: Element>(rows: impl Sequence<Item = List<T>>) -> Result<Lists<T>> {
    match u32::try_from(Pool::<_, T>::of(rows).len()) {
        Ok(_) => through_spans::<_, u32>(rows),
        Err(_) => through_spans::<_, u64>(rows),
    }
}

/// The rows' closures run once for each, and not for each part of the copy.
fn through_spans<T: Element, P: Integer>(rows: impl Sequence<Item = List<T>>) -> Result<Lists<T>> {
    let pool = Pool::<_, T>::of(rows);
    let (bytes_of, position, list) = (bytes_of::<T>(), pool.position(), pool.list());
    let span = cl!(|row: List<T>| {
        let bytes = bytes_of(row);
        (P::cast_from(position(bytes)), P::cast_from(bytes.len()))
    });
    let spans = rows.map(span).collect()?;
    let row = cl!(|i: usize| {
        let (position, len) = spans[i];
        list(usize::cast_from(position), usize::cast_from(len))
    });
    // SAFETY: each span is that of a list of `T`.
    unsafe { concatenated(rows.queue(), spans.len(), row.infallible()) }
}

/// # Safety
/// Each of the `count` rows is the bytes of a list of `T`, and the same at each call.
pub(super) unsafe fn concatenated<T: Element>(
    queue: &Queue,
    count: usize,
    row: Func<(usize,), Bytes, impl Body<(usize,), Bytes>>,
) -> Result<Lists<T>> {
    let len = cl!(|i: usize| if i < count { row(i).len() / const { size_of::<T>() } } else { 0 });
    let add = cl!(|a: usize, b: usize| a.saturating_add(b));
    let offsets = queue.range(0..count + 1).map(len).exclusive_scan(0, add)?;
    let starts = offsets.iter().map(cl!(|offset| offset as u64 * const { size_of::<T>() as u64 }));
    // SAFETY: the offsets are the sums of the rows' lengths, and the copy writes every value.
    let values = unsafe {
        let mut values = queue.uninitialized(offsets.read_at(count)?)?;
        concatenate::run(&queue.range(0..count).map(row), &starts, &mut values)?;
        values
    };
    Ok(Lists::from_valid(values, offsets))
}

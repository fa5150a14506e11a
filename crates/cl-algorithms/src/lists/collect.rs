//! From a sequence of lists to memory.

use super::bytes::{Bytes, bytes_of};
use super::pool::Pool;
use crate::codegen::Binder;
use crate::engine::{concatenate, map};
use crate::prelude::*;
use crate::sequence::Positioned;
use crate::{List, Lists};
use cl_core::Result;

pub(crate) fn collect<T: Element>(rows: impl Sequence<Item = List<T>>) -> Result<Lists<T>> {
    match u32::try_from(Pool::<_, T>::of(rows).len() + 1) {
        Ok(_) => through_spans::<_, u32, _>(rows),
        Err(_) => through_spans::<_, u64, _>(rows),
    }
}

/// The rows' closures run once for each, and not for each part of the copy. A span is a position, and a
/// length plus 1.
fn through_spans<T: Element, P: Integer, S: Sequence<Item = List<T>>>(rows: S) -> Result<Lists<T>> {
    let pool = Pool::<_, T>::of(rows);
    let (bytes_of, position, list) = (bytes_of::<T>(), pool.position(), pool.list());
    let span = cl!(|row: List<T>| {
        let bytes = bytes_of(row);
        (P::cast_from(position(bytes)), P::cast_from(bytes.len() + 1))
    });
    let mut spans = positioned(rows.map(span))?;
    if S::FILTERED {
        // SAFETY: it is cut to the spans that were written before anything reads it.
        let mut kept = unsafe { rows.queue().uninitialized(spans.len())? };
        let count =
            spans.iter().filter(cl!(|(_, size): (P, P)| size > P::ZERO)).collect_into(&mut kept)?;
        kept.truncate(count);
        spans = kept;
    }
    let row = cl!(|i: usize| {
        let (position, size) = spans[i];
        list(usize::cast_from(position), usize::cast_from(size).saturating_sub(1))
    });
    // SAFETY: each span is that of a list of `T`.
    unsafe { concatenated(rows.queue(), spans.len(), row.infallible()) }
}

/// The item of a map at each position, or zeros where a filter drops it. A closure that walks a row waits
/// for each word in turn, so it is quicker in this pass than in the large tiles of other engines.
pub(crate) fn positioned<U: Element>(items: impl Sequence<Item = U>) -> Result<Buffer<U>> {
    // SAFETY: the map writes every element, unless the length is on the device.
    let mut stored = unsafe { items.queue().uninitialized(items.positions())? };
    if Binder::has_length(&items) {
        stored.as_slice_mut().zero()?;
    }
    map::run(&Positioned(items), &stored.as_slice_mut())?;
    Ok(stored)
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

//! Uploading several host slices as one buffer.

use cl_core::internal::host_vec;
use cl_core::{Buffer, Element, Queue, Result};

/// The number of pieces grows with the square of the length, so short ones are not sent one by one.
const SMALLEST_SENT_PART: usize = 64 << 10;

pub(super) fn len<T>(parts: &[&[T]]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

/// A buffer of `parts`, end to end.
pub(super) fn upload<T: Element>(queue: &Queue, parts: &[&[T]]) -> Result<Buffer<T>> {
    if are_long(parts) {
        return one_by_one(queue, parts);
    }
    let mut whole = host_vec(len(parts))?;
    parts.iter().for_each(|part| whole.extend_from_slice(part));
    queue.upload(&whole)
}

/// As [`upload`], with no more host memory. `spare` is as long, and may be overwritten.
pub(super) fn upload_through<T: Element>(
    queue: &Queue,
    parts: &[&[T]],
    spare: &mut [T],
) -> Result<Buffer<T>> {
    if are_long(parts) {
        return one_by_one(queue, parts);
    }
    let mut end = 0;
    for part in parts {
        spare[end..][..part.len()].copy_from_slice(part);
        end += part.len();
    }
    queue.upload(spare)
}

fn are_long<T>(parts: &[&[T]]) -> bool {
    len(parts) * size_of::<T>() / parts.len() >= SMALLEST_SENT_PART
}

fn one_by_one<T: Element>(queue: &Queue, parts: &[&[T]]) -> Result<Buffer<T>> {
    // SAFETY: the next line writes every element.
    let mut whole = unsafe { queue.uninitialized(len(parts))? };
    whole.as_slice_mut().write_parts(parts)?;
    Ok(whole)
}

//! Sorting in two passes through the devices.
//!
//! The first sorts each chunk into a run of a spare vector, and only reads the caller's slice. The
//! second gathers from all the runs what belongs in each chunk of the result, and sorts that. It
//! only reads the runs, so at any time one of the two holds every element.

use super::OutOfCore;
use super::cuts::take_smallest;
use super::lanes::Footprint;
use super::parts::upload_through;
use crate::closure::{Func, HostBody};
use crate::{Sort, SortKey};
use cl_core::internal::host_vec;
use cl_core::{Buffer, Element, Result};
use std::cmp::Ordering;

/// Long chunks make few runs, and so long pieces to gather.
const MOST_CHUNK_BYTES: usize = 1 << 30;

impl OutOfCore {
    /// Sorts from the smallest up, as [`Sort::sort`] does. Each element crosses to a device and
    /// back twice, and the host needs memory for a second copy of them all.
    ///
    /// After an error `values` has all its elements, though perhaps in another order.
    pub fn sort<T: SortKey>(&self, values: &mut [T]) -> Result<()> {
        let each = match T::SCALAR {
            Some(_) => Footprint { total: 2 * size_of::<T>(), widest: size_of::<T>() },
            None => through_codes::<T>(),
        };
        self.sort_with(values, each, Buffer::sort, |a, b| T::compare().invoke((a, b)))
    }

    /// As [`sort`](Self::sort), stably by a key of each element. The host computes a few of the
    /// keys too, to find where the sorted chunks interleave.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = [31u32, 20, 11, 40];
    /// OutOfCore::new(&[queue])?.sort_by_key(&mut values, cl!(|x| x % 10))?;
    /// assert_eq!(values, [20, 40, 31, 11]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn sort_by_key<T: Element, K: SortKey, B>(
        &self,
        values: &mut [T],
        key: Func<(T,), K, B>,
    ) -> Result<()>
    where
        B: HostBody<(T,), K> + Sync,
    {
        let compare = |a, b| K::compare().invoke((key.invoke((a,)), key.invoke((b,))));
        self.sort_with(values, through_codes::<T>(), |chunk| chunk.sort_by_key(key), compare)
    }

    /// `sort` is stable, and orders as `compare` does.
    fn sort_with<T: Element>(
        &self,
        values: &mut [T],
        each: Footprint,
        sort: impl Fn(&mut Buffer<T>) -> Result<()> + Sync,
        compare: impl Fn(T, T) -> Ordering + Sync,
    ) -> Result<()> {
        let len = values.len();
        let _span = tracing::debug_span!("out_of_core_sort", len).entered();
        let lanes = self.lanes(len, each, MOST_CHUNK_BYTES)?;
        let mut runs = host_vec(len)?;
        let places = runs.spare_capacity_mut()[..len].chunks_mut(lanes.chunk_len);
        lanes.run(values.chunks(lanes.chunk_len).zip(places), |queue, (chunk, run)| {
            let mut chunk = queue.upload(chunk)?;
            sort(&mut chunk)?;
            chunk.as_slice().read_uninit(run)
        })?;
        // SAFETY: no job failed, so each ran and filled its run.
        unsafe { runs.set_len(len) };

        let mut result = Restoring { values, unless_done: Some(&runs) };
        if len <= lanes.chunk_len {
            // The one run is the result.
            return Ok(());
        }
        let mut rest: Vec<&[T]> = runs.chunks(lanes.chunk_len).collect();
        let gather = |out: &[T], rest: &mut [_]| take_smallest(rest, out.len(), &compare);
        let jobs =
            result.values.chunks_mut(lanes.chunk_len).map(|out| (gather(out, &mut rest), out));
        lanes.run(jobs, |queue, (parts, out)| {
            let mut chunk = upload_through(queue, &parts, out)?;
            sort(&mut chunk)?;
            chunk.read(out)
        })?;
        result.unless_done = None;
        Ok(())
    }
}

/// A sort that is not of bare numbers may hold two copies of the elements, or of their positions
/// and a word of their codes.
pub(super) fn through_codes<T>() -> Footprint {
    let size = size_of::<T>();
    Footprint { total: size + (size + 16).max(32), widest: size.max(8) }
}

/// Fills the caller's slice from the runs when dropped, even by a panic.
struct Restoring<'a, T: Copy> {
    values: &'a mut [T],
    unless_done: Option<&'a [T]>,
}

impl<T: Copy> Drop for Restoring<'_, T> {
    fn drop(&mut self) {
        if let Some(runs) = self.unless_done {
            self.values.copy_from_slice(runs);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cl_core::{Error, Queue};
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    /// Each sort of a chunk in turn spoils its chunk and fails, by an error and by a panic.
    #[test]
    fn a_failure_anywhere_loses_no_element() -> Result<()> {
        let queues = [Queue::best()?, Queue::best()?];
        queues.iter().for_each(|queue| queue.set_memory_limit(36 << 10));
        let original: Vec<u32> = (0..2000).map(|i| i * 7919 % 2000).collect();
        for failing in 0.. {
            let (mut values, calls) = (original.clone(), AtomicUsize::new(0));
            let sort = |chunk: &mut Buffer<u32>| match calls.fetch_add(1, Relaxed) {
                call if call != failing / 2 => chunk.with_mapped_mut(.., <[_]>::sort),
                _ if failing % 2 == 0 => chunk.as_slice_mut().zero().and(Err(Error::NoDevice)),
                _ => panic!("as planned"),
            };
            let (sorter, each) = (OutOfCore::new(&queues)?, Footprint { total: 8, widest: 4 });
            let attempt = || sorter.sort_with(&mut values, each, sort, |a, b| a.cmp(&b));
            if let Ok(Ok(())) = catch_unwind(AssertUnwindSafe(attempt)) {
                assert!(failing >= 16 && failing / 2 == calls.into_inner());
                assert!(values.into_iter().eq(0..2000));
                break;
            }
            values.sort();
            assert!(values.into_iter().eq(0..2000), "call {} lost elements", failing / 2);
            assert!(queues.iter().all(|queue| queue.memory().in_use() == 0));
        }
        Ok(())
    }
}

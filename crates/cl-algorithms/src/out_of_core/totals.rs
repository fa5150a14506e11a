//! Reductions and scans, in one pass through the devices.

use super::OutOfCore;
use super::lanes::Footprint;
use crate::closure::{Body, Func};
use crate::sequence::same_length;
use crate::{Iterate, Reduce, Scan};
use cl_core::{Element, Result};
use std::mem;
use std::sync::mpsc::channel;

/// Short chunks start to overlap soon.
const MOST_CHUNK_BYTES: usize = 128 << 20;

impl OutOfCore {
    /// Combines `values` in order, as [`Reduce::reduce`] does.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let largest = OutOfCore::new(&[queue])?.reduce(&[5u32, 8, 2], cl!(|a, b| a.max(b)))?;
    /// assert_eq!(largest, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn reduce<T: Element, B>(
        &self,
        values: &[T],
        operator: Func<(T, T), T, B>,
    ) -> Result<Option<T>>
    where
        B: Body<(T, T), T> + Sync,
    {
        if values.len() < 2 {
            return Ok(values.first().copied());
        }
        let _span = tracing::debug_span!("out_of_core_reduce", len = values.len()).entered();
        let each = Footprint { total: size_of::<T>(), widest: size_of::<T>() };
        let lanes = self.lanes(values.len(), each, MOST_CHUNK_BYTES)?;
        let chunks = values.chunks(lanes.chunk_len);
        let mut totals = vec![None; chunks.len()];
        lanes.run(chunks.zip(&mut totals), |queue, (chunk, total)| {
            *total = queue.upload(chunk)?.iter().reduce(operator)?;
            Ok(())
        })?;
        self.reduce(&totals.into_iter().flatten().collect::<Vec<_>>(), operator)
    }

    /// Writes to `out`, which has the same length, the total of `values` up to and including each,
    /// as [`Scan::inclusive_scan`] does.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut sums = [0; 3];
    /// OutOfCore::new(&[queue])?.inclusive_scan_into(&[1u32, 2, 3], cl!(|a, b| a + b), &mut sums)?;
    /// assert_eq!(sums, [1, 3, 6]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn inclusive_scan_into<T: Element, B>(
        &self,
        values: &[T],
        operator: Func<(T, T), T, B>,
        out: &mut [T],
    ) -> Result<()>
    where
        B: Body<(T, T), T> + Sync,
    {
        same_length(values.len(), out.len())?;
        values.split_first().map_or(Ok(()), |(first, rest)| self.scan(*first, rest, operator, out))
    }

    /// Writes to `out`, which has the same length, the total of `initial` and the values before
    /// each, as [`Scan::exclusive_scan`] does.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (sizes, mut starts) = ([1u32, 2, 3], [0; 3]);
    /// OutOfCore::new(&[queue])?.exclusive_scan_into(&sizes, 0, cl!(|a, b| a + b), &mut starts)?;
    /// assert_eq!(starts, [0, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn exclusive_scan_into<T: Element, B>(
        &self,
        values: &[T],
        initial: T,
        operator: Func<(T, T), T, B>,
        out: &mut [T],
    ) -> Result<()>
    where
        B: Body<(T, T), T> + Sync,
    {
        same_length(values.len(), out.len())?;
        values.split_last().map_or(Ok(()), |(_, rest)| self.scan(initial, rest, operator, out))
    }

    /// `out` gets `first`, and then the running totals from there. Only the kernels wait for the
    /// chunk before: its last total comes down a channel.
    fn scan<T: Element>(
        &self,
        first: T,
        rest: &[T],
        operator: Func<(T, T), T, impl Body<(T, T), T> + Sync>,
        out: &mut [T],
    ) -> Result<()> {
        let _span = tracing::debug_span!("out_of_core_scan", len = out.len()).entered();
        let each = Footprint { total: 2 * size_of::<T>(), widest: size_of::<T>() };
        let lanes = self.lanes(rest.len(), each, MOST_CHUNK_BYTES)?;
        out[0] = first;
        let (start, mut latest) = channel();
        start.send(first).expect("its receiver is here");
        let chunks = rest.chunks(lanes.chunk_len).zip(out[1..].chunks_mut(lanes.chunk_len));
        let jobs = chunks.map(move |chunk| {
            let (onward, next) = channel();
            (chunk, mem::replace(&mut latest, next), onward)
        });
        lanes.run(jobs, |queue, ((chunk, out), carry, onward)| {
            let chunk = queue.upload(chunk)?;
            // A channel closes when another job has failed, and that job reports it.
            let Ok(carry) = carry.recv() else { return Ok(()) };
            let totals = chunk.iter().inclusive_scan_from(carry, operator)?;
            _ = onward.send(totals.read_at(out.len() - 1)?);
            totals.read(out)
        })
    }
}

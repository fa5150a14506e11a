//! Group-by in two passes through the devices.
//!
//! The first reduces each chunk to a run of distinct keys in order. The second cuts all the runs
//! into ranges of keys that fit a chunk, and reduces each range. No key lies in two ranges, so their
//! results only need laying end to end. Where the runs are too many for that, it takes rounds.

use super::OutOfCore;
use super::cuts::take_smallest;
use super::lanes::{Footprint, Lanes};
use super::parts;
use super::sort::through_codes;
use crate::prelude::*;
use crate::sequence::same_length;
use cl_core::Result;
use cl_core::internal::host_vec;

/// Long chunks combine more rows in the first pass, and short ones start to overlap sooner.
const MOST_CHUNK_BYTES: usize = 256 << 20;
/// The tables of a group-by, whatever its length.
const TABLE_BYTES: usize = 512 << 10;
/// Finding a range takes searches in each of its runs, so it has this many rows for each.
const ROWS_PER_RUN: usize = 64;

/// Distinct keys in ascending order, and a value for each.
type Run<K, V> = (Vec<K>, Vec<V>);

impl OutOfCore {
    /// The distinct `keys` in ascending order, and for each the total of the `values` at its places,
    /// as [`Group::group_reduce`] gives them. `operator` must be associative and commutative.
    ///
    /// The groups need not fit a device. Each row crosses to a device once, and each chunk's groups
    /// then come back and make a second trip. The host needs memory for two copies of those groups.
    /// It is an error if the lengths differ.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (ids, amounts) = ([70u64, 5, 70], [1i32, 2, 3]);
    /// let (ids, sums) = OutOfCore::new(&[queue])?.group_reduce(&ids, &amounts, cl!(|a, b| a + b))?;
    /// assert_eq!((ids, sums), (vec![5, 70], vec![2, 4]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "group_by", alias = "groupby")]
    pub fn group_reduce<K: SortKey, V: Element, B>(
        &self,
        keys: &[K],
        values: &[V],
        operator: Func<(V, V), V, B>,
    ) -> Result<(Vec<K>, Vec<V>)>
    where
        B: Body<(V, V), V> + Sync,
    {
        same_length(keys.len(), values.len())?;
        self.group(keys, operator, |queue, chunk, start| {
            let values = queue.upload(&values[start..][..chunk.len()])?;
            chunk.iter().zip(&values).group_reduce(operator)
        })
    }

    /// The distinct `keys` in ascending order, and how often each occurs, as [`Group::counts`]
    /// gives them. It costs what [`group_reduce`](Self::group_reduce) does.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (ids, counts) = OutOfCore::new(&[queue])?.counts(&[70u64, 5, 70])?;
    /// assert_eq!((ids, counts), (vec![5, 70], vec![1, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "value_counts")]
    pub fn counts<K: SortKey>(&self, keys: &[K]) -> Result<(Vec<K>, Vec<usize>)> {
        self.group(keys, cl!(|a: usize, b: usize| a + b), |_, chunk, _| chunk.iter().counts())
    }

    /// `reduce` gives the groups of a chunk of the keys, which starts at the given position.
    fn group<K: SortKey, V: Element>(
        &self,
        keys: &[K],
        operator: Func<(V, V), V, impl Body<(V, V), V> + Sync>,
        reduce: impl Fn(&Queue, &Buffer<K>, usize) -> Result<(Buffer<K>, Buffer<V>)> + Sync,
    ) -> Result<Run<K, V>> {
        if keys.is_empty() {
            return Ok(Run::default());
        }
        let _span = tracing::debug_span!("out_of_core_group", len = keys.len()).entered();
        // The rows themselves, and at most what sorting a copy of them takes.
        let sorting = through_codes::<(K, V)>();
        let each = Footprint { total: size_of::<(K, V)>() + sorting.total, ..sorting };
        let lanes = self.lanes_beside(TABLE_BYTES, keys.len(), each, MOST_CHUNK_BYTES)?;
        let chunks = keys.chunks(lanes.chunk_len);
        let mut runs = vec![Run::default(); chunks.len()];
        lanes.run(chunks.enumerate().zip(&mut runs), |queue, ((i, chunk), run)| {
            let (keys, values) = reduce(queue, &queue.upload(chunk)?, i * lanes.chunk_len)?;
            *run = (keys.to_vec()?, values.to_vec()?);
            Ok(())
        })?;

        let most_runs = (lanes.chunk_len / ROWS_PER_RUN).max(2);
        while runs.len() > 1 {
            let mut rest = std::mem::take(&mut runs).into_iter();
            while rest.len() > 1 {
                runs.push(merge(&lanes, rest.by_ref().take(most_runs).collect(), operator)?);
            }
            runs.extend(rest);
        }
        Ok(runs.remove(0))
    }
}

/// One run from several, which are no more than a chunk has rows.
fn merge<K: SortKey, V: Element>(
    lanes: &Lanes<'_>,
    runs: Vec<Run<K, V>>,
    operator: Func<(V, V), V, impl Body<(V, V), V> + Sync>,
) -> Result<Run<K, V>> {
    let (mut keys, mut values): (Vec<&[K]>, Vec<&[V]>) =
        runs.iter().map(|(keys, values)| (&keys[..], &values[..])).unzip();
    // That leaves room for a range's last key in each of the other runs.
    let least_rows = lanes.chunk_len - (runs.len() - 1);
    let mut results = vec![Run::default(); parts::len(&keys).div_ceil(least_rows)];
    let jobs = results.iter_mut().map_while(move |result| {
        let keys = take_range(&mut keys, least_rows)?;
        let cuts = values.iter_mut().zip(&keys);
        let values: Vec<_> = cuts.filter_map(|(run, keys)| run.split_off(..keys.len())).collect();
        Some((keys, values, result))
    });
    lanes.run(jobs, |queue, (keys, values, result)| {
        let rows = (parts::upload(queue, &keys)?, parts::upload(queue, &values)?);
        let (keys, values) = rows.0.iter().zip(&rows.1).group_reduce(operator)?;
        *result = (keys.to_vec()?, values.to_vec()?);
        Ok(())
    })?;
    drop(runs);

    let len = results.iter().map(|(keys, _)| keys.len()).sum();
    let mut merged = (host_vec(len)?, host_vec(len)?);
    for (keys, values) in results {
        merged.0.extend(keys);
        merged.1.extend(values);
    }
    Ok(merged)
}

/// Takes from the fronts of `runs` their `count` smallest keys, or all if they have fewer, and
/// whatever equals the last of those. Gives `None` if they are empty.
fn take_range<'a, K: SortKey>(runs: &mut [&'a [K]], count: usize) -> Option<Vec<&'a [K]>> {
    let compare = |a, b| K::compare().invoke((a, b));
    let smallest = take_smallest(&mut runs.to_vec(), count.min(parts::len(runs)), compare);
    let last = *smallest.iter().filter_map(|part| part.last()).max_by(|a, b| compare(**a, **b))?;
    let cuts = runs.iter_mut().zip(smallest).filter_map(|(run, part)| {
        let has_last = run.get(part.len()).is_some_and(|next| compare(*next, last).is_eq());
        run.split_off(..part.len() + usize::from(has_last))
    });
    Some(cuts.collect())
}

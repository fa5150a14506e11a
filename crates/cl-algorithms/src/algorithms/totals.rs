//! Totals by key: in hash tables while the groups are few enough, and otherwise by sorting.

use super::census::Census;
use super::runs::{add, collect_runs, ones};
use crate::engine::by_key;
use crate::engine::hash::{self, Listed, State};
use crate::hash::same;
use crate::plan::Destination;
use crate::prelude::*;
use cl_core::{DeviceKind, Result};

/// Fewer rows are sorted sooner than a sample is taken.
const WORTH_A_CENSUS: usize = 1 << 16;

type Columns<K, V> = (Buffer<K>, Buffer<V>);

pub(crate) fn reduce<K: SortKey, V: Element>(
    pairs: impl Sequence<Item = (K, V)>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<Columns<K, V>> {
    finish(shortened(pairs, operator)?, operator)
}

/// The totals alone, in any order.
pub(crate) fn unordered<K: SortKey, V: Element>(
    pairs: impl Sequence<Item = (K, V)>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<Buffer<V>> {
    match shortened(pairs, operator)? {
        Listed { totals, state: State::Distinct, .. } => Ok(totals),
        listed => Ok(finish(listed, operator)?.1),
    }
}

/// What tables leave of the pairs, or else all.
pub(crate) fn shortened<K: SortKey, V: Element>(
    pairs: impl Sequence<Item = (K, V)>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<Listed<K, V>> {
    // SAFETY: the items are pairs.
    let listed = unsafe { in_tables(pairs, pairs.map(cl!(|(key, _)| key)), false, operator)? };
    let all =
        || pairs.unzip().map(|(keys, totals)| Listed { keys, totals, state: State::Repeating });
    listed.map_or_else(all, Ok)
}

/// As [`shortened`], for keys that each count as 1.
pub(crate) fn counted<K: SortKey>(keys: impl Sequence<Item = K>) -> Result<Listed<K, usize>> {
    // SAFETY: the items are keys, and the totals `usize`.
    if let Some(listed) = unsafe { in_tables(keys, keys, true, add())? } {
        return Ok(listed);
    }
    let keys = keys.collect()?;
    let totals = ones(&keys.iter()).collect()?;
    Ok(Listed { keys, totals, state: State::Repeating })
}

pub(crate) fn counts<K: SortKey>(keys: impl Sequence<Item = K>) -> Result<Columns<K, usize>> {
    // SAFETY: the items are keys, and the totals `usize`.
    if let Some(listed) = unsafe { in_tables(keys, keys, true, add())? } {
        return finish(listed, add());
    }
    let sorted = keys.sorted()?;
    total_runs(&sorted, runs_in(&sorted)?, ones(&sorted.iter()), add())
}

pub(crate) fn distinct<K: SortKey>(keys: impl Sequence<Item = K>) -> Result<Buffer<K>> {
    // SAFETY: as for `counts`.
    let listed = unsafe { in_tables(keys, keys, true, add())? };
    let (mut keys, state) = match listed {
        Some(Listed { keys, state: State::Ascending, .. }) => return Ok(keys),
        Some(Listed { keys, state, .. }) => (keys, state),
        None => (keys.collect()?, State::Repeating),
    };
    keys.sort()?;
    match state {
        State::Repeating => keys.iter().dedup_by(same()).collect(),
        _ => fit(keys),
    }
}

/// `None` if the groups are too many.
///
/// # Safety
/// As for [`hash::run`], but there need not be positions.
unsafe fn in_tables<K: SortKey, V: Element>(
    items: impl Sequence,
    keys: impl Sequence<Item = K>,
    counts: bool,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<Option<Listed<K, V>>> {
    if items.positions() == 0 {
        return Ok(None);
    }
    // SAFETY: the caller makes the promise.
    let run = |estimate| unsafe { hash::run(&items, counts, &operator, estimate) };
    // A simulator can only try the later steps on a short input.
    let is_long =
        items.positions() >= WORTH_A_CENSUS || items.queue().device().kind() == DeviceKind::Other;
    match run(None)? {
        None if is_long => run(Some(Census::of(keys)?.estimate())),
        listed => Ok(listed),
    }
}

fn finish<K: SortKey, V: Element>(
    Listed { mut keys, mut totals, state }: Listed<K, V>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<Columns<K, V>> {
    if state == State::Ascending {
        return Ok((keys, totals));
    }
    keys.sort_pairs(&mut totals)?;
    if state == State::Repeating {
        let runs = runs_in(&keys)?;
        if runs < keys.len() {
            return total_runs(&keys, runs, totals.iter(), operator);
        }
    }
    Ok((fit(keys)?, fit(totals)?))
}

fn runs_in<K: SortKey>(sorted: &Buffer<K>) -> Result<usize> {
    sorted.iter().dedup_by(same()).count()
}

fn total_runs<K: SortKey, V: Element>(
    sorted: &Buffer<K>,
    runs: usize,
    values: impl IndexedSequence<Item = V>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
) -> Result<Columns<K, V>> {
    let same = same::<K>();
    let (pairs, same_key) = (sorted.iter().zip(values), cl!(|a: (K, V), b: (K, V)| same(a.0, b.0)));
    // SAFETY: it writes as many keys and totals as it counts.
    unsafe {
        collect_runs(sorted.queue().range(0..runs), |keys, totals| {
            let sinks = (&keys.as_slice_mut(), &totals.as_slice_mut());
            by_key::run_by(pairs, same_key, &operator, sinks, Destination::COUNT)
        })
    }
}

fn fit<T: Element>(mut column: Buffer<T>) -> Result<Buffer<T>> {
    column.shrink_to_fit().map(|()| column)
}

//! Totals by key, from rows in any order, with the keys ascending and their number on the host.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap};
use rayon::prelude::*;

use super::Case;
use super::totals::{Total, checksum};
use crate::data::{Checksum, Input};
use crate::grouping::{Label, Rows, Spread, fold_groups};
use crate::keys::Key;
use crate::trial::{Prepared, Steps};

pub(super) const fn of<L: Label, T: Total, S: Spread>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: size_of::<L::Key>() + T::BYTES,
        answer: |input| {
            let rows = S::rows(input.len);
            answer::<L, T>(&S::groups(rows), rows)
        },
        clkit: |queue, input| T::on_device(queue, queue.upload(&keys::<L, S>(input))?),
        rayon: Some(|input| rayon::<_, T>(keys::<L, S>(input))),
    }
}

fn keys<L: Label, S: Spread>(input: &Input) -> Vec<L::Key> {
    S::keys::<L>(S::rows(input.len))
}

fn answer<L: Label, T: Total>(groups: &[u32], rows: Rows) -> Checksum {
    let add = |total: Option<T>, row| total.into_iter().fold(T::of_row(row), T::plus);
    let totals = fold_groups(groups, rows.bits, add).map(|(group, total)| (L::key(group), total));
    checksum_of_pairs(&sorted(totals.collect()))
}

fn sorted<K: Key + Ord, T: Send>(mut groups: Vec<(K, T)>) -> Vec<(K, T)> {
    groups.par_sort_unstable_by_key(|group| group.0);
    groups
}

fn checksum_of_pairs<K: Key, T: Total>(groups: &[(K, T)]) -> Checksum {
    let (keys, totals): (Vec<_>, Vec<_>) = groups.par_iter().copied().unzip();
    checksum(&keys, &totals)
}

fn totals<K: Eq + Hash, T: Total>(rows: impl Iterator<Item = (K, T)>) -> HashMap<K, T> {
    let mut totals = HashMap::<K, T>::new();
    rows.for_each(|(key, value)| {
        totals.entry(key).and_modify(|total| *total = total.plus(value)).or_insert(value);
    });
    totals
}

/// Each thread fills a map of its own. They are merged in parallel too, each key by one thread.
fn rayon<'a, K: Key + Ord + Hash, T: Total>(keys: Vec<K>) -> Prepared<'a> {
    let (values, threads) = (T::column(keys.len()), rayon::current_num_threads());
    let (share, hasher) = (keys.len().div_ceil(threads), DefaultHashBuilder::default());
    Steps::new(Vec::new(), move |groups| {
        let deal = |(keys, values): (&[K], &[T])| {
            let value = |&value| if T::BYTES == 0 { T::of_row(0) } else { value };
            let mut hands = vec![Vec::new(); threads];
            for (key, total) in totals(keys.iter().copied().zip(values.iter().map(value))) {
                hands[hasher.hash_one(key) as usize % threads].push((key, total));
            }
            hands
        };
        let dealt: Vec<_> =
            keys.par_chunks(share).zip(values.par_chunks(share)).map(deal).collect();
        let merge = |thread: usize| totals(dealt.iter().flat_map(|hands| &hands[thread]).copied());
        *groups = sorted((0..threads).into_par_iter().flat_map_iter(merge).collect());
        Ok(())
    })
    .restore(|groups| {
        *groups = Vec::new();
        Ok(())
    })
    .check(|groups| Ok(checksum_of_pairs(groups)))
}

//! The stops of the [tour](crate::tour) that only the slow tests take, since they build too many
//! programs for every run. Each is short, because `driver_failures` repeats it for each of its calls.

use crate::sort_by::by_bits;
use crate::support::*;
use crate::tour::{Stop, add, holds, is_odd, running, sorted, stops, take, total};
use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, Error, Fault, Lists, Optional, Result};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub(crate) const DETOURS: &[(&str, Stop)] = &stops![
    everyday,
    sorted_copies,
    comparators,
    bounded_pairs,
    bounded_items,
    fault_in_a_batch,
    counts,
    wide_groups,
    maps,
    left_joins,
    text,
    each_row,
    long_rows,
    list_order,
    list_searches,
    list_groups,
    list_maps,
    list_joins,
    views,
    ranks,
    out_of_core
];

/// The items of each key, in order.
fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<K, Vec<V>>::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// The stable order of the keys.
pub(crate) fn order_of<K: Ord>(keys: impl IntoIterator<Item = K>) -> Vec<usize> {
    grouped(keys.into_iter().zip(0..)).into_values().flatten().collect()
}

/// A word for every fourth value. Many repeat or start alike, and a few are too long for one work-item.
fn words(values: &[u32]) -> Vec<String> {
    let word = |(row, x): (usize, &u32)| match row % 40 {
        0 => String::new(),
        7 => format!("{}{}", "long".repeat(150), x % 3),
        _ => format!("{}{}", ["", "-", "a common start "][row % 3], *x as usize % values.len()),
    };
    values.iter().step_by(4).enumerate().map(word).collect()
}

#[track_caller]
fn spells(lists: &Lists<u8>, expected: impl IntoIterator<Item: AsRef<str>>) -> Result<()> {
    let expected = Vec::from_iter(expected.into_iter().map(|word| word.as_ref().to_owned()));
    lists.to_strings().map(|found| assert_same(&found, &expected))
}

fn everyday(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, mut turned) = (queue.upload(values)?, values.to_vec());
    let mut sums = buffer.try_clone()?;
    sums.rotate_right(values.len() / 3)?;
    turned.rotate_right(values.len() / 3);
    sums.zip_mut_with(&buffer, add())?;
    holds(&sums, turned.iter().zip(values).map(|(a, b)| a.wrapping_add(*b)))?;
    let is_alike = cl!(|a: u32, b: u32| a % 3 == b % 3);
    let (firsts, totals) = buffer.iter().reduce_pairs_by(buffer.iter(), is_alike, add())?;
    let runs = || values.chunk_by(|a, b| a % 3 == b % 3);
    holds(&firsts, runs().map(|run| run[0]))?;
    holds(&totals, runs().map(total))
}

fn sorted_copies(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, low) = (queue.upload(values)?, cl!(|x: u32| Reverse(x as u8)));
    let odd = sorted(values).into_iter().filter(|x| x % 2 == 1);
    holds(&buffer.iter().filter(is_odd()).sorted()?, odd)?;
    let order = order_of(values.iter().map(|x| Reverse(*x as u8)));
    let (found, k) = (buffer.iter().sorted_by_key(low)?, values.len().min(3));
    holds(&found, order.iter().map(|row| values[*row]))?;
    assert!(found.iter().is_sorted_by_key(low)?);
    let largest = buffer.iter().top_k_by_key(k, cl!(|x| x as u8))?;
    holds(&largest, order[..k].iter().map(|row| values[*row]))
}

fn comparators(queue: &Queue, values: &[u32]) -> Result<()> {
    let (mut buffer, expected) = (queue.upload(values)?, sorted(values));
    let (compare, k) = (by_bits(u32::MAX, 0), values.len().min(3));
    holds(&buffer.iter().argsort_by(compare)?, order_of(values))?;
    holds(&buffer.iter().top_k_by(k, compare)?, expected.iter().copied().rev().take(k))?;
    match buffer.select_nth_unstable_by(values.len() / 2, compare) {
        Err(Error::IndexOutOfBounds { len: 0, .. }) if values.is_empty() => Ok(()),
        median => median.map(|found| assert_eq!(found, expected[values.len() / 2])),
    }
}

fn bounded_pairs(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, room) = (queue.upload(values)?, values.len());
    let (mut keys, mut amounts) = (queue.bounded(room)?, queue.bounded(room)?);
    let (mut groups, mut sums) = (queue.bounded(50)?, queue.bounded(50)?);
    let mut sizes = queue.bounded(50)?;
    queue.batch(|| {
        keys.assign_pairs(&mut amounts, buffer.iter().filter(is_odd()).map(cl!(|x| (x % 100, x))))?;
        keys.sort_pairs(&mut amounts)?;
        keys.run_lengths_into_bounded(&mut groups, &mut sizes)?;
        keys.reduce_pairs_into_bounded(&amounts, add(), &mut groups, &mut sums)
    })?;
    let expected = grouped(values.iter().filter(|x| *x % 2 == 1).map(|x| (x % 100, *x)));
    assert_same(&sizes.to_vec()?, &Vec::from_iter(expected.values().map(Vec::len)));
    holds(&groups.iter_pairs(&sums).collect()?, expected.iter().map(|(k, all)| (*k, total(all))))
}

fn bounded_items(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, mut items) = (queue.upload(values)?, queue.bounded(2 * values.len())?);
    let last = queue.batch(|| {
        items.assign_flat_map(buffer.iter(), cl!(|x| x as usize % 3), cl!(|x, k| x + k as u32))?;
        items.retain(is_odd())?;
        items.map_in_place(cl!(|x| !x))?;
        items.sort_by(by_bits(u32::MAX, 0))?;
        queue.range(0..items.room()).filter_map(cl!(|i| items.get(i))).max()
    })?;
    let copies = values.iter().flat_map(|x| (0..x % 3).map(|k| x.wrapping_add(k)));
    let expected = sorted(&Vec::from_iter(copies.filter(|x| x % 2 == 1).map(|x| !x)));
    assert_eq!(last, expected.last().copied());
    items.to_vec().map(|found| assert_same(&found, &expected))
}

fn fault_in_a_batch(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, len) = (queue.upload(values)?, values.len());
    match queue.batch(|| queue.range(0..len + 1).map(cl!(|i| buffer[i])).collect()) {
        Err(Error::Fault(kind)) => assert_eq!(kind, Fault::IndexOutOfBounds),
        other => return other.map(|_| panic!("the fault was lost")),
    }
    let report = queue.last_fault().unwrap();
    assert_eq!((report.index(), report.length()), (Some(len), Some(len)));
    Ok(())
}

/// Of few keys, and of so many that the tables give up.
fn counts(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, expected) = (queue.upload(values)?, grouped(values.iter().map(|x| (x % 9, ()))));
    let (keys, counts) = buffer.iter().map(cl!(|x| x % 9)).counts()?;
    holds(&keys, expected.keys().copied())?;
    holds(&counts, expected.values().map(Vec::len))?;
    let mut distinct = sorted(values);
    distinct.dedup();
    holds(&buffer.iter().distinct()?, distinct)
}

/// Neither the key nor the operator suits atomics.
fn wide_groups(queue: &Queue, values: &[u32]) -> Result<()> {
    let buffer = queue.upload(values)?;
    let pairs = buffer.iter().map(cl!(|x| ((x as u64 % 5, x % 7), x | 1)));
    let (keys, products) = pairs.group_reduce(cl!(|a, b| a * b))?;
    let expected = grouped(values.iter().map(|x| ((u64::from(*x) % 5, x % 7), x | 1)));
    holds(&keys, expected.keys().copied())?;
    holds(&products, expected.values().map(|all| all.iter().fold(1, |a, b| b.wrapping_mul(a))))
}

fn maps(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, keys) = (queue.upload(values)?, values.len() as u32 + 1);
    let map = buffer.iter().map(cl!(|x| (x % keys.max(1), x))).collect_map()?;
    let set = buffer.iter().filter(is_odd()).collect_set()?;
    let answer = cl!(|key: u32| map.get(&key).map_or((0, false), |x| (x, set.contains(&x))));
    let lasts = BTreeMap::from_iter(values.iter().map(|x| (x % keys, (*x, x % 2 == 1))));
    assert_eq!(map.len(), lasts.len());
    let expected = (0..keys).map(|key| lasts.get(&key).copied().unwrap_or_default());
    holds(&queue.range(0..keys).map(answer).collect()?, expected)
}

/// The right keys are distinct, as those of the usual tour are not.
fn left_joins(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, len) = (queue.upload(values)?, values.len());
    let index = queue.range(0..len / 2).rev().join_index()?;
    let keys = buffer.iter().map(cl!(|x| x as usize % len.max(1)));
    let (left, right) = keys.left_join(&index)?;
    holds(&left, 0..len)?;
    let partner = |x: &u32| Optional::from((len / 2).checked_sub(*x as usize % len + 1));
    holds(&right, values.iter().map(partner))
}

fn text(queue: &Queue, values: &[u32]) -> Result<()> {
    let text = words(values).join("\n");
    let lines = queue.upload(text.as_bytes())?.split(cl!(|byte| byte == b'\n'))?;
    let numbers = text.split('\n').filter_map(|line| line.parse::<i64>().ok());
    assert_eq!(lines.iter().filter_map(cl!(|line| line.parse::<i64>())).sum()?, numbers.sum());
    let ends = lines.iter().filter_map(cl!(|line| Some(&line[line.find(b"start")?..])));
    let expected = text.split('\n').filter_map(|line| Some(&line[line.find("start")?..]));
    spells(&ends.collect_lists()?.try_clone()?, expected)
}

fn each_row(queue: &Queue, values: &[u32]) -> Result<()> {
    let cuts: Vec<usize> = (0..=values.len() / 2).step_by(7).chain([values.len()]).collect();
    let parts = || cuts.windows(2).map(|cut| &values[cut[0]..cut[1]]);
    let mut rows = Lists::new(&queue.upload(values)?, &queue.upload(&cuts)?)?;
    holds(&rows.reduce_rows(0, add())?, parts().map(total))?;
    let sums = rows.inclusive_scan_rows(add())?.values().to_vec()?;
    assert_same(&sums, &Vec::from_iter(parts().flat_map(running)));
    rows.sort_rows()?;
    rows.to_vecs().map(|found| assert_same(&found, &Vec::from_iter(parts().map(sorted))))
}

/// So long that each has a work-group.
fn long_rows(queue: &Queue, values: &[u32]) -> Result<()> {
    let cuts: Vec<usize> = (0..values.len() / 2).step_by(200).chain([values.len()]).collect();
    let rows = Lists::new(&queue.upload(values)?, &queue.upload(&cuts)?)?;
    holds(&rows.reduce_rows(0, add())?, cuts.windows(2).map(|cut| total(&values[cut[0]..cut[1]])))
}

fn list_order(queue: &Queue, values: &[u32]) -> Result<()> {
    let mut words = words(values);
    let mut rows = queue.upload_lists(&words)?;
    rows.sort()?;
    words.sort();
    spells(&rows, &words)?;
    rows.dedup()?;
    words.dedup();
    spells(&rows, words)
}

fn list_searches(queue: &Queue, values: &[u32]) -> Result<()> {
    let (asked, mut known) = (words(values), words(&values[values.len() / 2..]));
    known.sort();
    let (rows, needles) = (queue.upload_lists(&known)?, queue.upload_lists(&asked)?);
    let below = |word: &str| known.partition_point(|row| row.as_str() < word);
    assert_eq!(rows.equal_range("")?, 0..below("\0"));
    assert_eq!(rows.binary_search("b")?, Err(below("b")));
    let hits = asked.iter().map(|word| (below(word), known.binary_search(word).is_ok()));
    holds(&rows.binary_search_each(needles.iter()).collect()?, hits)
}

fn list_groups(queue: &Queue, values: &[u32]) -> Result<()> {
    let words = words(values);
    let (rows, amounts) = (queue.upload_lists(&words)?, queue.upload(&values[..words.len()])?);
    let (keys, sums) = rows.iter().zip(&amounts).group_reduce(add())?;
    let expected = grouped(words.iter().zip(values.iter().copied()));
    spells(&keys, expected.keys())?;
    holds(&sums, expected.values().map(|all| total(all)))
}

fn list_maps(queue: &Queue, values: &[u32]) -> Result<()> {
    let words = words(values);
    let (rows, half) = (queue.upload_lists(&words)?, words.len() / 2);
    let map = rows.iter().zip(queue.range(0..half)).collect_map()?;
    let found = rows.iter().map(cl!(|word| Optional::from(map.get(&word).or(map.get(b"")))));
    let lasts = BTreeMap::from_iter(words.iter().map(String::as_str).zip(0..half));
    let last = |word: &String| lasts.get(word.as_str()).or(lasts.get("")).copied().into();
    holds(&found.collect()?, words.iter().map(last))
}

fn list_joins(queue: &Queue, values: &[u32]) -> Result<()> {
    let words = words(values);
    let (rows, few) = (queue.upload_lists(&words)?, words.len().min(50));
    let (left, right) = rows.iter().inner_join(rows.iter().take(few))?;
    let partners = grouped(words.iter().zip(0..few));
    let of = |row: usize| partners.get(&words[row]).into_iter().flatten().copied();
    holds(&left, (0..words.len()).flat_map(|row| of(row).map(move |_| row)))?;
    holds(&right, (0..words.len()).flat_map(of))
}

fn views(queue: &Queue, values: &[u32]) -> Result<()> {
    let (rows, _) = values.as_chunks::<5>();
    let buffer = queue.upload(rows.as_flattened())?;
    let (m, across) = (buffer.shaped([rows.len(), 5])?, Axis(1));
    let pairs = m.indices().map(cl!(|[y, x]| m[[y, x]] ^ m.get([y + 1, x]).unwrap_or(0)));
    let below = |i: usize| rows.as_flattened().get(i + 5).unwrap_or(&0);
    let mut out = pairs.collect()?;
    holds(&out, (0..buffer.len()).map(|i| values[i] ^ below(i)))?;
    let peaks = m.max_axis(across)?;
    let gaps = m.zip_axis(across, &peaks)?.map(cl!(|(x, peak)| peak - x));
    out.shaped_mut(m.shape())?.rev_axis(across)?.assign(gaps)?;
    let gaps = |row: &[u32; 5]| row.map(|x| row.iter().max().unwrap() - x).into_iter().rev();
    holds(&out, rows.iter().flat_map(gaps))
}

/// Along the long axis of a matrix, which is not the last.
fn ranks(queue: &Queue, values: &[u32]) -> Result<()> {
    let (rows, _) = values.as_chunks::<2>();
    let buffer = queue.upload(rows.as_flattened())?;
    let (m, down, k) = (buffer.shaped([rows.len(), 2])?, Axis(0), rows.len().min(3));
    let [first, second] = [0, 1].map(|x| order_of(rows.iter().map(|row| row[x])));
    let places = || first.iter().zip(&second).flat_map(|(a, b)| [*a, *b]);
    holds(&m.argsort_axis(down)?, places())?;
    holds(&m.bottom_k_axis(down, k)?.1, places().take(2 * k))?;
    match m.argmin_axis(down) {
        Err(Error::InvalidArgument { .. }) if rows.is_empty() => Ok(()),
        least => holds(&least?, places().take(2)),
    }
}

/// It takes one chunk, unless the queue is [`cramped`].
pub(crate) fn out_of_core(queue: &Queue, values: &[u32]) -> Result<()> {
    let keys = Vec::from_iter(values.iter().map(|x| *x as usize % (values.len() / 4 + 1)));
    let devices = OutOfCore::new(std::slice::from_ref(queue))?;
    let (found, sums) = devices.group_reduce(&keys, values, add())?;
    let expected = grouped(keys.into_iter().zip(values.iter().copied()));
    assert_same(&found, &Vec::from_iter(expected.keys().copied()));
    assert_same(&sums, &Vec::from_iter(expected.values().map(|all| total(all))));
    Ok(())
}

/// Leaves an out-of-core group-by its tables, and `bytes` for its rows.
pub(crate) fn cramped(queue: &Queue, bytes: usize) -> &Queue {
    queue.set_memory_limit(queue.memory().in_use() + GROUP_TABLES + bytes);
    queue
}

/// A driver that is slow over tiles takes `cpu` instead.
#[test]
#[ignore = "slow"]
fn the_default_strategy_is_right_throughout() {
    as_users_run_it(|| {
        let is_slow = queue().device().quirks().slow_over_large_kernels;
        let queue = if is_slow { queue_with(Strategy::Cpu) } else { queue() };
        take(DETOURS, &queue, &Random(1).values(many_tiles())).unwrap();
    });
}

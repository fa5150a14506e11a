//! Maps, sets and joins, against those of `std`.

use crate::bounded::hidden;
use crate::groups::{shapes, sparse};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, KeyMap, Optional, Result, device};
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hash::Hash;

fn check_map<K: SortKey + Hash + Eq + Debug, V: Element + PartialEq + Debug>(
    queue: &Queue,
    pairs: &[(K, V)],
    asked: &[K],
) -> Result<()> {
    let lasts: HashMap<K, usize> =
        pairs.iter().enumerate().map(|(row, pair)| (pair.0, row)).collect();
    let winners = pairs.iter().enumerate().filter(|(row, pair)| lasts[&pair.0] == *row);
    let map = queue.upload(pairs)?.iter().collect_map()?;
    assert_eq!((map.len(), map.is_empty()), (lasts.len(), pairs.is_empty()));
    assert_same(&map.iter().collect()?.to_vec()?, &Vec::from_iter(winners.map(|(_, pair)| *pair)));

    let asked = Vec::from_iter(asked.iter().copied().chain(pairs.iter().map(|pair| pair.0)));
    let expected = asked.iter().filter_map(|key| Some((*key, pairs[*lasts.get(key)?].1)));
    let found = queue
        .upload(&asked)?
        .iter()
        .filter_map(cl!(|key| Some((key, map.get(&key)?))))
        .collect()?;
    assert_same(&found.to_vec()?, &Vec::from_iter(expected));
    Ok(())
}

#[test]
fn maps_of_any_length() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let groups = if random.below(2) == 0 { usize::MAX } else { len / 3 + 1 };
        let key = |row: usize| sparse((row % groups) as u64) as u32;
        let pairs = Vec::from_iter((0..len).map(|row| (key(row), random.next() as u32)));
        check_map(queue, &pairs, &[&[0, u32::MAX], &random.values(len)[..]].concat())
    });
}

#[test]
fn maps_of_every_shape_and_other_types() -> Result<()> {
    for queue in quick_to_build() {
        let mut random = Random(1);
        let len = if scale() == Scale::Tiny { 300 } else { 1 << 18 };
        for groups in shapes(len, &mut random) {
            let pairs = Vec::from_iter(
                groups.iter().map(|&g| ((g as u8, g >> 8 << 50), random.next() as u16)),
            );
            check_map(&queue, &pairs, &[(0, 0), (u8::MAX, u64::MAX), (3, 1)])?;
        }
        check_map(&queue, &[(7u8, true), (0, false), (9, true)], &[1, 255])?;
        check_map(&queue, &[([1u16, 2, 3], [5u64; 20]), ([1, 2, 4], [6; 20])], &[[0; 3]])?;
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn a_map_that_no_cache_holds() -> Result<()> {
    let (queue, len) = (queue(), if scale() == Scale::Tiny { 100 } else { 200_000u32 });
    let map = queue.range(0..len).map(cl!(|x| (3 * x, [x; 63]))).collect_map()?;
    let found =
        queue.range(0..3 * len).filter_map(cl!(|key| Some(map.get(&key)?[62]))).collect()?;
    assert_same(&found.to_vec()?, &Vec::from_iter(0..len));
    assert_same(&map.keys().collect()?.to_vec()?, &Vec::from_iter((0..len).map(|x| 3 * x)));
    Ok(())
}

#[test]
fn closures_have_the_methods_of_maps_and_sets() -> Result<()> {
    #[derive(Clone, Copy, Element)]
    struct Span(u32, u32);
    #[device]
    impl Span {
        fn contains(&self, x: u32) -> bool {
            (self.0..self.1).contains(&x)
        }
    }
    fn doubled(map: &KeyMap<u32, u32>) -> Func<(u32,), u32, impl Body<(u32,), u32>> {
        cl!(|key| map.get(&key).map_or(0, |value| 2 * value))
    }
    let queue = queue();
    let numbers = queue.range(0..100u32);
    let squares = numbers.filter(cl!(|x| x % 10 == 0)).map(cl!(|x| (x, x * x))).collect_map()?;
    let (odd, none) =
        (numbers.map(cl!(|x| x % 20 | 1)).collect_set()?, numbers.take(0).collect_set()?);
    let (span, wanted) = (Span(3, 50), 20);
    let summary = numbers.map(cl!(|x| [
        squares.contains_key(&x) as u32,
        (odd.contains(&x) && span.contains(x)) as u32,
        (none.contains(&x) || !none.is_empty() || squares.is_empty()) as u32,
        (squares.len() + odd.len()) as u32,
        squares.get(&wanted).unwrap() + squares.get(&10).unwrap_or(0) + odd.get(&3).unwrap(),
    ]));
    let add = cl!(|a: [u32; 5], b: [u32; 5]| [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3], a[4]]);
    assert_eq!(summary.reduce(add)?, Some([10, 9, 0, 20, 503]));
    assert_eq!(numbers.map(doubled(&squares)).sum()?, 2 * squares.values().sum()?);
    assert_eq!((squares.keys().sum()?, odd.iter().sum()?), (450, 100));

    let elsewhere =
        crate::support::queue().range(0..3u32).filter(cl!(|x| odd.contains(&x))).count();
    assert!(matches!(elsewhere, Err(Error::QueueMismatch)));
    Ok(())
}

#[test]
fn float_keys_are_equal_when_they_sort_equal() -> Result<()> {
    let queue = queue();
    let set = queue.upload(&[f32::NAN, 0.0, f32::NAN])?.iter().collect_set()?;
    let asked = queue.upload(&[f32::NAN, -f32::NAN, 0.0, -0.0])?;
    assert_eq!(
        asked.iter().map(cl!(|x| set.contains(&x))).collect()?.to_vec()?,
        [true, false, true, false]
    );
    let (left, right) = asked.iter().inner_join(&queue.upload(&[-0.0, f32::NAN, f32::NAN])?)?;
    assert_eq!((left.to_vec()?, right.to_vec()?), (vec![0, 0, 3], vec![1, 2, 0]));
    Ok(())
}

/// The left join of the keys that are not multiples of 5.
fn joined(left: &[u64], right: &[u64]) -> Vec<(usize, Optional<usize>)> {
    let kept = |(_, key): &(usize, &u64)| !key.is_multiple_of(5);
    let mut rows = HashMap::<u64, Vec<_>>::new();
    for (row, key) in right.iter().enumerate().filter(kept) {
        rows.entry(*key).or_default().push(Optional::Some(row));
    }
    let partners = |key| rows.get(key).map_or(&[Optional::None][..], Vec::as_slice);
    let pairs = |(row, key)| partners(key).iter().map(move |partner| (row, *partner));
    left.iter().enumerate().filter(kept).flat_map(pairs).collect()
}

#[test]
fn joins_of_filtered_sides_give_the_rows_before_the_filters() {
    for_lengths(quick_to_build(), |queue, len, random| {
        let left = Vec::from_iter((0..len).map(|_| sparse(random.below(len) as u64)));
        let distinct = Vec::from_iter((0..len as u64 / 2).map(|group| sparse(2 * group)));
        let repeating =
            Vec::from_iter((0..len / 2 + 1).map(|_| sparse(random.below(len / 4 + 1) as u64)));
        for right in [distinct, repeating] {
            let (lefts, rights, kept) = (
                queue.upload(&left)?,
                queue.upload(&right)?,
                cl!(|key: u64| !key.is_multiple_of(5)),
            );
            let (lefts, rights) = (lefts.iter().filter(kept), rights.iter().filter(kept));
            let mut expected = joined(&left, &right);
            let index = rights.join_index()?;
            let (rows, partners) = lefts.left_join(&index)?;
            assert_same(
                &Vec::from_iter(rows.to_vec()?.into_iter().zip(partners.to_vec()?)),
                &expected,
            );
            expected.retain(|pair| pair.1 != Optional::None);
            for (rows, partners) in [lefts.inner_join(&index)?, lefts.inner_join(rights)?] {
                let partners = partners.to_vec()?.into_iter().map(Optional::Some);
                assert_same(&Vec::from_iter(rows.to_vec()?.into_iter().zip(partners)), &expected);
            }
        }
        Ok(())
    });
}

#[test]
fn a_long_left_side_that_matches_everywhere_or_nearly() -> Result<()> {
    let len: usize = if scale() == Scale::Tiny { 500 } else { 1 << 20 };
    for queue in quick_to_build() {
        let index = queue.range(0..100usize).map(cl!(|key| 99 - key)).join_index()?;
        for stray in [len, len / 3] {
            let keys =
                queue.range(0..len).map(cl!(|row| if row == stray { 100 } else { row % 100 }));
            let (left, right) = keys.inner_join(&index)?;
            let expected = Vec::from_iter((0..len).filter(|row| *row != stray));
            assert_same(&left.to_vec()?, &expected);
            assert_same(
                &right.to_vec()?,
                &Vec::from_iter(expected.iter().map(|row| 99 - row % 100)),
            );
        }
    }
    Ok(())
}

#[test]
fn semi_and_anti_joins_and_lengths_on_the_device() -> Result<()> {
    for queue in quick_to_build() {
        let mut random = Random(2);
        let [left, right] =
            [500, 300].map(|len| Vec::from_iter((0..len).map(|_| random.below(400) as u32)));
        let (lefts, rights) = (hidden(&queue, &left, 1000)?, hidden(&queue, &right, 1000)?);
        let (set, known) = (rights.iter().collect_set()?, HashSet::<&u32>::from_iter(&right));
        let (semi, anti): (Vec<u32>, Vec<u32>) = left.iter().partition(|key| known.contains(key));
        assert_eq!(lefts.iter().filter(cl!(|key| set.contains(&key))).collect()?.to_vec()?, semi);
        assert_eq!(lefts.iter().filter(cl!(|key| !set.contains(&key))).collect()?.to_vec()?, anti);
        let (column, tail) = (queue.upload(&right)?, &right[100..]);
        let in_tail = left.iter().map(|key| tail.iter().filter(|other| *other == key).count());
        assert_eq!(lefts.iter().inner_join(column.slice(100..))?.0.len(), in_tail.sum());
        let pairs = left.iter().map(|key| right.iter().filter(|other| *other == key).count());
        assert_eq!(lefts.iter().inner_join(rights.iter())?.0.len(), pairs.sum());
        assert_eq!(
            lefts.iter().left_join(rights.iter())?.0.len(),
            anti.len() + lefts.iter().inner_join(rights.iter())?.0.len()
        );
    }
    Ok(())
}

#[test]
fn a_result_that_cannot_fit_is_an_error_that_gives_its_length() -> Result<()> {
    // Its square is 0 in 32 bits.
    let len = if scale() == Scale::Tiny { 1 << 10 } else { 1 << 17 };
    let queue = Queue::new(queue().device().with_memory(1 << 32, 512 * len as u64))?;
    let keys = queue.repeat(7u32, len);
    for error in [keys.inner_join(keys).unwrap_err(), keys.left_join(keys).unwrap_err()] {
        let is_told =
            matches!(error, Error::BufferTooLarge { len: found, .. } if found == len * len);
        assert!(is_told, "{error}");
    }
    assert_eq!(keys.take(2).inner_join(keys)?.0.len(), 2 * len);
    Ok(())
}

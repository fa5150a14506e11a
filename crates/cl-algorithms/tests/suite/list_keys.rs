//! Lists as the keys of groups, maps and joins, against `std`'s maps.

use crate::lists::{holds, long, shapes};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, List, Optional, Result};
use std::collections::BTreeMap;
use std::fmt::Debug;

/// The rows of each key.
fn model<T: Ord>(keys: &[Vec<T>], keeps: impl Fn(usize) -> bool) -> BTreeMap<&[T], Vec<usize>> {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    (0..keys.len())
        .filter(|&k| keeps(k))
        .for_each(|k| rows.entry(&keys[k][..]).or_default().push(k));
    rows
}

fn with_none(shapes: Vec<Vec<Vec<u8>>>) -> impl Iterator<Item = Vec<Vec<u8>>> {
    shapes.into_iter().chain([vec![], vec![vec![]]])
}

#[test]
fn keys_of_every_shape_are_counted() -> Result<()> {
    for queue in quick_to_build() {
        for keys in with_none(shapes(long(), &mut Random(1))) {
            let (found, counts) = queue.upload_lists(&keys)?.iter().counts()?;
            let expected = model(&keys, |_| true);
            holds(&found, expected.keys())?;
            assert_same(&counts.to_vec()?, &Vec::from_iter(expected.values().map(Vec::len)));
        }
    }
    Ok(())
}

#[test]
fn filtered_keys_from_two_buffers_have_their_totals() -> Result<()> {
    for queue in quick_to_build() {
        for keys in with_none(shapes(long(), &mut Random(2))) {
            let (front, back) = keys.split_at(keys.len() / 3);
            let (front, back) = (queue.upload_lists(front)?, queue.upload_lists(back)?);
            let pairs = front.iter().chain(back.iter()).zip(queue.range(0..keys.len() as u32));
            let (found, sums) =
                pairs.filter(cl!(|(_, k)| k % 5 != 1)).group_reduce(cl!(|a, b| a + b))?;
            let expected = model(&keys, |k| k % 5 != 1);
            holds(&found, expected.keys())?;
            let sum = |rows: &Vec<usize>| rows.iter().sum::<usize>() as u32;
            assert_same(&sums.to_vec()?, &Vec::from_iter(expected.values().map(sum)));
        }
    }
    Ok(())
}

/// Their lengths do not fit in a code.
#[test]
fn keys_of_many_megabytes() -> Result<()> {
    let (queue, len) = (queue(), if scale() == Scale::Tiny { 1 << 10 } else { 1 << 23 });
    let mut keys = vec![vec![7u8; len + 3], b"short".to_vec(), vec![7; len + 3], vec![7; len + 3]];
    keys[2][len] = 6;
    let (found, counts) = queue.upload_lists(&keys)?.iter().counts()?;
    holds(&found, [&keys[2], &keys[0], &keys[1]])?;
    assert_eq!(counts.to_vec()?, [1, 2, 1]);
    Ok(())
}

fn check_map<T: SortKey + Ord + Debug>(queue: &Queue, keys: &[Vec<T>]) -> Result<()> {
    let (lists, expected) = (queue.upload_lists(keys)?, model(keys, |k| k % 3 == 1));
    let entries = lists.iter().zip(queue.range(0..keys.len())).filter(cl!(|(_, k)| k % 3 == 1));
    let map = entries.collect_map()?;
    let last = |key: &Vec<T>| expected.get(&key[..]).and_then(|rows| rows.last().copied());
    let found = lists.iter().map(cl!(|key: List<T>| Optional::from(map.get(&key)))).collect()?;
    assert_same(&found.to_vec()?, &Vec::from_iter(keys.iter().map(|key| last(key).into())));
    let lasts = Vec::from_iter((0..keys.len()).filter(|&k| last(&keys[k]) == Some(k)));
    assert_eq!((map.len(), &map.values().collect()?.to_vec()?), (lasts.len(), &lasts));
    holds(&map.keys().collect_lists()?, lasts.iter().map(|&k| &keys[k]))
}

#[test]
fn maps_find_keys_of_every_shape() -> Result<()> {
    for queue in quick_to_build() {
        with_none(shapes(long() / 2, &mut Random(3)))
            .try_for_each(|keys| check_map(&queue, &keys))?;
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn keys_of_padded_items() -> Result<()> {
    let padded =
        |key: &Vec<u8>| Vec::from_iter(key.iter().map(|&byte| (byte, i16::from(byte as i8))));
    for queue in quick_to_build() {
        for keys in shapes(long() / 8, &mut Random(4)) {
            check_map(&queue, &Vec::from_iter(keys.iter().map(padded)))?;
        }
    }
    Ok(())
}

#[test]
fn a_byte_string_is_a_key() -> Result<()> {
    let queue = quick_to_build().remove(0);
    let names: [&[u8]; _] = [b"of", b"", b"nevertheless", b"of\0", b"\xff", b"a", b"neverthelesS"];
    let asked: [&[u8]; _] = [b"", b"of", b"of\0", b"o", b"nevertheless", b"nevertheles", b"\xff"];
    for len in 0..=names.len() {
        let (keys, known) = (queue.upload_lists(&names[..len])?, &names[..len]);
        let map = keys.iter().zip(queue.range(0..len)).collect_map()?;
        let set = keys.iter().collect_set()?;
        let answers = map.queue().range(0..1u32).map(cl!(|_| {
            let rows = [
                Optional::from(map.get(b"")),
                Optional::from(map.get(b"of")),
                Optional::from(map.get(b"of\0")),
                Optional::from(map.get(b"o")),
                Optional::from(map.get(b"nevertheless")),
                Optional::from(map.get(b"nevertheles")),
                Optional::from(map.get(b"\xff")),
            ];
            let is_whole = set.get(b"nevertheless").is_some_and(|key| key == b"nevertheless");
            (rows, [map.contains_key(b"a"), set.contains(b"of\0"), set.contains(b"z"), is_whole])
        }));
        let rows = asked.map(|key| known.iter().position(|name| *name == key).into());
        let flags = [&b"a"[..], b"of\0", b"z", b"nevertheless"].map(|key| known.contains(&key));
        assert_eq!(answers.collect()?.to_vec()?, [(rows, flags)]);
    }
    Ok(())
}

#[test]
fn a_set_of_words_filters_others() -> Result<()> {
    let queue = quick_to_build().remove(0);
    let stop = queue.upload_lists(["the", "of", "", "nevertheless", "of"])?.iter().collect_set()?;
    holds(&stop.iter().collect_lists()?, ["the", "", "nevertheless", "of"])?;
    let words = queue.upload_lists(["of", "off", "nevertheless", "neverthelesS", "", "o"])?;
    let kept = words.iter().filter(cl!(|word| !stop.contains(&word))).collect_lists()?;
    holds(&kept, ["off", "neverthelesS", "o"])?;
    let faulting = words.iter().map(cl!(|word| &word[1..])).distinct();
    assert!(matches!(faulting, Err(Error::Fault(Fault::IndexOutOfBounds))));
    Ok(())
}

#[test]
fn joins_pair_keys_of_every_shape() -> Result<()> {
    for queue in quick_to_build() {
        for keys in with_none(shapes(long() / 4, &mut Random(5))) {
            let (lists, step) = (queue.upload_lists(&keys)?, keys.len() / 30 + 3);
            let side = |step: usize, is_left: bool| {
                let keeps =
                    cl!(|(k, key): (usize, List<u8>)| ((k % step == 1) != is_left).then_some(key));
                lists.iter().enumerate().filter_map(keeps)
            };
            let (index, rights) =
                (side(step, false).join_index()?, model(&keys, |k| k % step == 1));
            let mut expected = Vec::new();
            for left in (0..keys.len()).filter(|k| k % 7 != 1) {
                match rights.get(&keys[left][..]) {
                    Some(rows) => {
                        expected.extend(rows.iter().map(|&row| (left, Optional::Some(row))))
                    }
                    None => expected.push((left, Optional::None)),
                }
            }
            let (left, right) = side(7, true).left_join(&index)?;
            assert_same(
                &Vec::from_iter(left.to_vec()?.into_iter().zip(right.to_vec()?)),
                &expected,
            );
            let inner =
                expected.iter().filter_map(|(left, right)| Some((*left, right.into_option()?)));
            let (left, right) = side(7, true).inner_join(&index)?;
            let found = Vec::from_iter(left.to_vec()?.into_iter().zip(right.to_vec()?));
            assert_same(&found, &Vec::from_iter(inner));
        }
    }
    Ok(())
}

//! Merges and set operations against a serial model.

use crate::sort_by::{any_mask, assert_drawn_from, by_bits, cpu_and_shared};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Result};
use std::cmp::Ordering;

/// Lone left items, pairs and lone right items: union, intersection and the two differences.
const KEPT: [[bool; 3]; 4] =
    [[true, true, true], [false, true, false], [true, false, false], [true, false, true]];

fn merged<T: Copy>(left: &[T], right: &[T], key: impl Fn(&T) -> u32) -> Vec<T> {
    let mut all = [left, right].concat();
    all.sort_by_key(key);
    all
}

fn combined<T: Copy>(left: &[T], right: &[T], key: impl Fn(&T) -> u32, kept: [bool; 3]) -> Vec<T> {
    let (mut left, mut right, mut out) = (left.iter().peekable(), right.iter().peekable(), vec![]);
    loop {
        let order = match (left.peek(), right.peek()) {
            (Some(a), Some(b)) => key(a).cmp(&key(b)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return out,
        };
        let item = left.next_if(|_| order.is_le()).or(right.next_if(|_| order.is_ge()));
        out.extend(item.filter(|_| kept[(order as i8 + 1) as usize]));
    }
}

/// Two sorted sides of `len` items in all, of any proportion.
fn sides(len: usize, mask: u32, random: &mut Random) -> [Vec<u32>; 2] {
    let left = [len / 2, random.below(len + 1), len / 50, len][random.below(4)];
    [left, len - left].map(|len| merged(&random.values(len), &[], |value| value & mask))
}

#[test]
fn merge_takes_the_left_of_equal_items_first() {
    for_lengths(cpu_and_shared(), |queue, len, random| {
        let mask = any_mask(random);
        let [left, right] = sides(len, mask, random);
        let (a, b) = (queue.upload(&left)?, queue.upload(&right)?);
        let merge = a.iter().merge_by(b.iter(), by_bits(mask, 0));
        assert_same(&merge.collect()?.to_vec()?, &merged(&left, &right, |value| value & mask));
        assert_eq!(merge.count()?, len);
        Ok(())
    });
}

fn check_sets(
    queue: &Queue,
    [left, right]: &[Vec<u32>; 2],
    mask: u32,
    only: &[usize],
) -> Result<()> {
    let (left_buffer, right_buffer) = (queue.upload(left)?, queue.upload(right)?);
    let (a, b, order) = (left_buffer.iter(), right_buffer.iter(), by_bits(mask, 0));
    let operations = [
        a.union_by(b, order),
        a.intersection_by(b, order),
        a.difference_by(b, order),
        a.symmetric_difference_by(b, order),
    ];
    for &i in only {
        let expected = combined(left, right, |value| value & mask, KEPT[i]);
        assert_same(&operations[i].collect()?.to_vec()?, &expected);
    }
    let missing = combined(right, left, |value| value & mask, KEPT[2]);
    assert_eq!(a.includes_by(b, order)?, missing.is_empty());
    Ok(())
}

#[test]
fn set_operations_pair_up_copies() {
    for_lengths(cpu_and_shared(), |queue, len, random| {
        let mask = any_mask(random);
        let only = if scale() == Scale::Tiny { vec![random.below(4)] } else { vec![0, 1, 2, 3] };
        check_sets(queue, &sides(len, mask, random), mask, &only)
    });
}

#[test]
fn runs_of_any_length_pair_up_across_tiles() -> Result<()> {
    let (len, mut random) = (many_tiles() / 4, Random(2));
    for queue in shared_out_strategies() {
        for keys in [1, 5, len / 4] {
            let side = |len| {
                let item = |i: usize| ((random.below(keys) << 12) | (i % 4096)) as u32;
                merged(&(0..len).map(item).collect::<Vec<_>>(), &[], |value| value >> 12)
            };
            check_sets(&queue, &[len / 2, len / 2 + 9].map(side), u32::MAX << 12, &[1, 3])?;
        }
    }
    Ok(())
}

#[test]
fn pairs_carry_their_values() -> Result<()> {
    for queue in shared_out_strategies() {
        let keys = sides(many_tiles() / 4, 0xFF, &mut Random(7));
        let [left, right] = keys.map(|side| -> Vec<_> {
            side.into_iter().map(|value| (value as u8, value >> 8)).collect()
        });
        let (left_buffer, right_buffer) = (queue.upload(&left)?, queue.upload(&right)?);
        let (a, b, key) = (left_buffer.iter(), right_buffer.iter(), |row: &(u8, u32)| row.0.into());
        let rows = |(keys, values): (Buffer<u8>, Buffer<u32>)| -> Result<Vec<_>> {
            Ok(keys.to_vec()?.into_iter().zip(values.to_vec()?).collect())
        };
        assert_same(&rows(a.merge_pairs(b).unzip()?)?, &merged(&left, &right, key));
        let results = [
            a.union_pairs(b).unzip()?,
            a.intersection_pairs(b).unzip()?,
            a.difference_pairs(b).unzip()?,
            a.symmetric_difference_pairs(b).unzip()?,
        ];
        for (result, kept) in results.into_iter().zip(KEPT) {
            assert_same(&rows(result)?, &combined(&left, &right, key, kept));
        }
    }
    Ok(())
}

#[test]
fn lazy_sides_combine_in_the_built_in_order() -> Result<()> {
    let queue = queue();
    let (a, b) = (queue.range(-2..2i32), queue.range(0..4));
    assert_eq!(a.merge(b).collect()?.to_vec()?, [-2, -1, 0, 0, 1, 1, 2, 3]);
    assert_eq!(a.union(b).collect()?.to_vec()?, [-2, -1, 0, 1, 2, 3]);
    assert_eq!(a.intersection(b).collect()?.to_vec()?, [0, 1]);
    assert_eq!(a.difference(b).collect()?.to_vec()?, [-2, -1]);
    assert_eq!(a.symmetric_difference(b).collect()?.to_vec()?, [-2, -1, 2, 3]);
    assert!(a.includes(queue.range(-1..1))? && a.includes(queue.range(0..0))? && !a.includes(b)?);
    Ok(())
}

#[test]
fn unsorted_sides_invent_nothing() -> Result<()> {
    for queue in cpu_and_shared() {
        let values = Random(3).values::<u32>(many_tiles() / 2);
        let buffer = queue.upload(&values)?;
        let (a, b) =
            (buffer.slice(..values.len() / 3).iter(), buffer.slice(values.len() / 3..).iter());
        for order in [by_bits(0x300, 0), by_bits(u32::MAX, 0x9E37_79B9)] {
            for result in [a.merge_by(b, order), a.union_by(b, order)] {
                assert_drawn_from(&result.collect()?.to_vec()?, values.clone());
            }
        }
    }
    Ok(())
}

#[test]
fn a_short_output_is_refused_and_not_overrun() -> Result<()> {
    for queue in cpu_and_shared() {
        let values = queue.upload(&(1..=400).collect::<Vec<u32>>())?;
        let (a, order, mut out) = (values.iter(), by_bits(u32::MAX, 0), queue.zeroed(800)?);
        for (result, count) in [(a.merge_by(a, order), 800), (a.union_by(a, order), 400)] {
            let error = result.collect_into(out.slice_mut(..150)).unwrap_err();
            assert!(matches!(error, Error::OutputTooShort { len: 150, needed } if needed == count));
        }
        assert!(out.slice(150..).to_vec()?.iter().all(|value| *value == 0));
        let foreign = crate::support::queue().upload(&[1])?;
        assert!(matches!(a.merge_by(foreign.iter(), order).collect(), Err(Error::QueueMismatch)));
    }
    Ok(())
}

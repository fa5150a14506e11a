//! Host slices that are many times a queue's memory limit.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use cl_core::Feature;
use cl_core::internal::Staging;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// A queue of the device, and one of a device that is said to have its own memory, so that its
/// transfers are staged and its chunks overlap. Each may take `limit` bytes.
fn two_queues(limit: usize) -> [Queue; 2] {
    let near = queue();
    let device = near.device().restricted(&[Feature::UnifiedMemory], usize::MAX, usize::MAX);
    let far = Queue::new(device).unwrap();
    far.set_staging(Staging { slot_bytes: 5000, bytes_per_thread: 8000, most_threads: 2 });
    [near, far].map(|queue| {
        queue.set_memory_limit(limit);
        queue
    })
}

/// A length, and a limit that the data goes over several times. On a simulator it is the
/// call's fixed needs that fill the limit.
fn len_and_limit() -> (usize, usize) {
    if scale() == Scale::Tiny { (700, 36 << 10) } else { (300_007, 400 << 10) }
}

#[test]
fn sorts_any_spread_of_keys() -> Result<()> {
    let (len, limit) = len_and_limit();
    let (queues, mut random) = (two_queues(limit), Random(1));
    let falling = (0..len).map(|i| -(i as f32)).collect();
    let inputs = [random.values(len), random.skewed(len), vec![0.5; len], falling];
    let short = (0..4).map(|len| random.values(len));
    let turns = if scale() == Scale::Tiny { 2 } else { usize::MAX };
    for (turn, mut values) in inputs.into_iter().chain(short).enumerate().take(turns) {
        let mut expected = values.clone();
        expected.sort_by(f32::total_cmp);
        OutOfCore::new(&queues[turn % 2..])?.sort(&mut values)?;
        assert_same(&bits_of(&values), &bits_of(&expected));
    }
    for usage in queues.map(|queue| queue.memory()) {
        // A queue keeps the table through which its work-groups talk.
        assert!(usage.in_use() <= 512 && (1..=limit).contains(&usage.peak()), "{usage:?}");
    }
    Ok(())
}

#[test]
fn a_sort_by_key_is_stable_and_a_fault_leaves_the_slice_alone() -> Result<()> {
    let (len, limit) = len_and_limit();
    let sorter = OutOfCore::new(&two_queues(limit))?;
    let mut rows: Vec<(u32, u32)> = Random(2).values(len).into_iter().zip(0..).collect();
    let mut expected = rows.clone();
    let key = |bad: u32| cl!(|row: (u32, u32)| (row.0 % 5) as u8 / (row.1 != bad) as u8);

    let outcome = sorter.sort_by_key(&mut rows, key(len as u32 - 1));
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))));
    assert_same(&rows, &expected);
    sorter.sort_by_key(&mut rows, key(u32::MAX))?;
    expected.sort_by_key(|row| row.0 % 5);
    assert_same(&rows, &expected);
    Ok(())
}

#[test]
fn keys_longer_than_a_word_stay_under_the_limit() -> Result<()> {
    let (len, limit) = len_and_limit();
    let mut random = Random(3);
    let mut keys: Vec<[u8; 9]> = (0..len / 4)
        .map(|_| random.next().to_le_bytes().map(|b| b % 3))
        .map(|b| std::array::from_fn(|i| b[i % 8]))
        .collect();
    let mut expected = keys.clone();
    expected.sort();
    OutOfCore::new(&two_queues(limit)[1..])?.sort(&mut keys)?;
    assert_same(&keys, &expected);
    Ok(())
}

#[test]
fn totals_keep_their_order_across_chunks() -> Result<()> {
    let (len, limit) = len_and_limit();
    let devices = OutOfCore::new(&two_queues(limit))?;
    for len in [0, 1, 2, 3, len] {
        let maps = affine_maps(len, &mut Random(4));
        let running = |start: Affine| {
            let mut totals = vec![start];
            maps.iter()
                .for_each(|map| totals.push(compose_on_host(totals[totals.len() - 1], *map)));
            totals
        };
        let mut out = vec![(0, 0); len];
        devices.inclusive_scan_into(&maps, compose(), &mut out)?;
        assert_same(&out, &running((1, 0))[1..]);
        assert_eq!(devices.reduce(&maps, compose())?, out.last().copied());
        devices.exclusive_scan_into(&maps, (3, 5), compose(), &mut out)?;
        assert_same(&out, &running((3, 5))[..len]);
    }
    Ok(())
}

#[test]
fn a_fault_midway_ends_a_scan() -> Result<()> {
    let (len, limit) = len_and_limit();
    let devices = OutOfCore::new(&two_queues(limit))?;
    let (mut values, mut out) = (vec![1u64; len], vec![0; len]);
    let add = cl!(|a: u64, b: u64| (a + b) / (b != 0) as u64);
    values[len / 2] = 0;
    let outcome = devices.inclusive_scan_into(&values, add, &mut out);
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))));
    values[len / 2] = 1;
    devices.inclusive_scan_into(&values, add, &mut out)?;
    assert!(out.into_iter().eq(1..=len as u64));
    Ok(())
}

/// A length, and a limit that leaves room for a small part of it.
fn len_and_limit_for_groups() -> (usize, usize) {
    let (len, room) = if scale() == Scale::Tiny { (200, 4 << 10) } else { (100_003, 160 << 10) };
    (len, GROUP_TABLES + room)
}

/// Checks sums and counts against a map's. `order` tells keys apart, and orders them as they sort.
fn check_groups<K: SortKey, O: Ord + Debug>(
    devices: &OutOfCore,
    keys: &[K],
    order: impl Fn(K) -> O,
) -> Result<()> {
    let values: Vec<u64> = Random(6).values(keys.len());
    let mut groups = BTreeMap::<O, (u64, usize)>::new();
    for (key, value) in keys.iter().zip(&values) {
        let (sum, count) = groups.entry(order(*key)).or_default();
        (*sum, *count) = (sum.wrapping_add(*value), *count + 1);
    }
    let (distinct, (sums, counts)): (Vec<O>, (Vec<u64>, Vec<usize>)) = groups.into_iter().unzip();
    let ordered = |keys: Vec<K>| keys.into_iter().map(&order).collect::<Vec<_>>();
    let found = devices.group_reduce(keys, &values, cl!(|a: u64, b: u64| a + b))?;
    assert_same(&ordered(found.0), &distinct);
    assert_same(&found.1, &sums);
    let found = devices.counts(keys)?;
    assert_same(&ordered(found.0), &distinct);
    assert_same(&found.1, &counts);
    Ok(())
}

#[test]
fn groups_any_spread_of_keys() -> Result<()> {
    let (len, limit) = len_and_limit_for_groups();
    let (queues, mut random) = (two_queues(limit), Random(7));
    let mut drawn = |groups| (0..len).map(|_| random.below(groups) as u32).collect::<Vec<_>>();
    let (few, many) = (drawn(5), drawn(len / 4));
    let distinct: Vec<u32> = (0..len as u32).map(|i| i.wrapping_mul(0x9E37_79B9)).collect();
    let heavy = distinct.iter().map(|&key| if key % 4 == 0 { key } else { 1 << 31 }).collect();
    let falling = (0..len as u32).rev().map(|i| i / 3).collect();
    let short = (0..4).map(|len| vec![u32::MAX; len]);
    let inputs = [heavy, few, distinct, many, falling].into_iter().chain(short);
    let turns = if scale() == Scale::Tiny { 2 } else { usize::MAX };
    for (turn, keys) in inputs.enumerate().take(turns) {
        check_groups(&OutOfCore::new(&queues[turn % 2..])?, &keys, |key| key)?;
    }
    for usage in queues.map(|queue| queue.memory()) {
        assert!(usage.in_use() <= 4096 && (1..=limit).contains(&usage.peak()), "{usage:?}");
    }
    Ok(())
}

/// Here it is the rows that fill the limit, and not the tables, and several chunks are under way.
#[test]
fn long_chunks_of_groups_stay_under_the_limit() -> Result<()> {
    let len = if scale() == Scale::Tiny { 100 } else { 500_009 };
    let devices = OutOfCore::new(&two_queues(13 * GROUP_TABLES))?;
    let keys: Vec<u32> = Random(8).values(len);
    check_groups(&devices, &keys, |key| key)?;
    let wide = keys[..len / 3].iter().map(|&key| (key as i8, u64::from(key), key % 3 == 0));
    check_groups(&devices, &wide.collect::<Vec<_>>(), |key| key)
}

#[test]
fn a_key_may_be_in_more_chunks_than_a_chunk_has_rows() -> Result<()> {
    let keys: Vec<u32> = (0..if scale() == Scale::Tiny { 7 } else { 41 }).map(|i| i % 3).collect();
    check_groups(&OutOfCore::new(&two_queues(GROUP_TABLES + 200))?, &keys, |key| key)
}

#[test]
fn float_keys_group_by_their_bits() -> Result<()> {
    let (len, limit) = len_and_limit_for_groups();
    let (mut random, payload) = (Random(9), f32::from_bits(f32::NAN.to_bits() + 1));
    let special = [0.0, -0.0, f32::NAN, -f32::NAN, payload, f32::INFINITY, f32::NEG_INFINITY];
    let mut keys: Vec<f32> = random.values(len / 4);
    keys.iter_mut().step_by(2).for_each(|key| *key = special[random.below(special.len())]);
    let order =
        |key: f32| if key.is_sign_negative() { !key.to_bits() } else { key.to_bits() | 1 << 31 };
    check_groups(&OutOfCore::new(&two_queues(limit))?, &keys, order)
}

#[test]
fn tuple_keys_longer_than_a_word_group() -> Result<()> {
    let (len, limit) = len_and_limit_for_groups();
    let mut random = Random(10);
    let mut key =
        || (random.below(3) as i8 - 1, (random.below(len / 50) as u64) << 40, random.below(2) == 0);
    let keys: Vec<_> = (0..len / 4).map(|_| key()).collect();
    check_groups(&OutOfCore::new(&two_queues(limit))?, &keys, |key| key)
}

#[test]
fn a_fault_between_chunks_ends_a_group_by() -> Result<()> {
    let (len, limit) = len_and_limit_for_groups();
    let devices = OutOfCore::new(&two_queues(limit))?;
    // Only the first row and the last have one key.
    let keys: Vec<u32> = (0..len as u32 - 1).chain([0]).collect();
    let add = cl!(|a: u64, b: u64| (a + b) / a.min(b));
    let outcome = devices.group_reduce(&keys, &vec![0; len], add);
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))));
    let (distinct, totals) = devices.group_reduce(&keys, &vec![1; len], add)?;
    assert_same(&distinct, &keys[..len - 1]);
    assert_eq!(totals[..2], [2, 1]);
    Ok(())
}

#[test]
fn chunks_fit_one_allocation_and_leave_room_for_other_buffers() -> Result<()> {
    let queue = Queue::new(queue().device().with_memory(1 << 20, 16 << 10))?;
    let maps = affine_maps(3000, &mut Random(5));
    let expected = maps.iter().copied().reduce(compose_on_host);
    let devices = OutOfCore::new(&[queue.clone(), queue.clone()])?;
    assert_eq!(devices.reduce(&maps, compose())?, expected);
    let _held = (0..61).map(|_| queue.zeroed::<u8>(16 << 10)).collect::<Result<Vec<_>>>()?;
    assert_eq!(devices.reduce(&maps, compose())?, expected);
    Ok(())
}

#[test]
fn bad_requests_are_refused() -> Result<()> {
    assert!(OutOfCore::new(&[]).unwrap_err().to_string().contains("at least one queue"));
    let (cramped, mut values) = (OutOfCore::new(&two_queues(1000))?, [2.0f32, 1.0]);
    let message = cramped.sort(&mut values).unwrap_err().to_string();
    assert!(message.contains("bytes of device memory, but the limit is 1000"), "{message}");
    assert_eq!(values, [2.0, 1.0]);
    let outcome = cramped.inclusive_scan_into(&[(1, 1)], compose(), &mut []);
    assert!(matches!(outcome, Err(Error::LengthMismatch { left: 1, right: 0 })));
    let outcome = cramped.group_reduce(&[1u32, 2], &[3u64], cl!(|a, b| a + b));
    assert!(matches!(outcome, Err(Error::LengthMismatch { left: 2, right: 1 })));
    assert!(matches!(cramped.counts(&[1u32, 2]), Err(Error::LimitExceeded { limit: 1000, .. })));
    Ok(())
}

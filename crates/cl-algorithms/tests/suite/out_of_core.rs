//! Host slices that are many times a queue's memory limit.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use cl_core::Feature;
use cl_core::internal::Staging;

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
    Ok(())
}

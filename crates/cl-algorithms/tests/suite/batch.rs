//! Batches: what waits, who hears of a fault, and that nothing unwritten shows when nobody does.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result, wait_count};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
fn is_division<T>(outcome: Result<T>) {
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))), "{:?}", outcome.err());
}

fn divide(queue: &Queue, by: u32) -> Result<Buffer<u32>> {
    queue.range(6..8u32).map(cl!(|x| x / by)).collect()
}

#[test]
fn a_frame_loop_neither_waits_nor_allocates_after_its_first_round() -> Result<()> {
    for queue in shared_out_strategies() {
        // Under Oclgrind the pool is off.
        queue.set_pool_limit(1 << 30);
        let rows = Vec::from_iter(Random(1).values::<u32>(many_tiles()).iter().map(|x| x % 500));
        let values = Random(2).values::<u32>(500);
        let (points, table) = (queue.upload(&rows)?, queue.upload(&values)?);
        let (mut cells, mut next) = (queue.bounded::<u32>(rows.len())?, queue.bounded(2000)?);
        let (mut totals, mut counters) = (queue.zeroed::<u64>(4)?, Vec::new());
        let start = wait_count();
        queue.batch(|| {
            for frame in 0..4usize {
                let odd = (frame % 2) as u32;
                cells.assign(
                    points.iter().filter(cl!(|p| p % 2 == odd)).map(cl!(|p| table[p as usize])),
                )?;
                cells.sort()?;
                cells.dedup()?;
                next.assign_flat_map(cells.iter(), cl!(|_| 2), cl!(|c, _| c))?;
                next.iter().map(cl!(|c| c as u64)).sum_into(totals.slice_mut(frame..))?;
                counters.push((wait_count(), queue.memory().allocations()));
            }
            Ok(())
        })?;
        println!("{counters:?} after {start} waits");
        assert!(counters.iter().all(|counter| *counter == counters[0]));
        assert_eq!(wait_count(), counters[0].0 + 1, "the batch waits once, at its end");

        let total = |odd| {
            let cells =
                rows.iter().filter(|p| *p % 2 == odd).map(|p| u64::from(values[*p as usize]));
            2 * std::collections::BTreeSet::from_iter(cells).into_iter().sum::<u64>()
        };
        assert_eq!(totals.to_vec()?, [0, 1, 0, 1].map(total));
    }
    Ok(())
}

#[test]
fn a_batch_that_cannot_fault_never_waits() -> Result<()> {
    let (queue, before) = (queue(), wait_count());
    let numbers = queue.batch(|| queue.range(0..3u32).collect())?;
    assert_eq!(wait_count(), before);
    assert_eq!(numbers.to_vec()?, [0, 1, 2]);
    Ok(())
}

#[test]
fn the_first_fault_sticks_to_every_read_and_to_the_outermost_batch() -> Result<()> {
    let queue = queue();
    let mut plain = queue.upload(&[1u32, 2])?;
    is_division(queue.batch(|| {
        assert_eq!(divide(&queue, 2)?.to_vec()?, [3, 3]);
        queue.batch(|| divide(&queue, 0))?;
        plain.iter().gather(queue.repeat(9u32, 1)).collect()?;
        is_division(plain.to_vec());
        is_division(plain.read_at(0));
        is_division(plain.iter().sum());
        is_division(plain.with_mapped(.., |_| ()));
        is_division(plain.with_mapped_mut(.., |_| ()));
        is_division(plain.read_async(vec![0; 2])?.wait().map_err(Error::from));
        is_division(queue.bounded::<u32>(1)?.read_len());
        Err::<(), _>(Error::QueueMismatch)
    }));
    assert_eq!(queue.last_fault().map(|fault| fault.kind()), Some(Fault::DivisionByZero));
    assert_eq!(queue.batch(|| divide(&queue, 3)?.to_vec())?, [2, 2]);
    Ok(())
}

#[test]
fn a_batch_covers_only_its_own_queue_and_thread() -> Result<()> {
    let (queue, other) = (queue(), queue());
    queue.batch(|| {
        is_division(divide(&other, 0));
        let elsewhere = || {
            is_division(divide(&queue, 0));
            queue.last_fault().is_some()
        };
        assert!(std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap()));
        divide(&queue, 1).map(drop)
    })?;
    assert!(queue.last_fault().is_none() && other.last_fault().is_some());
    Ok(())
}

#[test]
fn a_panic_ends_the_batch() -> Result<()> {
    let queue = queue();
    let panics = || queue.batch(|| divide(&queue, 0).map(|_| panic!("as planned")));
    assert!(catch_unwind(AssertUnwindSafe::<_>(|| -> Result<()> { panics() })).is_err());
    assert_eq!(divide(&queue, 2)?.to_vec()?, [3, 3]);
    is_division(divide(&queue, 0));

    // One that is caught inside another batch leaves that open.
    is_division(queue.batch(|| {
        assert!(catch_unwind(AssertUnwindSafe(panics)).is_err());
        divide(&queue, 0).expect("the outer batch is still open");
        Ok(())
    }));
    Ok(())
}

/// The buffers leave a batch whose fault is thrown away. None may hold the poison of new memory.
#[test]
fn what_a_faulted_batch_returns_was_written() -> Result<()> {
    const BAD: u32 = 77;
    let simulates = queue().device().quirks().interprets_kernels;
    for queue in if simulates { every_configuration() } else { shared_out_strategies() } {
        let len = many_tiles().min(100_000);
        let values = queue.range(0..len as u32).map(cl!(|x| x % 100)).collect()?;
        let checked = cl!(|x: u32| {
            assert!(x != BAD);
            x
        });
        let (items, larger) = (values.iter().map(checked), cl!(|a: u32, b| checked(a).max(b)));
        let offsets = [[0, len, 1, len / 2], [5, 3, len + 9, 0], [0, 1, 2, len]];
        let (mut results, mut bounded) = (Vec::new(), [queue.bounded(len)?, queue.bounded(len)?]);
        let [some, others] = &mut bounded;
        // A read would return the first fault, so the call that waits comes first.
        let outcome = queue.batch(|| {
            results.push(values.iter().flat_map(cl!(|x| x as usize % 3), cl!(|x, _| checked(x)))?);
            results.push(items.collect()?);
            results.push(items.inclusive_scan(larger)?);
            results.push(items.top_k(3)?);
            for offsets in offsets {
                let offsets = queue.upload(&offsets)?;
                results.push(items.reduce_segments(&offsets, 0, larger)?);
                results.push(items.inclusive_scan_segments(&offsets, larger)?);
                results.push(values.copy_to(&queue)?);
                assert!(results.last_mut().unwrap().sort_segments(&offsets).is_err());
            }
            some.assign(items.filter(cl!(|x| x > 3)))?;
            some.sort_by_key(checked)?;
            others.assign_flat_map(
                some.iter(),
                cl!(|x| checked(x) as usize),
                cl!(|x, _| checked(x)),
            )?;
            others.dedup_by(cl!(|a, b| checked(a) == b))
        });
        assert!(matches!(outcome, Err(Error::Fault(Fault::Panic))), "{outcome:?}");
        let found = results.iter().map(Buffer::to_vec).chain(bounded.iter().map(|b| b.to_vec()));
        for (number, values) in found.enumerate() {
            assert!(values?.iter().all(|x| *x < 100), "result {number} under {}", describe(&queue));
        }
    }
    Ok(())
}

//! Closures and indices that break every rule of an algorithm. The results are unspecified, but
//! come from the input: new memory is poisoned here, and Oclgrind watches every access.

use crate::sort_by::{assert_drawn_from, by_bits};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use std::cmp::Ordering;

const GUARD: u32 = 0x600D_F00D;

/// Only Oclgrind sees every access, so it takes every strategy.
fn queues() -> Vec<Queue> {
    if queue().device().quirks().interprets_kernels {
        every_configuration()
    } else {
        shared_out_strategies()
    }
}

/// Gives `spoil` a slice of the values. Afterwards it holds only those, and its neighbours stand.
#[track_caller]
fn in_place(
    queue: &Queue,
    values: &[u32],
    spoil: impl FnOnce(SliceMut<'_, u32>) -> Result<()>,
) -> Result<()> {
    let mut buffer = queue.upload(&[&[GUARD], values, &[GUARD]].concat())?;
    let outcome = spoil(buffer.slice_mut(1..=values.len()));
    let found = buffer.to_vec()?;
    assert_eq!([found[0], found[values.len() + 1]], [GUARD; 2]);
    assert_drawn_from(&found[1..=values.len()], values.to_vec());
    outcome.or_else(|error| if matches!(error, Error::Fault(_)) { Ok(()) } else { Err(error) })
}

/// Always less, always greater or at random, as `mode` says. It faults on the value `bad`.
fn lying(mode: u32, bad: u32) -> Func<(u32, u32), Ordering, impl Body<(u32, u32), Ordering>> {
    let noisy = by_bits(u32::MAX, 0x9E37_79B9);
    cl!(|a: u32, b: u32| {
        assert!(a != bad);
        match mode {
            0 => Ordering::Less,
            1 => Ordering::Greater,
            _ => noisy(a, b),
        }
    })
}

#[test]
#[ignore = "slow"]
fn comparators_that_lie_or_fault() -> Result<()> {
    let values = Random(1).values::<u32>(many_tiles().min(200_000) / 2);
    let (len, middle) = (values.len(), values[values.len() / 2]);
    for queue in queues() {
        let (input, offsets) = (queue.upload(&values)?, queue.upload(&[1, 5, 70, len])?);
        let (left, right) = (input.slice(..len / 3).iter(), input.slice(len / 3..).iter());
        for compare in [lying(0, GUARD), lying(1, GUARD), lying(2, GUARD), lying(2, middle)] {
            let run =
                |spoil: &dyn Fn(SliceMut<'_, u32>) -> Result<()>| in_place(&queue, &values, spoil);
            let side = cl!(|x| compare(x, middle));
            run(&|mut keys| keys.sort_by(compare))?;
            run(&|rows| input.copy_to(&queue)?.sort_pairs_by(rows, compare))?;
            run(&|mut keys| keys.sort_segments_by(&offsets, compare))?;
            run(&|mut keys| keys.sort_by_key(cl!(|x| side(x).is_lt())))?;
            run(&|mut keys| keys.select_nth_unstable_by(len / 2, compare).map(drop))?;
            run(&|mut out| input.iter().top_k_by_into(compare, out.slice_mut(..len / 50)))?;
            run(&|_| {
                let order = input.iter().argsort_by(compare)?.to_vec()?;
                assert!(order.into_iter().all(|row| row < len));
                Ok(())
            })?;
            run(&|mut keys| keys.partition3_in_place(side).map(|equal| assert!(equal.end <= len)))?;
            run(&|out| left.merge_by(right, compare).collect_into(out).map(drop))?;
            run(&|out| left.union_by(right, compare).collect_into(out).map(drop))?;
            run(&|out| left.difference_by(right, compare).collect_into(out).map(drop))?;
            let distinct = input.iter().dedup_by(cl!(|a, b| compare(a, b).is_lt()));
            run(&|out| distinct.collect_into(out).map(drop))?;
            run(&|_| {
                let ranges = input.equal_range_each_by(left, compare).collect()?.to_vec()?;
                assert!(ranges.into_iter().all(|(start, end)| start <= end && end <= len));
                Ok(())
            })?;
            run(&|_| {
                let least = input.iter().min_by(compare)?.unwrap();
                assert!(values.contains(&least));
                Ok(())
            })?;
        }
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn operators_that_are_not_associative() -> Result<()> {
    let values = Random(2).values::<u32>(many_tiles());
    let either = cl!(|a: u32, b: u32| if (a * 3 + b) % 7 < 3 { a } else { b });
    for queue in queues() {
        let (input, offsets) =
            (queue.upload(&values)?, queue.upload(&[0, 3, 3, values.len() - 9])?);
        let keys = input.iter().map(cl!(|x| x % 64 == 0));
        in_place(&queue, &values, |mut all| all.inclusive_scan_in_place(either))?;
        for found in [
            input.iter().inclusive_scan_segments(&offsets, either)?,
            input.iter().reduce_segments(&offsets, values[0], either)?,
            keys.reduce_pairs(input.iter(), either)?.1,
        ] {
            assert_drawn_from(&found.to_vec()?, values.clone());
        }
    }
    Ok(())
}

/// Each would be a small index if it were cut to 32 bits, or multiplied by a size.
#[test]
#[ignore = "slow"]
fn indices_at_the_ends_of_their_type() -> Result<()> {
    let outside = |outcome: Result<()>| {
        assert!(matches!(outcome, Err(Error::Fault(Fault::IndexOutOfBounds))), "{outcome:?}");
    };
    for queue in queues() {
        let mut table = queue.upload(&[GUARD; 6])?;
        for index in [-1, i64::MIN, i64::MAX, 1 << 32, 1 << 62, 4] {
            let indices = queue.upload(&[index; 50])?;
            let (indices, mut inner) = (indices.iter(), table.slice_mut(1..5));
            let pairs = indices.map(cl!(|i| (i, 1u32)));
            outside(inner.iter().gather(indices).collect().map(drop));
            outside(pairs.scatter(&mut inner));
            assert_eq!(indices.histogram(4)?.to_vec()?, [0; 4]);
            assert_eq!(pairs.reduce_by_index(4, 0, cl!(|a, b| a + b))?.to_vec()?, [0; 4]);
            let offsets = queue.upload(&[0, index, 3])?;
            let sorted = inner.sort_segments(&offsets);
            assert!(matches!(sorted, Err(Error::Fault(Fault::InvalidOffsets))), "{sorted:?}");
            let cells = inner.atomic();
            outside(indices.for_each(cl!(|i| cells.store(i as usize, 1))));
        }
        assert_eq!(table.to_vec()?, [GUARD; 6]);
    }
    Ok(())
}

#[test]
fn a_bool_is_0_or_1_even_after_a_fault() -> Result<()> {
    let len = many_tiles() / 8;
    for queue in queues() {
        let mut out = queue.zeroed::<[bool; 4]>(len)?;
        for bad in [len, len / 2] {
            let flags = cl!(|i: usize| {
                assert!(i != bad);
                let lanes = (i & 6 != 0, (i as f32).is_normal());
                [!lanes.0, lanes.0 ^ lanes.1, lanes.0 | lanes.1, (-(i as f32)).is_sign_negative()]
            });
            assert_eq!(queue.range(0..len).map(flags).collect_into(&mut out).is_ok(), bad == len);
            // SAFETY: the buffer is live and idle, and any bytes are valid as `u8`.
            let bytes = unsafe { Buffer::<u8>::from_raw(&queue, out.as_raw(), 4 * len)? };
            assert!(bytes.to_vec()?.iter().all(|byte| *byte <= 1));
        }
    }
    Ok(())
}

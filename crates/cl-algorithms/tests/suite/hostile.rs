//! Closures and indices that break every rule of an algorithm. The results are unspecified, but
//! come from the input: new memory is poisoned here, and Oclgrind watches every access.

use crate::bounded::hidden;
use crate::detours::cramped;
use crate::sort_by::{assert_drawn_from, by_bits};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, Error, Fault, Lists, Result};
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

/// For the tests that build dozens of programs.
fn quick_queues() -> Vec<Queue> {
    if queue().device().quirks().interprets_kernels { queues() } else { quick_to_build() }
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
            run(&|out| input.iter().sorted_by_into(compare, out).map(drop))?;
            run(&|out| {
                let (same, first) = (cl!(|a, b| compare(a, b).is_lt()), cl!(|a, _| a));
                let mut totals = queue.zeroed(len)?;
                input
                    .iter()
                    .reduce_pairs_by_into(input.iter(), same, first, out, &mut totals)
                    .map(drop)
            })?;
            run(&|_| {
                let mut some = hidden(&queue, &values[..len / 2], len)?;
                let outcome = some.sort_by(compare);
                assert_drawn_from(&some.to_vec()?, values[..len / 2].to_vec());
                outcome
            })?;
            run(&|_| {
                let mut rows = Lists::new(&input, &offsets)?;
                let outcome = rows.sort_rows_by(compare);
                assert_drawn_from(&rows.values().to_vec()?, values.clone());
                assert!(rows.partition_point(cl!(|row| side(row[0]).is_lt()))? <= rows.len());
                outcome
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
        let (rows, mut parts) = (Lists::new(&input, &offsets)?, input.try_clone()?);
        let (mut firsts, mut totals) = (queue.bounded(values.len())?, queue.bounded(values.len())?);
        keys.reduce_pairs_into_bounded(input.iter(), either, &mut firsts, &mut totals)?;
        for len in [3, 500] {
            let shape = [values.len() / len, len];
            let mut part = parts.slice_mut(..shape[0] * len);
            for axis in [Axis(0), Axis(1)] {
                let folded = part.shaped(shape)?.reduce_axis(axis, values[0], either)?;
                assert_drawn_from(&folded.to_vec()?, values.clone());
                part.shaped_mut(shape)?.inclusive_scan_axis_in_place(axis, either)?;
            }
        }
        for found in [
            parts,
            totals.iter().collect()?,
            rows.reduce_rows(values[0], either)?,
            input.iter().inclusive_scan_segments(&offsets, either)?,
            input.iter().reduce_segments(&offsets, values[0], either)?,
            keys.reduce_pairs(input.iter(), either)?.1,
        ] {
            assert_drawn_from(&found.to_vec()?, values.clone());
        }
    }
    Ok(())
}

/// Only the totals are unspecified: each is a value of its own key.
#[test]
#[ignore = "slow"]
fn operators_of_groups_that_neither_commute_nor_associate() -> Result<()> {
    let len = many_tiles().min(200_000) as u32;
    let either = cl!(|a: u32, b: u32| if (a * 3 + b) % 7 < 3 { a } else { b });
    for queue in quick_queues() {
        for groups in [3, len / 30, len - 1] {
            let check = |keys: Vec<u32>, totals: Vec<u32>| {
                assert_same(&keys, &Vec::from_iter(0..groups));
                assert!(totals.iter().zip(keys).all(|(x, key)| *x < len && x % groups == key));
            };
            let (keys, rows) = (Vec::from_iter((0..len).map(|x| x % groups)), queue.range(0..len));
            let (found, totals) = queue.upload(&keys)?.iter().zip(rows).group_reduce(either)?;
            check(found.to_vec()?, totals.to_vec()?);

            let lists = queue.upload_lists(keys.iter().map(|key| key.to_be_bytes()))?;
            let (found, totals) = lists.iter().zip(rows).group_reduce(either)?;
            let number = |row: Vec<u8>| u32::from_be_bytes(row.try_into().unwrap());
            check(found.to_vecs()?.into_iter().map(number).collect(), totals.to_vec()?);

            let small = queue_with(queue.strategy()?);
            let devices = OutOfCore::new(&[cramped(&small, 16 * len as usize).clone()])?;
            let (found, totals) = devices.group_reduce(&keys, &Vec::from_iter(0..len), either)?;
            check(found, totals);
        }
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn searches_of_rows_that_are_not_sorted() -> Result<()> {
    let bytes = Random(3).values::<u8>(many_tiles());
    for queue in quick_queues() {
        let rows = queue.upload(&bytes)?.split(cl!(|byte| byte < 40))?;
        let (host, len) = (rows.to_vecs()?, rows.len());
        let hits = rows.binary_search_each(rows.iter()).collect()?.to_vec()?;
        assert!(
            hits.iter()
                .zip(&host)
                .all(|(hit, row)| hit.0 <= len && (!hit.1 || host[hit.0] == *row))
        );
        for row in host.iter().take(9) {
            let equal = rows.equal_range(row)?;
            assert!(equal.start <= equal.end && equal.end <= len);
        }
    }
    Ok(())
}

/// One row in the middle faults. A call that waits returns that, and in a batch the others have
/// written all that they return.
#[test]
#[ignore = "slow"]
fn faults_in_what_is_grouped_joined_or_shaped() -> Result<()> {
    let len = many_tiles().min(100_000) / 10 * 10;
    let checked = cl!(|row: usize| {
        assert!(row != len / 2);
        row as u32 % 100
    });
    #[track_caller]
    fn panics<T>(outcome: Result<T>) {
        assert!(matches!(outcome, Err(Error::Fault(Fault::Panic))), "{:?}", outcome.err());
    }
    for queue in quick_queues() {
        let (keys, table) = (queue.range(0..len).map(checked), queue.upload(&[7u8; 100])?);
        let lists = keys.map(cl!(|key| &table[..key as usize]));
        panics(keys.counts());
        panics(keys.zip(keys).collect_map());
        panics(keys.inner_join(queue.range(0..9)));
        panics(queue.range(0..9).left_join(keys));
        panics(queue.range(0..len).collect()?.split(cl!(|row| checked(row) == 0)));
        panics(lists.collect_lists());
        panics(lists.counts());
        panics(lists.collect_set());
        panics(lists.inner_join(&queue.upload_lists([[7]])?));

        let (m, larger) = (keys.shaped([len / 10, 10])?, cl!(|a: u32, b: u32| a.max(b)));
        let (mut items, mut places) = (Vec::new(), Vec::new());
        panics(queue.batch(|| {
            items.push(m.t().iter().collect()?);
            items.push(m.indices().map(cl!(|[y, x]| m[[y, x]])).collect()?);
            for axis in [Axis(0), Axis(1)] {
                let (best, indices) = m.top_k_axis(axis, 2)?;
                items.extend([best, m.max_axis(axis)?, m.sorted_axis(axis)?]);
                items.push(m.inclusive_scan_axis(axis, larger)?);
                places.extend([indices, m.argmax_axis(axis)?].map(|found| (axis, found)));
            }
            Ok(())
        }));
        for (number, found) in items.iter().enumerate() {
            // An item that faulted is zeros, which a top-k reads back as the largest key.
            assert!(found.to_vec()?.iter().all(|x| *x < 100 || *x == u32::MAX), "result {number}");
        }
        for (Axis(axis), found) in places {
            assert!(found.to_vec()?.iter().all(|index| *index < m.shape()[axis]), "axis {axis}");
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
            let places = indices.map(cl!(|i| i as usize));
            let (m, some) = (inner.shaped([2, 2])?, hidden(&queue, &[GUARD; 4], 6)?);
            let rows = queue.upload_lists([[GUARD]; 4])?;
            outside(places.map(cl!(|i| m[[i, 0]])).collect().map(drop));
            outside(places.map(cl!(|i| m[[0, i]])).collect().map(drop));
            outside(places.map(cl!(|i| some[i])).collect().map(drop));
            outside(places.map(cl!(|i| &inner[i..=i])).collect_lists().map(drop));
            outside(places.map(cl!(|i| rows[i])).collect_lists().map(drop));
            outside(rows.iter().gather(indices).collect_lists().map(drop));
            let finds = cl!(|i: usize| m.get([i, i]).or(some.get(i)).is_some()
                || rows.get(i).or(inner.get(i..i + 1)).is_some());
            assert!(!places.any(finds)?);
            let lists = Lists::new(&inner, &offsets);
            assert!(matches!(lists, Err(Error::InvalidArgument { .. })), "{lists:?}");
            let cells = inner.atomic();
            outside(indices.for_each(cl!(|i| cells.store(i as usize, 1))));
        }
        assert_eq!(table.to_vec()?, [GUARD; 6]);
    }
    Ok(())
}

/// Their sums would be small if they wrapped.
#[test]
#[ignore = "slow"]
fn counts_at_the_ends_of_their_type() -> Result<()> {
    for queue in queues() {
        let mut first = queue.bounded(5)?;
        for count in [usize::MAX, 1 << 63, 1 << 58, 1 << 32] {
            let outputs = cl!(|row: usize, k: usize| (row, k));
            let outcome = first.assign_flat_map(queue.range(0..64), cl!(|_| count), outputs);
            assert!(matches!(outcome, Err(Error::Fault(Fault::OutOfRoom))), "{outcome:?}");
            assert_eq!(first.to_vec()?, [0, 1, 2, 3, 4].map(|k| (0, k)));
        }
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

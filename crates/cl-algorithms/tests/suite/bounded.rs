//! Buffers whose length lives on the device. Their memory is poisoned, so a read past it shows.

use crate::sort_by::by_bits;
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Bounded, Error, Fault, Result};
use std::fmt::Debug;

/// The values, where the host knows only that there are at most `room`.
pub(crate) fn hidden<T: Element>(queue: &Queue, values: &[T], room: usize) -> Result<Bounded<T>> {
    let (mut padded, len) = (queue.zeroed(room)?, values.len());
    padded.slice_mut(..len).write(values)?;
    let mut bounded = queue.bounded(room)?;
    bounded.assign(padded.iter().enumerate().filter_map(cl!(|(i, x)| (i < len).then_some(x))))?;
    Ok(bounded)
}

/// One with nothing to spare, and one of many tiles.
fn rooms(len: usize) -> [usize; 2] {
    [len, many_tiles() + 77]
}

#[track_caller]
fn holds<T: Element + PartialEq + Debug>(found: &Bounded<T>, expected: &[T]) -> Result<()> {
    found.to_vec().map(|found| assert_same(&found, expected))
}

#[track_caller]
fn faults<T>(outcome: Result<T>, expected: Fault) {
    assert!(matches!(outcome, Err(Error::Fault(kind)) if kind == expected), "{:?}", outcome.err());
}

fn scanned(maps: &[Affine]) -> Vec<Affine> {
    let step = |total: &mut Affine, map: &Affine| {
        *total = compose_on_host(*total, *map);
        Some(*total)
    };
    maps.iter().scan((1, 0), step).collect()
}

#[test]
fn a_sort_dedup_and_sum_follow_the_length() {
    for_lengths(every_configuration(), |queue, len, random| {
        for room in rooms(len) {
            let mut values: Vec<u32> =
                if len % 2 == 1 { random.values(len) } else { random.skewed(len) };
            let mut keys = hidden(queue, &values, room)?;
            keys.sort()?;
            values.sort_unstable();
            holds(&keys, &values)?;
            keys.dedup()?;
            values.dedup();
            assert_eq!((keys.read_len()?, keys.room()), (values.len(), room));
            assert_eq!(keys.iter().sum()?, values.iter().fold(0, |sum, x| x.wrapping_add(sum)));
        }
        Ok(())
    });
}

#[test]
fn scans_and_reductions_keep_their_order() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        for room in rooms(len) {
            let maps = affine_maps(len, random);
            let (mut bounded, totals) = (hidden(queue, &maps, room)?, scanned(&maps));
            assert_eq!(bounded.iter().reduce(compose())?, totals.last().copied());
            bounded.inclusive_scan_in_place(compose())?;
            holds(&bounded, &totals)?;
            bounded.exclusive_scan_in_place((3, 5), compose())?;
            holds(&bounded, &scanned(&[&[(3, 5)], &totals[..]].concat())[..len])?;
        }
        Ok(())
    });
}

#[test]
fn keys_sort_with_their_values_and_reduce_them() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        for room in rooms(len) {
            let (numbers, maps) = (random.skewed::<u32>(len), affine_maps(len, random));
            let (mut keys, mut values) =
                (hidden(queue, &numbers, room)?, hidden(queue, &maps, room + 1)?);
            keys.sort_pairs_descending(&mut values)?;
            let mut pairs = Vec::from_iter(numbers.into_iter().zip(maps));
            pairs.sort_by_key(|pair| std::cmp::Reverse(pair.0));
            assert_same(&keys.iter_pairs(&values).collect()?.to_vec()?, &pairs);

            let (mut heads, mut totals) = (queue.bounded(room)?, queue.bounded(room)?);
            keys.reduce_pairs_into_bounded(&values, compose(), &mut heads, &mut totals)?;
            let runs = || pairs.chunk_by(|a, b| a.0 == b.0);
            let total =
                |run: &[(u32, Affine)]| run.iter().map(|pair| pair.1).fold((1, 0), compose_on_host);
            holds(&heads, &Vec::from_iter(runs().map(|run| run[0].0)))?;
            holds(&totals, &Vec::from_iter(runs().map(total)))?;
            let mut lengths = queue.bounded(room)?;
            keys.run_lengths_into_bounded(&mut heads, &mut lengths)?;
            holds(&lengths, &Vec::from_iter(runs().map(<[_]>::len)))?;
        }
        Ok(())
    });
}

#[test]
fn every_kind_of_key_sorts() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (mut values, room) = (random.skewed::<u32>(len), rooms(len)[1]);
        let mut items = hidden(queue, &values, room)?;
        // One pass, which ends in the scratch.
        items.sort_by_key_descending(cl!(|x| x as u8))?;
        values.sort_by_key(|x| std::cmp::Reverse(*x as u8));
        holds(&items, &values)?;
        items.sort_by(by_bits(0xFF00, 0))?;
        values.sort_by_key(|x| x & 0xFF00);
        holds(&items, &values)?;

        // Longer than a word.
        let mut rows = Vec::from_iter(values.iter().map(|x| [x % 3, x >> 20, *x]));
        let mut keys = hidden(queue, &rows, room)?;
        keys.sort()?;
        rows.sort_unstable();
        holds(&keys, &rows)
    });
}

#[test]
#[ignore = "slow"]
fn packed_keys_and_doubles_sort() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (words, room) = (random.values::<u32>(len), rooms(len)[1]);
        let mut pairs = Vec::from_iter(words.iter().map(|x| (*x as i8, (x >> 8) as u16)));
        let mut keys = hidden(queue, &pairs, room)?;
        keys.sort_descending()?;
        pairs.sort_unstable_by(|a, b| b.cmp(a));
        holds(&keys, &pairs)?;
        let mut doubles = Vec::from_iter(words.iter().map(|x| f64::from(*x as i32) / 7.0));
        if let Some(mut keys) =
            ran(cl_algorithms::Feature::Fp64, hidden(queue, &doubles, room.max(1)))
        {
            keys.sort()?;
            doubles.sort_by(f64::total_cmp);
            holds(&keys, &doubles)?;
        }
        Ok(())
    });
}

#[test]
fn its_sequence_feeds_every_engine() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (values, room) = (random.values::<u32>(len), rooms(len)[1]);
        let (mut items, last) =
            (hidden(queue, &values, room)?, values.last().copied().unwrap_or(0));
        assert_eq!(
            items.iter().find(cl!(|x| x >= last))?,
            values.iter().copied().find(|x| *x >= last)
        );
        let mut counts = [0; 8];
        values.iter().for_each(|x| counts[*x as usize % 8] += 1);
        assert_eq!(items.iter().map(cl!(|x| x % 8)).histogram(8)?.to_vec()?, counts);
        let mut seen = queue.zeroed::<u32>(8)?;
        items.iter().map(cl!(|x| (x % 8, 1u32))).scatter(&mut seen)?;
        assert_eq!(seen.to_vec()?, counts.map(|count| u32::from(count > 0)));
        let twice = items.iter().chain(queue.repeat(7, 2)).chain(items.iter()).collect()?;
        assert_same(&twice.to_vec()?, &[&values[..], &[7, 7], &values].concat());

        items.map_in_place(cl!(|x| x / 3))?;
        items.retain(cl!(|x| x % 2 == 0))?;
        let kept = Vec::from_iter(values.iter().map(|x| x / 3).filter(|x| x % 2 == 0));
        let backward = cl!(|i: usize| (i < items.len()).then(|| items[items.len() - 1 - i]));
        let reversed = queue.range(0..len + 1).filter_map(backward).collect()?;
        assert_same(&reversed.to_vec()?, &Vec::from_iter(kept.into_iter().rev()));
        Ok(())
    });
}

#[test]
fn a_flat_map_keeps_the_first_outputs_that_fit() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len);
        let count = cl!(|x: u32| if x % 512 == 1 { 300 } else { x as usize % 4 });
        let outputs = |x: &u32| Vec::from_iter((0..count(*x)).map(|k| x ^ k as u32));
        let all = Vec::from_iter(values.iter().filter(|x| *x % 3 > 0).flat_map(outputs));
        let source = hidden(queue, &values, rooms(len)[len % 2])?;
        for room in [all.len() + many_tiles(), all.len(), all.len() / 3] {
            let (mut out, items) = (queue.bounded(room)?, source.iter().filter(cl!(|x| x % 3 > 0)));
            match out.assign_flat_map(items, count, cl!(|x, k| x ^ k as u32)) {
                outcome if room < all.len() => faults(outcome, Fault::OutOfRoom),
                outcome => outcome?,
            }
            holds(&out, &all[..room.min(all.len())])?;
        }
        Ok(())
    });
}

#[test]
fn too_little_room_keeps_the_first_items() -> Result<()> {
    for queue in shared_out_strategies() {
        let len = many_tiles() as u32;
        for room in [0, 1, len as usize / 5] {
            let (mut keys, mut lengths) = (queue.bounded(room)?, queue.bounded(room + 3)?);
            faults(keys.assign(queue.range(0..len).filter(cl!(|x| x % 2 == 0))), Fault::OutOfRoom);
            let message = format!("{} items do not fit in a room of {room}", len.div_ceil(2));
            assert_eq!(queue.last_fault().unwrap().message(), message);
            holds(&keys, &Vec::from_iter((0..len).step_by(2).take(room)))?;
            faults(keys.assign(queue.range(0..len)), Fault::OutOfRoom);
            holds(&keys, &Vec::from_iter(0..room as u32))?;

            let thirds = queue.range(0..len).map(cl!(|x| x / 3));
            faults(thirds.run_lengths_into_bounded(&mut keys, &mut lengths), Fault::OutOfRoom);
            holds(&keys, &Vec::from_iter(0..room as u32))?;
            holds(&lengths, &vec![3; room])?;
        }
    }
    Ok(())
}

#[test]
fn nothing_past_the_length_is_seen() -> Result<()> {
    for queue in shared_out_strategies() {
        let mut items = hidden(&queue, &[5u32, 6, 7], 100)?;
        faults(queue.range(0..4usize).map(cl!(|i| items[i])).sum(), Fault::IndexOutOfBounds);
        let fault = queue.last_fault().unwrap();
        assert_eq!((fault.index(), fault.length()), (Some(3), Some(3)));

        let mut values = hidden(&queue, &[(1u32, 1u32), (2, 2)], 100)?;
        faults(items.sort_pairs(&mut values), Fault::LengthMismatch);
        assert_eq!((items.to_vec()?, values.read_len()?), (vec![5, 6], 2));

        // No closure runs on what an empty one holds.
        items.retain(cl!(|x| x > 9))?;
        items.exclusive_scan_in_place(1, cl!(|_, _| -> u32 { unreachable!() }))?;
        assert_eq!((items.iter().count()?, items.iter().max()?), (0, None));
        items.clear();
        assert_eq!((items.iter().find(cl!(|x| x >= 1))?, items.to_vec()?), (None, vec![]));
    }
    Ok(())
}

#[test]
fn queues_must_match() -> Result<()> {
    let (here, there) = (queue(), queue());
    let (mut keys, mut values) = (here.bounded::<u32>(4)?, there.bounded::<u32>(4)?);
    assert!(matches!(keys.assign(there.range(0..0)), Err(Error::QueueMismatch)));
    assert!(matches!(keys.sort_pairs(&mut values), Err(Error::QueueMismatch)));
    Ok(())
}

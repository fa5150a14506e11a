//! `retain`, `dedup` and the partitions.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use std::cmp::Ordering;

/// It faults for a modulus of 0.
fn multiple_of(modulus: u32) -> Func<(u32,), bool, impl HostBody<(u32,), bool>> {
    cl!(|x| x % modulus == 0)
}

#[test]
fn retain_and_partitions_keep_their_order() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len);
        for modulus in [1, 2, u32::MAX] {
            let (passed, failed): (Vec<_>, Vec<_>) = values.iter().partition(|&x| x % modulus == 0);
            let (mut input, predicate) = (queue.upload(&values)?, multiple_of(modulus));
            let parts = input.iter().partition(predicate)?;
            assert_same(&parts.0.to_vec()?, &passed);
            assert_same(&parts.1.to_vec()?, &failed);

            let mut padded = queue.upload(&[&[7], &values[..], &[8]].concat())?;
            assert_eq!(padded.slice_mut(1..=len).partition_in_place(predicate)?, passed.len());
            assert_same(&padded.to_vec()?, &[&[7], &passed[..], &failed, &[8]].concat());

            input.retain(predicate)?;
            assert_same(&input.to_vec()?, &passed);
        }
        Ok(())
    });
}

#[test]
fn a_partition_needs_just_enough_room_and_loses_nothing() -> Result<()> {
    let values: Vec<u32> = (0..many_tiles() as u32 / 3 * 3).collect();
    let (passes, failures) = (values.len() / 3, values.len() / 3 * 2);
    for queue in shared_out_strategies() {
        let mut input = queue.upload(&values)?;
        for (room, other_room) in [(passes, failures), (passes - 1, failures), (passes, 5)] {
            let mut out = queue.upload(&vec![u32::MAX; values.len() + 1])?;
            let (mut front, mut back) = out.split_at_mut(passes);
            let (front, back) = (front.slice_mut(..room), back.slice_mut(..other_room));
            match input.iter().partition_into(multiple_of(3), front, back) {
                Ok(counts) => assert_eq!([counts, (room, other_room)], [(passes, failures); 2]),
                Err(Error::OutputTooShort { len, needed }) => {
                    assert!([(passes - 1, passes), (5, failures)].contains(&(len, needed)));
                }
                Err(error) => return Err(error),
            }
            let written = out.to_vec()?.into_iter().filter(|&x| x != u32::MAX).count();
            assert_eq!(written, room + other_room);
        }
        for failed in
            [input.partition_in_place(multiple_of(0)).err(), input.retain(multiple_of(0)).err()]
        {
            assert!(matches!(failed, Some(Error::Fault(Fault::DivisionByZero))));
        }
        assert_same(&input.to_vec()?, &values);
    }
    Ok(())
}

#[test]
fn three_way_partitions_keep_their_order() {
    let side = cl!(|x: u32| (x % 4).cmp(&1));
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len);
        let part = |wanted| values.iter().copied().filter(|x| (x % 4).cmp(&1) == wanted).collect();
        let parts: [Vec<_>; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(part);
        let counts = parts.each_ref().map(Vec::len);
        let mut input = queue.upload(&values)?;

        let [mut less, mut equal, mut greater] = counts.map(|len| queue.zeroed(len).unwrap());
        assert_eq!(
            input.iter().partition3_into(side, &mut less, &mut equal, &mut greater)?,
            counts
        );
        for found in [[less, equal, greater], input.iter().partition3(side)?] {
            for (found, expected) in found.iter().zip(&parts) {
                assert_same(&found.to_vec()?, expected);
            }
        }
        assert_eq!(input.partition3_in_place(side)?, counts[0]..counts[0] + counts[1]);
        assert_same(&input.to_vec()?, &parts.concat());
        Ok(())
    });
}

#[test]
fn dedup_matches_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let palette = [0.0, -0.0, f32::NAN, 1.0];
        let mut floats: Vec<f32> = (0..len).map(|_| palette[random.below(4)]).collect();
        let mut found = queue.upload(&floats)?;
        found.dedup()?;
        floats.dedup();
        assert_same(&bits_of(&found.to_vec()?), &bits_of(&floats));

        for shift in [0, 30, 32] {
            let mut values: Vec<u64> = (0..len).map(|_| random.next() >> 32).collect();
            let mut found = queue.upload(&values)?;
            found.dedup_by_key(cl!(|x| x >> shift))?;
            values.dedup_by_key(|x| *x >> shift);
            assert_same(&found.to_vec()?, &values);
        }

        let values = random.values::<u32>(len);
        let mut found = queue.upload(&values)?;
        found.dedup_by(cl!(|item, before| item < before))?;
        let rising = (0..len).filter(|&i| i == 0 || values[i] >= values[i - 1]).map(|i| values[i]);
        assert_same(&found.to_vec()?, &rising.collect::<Vec<_>>());
        Ok(())
    });
}

/// Tiles hold only the positions of such items.
#[test]
fn bulky_items_are_filtered_and_partitioned() {
    for_lengths(crate::sort_by::cpu_and_shared(), |queue, len, random| {
        let rows = random.values::<u32>(len / 8).into_iter();
        let rows = Vec::from_iter(
            rows.map(|lead| -> [u32; 33] { std::array::from_fn(|k| lead ^ k as u32) }),
        );
        let (odd, even): (Vec<_>, Vec<_>) = rows.iter().copied().partition(|row| row[0] % 2 == 1);
        let (mut rows, is_odd) = (queue.upload(&rows)?, cl!(|row: [u32; 33]| row[0] % 2 == 1));
        let parts = rows.iter().partition(is_odd)?;
        assert_same(&parts.0.to_vec()?, &odd);
        assert_same(&parts.1.to_vec()?, &even);
        rows.retain(is_odd)?;
        assert_same(&rows.to_vec()?, &odd);
        Ok(())
    });
}

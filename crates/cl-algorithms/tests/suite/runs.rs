//! Reductions and scans over runs of equal keys.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::sequence::Iter;
use cl_algorithms::{Error, Result};

/// Keys that recur, in runs of about `mean` items.
fn keys_in_runs(len: usize, mean: usize, random: &mut Random) -> Vec<u32> {
    let mut key = 0;
    let next = |_| {
        key = (key + u32::from(random.below(mean) == 0)) % 3;
        key
    };
    (0..len).map(next).collect()
}

/// Each run's key and values.
fn runs<'a, V>(keys: &'a [u32], mut values: &'a [V]) -> impl Iterator<Item = (u32, &'a [V])> {
    keys.chunk_by(u32::eq).map(move |run| (run[0], values.split_off(..run.len()).unwrap()))
}

/// All keys different, short runs, runs over several tiles, and all keys equal.
fn means(len: usize) -> [usize; 4] {
    [1, 16, len / 5 + 1, usize::MAX]
}

#[test]
fn reduce_pairs_keeps_its_operands_in_order() {
    for_lengths(every_configuration(), |queue, len, random| {
        for (case, mean) in means(len).into_iter().enumerate() {
            let (keys, maps) = (keys_in_runs(len, mean, random), affine_maps(len + 1, random));
            // An odd start rules out wide loads.
            let part = case % 2..case % 2 + len;
            let (on_device, values) = (queue.upload(&keys)?, queue.upload(&maps)?);
            let found =
                on_device.iter().reduce_pairs(values.slice(part.clone()).iter(), compose())?;
            let total = |run: &[Affine]| run.iter().copied().reduce(compose_on_host).unwrap();
            let expected: (Vec<_>, Vec<_>) =
                runs(&keys, &maps[part]).map(|(key, run)| (key, total(run))).unzip();
            assert_same(&found.0.to_vec()?, &expected.0);
            assert_same(&found.1.to_vec()?, &expected.1);
        }
        Ok(())
    });
}

#[test]
fn reduce_pairs_by_asks_about_each_key_and_the_one_before() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    struct Reading {
        level: u32,
    }
    let rises = cl!(|key: Reading, before: Reading| key.level >= before.level);
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let levels = keys_in_runs(len, means(len)[random.below(4)], random);
        let keys = Vec::from_iter(levels.into_iter().map(|level| Reading { level }));
        let maps = affine_maps(len, random);
        let (mut expected, mut rest) = ((vec![], vec![]), &maps[..]);
        for run in keys.chunk_by(|before, key| key.level >= before.level) {
            let values = rest.split_off(..run.len()).unwrap().iter().copied();
            expected.extend([(run[0], values.reduce(compose_on_host).unwrap())]);
        }
        let (keys, maps) = (queue.upload(&keys)?, queue.upload(&maps)?);
        let (mut firsts, mut totals) =
            keys.iter().reduce_pairs_by(maps.iter(), rises, compose())?;
        assert_same(&firsts.to_vec()?, &expected.0);
        assert_same(&totals.to_vec()?, &expected.1);

        let mut into = |values: Iter<'_, Affine>, start| {
            keys.iter().reduce_pairs_by_into(
                values,
                rises,
                compose(),
                &mut firsts,
                totals.slice_mut(start..),
            )
        };
        assert_eq!(into(maps.iter(), 0)?, expected.0.len());
        if len > 0 {
            assert!(matches!(into(maps.iter(), 1), Err(Error::OutputTooShort { .. })));
            assert!(matches!(into(maps.slice(1..).iter(), 0), Err(Error::LengthMismatch { .. })));
        }
        Ok(())
    });
}

#[test]
fn reduce_pairs_never_sees_padding_or_other_runs() {
    // A value is its key plus one, so anything else is padding, or from another run.
    let same = cl!(|a: u8, b: u8| {
        assert!(a == b && a > 0);
        a
    });
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut keys: Vec<_> = keys_in_runs(len, 9, random).iter().map(|&key| key as u8).collect();
        let input = queue.upload(&keys)?;
        let (_, found) = input.iter().reduce_pairs(input.iter().map(cl!(|key| key + 1)), same)?;
        keys.dedup();
        assert_same(&found.to_vec()?, &keys.iter().map(|key| key + 1).collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn run_lengths_count_each_run_and_heed_their_room() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let keys = keys_in_runs(len, 5, random);
        let input = queue.upload(&keys)?;
        let expected: (Vec<_>, Vec<_>) =
            runs(&keys, &keys).map(|(key, run)| (key, run.len())).unzip();
        let (mut firsts, mut lengths) = input.iter().run_lengths()?;
        assert_same(&firsts.to_vec()?, &expected.0);
        assert_same(&lengths.to_vec()?, &expected.1);

        let count = firsts.len();
        assert_eq!(input.iter().run_lengths_into(&mut firsts, &mut lengths)?, count);
        if count > 0 {
            let mut guarded = queue.zeroed(count)?;
            let short = input.iter().run_lengths_into(&mut firsts, guarded.slice_mut(..count / 2));
            assert!(matches!(short, Err(Error::OutputTooShort { needed, .. }) if needed == count));
            assert!(guarded.slice(count / 2..).to_vec()?.iter().all(|&length| length == 0));
        }
        Ok(())
    });
}

#[test]
fn scans_start_again_at_each_run() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        for mean in [3, len / 2 + 1] {
            let (keys, maps) = (keys_in_runs(len, mean, random), affine_maps(len, random));
            let (mut inclusive, mut exclusive, initial) = (vec![], vec![], (3, 5));
            for (_, run) in runs(&keys, &maps) {
                let mut total = (1, 0);
                for &map in run {
                    exclusive.push(compose_on_host(initial, total));
                    total = compose_on_host(total, map);
                    inclusive.push(total);
                }
            }
            let (keys, maps) = (queue.upload(&keys)?, queue.upload(&maps)?);
            let found = keys.iter().inclusive_scan_pairs(maps.iter(), compose())?;
            assert_same(&found.to_vec()?, &inclusive);
            let found = keys.iter().exclusive_scan_pairs(maps.iter(), initial, compose())?;
            assert_same(&found.to_vec()?, &exclusive);
        }
        Ok(())
    });
}

#[test]
fn keys_and_values_must_be_equally_long() -> Result<()> {
    let (queue, add) = (queue(), cl!(|a: u32, b: u32| a + b));
    let (three, four) = (queue.range(0..3u32), queue.range(0..4u32));
    for error in [
        three.reduce_pairs(four, add).err(),
        three.inclusive_scan_pairs(four, add).err(),
        three.exclusive_scan_pairs_into(three, 0, add, &mut queue.zeroed(4)?).err(),
    ] {
        assert!(matches!(error, Some(Error::LengthMismatch { left: 3, right: 4 })));
    }
    Ok(())
}

/// Neighbours differ in at most one field. A NaN equals nothing, and the two zeros are equal.
#[test]
fn every_field_of_a_wide_key_can_end_a_run() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut key = ([0u32; 4], (0f32, 0u8), [0u16; 3]);
        let next = |_| {
            match random.below(12) {
                word @ 0..4 => key.0[word] ^= 1 << 31,
                4 => key.1.1 ^= 1,
                5 => key.2[random.below(3)] ^= 1,
                _ => key.1.0 = [0.0, -0.0, 0.0, f32::NAN][random.below(4)],
            }
            key
        };
        let mut keys = Vec::from_iter((0..len).map(next));
        let distinct = queue.upload(&keys)?.iter().dedup().collect()?.to_vec()?;
        keys.dedup();
        let bits = |(a, (x, b), c): (_, (f32, _), _)| (a, x.to_bits(), b, c);
        let [distinct, keys] =
            [distinct, keys].map(|all| Vec::from_iter(all.into_iter().map(bits)));
        assert_same(&distinct, &keys);
        Ok(())
    });
}

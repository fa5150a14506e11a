//! Sequences, and the map and select engines.

use crate::support::*;
use cl_algorithms::prelude::*;

#[test]
fn map_writes_only_its_slice() {
    for_lengths(every_configuration(), |queue, len, random| {
        let (values, key) = (random.values::<u32>(len + 4), random.next() as u32);
        let (input, mut out) = (queue.upload(&values)?, queue.zeroed::<u64>(len + 4)?);
        // Aligned slices take the wide loads, the others the guarded ones.
        for (from, to) in [(0, 0), (1, 3)] {
            let mut expected = out.to_vec()?;
            for i in 0..len {
                expected[to + i] = u64::from(values[from + i] ^ key) * 3;
            }
            let items = input.slice(from..from + len).iter().map(cl!(|x| (x ^ key) as u64 * 3));
            assert_eq!(items.collect_into(out.slice_mut(to..))?, len);
            assert_same(&out.to_vec()?, &expected);
        }
        Ok(())
    });
}

#[test]
fn filter_keeps_order_at_any_density() {
    for_lengths(every_configuration(), |queue, len, random| {
        let values = random.values::<u32>(len + 1);
        let input = queue.upload(&values)?;
        for (start, limit) in [(0, 1u64 << 31), (0, 0), (1, 1 << 32), (1, 1 << 25)] {
            let kept = input.slice(start..start + len).iter().filter(cl!(|x| (x as u64) < limit));
            let mut expected = values[start..start + len].to_vec();
            expected.retain(|x| u64::from(*x) < limit);
            assert_same(&kept.collect()?.to_vec()?, &expected);
        }
        Ok(())
    });
}

#[test]
fn adaptors_match_those_of_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (bytes, words) = (random.values::<u8>(len), random.values::<i16>(len + 3));
        let (skip, step, take) = (random.below(4), 1 + random.below(3), random.below(len + 2));
        let (a, b) = (queue.upload(&bytes)?, queue.upload(&words)?);
        let found = a.iter().zip(b.iter().rev()).enumerate().skip(skip).step_by(step).take(take);
        let found = found.zip(queue.range(-5..i64::MAX).zip(queue.repeat(true, len)));
        let pairs = bytes.iter().copied().zip(words.iter().copied().rev()).enumerate();
        let expected = pairs.skip(skip).step_by(step).take(take).zip((-5..).zip(vec![true; len]));
        assert_same(&found.collect()?.to_vec()?, &expected.collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn closures_never_see_what_a_filter_dropped() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values: Vec<u8> = (0..len).map(|_| random.below(4) as u8).collect();
        let input = queue.upload(&values)?;
        let quotients = input.iter().filter(cl!(|x| x > 0)).map(cl!(|x| 100 / x));
        let found = quotients.filter_map(cl!(|x| x.checked_sub(40))).collect()?;
        let expected = values.iter().filter(|x| **x > 0).filter_map(|x| (100 / x).checked_sub(40));
        assert_same(&found.to_vec()?, &expected.collect::<Vec<_>>());
        Ok(())
    });
}

/// A lazy input, so that the peak is the output's alone. Each item takes 64 bytes of it.
#[test]
fn the_peak_follows_what_a_long_filter_keeps() -> cl_algorithms::Result<()> {
    // A simulator could not get through so many.
    let len = if scale() == Scale::Tiny { 1 << 10 } else { 1u32 << 21 };
    for queue in shared_out_strategies() {
        // Spread out, all at the end, and all at the start.
        for (mask, from, wanted) in [(1023, 0, 7), (0, len - len / 100, 0), (!127, 0, 0)] {
            let numbers = queue.range(0..len).filter(cl!(|x| x >= from && x & mask == wanted));
            let expected = Vec::from_iter((from..len).filter(|x| x & mask == wanted));
            queue.trim_pool();
            queue.reset_peak_memory();
            let kept = numbers.map(cl!(|x| [x; 16])).collect()?;
            assert!(queue.memory().peak() < 4 << 20, "{:?}", queue.memory());
            assert_same(&kept.to_vec()?, &Vec::from_iter(expected.iter().map(|x| [*x; 16])));
        }
    }
    Ok(())
}

#[test]
fn a_filter_that_keeps_more_than_its_sample_loses_nothing() -> cl_algorithms::Result<()> {
    let len = if scale() == Scale::Tiny { 1 << 10 } else { 1u64 << 21 };
    // Of each 128 it keeps the one after that which `SAMPLED_STAGE` looks at.
    let is_kept = cl!(|x: u64| {
        let sampled = ((x / 128) * (x / 128)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 57;
        x % 128 == (sampled + 1) % 128
    });
    for queue in shared_out_strategies() {
        let rows = queue.range(0..len).filter(is_kept).map(cl!(|x| (x, [x; 7])));
        let (numbers, copies) = rows.unzip()?;
        let expected = Vec::from_iter((0..len).filter(|x| is_kept(*x)));
        assert_same(&numbers.to_vec()?, &expected);
        assert_eq!(copies.len(), expected.len());
    }
    Ok(())
}

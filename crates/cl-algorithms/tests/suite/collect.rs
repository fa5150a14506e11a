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

//! Radix sorts by computed keys, keys with fields and ranges of bits, and what is built on them.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::random::Philox;
use cl_algorithms::{Error, Fault, Result, bf16, f16};
use std::cmp::{Ordering, Reverse};
use std::fmt::Debug;

fn stable_order<T>(keys: &[T], descending: bool, by: impl Fn(&T, &T) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order
        .sort_by(|&a, &b| if descending { by(&keys[b], &keys[a]) } else { by(&keys[a], &keys[b]) });
    order
}

fn picked<T: Copy>(items: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|i| items[*i]).collect()
}

/// Sorts with and without values, and compares the keys as `bits` gives them.
fn check_fields<K: SortKey, B: PartialEq + Debug>(
    queue: &Queue,
    keys: &[K],
    descending: bool,
    by: impl Fn(&K, &K) -> Ordering,
    bits: impl Fn(K) -> B,
) -> Result<Buffer<K>> {
    let order = stable_order(keys, descending, by);
    let (mut alone, mut paired) = (queue.upload(keys)?, queue.upload(keys)?);
    let mut rows = queue.range(0..keys.len()).collect()?;
    if descending {
        alone.sort_descending()?;
        paired.sort_pairs_descending(&mut rows)?;
    } else {
        alone.sort()?;
        paired.sort_pairs(&mut rows)?;
    }
    assert_same(&rows.to_vec()?, &order);
    let all_bits = |keys: Vec<K>| keys.into_iter().map(&bits).collect::<Vec<_>>();
    assert_same(&all_bits(alone.to_vec()?), &all_bits(picked(keys, &order)));
    assert_same(&all_bits(paired.to_vec()?), &all_bits(picked(keys, &order)));
    Ok(alone)
}

#[test]
fn fields_that_fit_one_word() {
    type Key = (bool, [i8; 3], f32);
    let by = |a: &Key, b: &Key| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2));
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut small = || [-128, -1, 127][random.below(3)];
        let fields: Vec<_> = (0..len / 8).map(|_| [small(), small(), small()]).collect();
        let floats = random.skewed::<f32>(len / 8);
        let keys: Vec<Key> =
            fields.into_iter().zip(floats).map(|(a, x)| (random.below(2) == 1, a, x)).collect();
        check_fields(queue, &keys, random.below(2) == 1, by, |k| (k.0, k.1, k.2.bits())).map(drop)
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element, SortKey)]
#[repr(i8)]
enum League {
    Third = 3,
    Youth = -1,
    First = 0,
}

/// rustc lays these fields out in another order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element, SortKey)]
struct Rank<T> {
    league: League,
    points: Reverse<(bool, T)>,
    seed: u16,
}

#[test]
fn derived_and_reversed_keys_sort_as_their_ord_does() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut rank = || Rank {
            league: [League::Third, League::Youth, League::First][random.below(3)],
            points: Reverse((
                random.below(2) == 1,
                [i32::MIN, -1, 0, 7, i32::MAX][random.below(5)],
            )),
            seed: random.below(3) as u16 * 0x7fff,
        };
        let narrow = Vec::from_iter((0..len / 8).map(|_| rank()));
        let wide = Vec::from_iter((0..len / 8).map(|_| Reverse([rank(), rank()])));
        check_fields(queue, &narrow, len % 2 == 1, Ord::cmp, |key| key)?;
        let order = queue.upload(&wide)?.iter().argsort()?.to_vec()?;
        assert_same(&order, &stable_order(&wide, false, Ord::cmp));
        Ok(())
    });
}

/// Past the lengths that are merged, and from which a CPU sorts by the leading word first. None,
/// some and all of those words tie.
#[test]
fn long_inputs_of_wide_keys() -> Result<()> {
    let (len, mut random) = (if scale() == Scale::Tiny { 300 } else { (1 << 18) + 5 }, Random(3));
    for queue in crate::sort_by::cpu_and_shared() {
        for distinct in [usize::MAX, 2 * len, 3] {
            let mut key = || (random.below(distinct) as u64, random.below(3) as i32 - 1);
            let keys = Vec::from_iter((0..len).map(|_| key()));
            check_fields(&queue, &keys, distinct == 3, Ord::cmp, |key| key)?;
        }
    }
    Ok(())
}

#[test]
fn fields_that_straddle_two_words() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (middles, ends) = (random.skewed::<i64>(len / 16), random.skewed::<u8>(len / 16));
        let keys: Vec<_> = middles
            .into_iter()
            .zip(ends)
            .map(|(b, c)| (random.below(3) as i16 - 1, (b, c)))
            .collect();
        let descending = random.below(2) == 1;
        let sorted = check_fields(queue, &keys, descending, Ord::cmp, |key| key)?;
        let k = keys.len().min(3);
        let best = picked(&keys, &stable_order(&keys, true, Ord::cmp)[..k]);
        assert_eq!(queue.upload(&keys)?.iter().top_k(k)?.to_vec()?, best);
        if let Some(&key) = keys.first().filter(|_| !descending) {
            assert_eq!(sorted.lower_bound(key)?, keys.iter().filter(|other| **other < key).count());
        }
        Ok(())
    });
}

#[test]
fn every_number_keeps_its_order_as_a_field() -> Result<()> {
    fn check<T: SortKey + Bits>() -> Result<()> {
        let keys: Vec<_> = Random(1).values::<T>(200).into_iter().map(|x| [x]).collect();
        let by = |a: &[T; 1], b: &[T; 1]| a[0].total_order(&b[0]);
        let sorted = check_fields(&queue(), &keys, false, by, |[x]| x.bits())?;
        let smaller = keys.iter().filter(|key| by(key, &keys[0]).is_lt());
        assert_eq!(sorted.lower_bound(keys[0])?, smaller.count());
        Ok(())
    }
    check::<f16>()?;
    if scale() == Scale::Full {
        let checks = [check::<bf16>, check::<f64>, check::<u16>, check::<i32>, check::<usize>];
        checks.iter().try_for_each(|check| check())?;
    }
    Ok(())
}

#[test]
fn argsort_and_sort_by_key_are_stable_in_both_directions() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (items, descending) = (random.values::<usize>(len / 4), random.below(2) == 1);
        let key = cl!(|x: usize| (x % 1000) as i16 - 500);
        let order = stable_order(&items, descending, |a, b| (a % 1000).cmp(&(b % 1000)));
        let (mut buffer, mut out) = (queue.upload(&items)?, queue.zeroed(items.len())?);
        let keys = buffer.iter().map(key);
        let found = if descending {
            keys.argsort_descending_into(&mut out)?;
            let found = keys.argsort_descending()?;
            buffer.sort_by_key_descending(key).map(|()| found)?
        } else {
            keys.argsort_into(&mut out)?;
            let found = keys.argsort()?;
            buffer.sort_by_key(key).map(|()| found)?
        };
        assert_same(&found.to_vec()?, &order);
        assert_same(&out.to_vec()?, &order);
        assert_same(&buffer.to_vec()?, &picked(&items, &order));
        Ok(())
    });
}

#[test]
fn large_elements_move_whole_and_a_fault_moves_none() -> Result<()> {
    let queue = queue();
    let mut rows = queue.upload(&[[3u32; 9], [1; 9], [2; 9]])?;
    let key = |pole: u32| cl!(|row: [u32; 9]| 60 / (row[8] - pole));
    assert!(matches!(rows.sort_by_key(key(1)), Err(Error::Fault(Fault::DivisionByZero))));
    assert_eq!(rows.to_vec()?, [[3; 9], [1; 9], [2; 9]]);
    rows.sort_by_key(key(0))?;
    assert_eq!(rows.to_vec()?, [[3; 9], [2; 9], [1; 9]]);
    Ok(())
}

#[test]
fn only_the_given_bits_count() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (keys, descending) = (random.values::<i32>(len / 2), random.below(2) == 1);
        let end = [32, random.below(33) as u32][random.below(2)];
        let bits = random.below(end as usize + 1) as u32..end;
        let field = |key: &i32| ((*key as i64 - i32::MIN as i64) % (1 << bits.end)) >> bits.start;
        let order = stable_order(&keys, descending, |a, b| field(a).cmp(&field(b)));
        let (mut alone, mut paired) = (queue.upload(&keys)?, queue.upload(&keys)?);
        let mut rows = queue.range(0..keys.len()).collect()?;
        if descending {
            alone.sort_by_bits_descending(bits.clone())?;
            paired.sort_pairs_by_bits_descending(&mut rows, bits)?;
        } else {
            alone.sort_by_bits(bits.clone())?;
            paired.sort_pairs_by_bits(&mut rows, bits)?;
        }
        assert_same(&alone.to_vec()?, &picked(&keys, &order));
        assert_same(&rows.to_vec()?, &order);
        Ok(())
    });
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn bad_bits_and_lengths_are_refused() -> Result<()> {
    let queue = queue();
    let (mut keys, mut short) = (queue.upload(&[2u8, 1])?, queue.zeroed::<usize>(1)?);
    for bits in [0..9, 5..4] {
        assert!(matches!(
            keys.sort_by_bits(bits),
            Err(Error::InvalidArgument { name: "bits", .. })
        ));
    }
    assert!(matches!(keys.iter().argsort_into(&mut short), Err(Error::LengthMismatch { .. })));
    let mut long_keys = queue.upload(&[[2u64; 2], [1; 2]])?;
    assert!(matches!(long_keys.sort_pairs(&mut short), Err(Error::LengthMismatch { .. })));
    assert_eq!((keys.to_vec()?, long_keys.read_at(0)?), (vec![2, 1], [2; 2]));
    Ok(())
}

#[test]
fn a_shuffle_is_the_order_that_the_host_draws() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (len, philox) = (len / 8, Philox::new(random.next()).stream(random.next()));
        let mut items = queue.range(0..len + 2).collect()?;
        items.slice_mut(..len).shuffle(philox)?;
        let draws: Vec<_> = (0..len).map(|i| philox.bits()(i)).map(|b| (b[1], b[0])).collect();
        let expected = [stable_order(&draws, false, Ord::cmp), vec![len, len + 1]].concat();
        assert_same(&items.to_vec()?, &expected);
        Ok(())
    });
}

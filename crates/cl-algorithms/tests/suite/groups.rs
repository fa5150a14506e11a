//! `group_reduce`, `counts` and `distinct`, against a `HashMap`.

use crate::bounded::hidden;
use crate::support::*;
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Feature, Result, f16};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

/// The number of each row's group: few, many, skewed and shifting.
pub(crate) fn shapes(len: usize, random: &mut Random) -> Vec<Vec<u64>> {
    let mut draw = |group: &dyn Fn(usize, &mut Random) -> usize| {
        Vec::from_iter((0..len).map(|row| group(row, random) as u64))
    };
    vec![
        draw(&|_, _| 0),
        draw(&|_, random| random.below(16)),
        draw(&|_, random| random.below(len / 150 + 2)),
        draw(&|_, random| random.below(len / 30 + 2)),
        draw(&|row, _| row),
        draw(&|row, _| row / 40),
        draw(&|row, random| if random.below(20) > 0 { 0 } else { row }),
        draw(&|_, random| random.below(len) >> random.below(20)),
        draw(&|row, random| random.below(if row < len - len / 8 { 3 } else { len })),
    ]
}

/// Distinct for distinct groups below 2^32, with 0 and all ones among them.
pub(crate) fn sparse(group: u64) -> u64 {
    if group == 1 { u64::MAX } else { group.wrapping_mul(0x9E37_79B9_7F4A_7C15) }
}

fn model<K: Ord + Hash + Copy, V: Copy>(
    pairs: &[(K, V)],
    add: impl Fn(V, V) -> V,
) -> (Vec<K>, Vec<V>) {
    let mut totals = HashMap::new();
    for &(key, value) in pairs {
        totals.entry(key).and_modify(|total| *total = add(*total, value)).or_insert(value);
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_unstable_by_key(|group| group.0);
    totals.into_iter().unzip()
}

fn check<K: SortKey + Ord + Hash + Debug, V: Element + PartialEq + Debug>(
    queues: &[Queue],
    pairs: &[(K, V)],
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
    on_host: impl Fn(V, V) -> V,
) -> Result<()> {
    let expected = model(pairs, on_host);
    for queue in queues {
        println!("{} groups under {}", expected.0.len(), describe(queue));
        let (keys, totals) = queue.upload(pairs)?.iter().group_reduce(operator)?;
        assert_same(&keys.to_vec()?, &expected.0);
        assert_same(&totals.to_vec()?, &expected.1);
    }
    Ok(())
}

/// Long enough for a sample. The host's answer takes most of the time.
fn long() -> usize {
    many_tiles().min(1_000_003)
}

/// The tiled strategies have the same tables, and differ only in the sorts.
fn both_kinds() -> Vec<Queue> {
    let mut queues = quick_to_build();
    let is_cpu = |queue: &Queue| queue.strategy().unwrap() == Strategy::Cpu;
    if !queues.iter().any(is_cpu) {
        queues.push(queue_with(Strategy::Cpu));
    }
    queues
}

#[test]
fn sums_of_any_length() {
    for_lengths(both_kinds(), |queue, len, random| {
        let groups = 1 + random.below(len + 1).min(random.below(len + 1)) / (1 + random.below(200));
        let pair = |_| (sparse(random.below(groups) as u64) as u32, random.next() as u32);
        check(
            std::slice::from_ref(queue),
            &Vec::from_iter((0..len).map(pair)),
            cl!(|a, b| a + b),
            u32::wrapping_add,
        )
    });
}

#[test]
fn sums_of_every_shape() -> Result<()> {
    let queues = every_configuration();
    let mut random = Random(1);
    for groups in shapes(long(), &mut random) {
        let pairs = Vec::from_iter(groups.iter().map(|&g| (sparse(g), random.next() as i64)));
        check(&queues, &pairs, cl!(|a, b| a + b), i64::wrapping_add)?;
    }
    Ok(())
}

#[test]
fn any_operator_on_wide_keys_of_every_shape() -> Result<()> {
    type Summary = (u64, i16, [u32; 2]);
    let operator = cl!(|a: Summary, b: Summary| {
        (a.0 + b.0, a.1.min(b.1), [a.2[0] ^ b.2[0], a.2[1] * b.2[1]])
    });
    let on_host = |a: Summary, b: Summary| {
        (a.0.wrapping_add(b.0), a.1.min(b.1), [a.2[0] ^ b.2[0], a.2[1].wrapping_mul(b.2[1])])
    };
    let queues = both_kinds();
    let mut random = Random(2);
    for groups in shapes(long(), &mut random) {
        let pair = |&group: &u64| {
            let bits = random.next();
            (
                (group as u8 % 3, (group / 3) << 40),
                (bits, bits as i16, [bits as u32, bits as u32 | 1]),
            )
        };
        check(&queues, &Vec::from_iter(groups.iter().map(pair)), operator, on_host)?;
    }
    Ok(())
}

#[test]
fn counts_and_distinct_of_every_shape_after_a_filter() -> Result<()> {
    for queue in quick_to_build() {
        for groups in shapes(long(), &mut Random(3)) {
            let keys = Vec::from_iter(groups.iter().map(|&group| sparse(group) as i32));
            let on_device = queue.upload(&keys)?;
            let kept =
                on_device.iter().enumerate().filter_map(cl!(|(i, k)| (i % 3 > 0).then_some(k)));
            let ones =
                keys.iter().enumerate().filter(|(i, _)| i % 3 > 0).map(|(_, &k)| (k, 1usize));
            let expected = model(&Vec::from_iter(ones), |a, b| a + b);
            let (found, counts) = kept.counts()?;
            assert_same(&found.to_vec()?, &expected.0);
            assert_same(&counts.to_vec()?, &expected.1);
            assert_same(&kept.distinct()?.to_vec()?, &expected.0);
        }
        assert!(queue.range(0..long()).filter(cl!(|_| false)).distinct()?.is_empty());
    }
    Ok(())
}

#[test]
fn sums_and_extremes_field_by_field() -> Result<()> {
    type Summary = (i64, u32, (u64, i32), u32);
    let operator = cl!(|a: Summary, (sum, count, (wide, least), most): Summary| {
        (a.0 + sum, a.1 + count, (a.2.0 + wide, a.2.1.min(least)), most.max(a.3))
    });
    let on_host = |a: Summary, b: Summary| {
        (a.0.wrapping_add(b.0), a.1 + b.1, (a.2.0 + b.2.0, a.2.1.min(b.2.1)), a.3.max(b.3))
    };
    let queues = quick_to_build();
    let mut random = Random(7);
    for groups in shapes(long(), &mut random) {
        let summary = |bits: u64| (bits as i64, 1, (bits >> 32, bits as i32), bits as u32);
        let pair = |&group| (sparse(group) as u32, summary(random.next()));
        check(&queues, &Vec::from_iter(groups.iter().map(pair)), operator, on_host)?;
    }
    Ok(())
}

#[test]
fn least_and_greatest() -> Result<()> {
    let queues = quick_to_build();
    let values = Random(4).values::<i32>(long()).into_iter().chain([i32::MIN, i32::MAX, 0]);
    let key =
        |value: i32| if matches!(value, i32::MIN | i32::MAX | 0) { value } else { value % 50 };
    let signed = Vec::from_iter(values.map(|value| (key(value), value)));
    check(&queues, &signed, cl!(|a: i32, b: i32| a.min(b)), i32::min)?;
    check(&queues, &signed, cl!(|a: i32, b: i32| a.max(b)), i32::max)?;
    let unsigned = Vec::from_iter(signed.iter().map(|&(key, value)| (key, value as u32)));
    check(&queues, &unsigned, cl!(|a: u32, b: u32| a.min(b)), u32::min)?;
    Ok(())
}

#[test]
fn narrow_and_derived_types() -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Element, SortKey)]
    struct Rank {
        is_open: bool,
        points: Reverse<i16>,
    }
    let queues = quick_to_build();
    let words = Random(5).values::<u32>(long() / 4);
    let rank = |word: u32| Rank { is_open: word % 2 == 1, points: Reverse(word as i16 >> 11) };
    let pairs = Vec::from_iter(words.iter().map(|&word| (rank(word), (word >> 20) as i8)));
    check(&queues, &pairs, cl!(|a, b| a + b), i8::wrapping_add)?;
    let flags = Vec::from_iter(words.iter().map(|&word| (word as u8, word % 999 == 0)));
    check(&queues, &flags, cl!(|a: bool, b: bool| a | b), |a, b| a | b)?;
    Ok(())
}

#[test]
#[ignore = "slow"]
fn rows_too_large_for_tables() -> Result<()> {
    let (queues, words) = (quick_to_build(), Random(5).values::<u32>(200));
    let bulky = Vec::from_iter(words.iter().map(|&word| (word % 7, [word as u64; 17])));
    let greater = cl!(|a: [u64; 17], b: [u64; 17]| if a[0] > b[0] { a } else { b });
    check(&queues, &bulky, greater, Ord::max)?;
    Ok(())
}

#[test]
fn floats_are_equal_when_they_sort_equal() -> Result<()> {
    let keys = [-f32::NAN, f32::NEG_INFINITY, -0.0, 0.0, 1.5, f32::NAN];
    for queue in quick_to_build() {
        let table = queue.upload(&keys)?;
        let pairs = queue.range(0..600usize).map(cl!(|row| (table[5 - row % 6], 0.25f32)));
        let (found, sums) = pairs.group_reduce(cl!(|a, b| a + b))?;
        assert_eq!((bits_of(&found.to_vec()?), sums.to_vec()?), (bits_of(&keys), vec![25.0; 6]));
        let halves = queue.upload(&[f16::NAN, f16::ZERO, f16::NEG_ZERO, f16::NAN])?;
        assert_eq!(halves.iter().counts()?.1.to_vec()?, [1, 1, 2]);
    }
    Ok(())
}

#[test]
fn a_length_on_the_device() -> Result<()> {
    for queue in quick_to_build() {
        for (len, groups) in [(0, 1), (long() / 9, 7), (long() - 5, long() / 30)] {
            let keys = Vec::from_iter((0..len).map(|row| sparse((row % groups) as u64) as u32));
            let (found, counts) = hidden(&queue, &keys, long())?.iter().counts()?;
            let expected = model(&Vec::from_iter(keys.iter().map(|&key| (key, 1))), |a, b| a + b);
            assert_eq!((found.to_vec()?, counts.to_vec()?), expected);
        }
    }
    Ok(())
}

/// Its small tables also fill up, and leave the rounds few places at the back.
#[test]
fn a_device_with_little_local_memory_and_no_wide_atomics() -> Result<()> {
    let device = queue().device().restricted(&[Feature::Int64Atomics], 64, 16 << 10);
    for strategy in [Strategy::Cpu, Strategy::Portable] {
        let queue = Queue::new(device)?;
        queue.set_strategy(strategy)?;
        let policy = Policy { group_size: 64, items: 8, groups_per_unit: 4, digit_bits: 8 };
        queue.set_policy(Engine::Hash, Some(policy).filter(|_| strategy != Strategy::Cpu));
        let mut random = Random(6);
        let crowded =
            Vec::from_iter((0..long()).map(|_| (random.below(600) >> random.below(4)) as u64));
        for groups in shapes(long(), &mut random).into_iter().chain([crowded]) {
            let pairs = Vec::from_iter(groups.iter().map(|&g| (sparse(g), random.next())));
            check(std::slice::from_ref(&queue), &pairs, cl!(|a, b| a + b), u64::wrapping_add)?;
        }
    }
    Ok(())
}

#[test]
fn a_fault_in_the_input_or_the_operator_is_returned() -> Result<()> {
    for queue in quick_to_build() {
        let pairs = queue.range(0..long() as u32).map(cl!(|x| (x % 5, x)));
        let faulting = pairs.group_reduce(cl!(|a: u32, b: u32| a.checked_sub(b + a + 1).unwrap()));
        assert!(matches!(faulting, Err(Error::Fault(Fault::UnwrapNone))));
        let quotients = queue.range(0..long() as u32).map(cl!(|x| 7 / (x ^ 99)));
        assert!(matches!(queue.batch(|| quotients.distinct()), Err(Error::Fault(_))));
    }
    Ok(())
}

/// With a few groups of any operator, each work-item has totals of its own, until more groups come.
#[test]
fn float_sums_of_every_shape() -> Result<()> {
    let (queues, mut random) = (quick_to_build(), Random(8));
    for groups in shapes(long(), &mut random) {
        // Sums of these are exact in any order.
        let pair = |&group| (sparse(group) as u32, random.below(9) as f32 - 4.0);
        check(&queues, &Vec::from_iter(groups.iter().map(pair)), cl!(|a, b| a + b), |a, b| a + b)?;
    }
    Ok(())
}

/// In one chain these would be off by several percent.
#[test]
fn float_sums_of_large_groups_are_close() -> Result<()> {
    let len: u32 = if scale() == Scale::Tiny { 3 << 11 } else { 3 << 23 };
    let pairs =
        queue().range(0..len).map(cl!(|row| (row % 3, 0.1f32))).group_reduce(cl!(|a, b| a + b));
    let sums = pairs?.1.to_vec()?;
    let is_close = |sum: &f32| (sum * 30.0 / len as f32 - 1.0).abs() < 0.001;
    assert!(sums.len() == 3 && sums.iter().all(is_close), "{sums:?}");
    Ok(())
}

#[test]
fn scratch_is_little_for_few_groups_and_never_more_than_a_sort_takes() -> Result<()> {
    let len: usize = if scale() == Scale::Tiny { 1 << 12 } else { 1 << 22 };
    // The shortest lists, tables and samples have a fixed size.
    let (queue, fixed) = (queue(), if scale() == Scale::Tiny { 32 << 10 } else { 0 });
    let few = len / 40_000 + 2;
    let peak = |work: &dyn Fn() -> Result<()>| {
        queue.reset_peak_memory();
        work().map(|()| queue.memory().peak())
    };
    for groups in [1, few, len / 64, len / 8, len / 2, len] {
        let key = cl!(|row: usize| (row % groups) as u32 * 0x9E37_79B1);
        let keys = queue.range(0..len).map(key);
        let pairs = keys.map(cl!(|key| (key, 1u32)));
        let sort = || pairs.unzip().and_then(|(mut keys, mut values)| keys.sort_pairs(&mut values));
        let most = if groups <= few { 8 * len / 50 } else { peak(&sort)? };
        let sum =
            || pairs.group_reduce(cl!(|a, b| a + b)).map(|sums| assert_eq!(sums.0.len(), groups));
        let taken = peak(&sum)?;
        assert!(taken <= most + fixed, "{groups} groups take {taken} bytes, not {most}");
    }
    Ok(())
}

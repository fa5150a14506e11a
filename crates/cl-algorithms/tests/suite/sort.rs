//! The radix engine.

use crate::support::*;
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;
use cl_algorithms::{Result, bf16, f16};

/// Sorts a slice inside a buffer, up or down, on uniform or on skewed keys.
fn check_keys<K: SortKey + Bits>(queue: &Queue, len: usize, random: &mut Random) -> Result<()> {
    let descending = random.below(2) == 1;
    let mut keys: Vec<K> =
        if random.below(2) == 1 { random.values(len + 2) } else { random.skewed(len + 2) };
    let mut buffer = queue.upload(&keys)?;
    if descending {
        buffer.slice_mut(1..=len).sort_descending()?;
        keys[1..=len].sort_by(|a, b| b.total_order(a));
    } else {
        buffer.slice_mut(1..=len).sort()?;
        keys[1..=len].sort_by(K::total_order);
    }
    assert_same(&bits_of(&buffer.to_vec()?), &bits_of(&keys));
    Ok(())
}

fn check_pairs<K: SortKey + Bits, V: Element + PartialEq + std::fmt::Debug>(
    queue: &Queue,
    keys: &[K],
    value: impl Fn(usize) -> V,
) -> Result<()> {
    for descending in [false, true] {
        let mut order: Vec<usize> = (0..keys.len()).collect();
        let mut device_keys = queue.upload(keys)?;
        let mut values = queue.upload(&(0..keys.len()).map(&value).collect::<Vec<_>>())?;
        if descending {
            device_keys.sort_pairs_descending(&mut values)?;
            order.sort_by(|a, b| keys[*b].total_order(&keys[*a]));
        } else {
            device_keys.sort_pairs(&mut values)?;
            order.sort_by(|a, b| keys[*a].total_order(&keys[*b]));
        }
        let sorted: Vec<_> = order.iter().map(|i| keys[*i].bits()).collect();
        assert_same(&bits_of(&device_keys.to_vec()?), &sorted);
        assert_same(&values.to_vec()?, &order.into_iter().map(&value).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn keys_of_32_bits() {
    for_lengths(every_configuration(), |queue, len, random| match random.below(3) {
        0 => check_keys::<u32>(queue, len, random),
        1 => check_keys::<i32>(queue, len, random),
        _ => check_keys::<f32>(queue, len, random),
    });
}

/// Each shape takes another way through the plan of `radix_count.cl`.
#[test]
fn keys_of_any_shape_are_sorted_stably() -> Result<()> {
    let shapes: [fn(u32) -> u32; 8] = [
        |random| random,
        |_| 7,
        |random| random >> 12,
        |random| random & 0xff00_00ff,
        // Every digit looks even, but the high ones are alike, so buckets overflow.
        |random| ((random >> 28) * 0x1111_0000) | (random & 0xffff),
        |random| ((random >> 24) * 0x0101_0000) | (random & 0xffff),
        // Every digit looks even, but each key has many copies, so bins overflow.
        |random| (random % 2048).wrapping_mul(0x9E37_79B9),
        // Some bins are crowded, but too few to give up over.
        |random| if random % 64 == 0 { (random >> 24).wrapping_mul(0x9E37_79B9) } else { random },
    ];
    let mut random = Random(8);
    for queue in shared_out_strategies() {
        let len = many_tiles() * if scale() == Scale::Tiny { 1 } else { 2 };
        for shape in shapes {
            let mut keys: Vec<_> = random.values(len).into_iter().map(shape).collect();
            let (mut alone, mut paired) = (queue.upload(&keys)?, queue.upload(&keys)?);
            let mut rows: Vec<u64> = (0..len as u64).collect();
            let mut values = queue.upload(&rows)?;
            alone.sort()?;
            paired.sort_pairs(&mut values)?;
            rows.sort_by_key(|row| keys[*row as usize]);
            keys.sort_unstable();
            assert_same(&alone.to_vec()?, &keys);
            assert_same(&paired.to_vec()?, &keys);
            assert_same(&values.to_vec()?, &rows);
        }
    }
    Ok(())
}

/// The keys of a segment then differ in so few bits that `radix_finish.cl` packs their origins
/// beside them. Some have copies, whose order must stay.
#[test]
fn pairs_with_close_keys() -> Result<()> {
    let (len, mut random) = (many_tiles() * if scale() == Scale::Tiny { 1 } else { 2 }, Random(3));
    for queue in shared_out_strategies() {
        let shift = if scale() == Scale::Tiny { 20 } else { 8 };
        let keys =
            Vec::from_iter(random.values::<u32>(len).iter().map(|key| key >> shift | 5 << 28));
        check_pairs(&queue, &keys, |row| row as u32)?;
    }
    Ok(())
}

/// One group counts more equal digits than half of a word holds.
#[test]
fn counts_of_a_long_chunk() -> Result<()> {
    for queue in shared_out_strategies() {
        let policy = Policy { groups_per_unit: 1, ..queue.policy(Engine::SortKeys)? };
        queue.set_policy(Engine::SortKeys, Some(policy));
        let each = match scale() {
            Scale::Tiny => 1_000,
            _ if is_real_gpu() => 1_200_000,
            _ => 70_000,
        };
        let len = each * queue.device().compute_units();
        let mut keys =
            queue.range(0..len).map(cl!(|at| if at % 99 == 0 { 3u8 } else { 200 })).collect()?;
        keys.sort()?;
        let (keys, threes) = (keys.to_vec()?, len.div_ceil(99));
        assert!(
            keys[..threes].iter().all(|key| *key == 3)
                && keys[threes..].iter().all(|key| *key == 200)
        );
    }
    Ok(())
}

/// With short digits and few groups, `radix_split.cl` stores blocks over many tiles on any device.
/// One value of each digit is so rare that its range holds less than a block, or barely one.
#[test]
fn rare_digits_among_even_ones() -> Result<()> {
    let mut random = Random(4);
    for queue in shared_out_strategies() {
        let policy =
            Policy { groups_per_unit: 1, digit_bits: 4, ..queue.policy(Engine::SortKeys)? };
        queue.set_policy(Engine::SortKeys, Some(policy));
        for rare in [0, 1, 3, 8, 13] {
            let mut digit = || (random.below(15) as u32 + 6) % 16;
            let even = (0..many_tiles()).map(|_| (0..8).fold(0, |key, _| key << 4 | digit()));
            let mut keys: Vec<u32> = even.collect();
            keys[..rare].fill(0x5555_5555);
            let mut buffer = queue.upload(&keys)?;
            buffer.sort()?;
            keys.sort_unstable();
            assert_same(&buffer.to_vec()?, &keys);
        }
    }
    Ok(())
}

/// Each shape takes another way through `radix_spread.cl`.
#[test]
fn doubles_from_a_range() -> Result<()> {
    let shapes: [fn(f64) -> f64; 8] = [
        |unit| unit,
        |unit| 2.0 * unit - 1.0,
        |unit| -3e7 * unit - 5e6,
        |unit| 1e-307 * (unit - 0.3),
        |unit| (unit / (1.0 - unit)).ln(),
        |unit| 1000.0 + unit,
        |unit| (unit * 3001.0).floor() / 7.1,
        |unit| (unit * 100_003.0).floor() / 7.1,
    ];
    let strays = [f64::NAN, -f64::NAN, f64::INFINITY, f64::MIN, 1e30, -0.0, 0.0, 2.5, -4.5];
    let mut random = Random(5);
    for queue in shared_out_strategies() {
        for (round, shape) in shapes.iter().chain(&shapes[..2]).enumerate() {
            let units = (0..many_tiles()).map(|_| (random.next() >> 11) as f64 / 2f64.powi(53));
            let mut keys: Vec<f64> = units.map(shape).collect();
            if round >= shapes.len() {
                // The sample misses these places, unless the input is short.
                keys[1..=strays.len()].copy_from_slice(&strays);
            }
            let mut buffer = queue.upload(&keys)?;
            if round % 4 == 0 {
                check_pairs(&queue, &keys[..keys.len() / 2], |i| i as u32)?;
            }
            keys.sort_unstable_by(f64::total_cmp);
            if round % 3 == 1 {
                buffer.sort_descending()?;
                keys.reverse();
            } else {
                buffer.sort()?;
            }
            assert_same(&bits_of(&buffer.to_vec()?), &bits_of(&keys));
        }
    }
    Ok(())
}

/// One group merges the shortest inputs, and longer ones go in runs, up to lengths that depend on the
/// types. The least and the greatest key are special to both.
#[test]
fn short_inputs_of_many_lengths() -> Result<()> {
    let mut random = Random(6);
    for queue in shared_out_strategies() {
        let lengths = std::iter::successors(Some(3), |len| Some(len * 4 / 3 + 1));
        for len in lengths.take_while(|len| *len < many_tiles() / 8) {
            check_keys::<u32>(&queue, len, &mut random)?;
            check_pairs(&queue, &random.skewed::<i16>(len), |i| i as u32)?;
            let ends = Vec::from_iter((0..len).map(|_| [i16::MIN, 0, i16::MAX][random.below(3)]));
            check_pairs(&queue, &ends, |i| i as u32)?;
        }
    }
    Ok(())
}

#[test]
fn keys_of_64_bits() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        check_keys::<u64>(queue, len / 2, random)?;
        check_keys::<isize>(queue, len / 4, random)?;
        check_keys::<f64>(queue, len / 4, random)
    });
}

/// On a CPU the low digits are looked at only where the high ones tie: in pairs, or in long stretches.
#[test]
fn wide_keys_whose_high_digits_tie() -> Result<()> {
    let (len, mut random) = (many_tiles(), Random(64));
    let queue = queue_with(Strategy::Cpu);
    for distinct in [3, len / 100, len / 4] {
        let highs = random.values::<u64>(distinct);
        let mut key = || highs[random.below(distinct)] ^ ((random.next() >> 40) & !0xFF0);
        let keys = Vec::from_iter((0..len).map(|_| key()));
        check_order(&queue, &keys)?;
    }
    Ok(())
}

/// With chunks so short that a few thousand keys are sampled.
fn sampling_cpu() -> Result<Queue> {
    let queue = queue_with(Strategy::Cpu);
    for engine in [Engine::SortKeys, Engine::SortPairs] {
        queue.set_policy(engine, Some(Policy { items: 64, ..queue.policy(engine)? }));
    }
    Ok(queue)
}

/// Each shape crowds the highest digit, so a CPU splits by quantiles.
#[test]
fn crowded_keys_are_sorted_stably_on_a_cpu() -> Result<()> {
    let shapes: [fn(u64) -> u64; 7] = [
        |random| (random as i64 as f64 / 1e9).to_bits(),
        |random| random >> (random % 64),
        |random| !(random >> (random % 16)),
        |random| if random % 3 == 0 { random } else { u64::MAX },
        |random| if random % 3 == 0 { random } else { 0 },
        |random| (random % 5) * 0x3333_0001_0000_0101,
        |random| (random & random << 9 & random << 18) >> 55 << 40,
    ];
    let (queue, len, mut random) = (sampling_cpu()?, many_tiles().max(4099), Random(12));
    for shape in shapes {
        let keys = Vec::from_iter(random.values(len).into_iter().map(shape));
        check_order(&queue, &keys)?;
        let mut highs = Vec::from_iter(keys.iter().map(|key| (key >> 32) as u32));
        let (mut whole, mut partly) = (queue.upload(&highs)?, queue.upload(&highs)?);
        partly.sort_by_bits(3..30)?;
        highs.sort_by_key(|key| key << 2 >> 5);
        assert_same(&partly.to_vec()?, &highs);
        whole.sort_descending()?;
        highs.sort_unstable_by(|a, b| b.cmp(a));
        assert_same(&whole.to_vec()?, &highs);
    }
    Ok(())
}

/// A tile's first row decides how it is ranked, so a pass has tiles of both kinds, some misjudged.
#[test]
fn varied_and_crowded_stretches_are_sorted_together() -> Result<()> {
    for queue in shared_out_strategies() {
        let mut keys = Random(15).values::<u32>(2 * many_tiles());
        for stretch in keys.chunks_mut(5_000).step_by(2) {
            stretch.iter_mut().for_each(|key| *key &= 0x0301_0103);
        }
        let mut found = queue.upload(&keys)?;
        found.sort()?;
        keys.sort_unstable();
        assert_same(&found.to_vec()?, &keys);
    }
    Ok(())
}

/// Two outliers leave all the other keys to one bucket, which is too long for the cache.
#[test]
fn a_cpu_cuts_a_long_bucket_again() -> Result<()> {
    let (queue, len, mut random) = (queue_with(Strategy::Cpu), many_tiles(), Random(14));
    for mask in [0xFFFF_FFFF_FFFF, 0xF0FF_0000_00FF, 0xFFFF_FFFF, 0xFFF, 0x3F] {
        let mut keys = Vec::from_iter(random.values::<u64>(len).iter().map(|key| key & mask));
        (keys[7], keys[len / 2]) = (u64::MAX, 1 << 60);
        check_order(&queue, &keys)?;
        check_order(&queue, &Vec::from_iter(keys.iter().map(|key| (key >> 32) as u32)))?;
    }
    Ok(())
}

/// A CPU leaves sorted keys alone, and writes those that differ in one digit from their counts.
#[test]
fn a_cpu_takes_shortcuts_only_where_they_hold() -> Result<()> {
    let (queue, len) = (sampling_cpu()?, 400);
    let sorted = Vec::from_iter((0..len as i32).map(|i| (i / 2 - 100) * 0x1_0001));
    check_pairs(&queue, &sorted, |i| i as u32)?;
    for place in (1..len).filter(|place| scale() != Scale::Tiny || place % 64 < 2) {
        let mut keys = sorted.clone();
        keys.rotate_right(place);
        let mut buffer = queue.upload(&keys)?;
        buffer.sort()?;
        assert_same(&buffer.to_vec()?, &sorted);
    }
    for (varying, bits) in [(0xF5 << 9, 0..32), (0xF5 << 9 | 1, 0..32), (0xF5 << 9 | 1, 1..32)] {
        let drawn = Random(13).values::<u32>(len);
        let mut keys = Vec::from_iter(drawn.iter().map(|key| key & varying | 0x4000_0010));
        let mut buffer = queue.upload(&keys)?;
        buffer.sort_by_bits(bits.clone())?;
        keys.sort_by_key(|key| key >> bits.start);
        assert_same(&buffer.to_vec()?, &keys);
    }
    Ok(())
}

#[test]
fn keys_of_8_and_16_bits() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        check_keys::<u8>(queue, len, random)?;
        check_keys::<i8>(queue, len / 4, random)?;
        check_keys::<bool>(queue, len / 4, random)?;
        check_keys::<i16>(queue, len, random)?;
        check_keys::<f16>(queue, len / 4, random)?;
        check_keys::<bf16>(queue, len / 4, random)
    });
}

#[test]
fn pairs_are_stable_in_both_directions() {
    for_lengths(every_configuration(), |queue, len, random| {
        check_pairs(queue, &[2i16, 1, 2, 1], |i| i as u32)?;
        check_pairs(queue, &random.skewed::<i16>(len), |i| i as u32)
    });
}

#[test]
fn values_of_any_size_move_whole() -> Result<()> {
    let mut random = Random(3);
    for queue in shared_out_strategies() {
        check_pairs(&queue, &random.skewed::<f32>(many_tiles() / 4), |i| i)?;
        check_pairs(&queue, &random.values::<u8>(many_tiles()), |i| [i as u8, 1, (i >> 8) as u8])?;
        let kilobyte = |i| std::array::from_fn::<_, 256, _>(|k| (i * 256 + k) as u32);
        check_pairs(&queue, &[2u8, 0, 1], kilobyte)?;
        check_pairs(&queue, &random.values::<u8>(many_tiles() / 64), kilobyte)?;
    }
    Ok(())
}

/// They take smaller tiles and segments than numbers do, and move in words of up to 16 bytes.
#[test]
fn wide_values_follow_even_and_skewed_keys() -> Result<()> {
    let mut random = Random(7);
    for queue in shared_out_strategies() {
        for len in [100, many_tiles() / 50, many_tiles()] {
            check_pairs(&queue, &random.values::<u32>(len), |i| [i as u64, !i as u64])?;
            check_pairs(&queue, &random.skewed::<u32>(len), |i| [i as u64, 1, 2, !i as u64])?;
        }
        check_pairs(&queue, &random.values::<u32>(many_tiles()), |i| [i as u64, 1, 2, !i as u64])?;
        check_pairs(&queue, &random.values::<u32>(many_tiles()), |i| [i as u32, 1, !i as u32])?;
    }
    Ok(())
}

fn check_order<K: SortKey + Bits>(queue: &Queue, keys: &[K]) -> Result<()> {
    let mut order = Vec::from_iter(0..keys.len());
    order.sort_by(|a, b| keys[*a].total_order(&keys[*b]));
    let mut found = queue.upload(&vec![usize::MAX; keys.len() + 1])?;
    queue.upload(keys)?.iter().argsort_into(found.slice_mut(1..))?;
    assert_same(&found.to_vec()?, &[&[usize::MAX], &order[..]].concat());
    Ok(())
}

/// The first pass that runs makes the positions up, whichever that is.
#[test]
fn positions_follow_keys_of_one_pass_and_of_many() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        check_order(queue, &random.values::<i8>(len))?;
        check_order(queue, &random.values::<f32>(len))?;
        check_order(queue, &random.skewed::<f32>(len))?;
        check_order(queue, &vec![0.5f32; len])
    });
}

/// So many are sorted as `u32`, and then widened.
#[test]
fn positions_of_a_long_input() -> Result<()> {
    let len = if scale() == Scale::Tiny { many_tiles() } else { many_tiles().max(300_007) };
    let keys = Random(9).values::<u32>(len);
    shared_out_strategies().iter().try_for_each(|queue| check_order(queue, &keys))
}

#[test]
fn floats_sort_by_total_order() -> Result<()> {
    let sorted = [f32::NEG_INFINITY, -0.0, 0.0, 1.0, 3.0, f32::NAN];
    for queue in every_configuration() {
        for copies in [1, many_tiles() / 24] {
            let shuffled = [3.0, f32::NAN, 0.0, -0.0, 1.0, f32::NEG_INFINITY];
            let mut keys = queue.upload(&shuffled.repeat(copies))?;
            keys.sort()?;
            let expected: Vec<_> = sorted.iter().flat_map(|key| vec![key.bits(); copies]).collect();
            assert_same(&bits_of(&keys.to_vec()?), &expected);
        }
    }
    Ok(())
}

//! Selection without a full sort.

use crate::sort_by::{any_mask, assert_drawn_from, by_bits};
use crate::support::*;
use cl_algorithms::internal::smallest_despite_the_sample;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Result};

/// Uniform, skewed, equal at either extreme, or with all the winners at one end.
fn awkward_keys(len: usize, random: &mut Random) -> Vec<f32> {
    match random.below(5) {
        0 => random.values(len),
        1 => random.skewed(len),
        2 => vec![f32::from_bits([u32::MAX, u32::MAX >> 1][random.below(2)]); len],
        3 => (0..len).map(|i| (i / 3) as f32).collect(),
        _ => (0..len).map(|_| random.below(300) as f32).collect(),
    }
}

#[test]
fn winners_are_the_start_of_a_stable_sort() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let keys = awkward_keys(len, random);
        let (buffer, rows) = (queue.upload(&keys)?, queue.range(0..len));
        let (mut up, mut down): (Vec<_>, Vec<_>) = ((0..len).collect(), (0..len).collect());
        up.sort_by(|a, b| keys[*a].total_cmp(&keys[*b]));
        down.sort_by(|a, b| keys[*b].total_cmp(&keys[*a]));
        let bits_at = |rows: &[usize]| rows.iter().map(|i| keys[*i].bits()).collect::<Vec<_>>();

        let few = (1 + random.below(len / 100 + 1)).min(len);
        let (found, found_rows) = buffer.iter().top_k_pairs(rows, few)?;
        assert_same(&found_rows.to_vec()?, &down[..few]);
        assert_same(&bits_of(&found.to_vec()?), &bits_at(&down[..few]));
        let k = [len.min(1), len.min(7), random.below(len + 1)][random.below(3)];
        assert_same(&buffer.iter().bottom_k_pairs(rows, k)?.1.to_vec()?, &up[..k]);
        Ok(())
    });
}

#[test]
fn every_distribution_gives_the_right_winners() -> Result<()> {
    let (len, mut random) = (many_tiles(), Random(8));
    for queue in shared_out_strategies() {
        for round in 0..[2, 10, 30][scale() as usize] {
            let mut keys = awkward_keys(len, &mut random);
            let k = [1, len / 200][round % 2];
            let found = queue.upload(&keys)?.slice(round / 2 % 2..).iter().top_k(k)?;
            keys.drain(..round / 2 % 2);
            keys.sort_by(|a, b| b.total_cmp(a));
            assert_same(&bits_of(&found.to_vec()?), &bits_of(&keys[..k]));
        }
    }
    Ok(())
}

/// Their first words are mostly equal, so that only whole keys tell the winners.
#[test]
fn wide_keys_are_listed_whole() -> Result<()> {
    let (len, mut random) = (many_tiles(), Random(5));
    let keys = Vec::from_iter((0..len).map(|_| [random.next() % 3, random.next() % 5000]));
    let mut order = Vec::from_iter(0..len);
    order.sort_by_key(|row| std::cmp::Reverse(keys[*row]));
    for queue in shared_out_strategies() {
        let buffer = queue.upload(&keys)?;
        for k in [3, len / 64] {
            let best = Vec::from_iter(order[..k].iter().map(|row| keys[*row]));
            assert_same(&buffer.iter().top_k(k)?.to_vec()?, &best);
            assert_same(
                &buffer.iter().top_k_pairs(queue.range(0..len), k)?.1.to_vec()?,
                &order[..k],
            );
        }
    }
    Ok(())
}

#[test]
fn a_sample_that_misleads_changes_nothing() -> Result<()> {
    let mut random = Random(3);
    for queue in every_configuration() {
        for (k, is_too_low) in [(1, false), (2, false), (77, false), (77, true), (500, true)] {
            let keys = Vec::from_iter((0..1000).map(|_| random.below(300) as u32));
            let mut order = Vec::from_iter(0..keys.len());
            order.sort_by_key(|row| keys[*row]);
            let found = smallest_despite_the_sample(queue.upload(&keys)?.iter(), k, is_too_low)?;
            assert_same(&found.to_vec()?, &order[..k]);
        }
    }
    Ok(())
}

#[test]
fn scratch_follows_k_and_not_the_length() -> Result<()> {
    let len = if scale() == Scale::Tiny { 1 << 14 } else { 1 << 22 };
    for queue in shared_out_strategies() {
        // All are equal, and so as good as any limit.
        let (keys, k) = (queue.zeroed::<u32>(len)?, len / 1024);
        let mut best = queue.upload(&vec![1; k])?;
        queue.reset_peak_memory();
        let held = queue.memory().in_use();
        keys.iter().top_k_into(&mut best)?;
        assert_same(&best.to_vec()?, &vec![0; k]);
        // The list has 12 bytes for each entry. The short tiles of tests need large tables to sort it.
        let per_entry = if is_real_gpu() { 16 } else { 48 };
        let (scratch, listed) = (queue.memory().peak() - held, 4 * k + 12 * len.isqrt());
        assert!(scratch < per_entry * listed + (64 << 10), "{scratch} bytes for {listed} entries");
    }
    Ok(())
}

#[test]
fn every_form_gives_its_end() -> Result<()> {
    for queue in shared_out_strategies() {
        let buffer = queue.upload(&[2.0f32, -1.0, 8.0, 2.0])?;
        let (keys, rows) = (buffer.iter(), queue.range(0..4usize));
        let (mut out, mut rows_out) = (queue.zeroed(2)?, queue.zeroed(2)?);
        assert_eq!(keys.bottom_k(4)?.to_vec()?, [-1.0, 2.0, 2.0, 8.0]);
        assert!(keys.top_k(0)?.is_empty());
        keys.top_k_into(&mut out)?;
        assert_eq!(out.to_vec()?, [8.0, 2.0]);
        keys.bottom_k_into(&mut out)?;
        assert_eq!(out.to_vec()?, [-1.0, 2.0]);
        keys.top_k_pairs_into(rows, &mut out, &mut rows_out)?;
        assert_eq!((out.to_vec()?, rows_out.to_vec()?), (vec![8.0, 2.0], vec![2, 0]));
        keys.bottom_k_pairs_into(rows, &mut out, &mut rows_out)?;
        assert_eq!((out.to_vec()?, rows_out.to_vec()?), (vec![-1.0, 2.0], vec![1, 0]));

        let message = keys.top_k(5).unwrap_err().to_string();
        assert_eq!(message, "bad `k`: 5 keys were asked for, but there are only 4");
        let short = keys.top_k_pairs(rows.take(3), 1);
        assert!(matches!(short, Err(Error::LengthMismatch { left: 4, right: 3 })));
        let uneven = keys.top_k_pairs_into(rows, &mut out, rows_out.slice_mut(1..));
        assert!(matches!(uneven, Err(Error::LengthMismatch { left: 2, right: 1 })));
    }
    Ok(())
}

#[test]
fn the_nth_key_parts_the_others() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut keys = awkward_keys(len / 2 + 2, random);
        let (len, mut buffer) = (keys.len() - 1, queue.upload(&keys)?);
        let past_the_end = buffer.slice_mut(1..).select_nth_unstable(len);
        assert!(matches!(past_the_end, Err(Error::IndexOutOfBounds { .. })));
        let index = [0, len - 1, random.below(len)][random.below(3)];
        let nth = buffer.slice_mut(1..).select_nth_unstable(index)?;
        keys[1..].sort_by(f32::total_cmp);
        assert_eq!(nth.bits(), keys[1 + index].bits());
        let mut found = buffer.to_vec()?;
        found[1..1 + index].sort_by(f32::total_cmp);
        found[2 + index..].sort_by(f32::total_cmp);
        assert_same(&bits_of(&found), &bits_of(&keys));
        Ok(())
    });
}

/// In no order, rising or falling by the bits of `mask`.
fn arranged(len: usize, mask: u32, random: &mut Random) -> Vec<u32> {
    let mut values = random.values::<u32>(len);
    match random.below(4) {
        0 => values.sort_by_key(|value| value & mask),
        1 => values.sort_by_key(|value| !value & mask),
        _ => {}
    }
    values
}

fn check_winners_by(queue: &Queue, mut values: Vec<u32>, mask: u32, ks: &[usize]) -> Result<()> {
    let (input, key) = (queue.upload(&values)?, cl!(|x: u32| x & mask));
    values.sort_by_key(|value| !value & mask);
    for &k in ks {
        assert_same(&input.iter().top_k_by(k, by_bits(mask, 0))?.to_vec()?, &values[..k]);
        assert_same(&input.iter().top_k_by_key(k, key)?.to_vec()?, &values[..k]);
    }
    let k = ks[0];
    let (mut by, mut by_key) = (queue.zeroed(k)?, queue.zeroed(k)?);
    input.iter().top_k_by_into(by_bits(mask, 0), &mut by)?;
    input.iter().top_k_by_key_into(key, &mut by_key)?;
    assert_same(&by.to_vec()?, &values[..k]);
    assert_same(&by_key.to_vec()?, &values[..k]);
    for too_many in [
        input.iter().top_k_by(values.len() + 1, by_bits(mask, 0)),
        input.iter().top_k_by_key(values.len() + 1, key),
    ] {
        assert!(matches!(too_many, Err(Error::InvalidArgument { name: "k", .. })));
    }
    Ok(())
}

#[test]
fn winners_by_a_comparator_or_key_are_the_start_of_a_stable_sort() -> Result<()> {
    let queues = shared_out_strategies();
    for_lengths(queues.clone(), |queue, len, random| {
        let (mask, ks) = (any_mask(random), [len.min(7), random.below(len + 1)]);
        check_winners_by(queue, arranged(len, mask, random), mask, &ks)
    });
    let (len, mut random) = (many_tiles(), Random(4));
    for mask in [u32::MAX << 4, 0x30, 0] {
        check_winners_by(&queues[0], arranged(len, mask, &mut random), mask, &[1, len / 8])?;
    }
    Ok(())
}

fn check_nth_by(
    queue: &Queue,
    mut values: Vec<u32>,
    (index, mask): (usize, u32),
    select: impl Fn(SliceMut<'_, u32>, usize) -> Result<u32>,
) -> Result<()> {
    let mut buffer = queue.upload(&values)?;
    let past_the_end = select(buffer.slice_mut(1..), values.len() - 1);
    assert!(matches!(past_the_end, Err(Error::IndexOutOfBounds { .. })));
    let nth = select(buffer.slice_mut(1..), index)?;
    let mut found = buffer.to_vec()?;
    assert_eq!(found[1 + index], nth);
    assert!(found[1..1 + index].iter().all(|value| value & mask <= nth & mask));
    assert!(found[1 + index..].iter().all(|value| value & mask >= nth & mask));
    found[1..].sort();
    values[1..].sort();
    assert_same(&found, &values);
    Ok(())
}

#[test]
fn the_nth_by_a_comparator_or_key_parts_the_others() -> Result<()> {
    let check = |queue: &Queue, len, index, mask, random: &mut Random| {
        check_nth_by(queue, arranged(len + 1, mask, random), (index, mask), |mut part, index| {
            part.select_nth_unstable_by(index, by_bits(mask, 0))
        })
    };
    let queues = shared_out_strategies();
    for_lengths(queues.clone(), |queue, len, random| {
        check(queue, len + 1, random.below(len + 1), any_mask(random), random)
    });
    let (len, mut random) = (many_tiles(), Random(6));
    for mask in [u32::MAX << 4, 0x10, 0] {
        for index in [0, len / 3, len / 2, len - 1] {
            check(&queues[0], len, index, mask, &mut random)?;
        }
    }
    check_nth_by(&queues[0], random.values(500), (99, 0xFF00), |mut part, index| {
        part.select_nth_unstable_by_key(index, cl!(|x| x & 0xFF00))
    })
}

#[test]
fn selection_by_a_comparator_that_is_no_order_invents_nothing() -> Result<()> {
    let (values, noisy) = (Random(1).values::<u32>(many_tiles()), by_bits(u32::MAX, 0x9E37_79B9));
    for queue in shared_out_strategies() {
        let (mut buffer, len) = (queue.upload(&values)?, values.len());
        for k in [9, len / 3] {
            let winners = queue.batch(|| buffer.iter().top_k_by(k, noisy))?.to_vec()?;
            assert_eq!(winners.len(), k);
            assert_drawn_from(&winners, values.clone());
        }
        queue.batch(|| buffer.select_nth_unstable_by(len / 2, noisy))?;
        assert_drawn_from(&buffer.to_vec()?, values.clone());
    }
    Ok(())
}

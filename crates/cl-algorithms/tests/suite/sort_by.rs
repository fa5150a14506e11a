//! Sorts by a comparator against `std`'s stable sort.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use std::cmp::Ordering;

/// Compares the bits of `mask`, so that the others show whether equal items kept their order. With
/// an odd `noise` it is no order at all.
pub(crate) fn by_bits(
    mask: u32,
    noise: u32,
) -> Func<(u32, u32), Ordering, impl HostBody<(u32, u32), Ordering>> {
    cl!(|a: u32, b: u32| ((a ^ (a + 3 * b) * noise) & mask).cmp(&(b & mask)))
}

/// From all keys different to all equal.
pub(crate) fn any_mask(random: &mut Random) -> u32 {
    [u32::MAX << 4, 0xFF00, 0x30, 0][random.below(4)]
}

#[track_caller]
pub(crate) fn assert_drawn_from(found: &[u32], mut input: Vec<u32>) {
    input.sort();
    assert_eq!(found.iter().find(|item| input.binary_search(item).is_err()), None);
}

#[test]
fn sort_by_is_stable_and_stays_in_its_slice() {
    let queues = if scale() == Scale::Full { every_configuration() } else { cpu_and_shared() };
    for_lengths(queues, |queue, len, random| {
        let (mut values, mask) = (random.values::<u32>(len + 3), any_mask(random));
        let mut buffer = queue.upload(&values)?;
        buffer.slice_mut(1..len + 1).sort_by(by_bits(mask, 0))?;
        values[1..len + 1].sort_by_key(|value| value & mask);
        assert_same(&buffer.to_vec()?, &values);
        Ok(())
    });
}

#[test]
fn a_filtered_sequence_sorts_into_other_memory() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (values, mask) = (random.values::<u32>(len), any_mask(random));
        let (input, mut out) = (queue.upload(&values)?, queue.zeroed(len + 1)?);
        let (odd, key) = (input.iter().filter(cl!(|x| x % 2 == 1)), cl!(|x: u32| x & mask));
        let mut expected = Vec::from_iter(values.into_iter().filter(|x| x % 2 == 1));
        let count = expected.len();
        let padded = |items: &[u32]| [items, &vec![0; len + 1 - count]].concat();

        expected.sort_by_key(|value| value & mask);
        assert_same(&odd.sorted_by(by_bits(mask, 0))?.to_vec()?, &expected);
        assert_same(&odd.sorted_by_key(key)?.to_vec()?, &expected);
        assert_eq!(odd.sorted_by_into(by_bits(mask, 0), &mut out)?, count);
        assert_same(&out.to_vec()?, &padded(&expected));
        assert_eq!(odd.sorted_by_key_into(key, &mut out)?, count);
        assert_same(&out.to_vec()?, &padded(&expected));

        expected.sort();
        assert_same(&odd.sorted()?.to_vec()?, &expected);
        assert_eq!(odd.sorted_into(&mut out)?, count);
        assert_same(&out.to_vec()?, &padded(&expected));
        if count > 0 {
            let short = odd.sorted_into(out.slice_mut(..count - 1));
            assert!(matches!(short, Err(Error::OutputTooShort { needed, .. }) if needed == count));
        }
        Ok(())
    });
}

#[test]
fn argsort_by_is_stable() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (values, mask) = (random.values::<u32>(len), any_mask(random));
        let (input, mut out) = (queue.upload(&values)?, queue.zeroed(len + 1)?);
        let mut order = Vec::from_iter(0..len);
        order.sort_by_key(|row| values[*row] & mask);
        assert_same(&input.iter().argsort_by(by_bits(mask, 0))?.to_vec()?, &order);
        input.iter().argsort_by_into(by_bits(mask, 0), out.slice_mut(1..))?;
        assert_same(&out.slice(1..).to_vec()?, &order);
        let long = input.iter().argsort_by_into(by_bits(mask, 0), &mut out);
        assert!(matches!(long, Err(Error::LengthMismatch { .. })));
        Ok(())
    });
}

/// The `cpu` kernels of these engines share little with the others, and are quick to build.
pub(crate) fn cpu_and_shared() -> Vec<Queue> {
    let mut queues = shared_out_strategies();
    if queues.iter().all(|queue| queue.strategy().unwrap() != Strategy::Cpu) {
        queues.push(queue_with(Strategy::Cpu));
    }
    queues
}

#[test]
fn values_follow_float_keys_in_total_order() -> Result<()> {
    let special = [3.0, f32::NAN, 0.0, -0.0, 1.0];
    for queue in shared_out_strategies() {
        for len in [5, many_tiles()] {
            let mut rows: Vec<_> =
                special.into_iter().cycle().zip((0..len).map(|i| i as u16)).collect();
            let (keys, values): (Vec<f32>, Vec<u16>) = rows.iter().copied().unzip();
            let (mut keys, mut values) = (queue.upload(&keys)?, queue.upload(&values)?);
            keys.sort_pairs_by(&mut values, cl!(|a, b| a.total_cmp(&b)))?;
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (sorted, moved): (Vec<f32>, Vec<u16>) = rows.into_iter().unzip();
            assert_same(&bits_of(&keys.to_vec()?), &bits_of(&sorted));
            assert_same(&values.to_vec()?, &moved);
        }
    }
    Ok(())
}

#[test]
fn values_of_a_kibibyte_stay_whole() -> Result<()> {
    let len = if scale() == Scale::Tiny { 21 } else { 300 };
    let value = |key: u32| std::array::from_fn::<u32, 256, _>(|i| key * 1000 + i as u32);
    for queue in shared_out_strategies() {
        let keys: Vec<u32> = (0..len).map(|i| (i * 11 + 2) % len).collect();
        let mut values = queue.upload(&keys.iter().map(|key| value(*key)).collect::<Vec<_>>())?;
        queue.upload(&keys)?.sort_pairs_by(&mut values, by_bits(u32::MAX, 0))?;
        assert!(values.to_vec()?.into_iter().eq((0..len).map(value)));
    }
    Ok(())
}

#[test]
fn large_items_are_sorted_stably_whole_in_segments_and_bounded() -> Result<()> {
    type Row = [u32; 33];
    let len = many_tiles() / 8;
    let rows = Vec::from_iter(
        Random(3)
            .values::<u32>(len)
            .into_iter()
            .map(|first| -> Row { std::array::from_fn(|i| first.wrapping_add(i as u32)) }),
    );
    let by_low_bits = cl!(|a: Row, b: Row| (a[32] & 63).cmp(&(b[32] & 63)));
    let sorted = |ends: &[usize]| {
        let mut rows = rows.clone();
        ends.windows(2).for_each(|ends| rows[ends[0]..ends[1]].sort_by_key(|row| row[32] & 63));
        rows
    };
    for queue in shared_out_strategies() {
        let mut buffer = queue.upload(&rows)?;
        buffer.slice_mut(1..).sort_by(by_low_bits)?;
        assert_same(&buffer.to_vec()?, &sorted(&[1, len]));

        let (mut buffer, ends) = (queue.upload(&rows)?, [2, 9, 9, len / 2, len - 3]);
        buffer.sort_segments_by(&queue.upload(&ends)?, by_low_bits)?;
        assert_same(&buffer.to_vec()?, &sorted(&ends));

        let mut bounded = queue.bounded::<Row>(2 * len)?;
        bounded.assign(queue.upload(&rows)?.iter())?;
        bounded.sort_by(by_low_bits)?;
        assert_same(&bounded.to_vec()?, &sorted(&[0, len]));
    }
    Ok(())
}

#[test]
fn a_comparator_that_is_no_order_invents_nothing() -> Result<()> {
    for queue in cpu_and_shared() {
        let values = Random(1).values::<u32>(many_tiles());
        let mut buffer = queue.upload(&values)?;
        buffer.sort_by(by_bits(u32::MAX, 0x9E37_79B9))?;
        assert_drawn_from(&buffer.to_vec()?, values);
    }
    Ok(())
}

#[test]
fn a_comparator_sees_no_padding_and_its_faults_come_back() -> Result<()> {
    for queue in shared_out_strategies() {
        let len = many_tiles() as u32 / 4;
        let mut values: Vec<u32> = (1..=len).collect();
        let by_quotient = cl!(|a: u32, b: u32| (1_000_000 / a).cmp(&(1_000_000 / b)));
        let mut buffer = queue.upload(&values)?;
        buffer.sort_by(by_quotient)?;
        values.sort_by_key(|value| 1_000_000 / value);
        assert_same(&buffer.to_vec()?, &values);

        buffer.slice_mut(7..8).write(&[0])?;
        assert!(matches!(buffer.sort_by(by_quotient), Err(Error::Fault(Fault::DivisionByZero))));
    }
    Ok(())
}

#[test]
fn columns_must_match() -> Result<()> {
    let (queue, other) = (queue(), queue());
    let mut keys = queue.upload(&[2u32, 1])?;
    let short = keys.sort_pairs_by(&mut queue.upload(&[0u32])?, by_bits(1, 0));
    assert!(matches!(short, Err(Error::LengthMismatch { left: 2, right: 1 })));
    let foreign = keys.sort_pairs_by(&mut other.upload(&[0u32, 1])?, by_bits(1, 0));
    assert!(matches!(foreign, Err(Error::QueueMismatch)));
    assert_eq!(keys.to_vec()?, [2, 1]);
    Ok(())
}

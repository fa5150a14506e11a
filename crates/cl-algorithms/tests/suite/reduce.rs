//! The reduce engine.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Feature, Result, bf16, f16};

#[test]
fn sum_wraps_as_on_the_host() {
    for_lengths(every_configuration(), |queue, len, random| {
        let values = random.values::<u32>(len + 1);
        let (input, mut out) = (queue.upload(&values)?, queue.upload(&[7, 7, 7])?);
        let total = |part: &[u32]| part.iter().fold(0u32, |a, b| a.wrapping_add(*b));
        assert_eq!(input.slice(..len).iter().sum()?, total(&values[..len]));
        input.slice(1..).iter().sum_into(out.slice_mut(1..))?;
        assert_eq!(out.to_vec()?, [7, total(&values[1..]), 7]);
        Ok(())
    });
}

#[test]
fn reduce_keeps_the_order_of_what_a_filter_leaves() {
    for_lengths(every_configuration(), |queue, len, random| {
        let maps = affine_maps(len, random);
        let input = queue.upload(&maps)?;
        for limit in [u32::MAX, 1 << 24, 0] {
            let found = input.iter().filter(cl!(|f| f.1 < limit)).reduce(compose())?;
            let expected = maps.iter().copied().filter(|f| f.1 < limit).reduce(compose_on_host);
            assert_eq!(found, expected);
        }
        Ok(())
    });
}

#[test]
fn reduce_needs_no_identity_and_never_sees_padding() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values: Vec<u16> = (0..len).map(|_| 1 + random.below(999) as u16).collect();
        let (input, mut out) = (queue.upload(&values)?, queue.upload(&[0])?);
        // It faults on any value that is not in the input.
        let first = cl!(|a: u16, b: u16| a + (a / a - b / b));
        assert_eq!(input.iter().reduce(first)?, values.first().copied());
        input.iter().reduce_into(first, &mut out)?;
        assert_eq!(out.read_at(0)?, values.first().copied().unwrap_or(0));
        Ok(())
    });
}

#[test]
fn count_counts_what_is_kept() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u8>(len);
        let (input, mut out) = (queue.upload(&values)?, queue.upload(&[9, 9])?);
        let (low, expected) = (cl!(|x| x < 80), values.iter().filter(|x| **x < 80).count());
        assert_eq!(input.iter().filter(low).count()?, expected);
        input.iter().filter(low).count_into(&mut out)?;
        input.iter().count_into(out.slice_mut(1..))?;
        assert_eq!(out.to_vec()?, [expected, len]);
        Ok(())
    });
}

#[test]
fn one_large_item_is_found_at_each_place() -> Result<()> {
    for queue in shared_out_strategies() {
        for len in [64, many_tiles() as u32] {
            // An odd stride puts the places in different lanes, as well as in different tiles.
            let stride = (len / 64 - 1) | 1;
            for place in (0..64).map(|step| step * stride) {
                let items = queue.range(0..len).map(cl!(|i| if i == place { 9u32 } else { 1 }));
                assert_eq!(items.reduce(cl!(|a, b| a.max(b)))?, Some(9));
            }
        }
    }
    Ok(())
}

#[test]
fn float_sums_are_close_and_repeat_exactly() -> Result<()> {
    let mut random = Random(1);
    let values: Vec<f32> = (0..many_tiles()).map(|_| random.below(1 << 20) as f32 / 77.0).collect();
    let exact: f64 = values.iter().copied().map(f64::from).sum();
    for queue in shared_out_strategies() {
        let input = queue.upload(&values)?;
        let first = input.iter().sum()?;
        assert!((f64::from(first) / exact - 1.0).abs() < 1e-5, "{first} is not {exact}");
        for _ in 0..5 {
            assert_eq!(input.iter().sum()?.to_bits(), first.to_bits());
        }
    }
    Ok(())
}

/// Small whole numbers add up exactly in any order; `f16` would stall at 2048 if it did not widen.
fn sums_in<T: Number + Bits>(queue: &Queue) -> Result<()> {
    let len = many_tiles().min(20_000);
    let values: Vec<T> = (0..len).map(|i| T::cast_from(i % 4)).collect();
    let expected = T::cast_from((0..len).map(|i| i % 4).sum::<usize>());
    assert_eq!(queue.upload(&values)?.iter().sum()?.bits(), expected.bits());
    Ok(())
}

#[test]
fn sum_takes_every_kind_of_number() -> Result<()> {
    for queue in shared_out_strategies() {
        sums_in::<i8>(&queue)?;
        sums_in::<i64>(&queue)?;
        sums_in::<f16>(&queue)?;
        if has(Feature::Fp64) {
            sums_in::<f64>(&queue)?;
        }
        if scale() == Scale::Full {
            sums_in::<u8>(&queue)?;
            sums_in::<u16>(&queue)?;
            sums_in::<i16>(&queue)?;
            sums_in::<i32>(&queue)?;
            sums_in::<usize>(&queue)?;
            sums_in::<bf16>(&queue)?;
        }
    }
    Ok(())
}

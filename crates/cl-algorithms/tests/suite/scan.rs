//! The scan engine.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::prelude::*;

fn running<T: Copy>(values: &[T], operator: impl Fn(T, T) -> T) -> Vec<T> {
    let mut totals = values.to_vec();
    for i in 1..totals.len() {
        totals[i] = operator(totals[i - 1], totals[i]);
    }
    totals
}

#[test]
fn inclusive_scan_keeps_its_operands_in_order() {
    for_lengths(every_configuration(), |queue, len, random| {
        let maps = affine_maps(len + 1, random);
        let input = queue.upload(&maps)?;
        for start in [0, 1] {
            let found = input.slice(start..start + len).iter().inclusive_scan(compose())?;
            assert_same(&found.to_vec()?, &running(&maps[start..start + len], compose_on_host));
        }
        Ok(())
    });
}

#[test]
fn exclusive_scan_carries_across_every_edge() {
    let add = cl!(|a: u32, b: u32| a + b);
    for_lengths(every_configuration(), |queue, len, random| {
        let values = random.values::<u32>(len + 1);
        let mut out = queue.zeroed(len + 1)?;
        let input = queue.upload(&values[1..])?;
        input.iter().exclusive_scan_into(values[0], add, out.slice_mut(..len))?;
        let mut expected = running(&values, u32::wrapping_add);
        expected[len] = 0;
        assert_same(&out.to_vec()?, &expected);

        let ones = queue.upload(&vec![1; len])?;
        let indices: Vec<_> = (0..len as u32).collect();
        assert_same(&ones.iter().exclusive_scan(0, add)?.to_vec()?, &indices);
        Ok(())
    });
}

#[test]
fn narrow_items_are_scanned_between_unaligned_slices() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u8>(len + 1);
        let (input, mut out) = (queue.upload(&values)?, queue.zeroed::<u8>(len + 4)?);
        let add = cl!(|a: u8, b: u8| a.wrapping_add(b));
        input.slice(1..).iter().inclusive_scan_into(add, out.slice_mut(3..len + 3))?;
        let expected = [&[0; 3], &running(&values[1..], u8::wrapping_add)[..], &[0]].concat();
        assert_same(&out.to_vec()?, &expected);
        Ok(())
    });
}

#[test]
fn ones_count_up_around_every_power_of_two() -> Result<()> {
    let ones = vec![1u32; many_tiles()];
    for queue in shared_out_strategies() {
        for len in (0..ones.len().ilog2()).flat_map(|k| (1 << k) - 1..=(1 << k) + 1) {
            let counts = queue.upload(&ones[..len])?.iter().exclusive_scan(0, cl!(|a, b| a + b))?;
            assert!(counts.to_vec()?.into_iter().eq(0..len as u32), "{len} ones");
        }
    }
    Ok(())
}

#[test]
fn scan_needs_no_identity_and_never_sees_padding() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values: Vec<u8> = (0..len).map(|_| 1 + random.below(255) as u8).collect();
        let input = queue.upload(&values)?;
        for left in [true, false] {
            // It faults on any value that is not in the input.
            let pick = cl!(|a: u8, b: u8| (if left { a } else { b }) + (a / a - b / b));
            let expected = running(&values, |a, b| if left { a } else { b });
            assert_same(&input.iter().inclusive_scan(pick)?.to_vec()?, &expected);
        }
        Ok(())
    });
}

#[test]
fn float_scans_are_close_and_repeat_exactly() -> Result<()> {
    let mut random = Random(2);
    let values: Vec<f32> = (0..many_tiles()).map(|_| random.below(1 << 20) as f32 / 77.0).collect();
    let exact = running(&values.iter().copied().map(f64::from).collect::<Vec<_>>(), |a, b| a + b);
    let add = cl!(|a: f32, b: f32| a + b);
    for queue in shared_out_strategies() {
        let input = queue.upload(&values)?;
        let first = input.iter().inclusive_scan(add)?.to_vec()?;
        assert!(first.iter().zip(&exact).all(|(a, b)| (f64::from(*a) - b).abs() <= b * 1e-3));
        for _ in 0..[1, 5, 50][scale() as usize] {
            assert_same(&bits_of(&input.iter().inclusive_scan(add)?.to_vec()?), &bits_of(&first));
        }
    }
    Ok(())
}

fn scan_again_and_again(scale: Scale) -> Result<()> {
    // A device that cannot run `single-pass` reuses scratch under `portable` in the same way.
    let queue = queue_with(strategies().last().unwrap());
    let (len, rounds) = [(900, 3), (1 << 16, 20), (1 << 22, 200)][scale as usize];
    let values: Vec<u32> = (0..len as u32).map(|i| i % 7).collect();
    let input = queue.upload(&values)?;
    // Each round starts one item later, so that the totals of its tiles differ from the last one's.
    let expected = Vec::from_iter((0..7).map(|start| running(&values[start..], |a, b| a + b)));
    for round in 0..rounds {
        let found = input.slice(round..).iter().inclusive_scan(cl!(|a, b| a + b))?;
        assert_same(&found.to_vec()?, &expected[round % 7][..len - round]);
    }
    Ok(())
}

#[test]
fn look_back_ignores_what_earlier_launches_left() -> Result<()> {
    scan_again_and_again(scale())
}

/// Only PoCL has such a setting, so elsewhere the input is short.
#[test]
#[ignore = "slow"]
fn look_back_ends_on_one_compute_unit() {
    let variables = ["POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"];
    alone_with(&variables.map(|name| (name, "1")), || {
        let device = queue().device();
        let is_pocl = device.platform_version().contains("PoCL");
        assert!(device.compute_units() == 1 || !is_pocl);
        scan_again_and_again(if is_pocl { Scale::Full } else { Scale::Tiny }).unwrap();
    });
}

//! Elements that are not plain numbers.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::prelude::*;
use cl_algorithms::vector::{Float2, Float3};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Mixed {
    tagged: (i32, Float2),
    placed: (Float3, u32),
    padded: (u8, u32, u8),
    alive: bool,
}

#[test]
fn every_field_keeps_its_place() -> Result<()> {
    let make = |i: u32| Mixed {
        tagged: (-(i as i32), Float2([i as f32, 0.5])),
        placed: (Float3([1.0, 2.0, i as f32]), i),
        padded: (i as u8, i * 3, !i as u8),
        alive: i.is_multiple_of(3),
    };
    let values: Vec<_> = (0..many_tiles() as u32 / 8).map(make).collect();
    let alive = values.iter().filter(|m| m.alive);
    let expected: Vec<_> = alive.map(|m| (m.padded.2, m.placed.0.0[2], m.tagged.0, *m)).collect();
    for queue in shared_out_strategies() {
        let input = queue.upload(&values)?;
        let alive = input.iter().filter(cl!(|m| m.alive));
        let found = alive.map(cl!(|m| (m.padded.2, m.placed.0.0[2], m.tagged.0, m))).collect()?;
        assert_same(&found.to_vec()?, &expected);
    }
    Ok(())
}

#[test]
fn items_of_a_kilobyte_are_scanned() -> Result<()> {
    fn check<const N: usize>() -> Result<()> {
        let rows = Vec::from_iter((0..many_tiles().min(3000) as u32 / 50).map(|i| [i; N]));
        let last_and_first = cl!(|a: [u32; N], b: [u32; N]| {
            let mut row = b;
            row[0] = a[0];
            row
        });
        let mut expected = rows.clone();
        expected.iter_mut().for_each(|row| row[0] = 0);
        for queue in shared_out_strategies() {
            let found = queue.upload(&rows)?.iter().inclusive_scan(last_and_first)?;
            assert_same(&found.to_vec()?, &expected);
        }
        Ok(())
    }
    // Such a compiler takes over five minutes for the kilobyte. The shorter rows go the same way.
    if queue().device().quirks().slow_over_large_kernels { check::<33>() } else { check::<256>() }
}

/// An `Option`, and the totals of these engines, put a small flag beside a value. NVIDIA's compiler
/// has mishandled the padding that this leaves.
#[test]
fn flags_beside_values_of_other_widths() -> Result<()> {
    let values = Random(3).values::<u64>(many_tiles() / 4);
    let odd = || values.iter().copied().filter(|x| x % 2 == 1);
    let cuts = [0, 3, 3, values.len() / 2, values.len()];
    let parts = || cuts.windows(2).map(|cut| &values[cut[0]..cut[1]]);
    let totals = Vec::from_iter(parts().map(|part| part.iter().fold(0, |a, b| a ^ b)));
    let xor = cl!(|a: u64, b: u64| a ^ b);
    for queue in shared_out_strategies() {
        let (input, offsets) = (queue.upload(&values)?, queue.upload(&cuts)?);
        let options = input.iter().map(cl!(|x| (x, (x % 2 == 1).then_some(x), x.cmp(&0))));
        let kept = options.filter_map(cl!(|(_, odd, sign)| if sign.is_gt() { odd } else { None }));
        assert_same(&kept.collect()?.to_vec()?, &Vec::from_iter(odd()));
        assert_eq!(kept.reduce(xor)?, odd().reduce(|a, b| a ^ b));
        assert_same(&input.iter().reduce_segments(&offsets, 0, xor)?.to_vec()?, &totals);

        let bytes = input.iter().map(cl!(|x| x as u8));
        let found = bytes.reduce_segments(&offsets, 0, cl!(|a, b| a ^ b))?.to_vec()?;
        assert!(found.into_iter().eq(totals.iter().map(|x| *x as u8)));
    }
    Ok(())
}

#[test]
#[ignore = "slow"]
fn flags_beside_values_in_scans() -> Result<()> {
    fn check<T: Integer + Bits>(queue: &Queue) -> Result<()> {
        let values = Random(4).values::<T>(many_tiles() / 4);
        let cuts = Vec::from_iter((0..values.len()).step_by(97).chain([values.len()]));
        let (input, offsets) = (queue.upload(&values)?, queue.upload(&cuts)?);
        let first = cl!(|a: T, _: T| a);
        let expected = Vec::from_iter((0..values.len()).map(|i| values[i - i % 97]));
        assert_same(&input.iter().inclusive_scan_segments(&offsets, first)?.to_vec()?, &expected);
        let keys = queue.range(0..values.len()).map(cl!(|i| i / 97));
        assert_same(&keys.inclusive_scan_pairs(input.iter(), first)?.to_vec()?, &expected);
        Ok(())
    }
    shared_out_strategies()
        .iter()
        .try_for_each(|queue| check::<u16>(queue).and(check::<u64>(queue)))
}

/// C widens a `char` in every `?:`, and Mesa 25.0 can crash where such a value meets a constant.
#[test]
fn signed_bytes_go_through_the_engines() -> Result<()> {
    let values = Random(4).values::<i8>(many_tiles() / 4);
    let (add, is_low) = (cl!(|a: i8, b: i8| a + b), cl!(|x: i8| x < 9));
    let total = |part: &[i8]| part.iter().copied().fold(0, i8::wrapping_add);
    let running = |part: &[i8]| {
        let step = |sum: &mut i8, x: &i8| Some(std::mem::replace(sum, sum.wrapping_add(*x)));
        Vec::from_iter(part.iter().scan(0, step))
    };
    let low = Vec::from_iter(values.iter().copied().filter(|x| *x < 9));
    let cuts = [0, 3, 3, values.len() / 2, values.len()];
    let parts = || cuts.windows(2).map(|cut| &values[cut[0]..cut[1]]);
    for queue in shared_out_strategies() {
        let (mut input, offsets) = (queue.upload(&values)?, queue.upload(&cuts)?);
        assert_eq!(input.iter().filter(is_low).sum()?, total(&low));
        assert_eq!(
            input.iter().filter(is_low).product()?,
            low.iter().copied().fold(1, i8::wrapping_mul)
        );
        assert_eq!(input.iter().filter(is_low).reduce(add)?, Some(total(&low)));
        assert_same(&input.iter().filter(is_low).collect()?.to_vec()?, &low);
        assert_same(&input.iter().exclusive_scan(0, add)?.to_vec()?, &running(&values));
        let totals = input.iter().reduce_segments(&offsets, 0, add)?;
        assert_same(&totals.to_vec()?, &Vec::from_iter(parts().map(total)));
        let scanned = input.iter().exclusive_scan_segments(&offsets, 0, add)?;
        assert_same(&scanned.to_vec()?, &Vec::from_iter(parts().flat_map(running)));
        let (_, totals) = input.iter().map(is_low).reduce_pairs(input.iter(), add)?;
        let runs = values.chunk_by(|a, b| (*a < 9) == (*b < 9));
        assert_same(&totals.to_vec()?, &Vec::from_iter(runs.map(total)));

        let mut sorted = values.clone();
        sorted.sort_unstable();
        input.sort_by(cl!(|a, b| a.cmp(&b)))?;
        assert_same(&input.to_vec()?, &sorted);
    }
    Ok(())
}

//! Segments whose mean length gives each a work-group of its own, however uneven they are.

use crate::segments::{INITIAL, assert_invalid, check_reduce, check_scans, ranges};
use crate::standing_in::{self, dawdling};
use crate::support::*;
use cl_algorithms::internal::{Engine, rehearse};
use cl_algorithms::prelude::*;
use cl_algorithms::{Optional, Result};
use cl_core::test_hooks::Model;

fn queues() -> Vec<Queue> {
    every_configuration().into_iter().skip(1).chain(standing_in::queues()).collect()
}

/// Even, or in a few crowds with long segments among, before and after them.
fn middling_offsets(queue: &Queue, len: usize, random: &mut Random) -> Result<Vec<u32>> {
    let count = len / (3 * queue.policy(Engine::Segments)?.group_size) + 1;
    let spread = [0, len / 50, len][random.below(3)];
    let crowds = Vec::from_iter((0..=random.below(6)).map(|_| random.below(len - spread + 1)));
    let mut draw = || (crowds[random.below(crowds.len())] + random.below(spread + 1)) as u32;
    let mut offsets = Vec::from_iter((0..count).map(|_| draw()));
    offsets.sort_unstable();
    Ok(offsets)
}

#[test]
fn they_take_this_kernel_unless_a_torn_item_would_be_invalid() -> Result<()> {
    let drafts = rehearse(Model::H100.device(), queue().device(), |queue| {
        let (offsets, items) = (queue.upload(&[0u32, 1000])?, queue.range(0..1000u32));
        items.inclusive_scan_segments(&offsets, cl!(|a, b| a + b))?;
        let maybe = items.map(cl!(|x| (Optional::Some(x), x)));
        maybe.reduce_segments(&offsets, (Optional::None, 0), cl!(|a, _| a))?;
        maybe.inclusive_scan_segments(&offsets, cl!(|a, _| a)).map(drop)
    })?;
    let kernels = drafts.iter().flat_map(|draft| &draft.launches).map(|launch| launch.kernel);
    // Each call also drafts the kernel that the stand-in has run.
    let expected = ["fold_each", "fold_tiles", "fold_each", "fold_tiles", "fold_tiles"];
    assert_eq!(Vec::from_iter(kernels), expected);
    Ok(())
}

#[test]
fn operands_keep_their_order() {
    for_lengths(queues(), |queue, len, random| {
        let (maps, offsets) = (affine_maps(len, random), middling_offsets(queue, len, random)?);
        check_reduce(queue, &maps, &offsets)?;
        check_scans(queue, &maps, &offsets)
    });
}

#[test]
fn sums_take_their_items_in_any_order_and_wait_for_slow_ones() {
    for_lengths(queues(), |queue, len, random| {
        let (values, offsets) = (random.values::<u32>(len), middling_offsets(queue, len, random)?);
        let (input, cuts) = (queue.upload(&values)?, queue.upload(&offsets)?);
        let sums = dawdling(&input).reduce_segments(&cuts, 9, cl!(|a, b| a + b))?;
        let sum = |part: &[u32]| part.iter().fold(9, |sum, x| x.wrapping_add(sum));
        assert_same(&sums.to_vec()?, &Vec::from_iter(ranges(&offsets).map(|r| sum(&values[r]))));
        Ok(())
    });
}

/// Whole words of 16 bytes have loads and stores of their own.
#[test]
fn wide_items_are_scanned() -> Result<()> {
    let (len, mut random) = (many_tiles() / 2, Random(3));
    let add = cl!(|a: [u32; 4], b: [u32; 4]| [a[0] + b[0], a[1] + b[1], a[2] ^ b[2], b[3]]);
    for queue in shared_out_strategies() {
        let offsets = middling_offsets(&queue, len, &mut random)?;
        let mut items = random.values::<u32>(4 * len).as_chunks::<4>().0.to_vec();
        let (input, cuts) = (queue.upload(&items)?, queue.upload(&offsets)?);
        for range in ranges(&[&[0], &offsets[..], &[len as u32]].concat()) {
            range.skip(1).for_each(|i| items[i] = add(items[i - 1], items[i]));
        }
        assert_same(&input.iter().inclusive_scan_segments(&cuts, add)?.to_vec()?, &items);
    }
    Ok(())
}

#[test]
fn a_long_sum_of_floats_among_them_is_close_and_repeats() -> Result<()> {
    let (len, mut random) = (many_tiles(), Random(4));
    let values = Vec::from_iter((0..len).map(|_| random.below(1 << 20) as f32 / 77.0));
    let exact: f64 = values.iter().copied().map(f64::from).sum();
    for queue in shared_out_strategies() {
        let mut offsets = vec![len; len / (3 * queue.policy(Engine::Segments)?.group_size)];
        offsets[0] = 0;
        let (input, offsets) = (queue.upload(&values)?, queue.upload(&offsets)?);
        let sum = || input.iter().reduce_segments(&offsets, 0.0, cl!(|a, b| a + b))?.read_at(0);
        let first = sum()?;
        assert!((f64::from(first) - exact).abs() <= exact * 1e-4, "{first} for {exact}");
        (0..3).try_for_each(|_| sum().map(|again| assert_eq!(again.to_bits(), first.to_bits())))?;
    }
    Ok(())
}

#[test]
fn bad_offsets_are_found_and_keep_no_helper_waiting() -> Result<()> {
    let (len, mut random) = (many_tiles(), Random(5));
    for queue in queues() {
        let maps = queue.upload(&affine_maps(len, &mut random))?;
        for round in 0..6 {
            let mut offsets = middling_offsets(&queue, len, &mut random)?;
            let (place, overlaps) = (random.below(offsets.len()), round % 2 == 1);
            if overlaps {
                offsets.iter_mut().for_each(|offset| *offset = random.below(len) as u32);
            } else {
                offsets[place] = [len as u32 + 1, u32::MAX][round / 2 % 2];
            }
            let offsets = queue.upload(&offsets)?;
            assert_invalid(maps.iter().reduce_segments(&offsets, INITIAL, compose()));
            // Two groups then write one place, which a simulator reports.
            if !overlaps || scale() != Scale::Tiny {
                assert_invalid(maps.iter().inclusive_scan_segments(&offsets, compose()));
            }
        }
    }
    Ok(())
}

//! Reductions, scans and sorts of segments against loops on the host.

use crate::sort_by::{any_mask, assert_drawn_from, by_bits, cpu_and_shared};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use std::ops::Range;

pub(crate) const INITIAL: Affine = (5, 7);

/// Stretches of empty, tiny, middling and huge segments, which need not cover all `len` items.
fn any_offsets(len: usize, random: &mut Random) -> Vec<u32> {
    let mut margin = || [0, random.below(len / 8 + 1)][random.below(2)];
    let (mut at, end) = (margin(), len - margin());
    let mut offsets = vec![at as u32];
    while at < end {
        let (longest, most) =
            [(0, len / 4), (3, len / 8), (40, len / 80), (len / 20, 5), (len, 1)][random.below(5)];
        for _ in 0..=random.below(most + 1) {
            at = end.min(at + random.below(longest + 1));
            offsets.push(at as u32);
        }
    }
    offsets
}

pub(crate) fn ranges(offsets: &[u32]) -> impl Iterator<Item = Range<usize>> {
    offsets.windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
}

/// The operator is not commutative, and the initial value is no identity.
pub(crate) fn check_reduce(queue: &Queue, maps: &[Affine], offsets: &[u32]) -> Result<()> {
    let totals =
        queue.upload(maps)?.iter().reduce_segments(&queue.upload(offsets)?, INITIAL, compose())?;
    let total = |range: Range<usize>| maps[range].iter().copied().fold(INITIAL, compose_on_host);
    assert_same(&totals.to_vec()?, &ranges(offsets).map(total).collect::<Vec<_>>());
    Ok(())
}

/// With one pass and with two.
fn queues() -> Vec<Queue> {
    every_configuration().into_iter().chain(crate::standing_in::queues()).collect()
}

#[test]
fn reductions_keep_their_order() {
    for_lengths(queues(), |queue, len, random| {
        check_reduce(queue, &affine_maps(len, random), &any_offsets(len, random))
    });
}

#[test]
fn reductions_of_no_segments_one_and_only_empty_ones() -> Result<()> {
    let len = many_tiles() as u32 / 2;
    let maps = affine_maps(len as usize, &mut Random(1));
    // Six copies of each offset are more than a tile walks through.
    let crowded = Vec::from_iter((0..6 * (len / 4)).map(|k| k / 6 + k / 600));
    for queue in queues() {
        for offsets in [vec![], vec![3], vec![0, len], vec![len / 2; len as usize], crowded.clone()]
        {
            check_reduce(&queue, &maps, &offsets)?;
        }
        check_reduce(&queue, &[], &[0, 0, 0])?;
    }
    Ok(())
}

pub(crate) fn check_scans(queue: &Queue, maps: &[Affine], offsets: &[u32]) -> Result<()> {
    let (mut inclusive, mut exclusive) = (maps.to_vec(), maps.to_vec());
    for range in ranges(&[&[0], offsets, &[maps.len() as u32]].concat()) {
        exclusive[range.clone()]
            .iter_mut()
            .fold(INITIAL, |total, map| compose_on_host(total, std::mem::replace(map, total)));
        range.skip(1).for_each(|i| inclusive[i] = compose_on_host(inclusive[i - 1], maps[i]));
    }
    let (maps, offsets) = (queue.upload(maps)?, queue.upload(offsets)?);
    let mut found = maps.iter().inclusive_scan_segments(&offsets, compose())?;
    assert_same(&found.to_vec()?, &inclusive);
    maps.iter().exclusive_scan_segments_into(&offsets, INITIAL, compose(), &mut found)?;
    assert_same(&found.to_vec()?, &exclusive);
    Ok(())
}

#[test]
fn scans_start_again_at_each_offset() {
    for_lengths(queues(), |queue, len, random| {
        let (maps, mut offsets) = (affine_maps(len, random), any_offsets(len, random));
        offsets.truncate(if len % 7 == 2 { 0 } else { usize::MAX });
        check_scans(queue, &maps, &offsets)
    });
}

#[test]
fn an_operator_sees_no_padding() -> Result<()> {
    let len = many_tiles() / 4;
    let offsets = any_offsets(len, &mut Random(5));
    let add = cl!(|a: u32, b: u32| {
        assert!(a > 0 && b > 0);
        a + b
    });
    for queue in shared_out_strategies() {
        let signed =
            queue.upload(&offsets.iter().map(|offset| *offset as i64).collect::<Vec<_>>())?;
        let mut counts = queue.zeroed(offsets.len() - 1)?;
        queue.repeat(1, len).reduce_segments_into(&signed, 1, add, &mut counts)?;
        let expected: Vec<_> = ranges(&offsets).map(|range| range.len() as u32 + 1).collect();
        assert_same(&counts.to_vec()?, &expected);
        assert_invalid(queue.repeat(1, len).reduce_segments(&queue.upload(&[-1i64, 2])?, 1, add));
    }
    Ok(())
}

#[test]
fn sorts_are_stable_within_each_segment() {
    for_lengths(cpu_and_shared(), |queue, len, random| {
        let (mut values, offsets) = (random.values::<u32>(len), any_offsets(len, random));
        let (mut buffer, mask) = (queue.upload(&values)?, any_mask(random));
        buffer.sort_segments_by(&queue.upload(&offsets)?, by_bits(mask, 0))?;
        ranges(&offsets).for_each(|range| values[range].sort_by_key(|value| value & mask));
        assert_same(&buffer.to_vec()?, &values);
        Ok(())
    });
}

#[test]
fn the_built_in_order_sorts_short_and_long_segments() -> Result<()> {
    // Long enough to be handed to the radix sort, but for the tiles of a simulator.
    let len = many_tiles() as u32 * if scale() == Scale::Tiny { 1 } else { 2 };
    let offsets = [1, 9, 9, 60, len - 90, len - 2];
    let keys: Vec<u32> = Random(6).skewed(len as usize);
    let mut rows: Vec<_> = keys.iter().copied().zip(0..len).collect();
    ranges(&offsets).for_each(|range| rows[range].sort());
    let (sorted, moved): (Vec<u32>, Vec<u32>) = rows.into_iter().unzip();
    for queue in shared_out_strategies() {
        let offsets = queue.upload(&offsets)?;
        let mut alone = queue.upload(&keys)?;
        alone.sort_segments(&offsets)?;
        assert_same(&alone.to_vec()?, &sorted);

        let (mut keys, mut values) = (queue.upload(&keys)?, queue.range(0..len).collect()?);
        keys.sort_segments_pairs(&mut values, &offsets)?;
        assert_same(&keys.to_vec()?, &sorted);
        assert_same(&values.to_vec()?, &moved);
    }
    Ok(())
}

#[test]
fn pairs_sort_by_a_comparator() -> Result<()> {
    let queue = queue();
    let (mut keys, mut rows) = (queue.upload(&[2u32, 3, 2, 0, 1])?, queue.upload(b"abcde")?);
    keys.sort_segments_pairs_by(&mut rows, &queue.upload(&[0usize, 3, 5])?, cl!(|a, b| b.cmp(&a)))?;
    assert_eq!((keys.to_vec()?, rows.to_vec()?), (vec![3, 2, 2, 1, 0], b"baced".to_vec()));
    Ok(())
}

#[test]
fn a_comparator_that_is_no_order_keeps_items_in_their_segments() -> Result<()> {
    let len = many_tiles() / 2;
    let (values, offsets) = (Random(7).values::<u32>(len), any_offsets(len, &mut Random(8)));
    for queue in shared_out_strategies() {
        let mut buffer = queue.upload(&values)?;
        buffer.sort_segments_by(&queue.upload(&offsets)?, by_bits(u32::MAX, 0x9E37_79B9))?;
        let found = buffer.to_vec()?;
        ranges(&offsets)
            .for_each(|range| assert_drawn_from(&found[range.clone()], values[range].into()));
    }
    Ok(())
}

#[track_caller]
pub(crate) fn assert_invalid<T>(outcome: Result<T>) {
    assert!(matches!(outcome.map(drop), Err(Error::Fault(Fault::InvalidOffsets))));
}

#[test]
fn bad_offsets_are_found_anywhere() -> Result<()> {
    let (len, mut random) = (many_tiles() as u32 / 8, Random(9));
    let spoilt = |place: u32, offset| (0..=len).map(move |i| if i == place { offset } else { i });
    let cases: [Vec<u32>; _] = [
        vec![len + 1],
        vec![0, len + 1],
        vec![len, 0],
        spoilt(len / 2, len / 2 - 2).collect(),
        spoilt(len / 3, u32::MAX).collect(),
        spoilt(len, 0).collect(),
        (0..len).map(|_| random.below(len as usize) as u32).collect(),
    ];
    let values = random.values::<u32>(len as usize);
    for queue in queues() {
        let maps = queue.upload(&affine_maps(len as usize, &mut random))?;
        let mut buffer = queue.upload(&values)?;
        for offsets in &cases {
            let offsets = queue.upload(offsets)?;
            assert_invalid(maps.iter().reduce_segments(&offsets, INITIAL, compose()));
            assert_invalid(maps.iter().inclusive_scan_segments(&offsets, compose()));
            assert_invalid(buffer.sort_segments_by(&offsets, by_bits(u32::MAX, 0)));
        }
        assert_same(&buffer.to_vec()?, &values);
    }
    Ok(())
}

#[test]
fn an_output_has_the_length_of_the_result() -> Result<()> {
    let queue = queue();
    let (maps, offsets) = (queue.upload(&[INITIAL; 4])?, queue.upload(&[0u32, 1, 4])?);
    let mut out = queue.zeroed(3)?;
    let reduced = maps.iter().reduce_segments_into(&offsets, INITIAL, compose(), &mut out);
    assert!(matches!(reduced, Err(Error::LengthMismatch { left: 2, right: 3 })));
    let scanned = maps.iter().inclusive_scan_segments_into(&offsets, compose(), &mut out);
    assert!(matches!(scanned, Err(Error::LengthMismatch { left: 4, right: 3 })));
    Ok(())
}

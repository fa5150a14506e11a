//! The histogram engine.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Result};

fn tally(bins: usize, found: impl Iterator<Item = Option<usize>>) -> Vec<usize> {
    let mut counts = vec![0; bins];
    found.flatten().filter(|bin| *bin < bins).for_each(|bin| counts[bin] += 1);
    counts
}

#[test]
fn numbers_are_counted_in_few_bins_and_in_many() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let crowded = [many_tiles(), 20_011][usize::from(scale() > Scale::Tiny)];
        for bins in [0, 1 + random.below(64), crowded] {
            // Some are out of range on either side. Half the time, nearly all are equal.
            let rare = [1, 50][random.below(2)];
            let mut draw = |i| if i % rare == 0 { random.below(bins + 4) as i32 - 2 } else { 0 };
            let numbers: Vec<i32> = (0..len + 1).map(&mut draw).collect();
            let skipped = random.below(2);
            let counts = queue.upload(&numbers)?.slice(skipped..).iter().histogram(bins)?;
            let expected = tally(bins, numbers[skipped..].iter().map(|&n| n.try_into().ok()));
            assert_same(&counts.to_vec()?, &expected);
        }
        Ok(())
    });
}

/// A CPU counts these in bytes, which wrap round; or if they are too many for that, as a GPU does.
#[test]
fn many_bins_hold_large_counts() {
    for_lengths(vec![queue_with(Strategy::Cpu)], |queue, len, random| {
        for bins in [1500, if scale() == Scale::Tiny { 11_000 } else { 700_001 }] {
            let mut draw =
                |_| [0, bins - 1 + random.below(2), random.below(bins)].map(|x| x as u32);
            let pixels = Vec::from_iter((0..len).map(&mut draw));
            let counts = queue.upload(&pixels)?.iter().histogram(bins)?;
            let channel = |c: usize| tally(bins, pixels.iter().map(|p| Some(p[c] as usize)));
            assert_same(&counts.to_vec()?, &[0, 1, 2].map(channel).concat());
        }
        Ok(())
    });
}

/// Tries the samples on both sides of every edge.
fn check_even<T: Integer + Bits + Into<i128>>(queue: &Queue, random: &mut Random) -> Result<()> {
    for round in 0..[4, 24, 200][scale() as usize] {
        let (a, b) = (T::from_bits(random.next()), T::from_bits(random.next()));
        let near = T::from_bits(a.bits().wrapping_add(random.below(40) as u64));
        // Bins that each hold a power of two are found by a shift.
        let bins = 1 + random.below(70);
        let shifted = (bins as u64) << random.below((8 * size_of::<T>()).saturating_sub(7));
        let even = T::from_bits(a.bits().wrapping_add(shifted - 1));
        let (a, b) = [(T::MIN, T::MAX), (a, b), (a, near), (a, even)][round % 4];
        let (low, high) = (a.min(b), a.max(b));
        let (start, width) = (low.into(), high.into() - low.into() + 1);
        let edges = (0..=bins as i128).map(|bin| start + bin * width / bins as i128);
        let samples: Vec<T> =
            edges.flat_map(|edge| [-1, 0, 1].map(|d| T::from_bits((edge + d) as u64))).collect();
        let expected = |width: i128| {
            let offsets = samples.iter().map(|&x| x.into() - start);
            let bin = |x| (0..width).contains(&x).then(|| (x * bins as i128 / width) as usize);
            tally(bins, offsets.map(bin))
        };
        let buffer = queue.upload(&samples)?;
        assert_eq!(buffer.iter().histogram_even(bins, low..=high)?.to_vec()?, expected(width));
        if low < high {
            let counts = buffer.iter().histogram_even(bins, low..high)?;
            assert_eq!(counts.to_vec()?, expected(width - 1));
        }
    }
    Ok(())
}

#[test]
fn even_bins_of_integers_are_exact() -> Result<()> {
    for queue in shared_out_strategies() {
        check_even::<i32>(&queue, &mut Random(1))?;
        check_even::<u64>(&queue, &mut Random(2))?;
        if scale() == Scale::Full {
            check_even::<i8>(&queue, &mut Random(3))?;
            check_even::<u16>(&queue, &mut Random(4))?;
            check_even::<u32>(&queue, &mut Random(5))?;
            check_even::<i64>(&queue, &mut Random(6))?;
        }
    }
    Ok(())
}

#[test]
fn floats_are_counted_in_even_bins_and_between_edges() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 6.0, 6f32.next_down()];
        let drawn = (0..len / 4).map(|_| random.below(160) as f32 / 16.0 - 3.0);
        let samples: Vec<f32> = drawn.chain(odd).collect();
        let buffer = queue.upload(&samples)?;
        let between = |edges: &[f32]| {
            let bin = |x| edges.windows(2).position(|ends| (ends[0]..ends[1]).contains(x));
            tally(edges.len() - 1, samples.iter().map(bin))
        };
        let mut even = between(&[-2.0, 0.0, 2.0, 4.0, 6.0]);
        assert_eq!(buffer.iter().histogram_even(4, -2.0..6.0)?.to_vec()?, even);
        even[3] += samples.iter().filter(|x| **x == 6.0).count();
        assert_eq!(buffer.iter().histogram_even(4, -2.0..=6.0)?.to_vec()?, even);

        let edges = [f32::NEG_INFINITY, -1.5, 0.0, 0.0, 0.3, 5.0, f32::INFINITY];
        let counts = buffer.iter().histogram_edges(&queue.upload(&edges)?)?;
        assert_eq!(counts.to_vec()?, between(&edges));
        let disordered = buffer.iter().histogram_edges(&queue.upload(&random.values(9))?)?;
        assert!(disordered.to_vec()?.iter().sum::<usize>() <= samples.len());
        Ok(())
    });
}

#[test]
fn channels_of_filtered_pixels_are_counted_apart() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let pixels: Vec<[u8; 3]> =
            (0..len / 2).map(|_| [random.next() as u8, 7, random.below(100) as u8]).collect();
        let (buffer, bins) = (queue.upload(&pixels)?, [16, 256][random.below(2)]);
        let mut out = queue.upload(&vec![9; 3 * bins + 2])?;
        let kept = buffer.iter().filter(cl!(|pixel| pixel[2] < 80));
        kept.histogram_even_into(.., out.slice_mut(1..=3 * bins))?;
        let channel = |c: usize| {
            let kept = pixels.iter().filter(|pixel| pixel[2] < 80);
            tally(bins, kept.map(|pixel| Some(pixel[c] as usize * bins / 256)))
        };
        assert_same(
            &out.to_vec()?,
            &[vec![9], channel(0), channel(1), channel(2), vec![9]].concat(),
        );
        Ok(())
    });
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn bad_bins_are_refused() -> Result<()> {
    let queue = queue();
    let (integers, floats) = (queue.range(0..4u32), queue.repeat(1.0f32, 4));
    let (no_edges, two_edges) = (queue.zeroed(0)?, queue.upload(&[0u32, 9])?);
    let mut counts = queue.upload(&[7usize; 4])?;
    for (outcome, culprit) in [
        (integers.histogram_even_into(5..5, &mut counts), "range"),
        (integers.histogram_even_into(6..=5, &mut counts), "range"),
        (floats.histogram_even_into(0.0..f32::NAN, &mut counts), "range"),
        (floats.histogram_even_into(0.0..f32::INFINITY, &mut counts), "range"),
        (floats.histogram_even_into(1.0..=1.0, &mut counts), "range"),
        (integers.histogram_edges(&no_edges).map(drop), "edges"),
        (integers.histogram_edges_into(&two_edges, &mut counts), "edges"),
        (queue.repeat([0u8; 3], 4).histogram_into(&mut counts), "out"),
    ] {
        let named = matches!(outcome, Err(Error::InvalidArgument { name, .. }) if name == culprit);
        assert!(named, "{culprit}: {outcome:?}");
    }
    assert_eq!(counts.to_vec()?, [7; 4]);
    assert!(matches!(integers.histogram(usize::MAX), Err(Error::BufferTooLarge { .. })));
    let mut elsewhere = crate::support::queue().zeroed(4)?;
    assert!(matches!(integers.histogram_into(&mut elsewhere), Err(Error::QueueMismatch)));
    Ok(())
}

//! Flat `zip`, coordinates, `chain`, `gather` and adjacent pairs.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Extents, Fault, Result};

#[test]
fn zip_makes_flat_rows_of_eight_columns() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (bytes, words) = (random.values::<u8>(len + 1), random.values::<u64>(len));
        let (narrow, wide) = (queue.upload(&bytes)?, queue.upload(&words)?);
        for start in [0, 1] {
            let (b, w) = (narrow.slice(start..start + len).iter(), wide.iter());
            let (indices, yes) = (queue.range(0..len), queue.repeat(true, len));
            let rows = zip((b, w, indices, yes, w.rev(), b.rev(), b, w))?.collect()?;
            let (b, w) = (&bytes[start..], &words);
            let row = |i| (b[i], w[i], i, true, w[len - 1 - i], b[len - 1 - i], b[i], w[i]);
            assert_same(&rows.to_vec()?, &(0..len).map(row).collect::<Vec<_>>());
        }
        Ok(())
    });
}

#[test]
fn zip_refuses_columns_of_different_lengths() {
    let queue = queue();
    let rows = zip((queue.range(0..3u32), queue.range(0..3u8), queue.range(0..4u32)));
    assert!(matches!(rows, Err(Error::LengthMismatch { left: 3, right: 4 })));
}

#[test]
fn zip_takes_borrowed_memory() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (left, right) = (random.values::<u32>(len), random.values::<u32>(len + 1));
        let (a, mut b) = (queue.upload(&left)?, queue.upload(&right)?);
        let pairs = |start| Vec::from_iter(left.iter().copied().zip(right[start..].to_vec()));
        assert_same(&a.iter().zip(&b).collect()?.to_vec()?, &pairs(0));
        let (part, whole) = (b.slice(1..), a.as_slice());
        assert_same(&a.iter().zip(part).collect()?.to_vec()?, &pairs(1));
        assert_same(&zip((&whole, part))?.collect()?.to_vec()?, &pairs(1));
        assert!(matches!(zip((&a, &b)), Err(Error::LengthMismatch { .. })));
        assert_same(&zip((&a, &b.slice_mut(1..)))?.collect()?.to_vec()?, &pairs(1));
        Ok(())
    });
}

/// What makes the errors of `compile_fail/sequences.rs` hides no method that a program may call.
#[test]
fn stand_ins_hide_no_method() {
    trait Mine: Sized {
        fn len(&self) -> usize {
            7
        }

        fn take(self, count: usize) -> usize {
            count
        }
    }
    impl<S: Sequence, B: Copy> Mine for cl_algorithms::sequence::Filter<S, B> {}

    let queue = queue();
    let both = &mut queue.range(0..3u32).map(cl!(|x| x + 1)).chain(queue.range(0..2));
    assert_eq!((both.len(), both.skip(1).len()), (5, 4));
    let odd = both.filter(cl!(|x| x % 2 == 1));
    assert_eq!((odd.len(), odd.take(2)), (7, 2));
}

#[test]
fn coordinates_follow_the_order_of_extents() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (width, height) = (1 + random.below(9), 1 + random.below(4));
        let extents = Extents::new([width, height, len.div_ceil(width * height)]);
        let expected: Vec<_> = (0..).map_while(|index| extents.coordinate_of(index)).collect();
        assert_same(&queue.coordinates(extents)?.collect()?.to_vec()?, &expected);
        Ok(())
    });
    assert!(queue().coordinates([0, 5]).unwrap().is_empty());
    assert!(matches!(queue().coordinates([usize::MAX, 2]), Err(Error::WorkSize(_))));
}

#[test]
fn chain_and_adjacent_pairs_match_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (values, seam) = (random.values::<u32>(len), random.below(len + 1));
        let input = queue.upload(&values)?;
        let chained = input.slice(seam..).iter().filter(cl!(|x| x % 2 == 0));
        let pairs = input.iter().adjacent_pairs().map(cl!(|(a, b)| a - 2 * b));

        let even = values[seam..].iter().copied().filter(|x| x % 2 == 0);
        let steps = || values.windows(2).map(|w| w[0].wrapping_sub(w[1].wrapping_mul(2)));
        assert_same(&pairs.collect()?.to_vec()?, &steps().collect::<Vec<_>>());
        let expected: Vec<_> = even.chain(steps()).collect();
        assert_same(&chained.chain(pairs).collect()?.to_vec()?, &expected);
        Ok(())
    });
}

#[test]
#[should_panic = "longer than `usize::MAX`"]
fn a_chain_cannot_overflow() {
    let queue = queue();
    let _ = queue.repeat(0u8, usize::MAX).chain(queue.repeat(0, 1));
}

fn gather(values: &Buffer<u32>, indices: &[i32]) -> Result<Vec<u32>> {
    values.iter().gather(values.queue().upload(indices)?.iter()).collect()?.to_vec()
}

#[test]
fn gather_reads_only_inside_its_source() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len / 3 + 1);
        let input = queue.upload(&values)?;
        let mut indices: Vec<_> = (0..len).map(|_| random.below(values.len()) as i32).collect();
        let expected: Vec<_> = indices.iter().map(|&index| values[index as usize]).collect();
        assert_same(&gather(&input, &indices)?, &expected);

        indices.push(0);
        for bad in [values.len() as i32, -1] {
            indices[len / 2] = bad;
            assert!(matches!(gather(&input, &indices), Err(Error::Fault(Fault::IndexOutOfBounds))));
        }
        let nothing = gather(&queue.zeroed(0)?, &[0]);
        assert!(matches!(nothing, Err(Error::Fault(Fault::IndexOutOfBounds))));
        Ok(())
    });
}

//! Stores at computed indices.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use std::fmt::Debug;

/// Scatters `make(position)` to indices of which many are equal, and some never occur.
fn check<T: Element + PartialEq + Debug>(make: fn(u32) -> T, position_of: fn(T) -> u32) {
    const SKIPPED: u32 = u32::MAX;
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let room = 1 + random.below(len + 1);
        let index = |_| if random.below(8) == 0 { SKIPPED } else { random.below(room) as u32 };
        let indices: Vec<_> = (0..len).map(index).collect();
        let values = queue.upload(&(0..len as u32).map(make).collect::<Vec<_>>())?;
        let mut out = queue.upload(&vec![make(SKIPPED); room + 2])?;
        let mut scatter = |indices: &[u32]| -> Result<Vec<T>> {
            let indices = queue.upload(indices)?;
            let pairs = indices.iter().zip(values.iter()).filter(cl!(|(i, _)| i != SKIPPED));
            pairs.scatter(out.slice_mut(1..=room))?;
            out.to_vec()
        };

        let found = scatter(&indices)?;
        assert_eq!([found[0], found[room + 1]], [make(SKIPPED); 2]);
        let mut named = vec![false; room];
        indices.iter().filter(|&&i| i != SKIPPED).for_each(|&i| named[i as usize] = true);
        for (index, &value) in found[1..=room].iter().enumerate() {
            let position = position_of(value);
            assert_eq!(value, make(position), "torn at {index}");
            assert_eq!(position != SKIPPED, named[index]);
            assert!(position == SKIPPED || indices[position as usize] == index as u32);
        }
        if len > 0 {
            let outside = scatter(&vec![room as u32; len]);
            assert!(matches!(outside, Err(Error::Fault(Fault::IndexOutOfBounds))));
            assert_same(&out.to_vec()?, &found);
        }
        Ok(())
    });
}

#[test]
fn one_word_wins_at_each_index() {
    check(|position| position, |value| value);
    check(|position| u64::from(position) * 0x1_0000_0001, |value| value as u32);
}

#[test]
fn a_wide_value_wins_whole() {
    check(|position| [position, !position, position ^ 0x5555], |value| value[0]);
}

#[test]
fn ranges_of_any_size_are_copied() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let (source, mut expected) = (random.values::<u8>(len), vec![0; len]);
        let (mut ranges, mut to) = (vec![(usize::MAX, usize::MAX, 0)], 0);
        while to < len {
            let most = if random.below(64) == 0 { len / 8 } else { 9 };
            let count = random.below(most.min(len - to) + 1);
            let from = random.below(len - count + 1);
            expected[to..to + count].copy_from_slice(&source[from..from + count]);
            ranges.push((from, to, count));
            to += count + random.below(2);
        }
        let mut out = queue.zeroed(len)?;
        out.copy_ranges(&queue.upload(&source)?, queue.upload(&ranges)?.iter())?;
        assert_same(&out.to_vec()?, &expected);
        Ok(())
    });
}

#[test]
fn ranges_may_come_in_any_order_but_not_overrun_or_overlap() -> Result<()> {
    for queue in shared_out_strategies() {
        let (source, mut out) = (queue.upload(b"abcd")?, queue.upload(b".....")?);
        for (ranges, complaint) in [
            ([(0, 0, 1), (2, 1, 3)], "(2, 1, 3) runs past"),
            ([(0, 0, 1), (0, 3, 3)], "(0, 3, 3) runs past"),
            ([(0, 0, 1), (2, 2, usize::MAX)], "runs past"),
            ([(0, 2, 2), (1, 0, 3)], "(1, 0, 3) and (0, 2, 2) overlap"),
        ] {
            let error = out.copy_ranges(&source, queue.upload(&ranges)?.iter()).unwrap_err();
            assert!(error.to_string().contains(complaint), "{error}");
            assert_eq!(out.to_vec()?, b".....");
        }
        out.copy_ranges(&source, queue.upload(&[(0, 3, 2), (1, 0, 3)])?.iter())?;
        assert_eq!(out.to_vec()?, b"bcdab");
    }
    Ok(())
}

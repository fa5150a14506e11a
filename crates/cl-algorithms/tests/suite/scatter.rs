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

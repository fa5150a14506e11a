//! Random numbers that a seed fixes for good, so that reports and baselines stay comparable.

use crate::value::Scalar;
use std::ops::Range;

/// SplitMix64.
pub(crate) struct Random(u64);

impl Random {
    /// A stream of its own for each `name`, so that no check's inputs depend on another's.
    pub(crate) fn new(seed: u64, name: &str) -> Self {
        name.bytes().fold(Self(seed), |mut random, byte| Self(random.bits() ^ u64::from(byte)))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    pub(crate) fn within(&mut self, range: Range<usize>) -> usize {
        range.start + (self.bits() % range.len() as u64) as usize
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.within(0..count) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..choices.len())]
    }

    /// The bits of an integer that is often small, or at an end of some type's range.
    pub(crate) fn integer(&mut self, scalar: Scalar) -> u64 {
        let edge = 1u64 << self.pick(&[0, 7, 15, 31, 63]);
        let bits = match self.within(0..8) {
            0 => edge,
            1 => edge - 1,
            2 => edge.wrapping_neg(),
            _ => self.bits(),
        };
        bits & scalar.all_ones()
    }

    pub(crate) fn shuffle<T>(&mut self, values: &mut [T]) {
        for end in (1..values.len()).rev() {
            values.swap(end, self.within(0..end + 1));
        }
    }
}

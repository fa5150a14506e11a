//! The inputs and the checksum. `peers/data.h` defines the same for the C++ peers.

use std::sync::{Arc, OnceLock};

pub(crate) use cl_algorithms::internal::scramble;
use rayon::prelude::*;

use crate::axes::Values;
use crate::corpus::Texts;

pub(crate) fn random_key(index: u64) -> u32 {
    (scramble(index) >> 32) as u32
}

/// How many items a case takes, and at which element of their buffers they start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) len: usize,
    pub(crate) start: usize,
}

impl Place {
    pub(crate) const fn aligned(len: usize) -> Self {
        Self { len, start: 0 }
    }
}

/// The inputs of one length, each made when first needed and shared by every case.
pub(crate) struct Input {
    pub(crate) len: usize,
    /// Only the sweep has one above 0.
    pub(crate) start: usize,
    /// At least eight bytes of real data.
    pub(crate) file: Arc<[u8]>,
    pub(crate) texts: Texts,
    pub(crate) matrices: Values,
    random: OnceLock<Vec<u32>>,
    ascending: OnceLock<Vec<u32>>,
}

impl Input {
    pub(crate) fn new(Place { len, start }: Place, file: Arc<[u8]>) -> Self {
        let (texts, matrices, random, ascending) = Default::default();
        Self { len, start, file, texts, matrices, random, ascending }
    }

    /// Uniform keys.
    pub(crate) fn random(&self) -> &[u32] {
        self.random.get_or_init(|| self.generate(|index| random_key(index as u64)))
    }

    /// 0, 1, 2 and so on.
    pub(crate) fn ascending(&self) -> &[u32] {
        self.ascending.get_or_init(|| self.generate(|index| index as u32))
    }

    /// The value to look for in [`ascending`](Self::ascending).
    pub(crate) fn search_target(&self) -> u32 {
        (self.len - self.len / 3) as u32
    }

    /// The offsets of segments whose lengths vary between 0 and twice `mean`, each after
    /// `copies - 1` empty ones.
    pub(crate) fn offsets(&self, mean: usize, copies: usize) -> Vec<u32> {
        let segments = (self.len / mean).max(1);
        let offset = |index: usize| match index / copies {
            0 => 0,
            segment if segment == segments => self.len as u32,
            segment => (segment * mean) as u32 + (scramble(segment as u64) % mean as u64) as u32,
        };
        (0..segments * copies + 1).into_par_iter().map(offset).collect()
    }

    /// On one thread: a rayon job that waits for the result may be the one that rayon would run next.
    pub(crate) fn generate<T>(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        (0..self.len).map(value).collect()
    }
}

/// A digest of a result that depends on every value and on its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checksum(pub(crate) u64);

impl Checksum {
    pub(crate) fn of<T: Copy + Sync + Into<u64>>(values: &[T]) -> Self {
        Self::of_each(values, |&value| value.into())
    }

    /// The checksum of one field of each item.
    pub(crate) fn of_each<T: Sync>(items: &[T], field: impl Fn(&T) -> u64 + Sync) -> Self {
        Self::of_places(items.par_iter().enumerate().map(|(at, item)| (at, field(item))))
    }

    /// The checksum of values that come with their places, in any order.
    pub(crate) fn of_places(values: impl ParallelIterator<Item = (usize, u64)>) -> Self {
        let terms = values.map(|(at, value)| term(at as u64, value));
        Self(terms.reduce(|| 0, u64::wrapping_add))
    }

    /// The checksum of a map's entries, in any order: each key stands for its value's place.
    pub(crate) fn of_entries(entries: &[(u32, u32)]) -> Self {
        let terms = entries.par_iter().map(|&(key, value)| term(key.into(), value.into()));
        Self::of_pairs(Self(entries.len() as u64), Self(terms.reduce(|| 0, u64::wrapping_add)))
    }

    pub(crate) fn of_pairs(keys: Self, values: Self) -> Self {
        Self(scramble(keys.0).wrapping_add(values.0))
    }
}

fn term(place: u64, value: u64) -> u64 {
    scramble(scramble(place).wrapping_add(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_of_rayon_may_be_the_first_to_ask_for_an_input() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap();
        for _ in 0..300 {
            let input = Input::new(Place { len: 1 << 16, start: 0 }, Arc::default());
            let firsts = (0..100).into_par_iter().map(|job| input.ascending()[job]);
            assert_eq!(pool.install(|| firsts.sum::<u32>()), 4950);
        }
    }

    #[test]
    fn a_checksum_sees_order_length_and_column() {
        let (a, b) = (Checksum::of(&[1u32, 2]), Checksum::of(&[2u32, 1]));
        assert_ne!(a, b);
        assert_ne!(a, Checksum::of(&[1u32, 2, 0]));
        assert_ne!(Checksum::of_pairs(a, b), Checksum::of_pairs(b, a));
    }
}

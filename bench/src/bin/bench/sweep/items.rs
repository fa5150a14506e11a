//! The sweep's items and inputs. `peers/items.cuh` defines the same.

use cl_algorithms::prelude::*;
use cl_algorithms::{Body, Equatable, Func, Integer, SortKey};
use rayon::prelude::*;

use crate::data::{Checksum, scramble};

/// An unsigned number, or an array of `u64` that adds word by word and compares from the first on.
pub(super) trait Item: SortKey + Equatable + Ord + Default + Send + Sync {
    /// The type of a key that is worked out from it.
    type Key: Item + Integer;

    fn from_words(word: impl Fn(u64) -> u64) -> Self;
    /// The first word.
    fn lead(self) -> u64;
    fn plus(self, other: Self) -> Self;
    /// One word that depends on all.
    fn digest(self) -> u64;

    fn lead_on_device() -> Func<(Self,), u64, impl Body<(Self,), u64>>;
    fn plus_on_device() -> Func<(Self, Self), Self, impl Body<(Self, Self), Self>>;

    /// Uniform in all its bits.
    fn drawn(index: usize) -> Self {
        Self::from_words(|word| scramble(4 * index as u64 + word))
    }
}

macro_rules! numbers {
    ($($ty:ty, $key:ty;)*) => {$(
        impl Item for $ty {
            type Key = $key;

            fn from_words(word: impl Fn(u64) -> u64) -> Self {
                word(0) as Self
            }

            fn lead(self) -> u64 {
                self.into()
            }

            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            fn digest(self) -> u64 {
                self.into()
            }

            fn lead_on_device() -> Func<(Self,), u64, impl Body<(Self,), u64>> {
                cl!(|item: $ty| u64::cast_from(item))
            }

            fn plus_on_device() -> Func<(Self, Self), Self, impl Body<(Self, Self), Self>> {
                cl!(|a: $ty, b: $ty| a + b)
            }
        }
    )*};
}

numbers! { u8, u8; u16, u16; u32, u32; u64, u32; }

macro_rules! arrays {
    ($($words:literal, $plus:expr;)*) => {$(
        impl Item for [u64; $words] {
            type Key = u32;

            fn from_words(word: impl Fn(u64) -> u64) -> Self {
                std::array::from_fn(|number| word(number as u64))
            }

            fn lead(self) -> u64 {
                self[0]
            }

            fn plus(self, other: Self) -> Self {
                std::array::from_fn(|word| self[word].wrapping_add(other[word]))
            }

            fn digest(self) -> u64 {
                self[1..].iter().fold(self[0], |all, word| scramble(all).wrapping_add(*word))
            }

            fn lead_on_device() -> Func<(Self,), u64, impl Body<(Self,), u64>> {
                cl!(|item: [u64; $words]| item[0])
            }

            fn plus_on_device() -> Func<(Self, Self), Self, impl Body<(Self, Self), Self>> {
                $plus
            }
        }
    )*};
}

arrays! {
    2, cl!(|a: [u64; 2], b: [u64; 2]| [a[0] + b[0], a[1] + b[1]]);
    4, cl!(|a: [u64; 4], b: [u64; 4]| [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]);
}

pub(super) fn generate<T: Send>(len: usize, item: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    (0..len).into_par_iter().map(item).collect()
}

pub(super) fn uniform<T: Item>(len: usize) -> Vec<T> {
    generate(len, T::drawn)
}

/// Two ascending lists of `len` items in all. Half of each is in the other, until the items are so
/// narrow that they repeat.
pub(super) fn halves<T: Item>(len: usize) -> [Vec<T>; 2] {
    let (ranks, values) = (len as u64 + 2, 1 << (8 * size_of::<T>()).min(32));
    let item = |side: u64, index: usize| {
        let rank = 2 * index as u64 + scramble(2 * index as u64 + side) % 2;
        let lead = if ranks > values { rank * values / ranks } else { rank };
        T::from_words(|word| if word == 0 { lead } else { scramble(lead + word) })
    };
    [generate(len / 2, |index| item(0, index)), generate(len - len / 2, |index| item(1, index))]
}

pub(super) fn checksum<T: Item>(items: &[T]) -> Checksum {
    Checksum::of_each(items, |item| item.digest())
}

//! The keys that sorts are measured on. `peers/keys.cuh` defines the same for the C++ peers.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use crate::data::{Input, random_key, scramble};

/// A type of key, as the peers and the host see it.
pub(crate) trait Key: Number + SortKey + rdst::RadixKey + Default + Send + Sync {
    fn bits(self) -> u64;
    fn order(&self, other: &Self) -> std::cmp::Ordering;
}

macro_rules! keys {
    ($($ty:ty: $bits:expr, $order:ident;)*) => {$(
        impl Key for $ty {
            fn bits(self) -> u64 {
                $bits(self).into()
            }

            fn order(&self, other: &Self) -> std::cmp::Ordering {
                self.$order(other)
            }
        }
    )*};
}

keys! {
    u32: std::convert::identity::<u32>, cmp;
    u64: std::convert::identity::<u64>, cmp;
    f32: f32::to_bits, total_cmp;
    f64: f64::to_bits, total_cmp;
}

/// A way to draw keys.
pub(crate) trait Shape {
    type Key: Key;

    fn key(input: &Input, index: u64) -> Self::Key;

    fn keys(input: &Input) -> Vec<Self::Key> {
        (0..input.len).into_par_iter().map(|index| Self::key(input, index as u64)).collect()
    }
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident = |$input:pat_param, $index:pat_param| -> $ty:ty $key:block)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name;

        impl Shape for $name {
            type Key = $ty;

            fn key($input: &Input, $index: u64) -> $ty $key
        }
    )*};
}

shapes! {
    Uniform = |_, index| -> u32 { random_key(index) }
    UniformU64 = |_, index| -> u64 { scramble(index) }
    /// Uniform in value between -1 and 1, so that a few exponents hold most keys.
    UniformF32 = |_, index| -> f32 { random_key(index).cast_signed() as f32 / 2f32.powi(31) }
    UniformF64 = |_, index| -> f64 { scramble(index).cast_signed() as f64 / 2f64.powi(63) }
    /// Every pattern of bits is as likely as any other.
    BitsF32 = |_, index| -> f32 { f32::from_bits(random_key(index)) }
    BitsF64 = |_, index| -> f64 { f64::from_bits(scramble(index)) }
    Sorted = |input, index| -> u32 { ((index << 32) / input.len as u64) as u32 }
    Reversed = |input, index| -> u32 { !Sorted::key(input, index) }
    Equal = |_, _| -> u32 { random_key(0) }
    Sixteen = |_, index| -> u32 { random_key(scramble(index) % 16) }
    /// Each of 28 octaves is equally likely, so a key's frequency falls with its size.
    Zipf = |_, index| -> u32 { (random_key(index) | 1 << 31) >> (4 + scramble(index) as u32 % 28) }
    /// The sum of twelve uniform numbers.
    Normal = |_, index| -> f32 {
        let terms = (0..12).map(|term| i64::from(random_key(index * 12 + term).cast_signed()));
        terms.sum::<i64>() as f32 / 2f32.powi(32)
    }
    Low20Bits = |_, index| -> u32 { random_key(index) & 0xf_ffff }
    /// The eight bytes at each place of the file, which repeats if it is too short.
    Windows = |input, index| -> u64 {
        let start = index as usize % (input.file.len() - 7);
        u64::from_be_bytes(*input.file[start..].first_chunk().expect("eight bytes remain"))
    }
}

/// The AND of `WORDS` uniform keys.
pub(crate) struct And<const WORDS: u64>;

impl<const WORDS: u64> Shape for And<WORDS> {
    type Key = u32;

    fn key(_: &Input, index: u64) -> u32 {
        (0..WORDS).fold(u32::MAX, |key, word| key & random_key(index * WORDS + word))
    }
}

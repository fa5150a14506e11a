//! The rows that groups, maps and joins are measured on. `peers/grouping.cuh` defines the same for
//! the CUB peer.

use std::hash::Hash;

use rayon::prelude::*;

use crate::data::scramble;
use crate::keys::Key;

/// How rows fall into groups, which are numbered from 0.
pub(crate) trait Spread {
    /// On a long input, the groups' numbers have so many bits.
    const BITS: u32;

    /// The group of a row, given one that is drawn evenly, and a random number.
    fn choose(rows: Rows, row: usize, even: u32, choice: u32) -> u32;

    fn rows(len: usize) -> Rows {
        Rows { len, bits: len.next_power_of_two().ilog2().clamp(1, Self::BITS) }
    }

    fn groups(rows: Rows) -> Vec<u32> {
        let group = |row: usize| {
            let random = scramble(!(row as u64));
            Self::choose(rows, row, random as u32 & ((1 << rows.bits) - 1), (random >> 32) as u32)
        };
        (0..rows.len).into_par_iter().map(group).collect()
    }

    fn keys<L: Label>(rows: Rows) -> Vec<L::Key> {
        Self::groups(rows).into_par_iter().map(L::key).collect()
    }
}

/// `len` rows, whose groups are below 2^`bits`.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) len: usize,
    pub(crate) bits: u32,
}

macro_rules! spreads {
    ($($(#[$doc:meta])* $name:ident = |$($input:pat_param),*| $group:block)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name<const BITS: u32>;

        impl<const BITS: u32> Spread for $name<BITS> {
            const BITS: u32 = BITS;

            fn choose(rows: Rows, row: usize, even: u32, choice: u32) -> u32 {
                let ($($input),*) = (rows, row, even, choice);
                $group
            }
        }
    )*};
}

spreads! {
    Even = |_, _, even, _| { even }
    /// Each octave of groups is equally likely.
    Zipf = |Rows { bits, .. }, _, even, choice| { (even | 1 << (bits - 1)) >> (choice % bits) }
    /// Nine rows in ten are in one group.
    Heavy = |_, _, even, choice| { if choice.is_multiple_of(10) { even } else { 0 } }
    /// All but the last tenth of the rows are in 16 groups.
    Late = |Rows { len, .. }, row, even, _| { if row < len - len / 10 { even % 16 } else { even } }
    OneEach = |_, row, _, _| { row as u32 }
}

/// As many groups as rows, at any length that the benchmark takes.
pub(crate) type Distinct = OneEach<30>;

/// A different key for each group. None is 0, which the CUB peer keeps for its empty slots.
pub(crate) trait Label {
    type Key: Key + Ord + Hash;

    fn key(group: u32) -> Self::Key;
}

pub(crate) struct Narrow;
pub(crate) struct Wide;
/// Keys that differ only in as many of their top bits as the groups need.
pub(crate) struct HighBits;

impl Label for Narrow {
    type Key = u32;

    fn key(group: u32) -> u32 {
        let x = (group + 1).wrapping_mul(0x9e37_79b1);
        let x = (x ^ x >> 16).wrapping_mul(0x85eb_ca6b);
        let x = (x ^ x >> 13).wrapping_mul(0xc2b2_ae35);
        x ^ x >> 16
    }
}

impl Label for Wide {
    type Key = u64;

    fn key(group: u32) -> u64 {
        scramble(group.into())
    }
}

impl Label for HighBits {
    type Key = u64;

    fn key(group: u32) -> u64 {
        u64::from(group).reverse_bits() | 1
    }
}

/// Folds the rows of each group in order, and gives the groups that have any. Each thread owns a
/// range of groups and reads every row.
pub(crate) fn fold_groups<T: Copy + Send>(
    groups: &[u32],
    bits: u32,
    fold: impl Fn(Option<T>, usize) -> T + Send + Sync,
) -> impl ParallelIterator<Item = (u32, T)> {
    let share = (1usize << bits).div_ceil(rayon::current_num_threads());
    (0..1usize << bits).into_par_iter().step_by(share).flat_map_iter(move |start| {
        let mut folded = vec![None; share];
        for (row, &group) in groups.iter().enumerate() {
            if let Some(own) = folded.get_mut((group as usize).wrapping_sub(start)) {
                *own = Some(fold(*own, row));
            }
        }
        folded.into_iter().zip(start as u32..).filter_map(|(own, group)| Some((group, own?)))
    })
}

/// Unique keys to build from, each of the group that is its row, and keys to look up.
pub(crate) struct Sides {
    built: Rows,
    asked: Rows,
}

impl Sides {
    /// One in 2^`miss_bits` of the `len` keys to look up is among the others.
    pub(crate) fn new<const BITS: u32>(len: usize, miss_bits: u32) -> Self {
        let Rows { bits, .. } = Even::<BITS>::rows(len);
        Self { built: Rows { len: 1 << bits, bits }, asked: Rows { len, bits: bits + miss_bits } }
    }

    pub(crate) fn built(&self) -> Vec<u32> {
        Distinct::keys::<Narrow>(self.built)
    }

    pub(crate) fn asked(&self) -> Vec<u32> {
        Even::<30>::keys::<Narrow>(self.asked)
    }

    /// Each row that is looked up and found, with the row that it finds.
    pub(crate) fn matches(&self) -> impl ParallelIterator<Item = (usize, usize)> {
        let rows = Even::<30>::groups(self.asked).into_par_iter().map(|group| group as usize);
        rows.enumerate().filter(|&(_, row)| row < self.built.len)
    }
}

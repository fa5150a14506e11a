//! How many different keys a sequence has, going by a sample.

use super::room::most_likely;
use crate::engine::hash::Estimate;
use crate::hash::{hash, new_seed};
use crate::prelude::*;
use crate::sequence::{Numbered, sample};
use cl_core::Result;

/// A sample of `n` tells apart up to about `n * n / 50` groups.
const MOST_DRAWS: usize = 1 << 15;
const FEWEST_DRAWS: usize = 64;
/// It keeps the sample's table under 1% of any keys of 4 bytes.
const POSITIONS_PER_DRAW: usize = 256;
/// Atomics on one line of the cache take turns.
const STRIPES: usize = 32;
const STRIPE_WORDS: usize = 32;

/// What a sample held.
pub(crate) struct Census {
    positions: usize,
    draws: usize,
    kept: usize,
    /// The keys that came at least once, twice and three times.
    seen: [usize; 3],
}

impl Census {
    /// It waits.
    pub(crate) fn of<K: SortKey>(keys: impl Sequence<Item = K>) -> Result<Self> {
        let (queue, positions, seed) = (keys.queue(), keys.positions(), new_seed());
        let draws = (positions / POSITIONS_PER_DRAW).clamp(FEWEST_DRAWS, MOST_DRAWS);
        // A slot is a key's hash, and in its lowest two bits how often that came. Stripes of four
        // totals follow.
        let (slots, hash) = (2 * draws, hash::<K>());
        let mut words = queue.zeroed::<u32>(slots + STRIPES * STRIPE_WORDS)?;
        let table = words.atomic();
        let note = cl!(|(draw, hash): (usize, u32)| {
            let totals = slots + draw / 32 % STRIPES * STRIPE_WORDS;
            table.fetch_add(totals, 1);
            let (mut slot, mut old) = (((hash as u64 * slots as u64) >> 32) as usize, 0u32);
            while old & 3 < 3 {
                let found = table.compare_and_swap(slot, old, hash & !3 | ((old & 3) + 1));
                if found == old {
                    table.fetch_add(totals + 1 + (old & 3) as usize, 1);
                    break;
                } else if found >> 2 == hash >> 2 {
                    old = found;
                } else {
                    slot = if slot + 1 < slots { slot + 1 } else { 0 };
                }
            }
        });
        let hashes = sample(&keys, draws, seed).map(cl!(|key| hash(key, seed)));
        Numbered(hashes).for_each(note.infallible())?;
        let stripes = words.slice(slots..).to_vec()?;
        let total = |k| stripes.chunks(STRIPE_WORDS).map(|stripe| stripe[k] as usize).sum();
        let [kept, seen @ ..] = [0, 1, 2, 3].map(total);
        Ok(Self { positions, draws, kept, seen })
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let [distinct, singles, doubles] =
            [self.seen[0], self.seen[0] - self.seen[1], self.seen[1] - self.seen[2]];
        let among_all = |found| most_likely(found, self.draws, self.positions).min(self.positions);
        let rows = among_all(self.kept);
        // A row is of a group that the sample missed as often as a draw is alone in its group.
        let most_groups = (distinct + among_all(singles)).min(rows);
        // Chao's estimator of the groups that it missed.
        let missed = singles * singles.saturating_sub(1) / (2 * (doubles + 1));
        Estimate { rows, groups: (distinct + missed).min(most_groups), most_groups }
    }

    /// Whether some keys surely repeat.
    pub(crate) fn shows_repeats(&self) -> bool {
        // Draws of one position are the only repeats that distinct keys have.
        let by_chance = self.kept * self.draws / (2 * self.positions.max(1));
        self.kept - self.seen[0] > by_chance + 5 * by_chance.isqrt() + 4
    }
}

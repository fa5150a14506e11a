//! A hash map for the host, in shards so that all cores can build it.

use super::tables::blocks;
use hashbrown::HashMap;
use rayon::prelude::*;

const SHARD_BITS: u32 = 6;
const SHARDS: usize = 1 << SHARD_BITS;

pub(super) struct Sharded<V>(Vec<HashMap<u32, V>>);

fn shard(key: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B9) >> (u32::BITS - SHARD_BITS)) as usize
}

impl<V: Send> Sharded<V> {
    /// The map of what `entry` gives for the rows of a table of `len`.
    pub(super) fn build(len: usize, entry: impl Fn(usize) -> Option<(u32, V)> + Sync) -> Self {
        let empty = || std::array::from_fn::<Vec<_>, SHARDS, _>(|_| Vec::new());
        let dealt = blocks(len).fold(empty, |mut piles, rows| {
            rows.filter_map(&entry).for_each(|(key, value)| piles[shard(key)].push((key, value)));
            piles
        });
        let mut shards: Vec<Vec<_>> = (0..SHARDS).map(|_| Vec::new()).collect();
        for piles in dealt.collect::<Vec<_>>() {
            shards.iter_mut().zip(piles).for_each(|(shard, pile)| shard.push(pile));
        }
        let maps = shards.into_par_iter().map(|piles| {
            let mut map = HashMap::with_capacity(piles.iter().map(Vec::len).sum());
            map.extend(piles.into_iter().flatten());
            map
        });
        Self(maps.collect())
    }

    pub(super) fn get(&self, key: u32) -> Option<&V> {
        self.0[shard(key)].get(&key)
    }

    pub(super) fn into_entries(self) -> impl ParallelIterator<Item = (u32, V)> {
        self.0.into_par_iter().flatten_iter()
    }
}

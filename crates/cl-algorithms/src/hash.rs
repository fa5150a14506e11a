//! The hash of a key.

use crate::SortKey;
use crate::closure::{Body, Func, cl};
use std::hash::{BuildHasher, RandomState};

/// A new one for each table, so that nobody can choose keys that collide.
pub(crate) fn new_seed() -> u64 {
    RandomState::new().hash_one(0)
}

/// Of a key and a seed. Keys that sort equal have one hash, whose high bits are the best.
pub(crate) fn hash<K: SortKey>() -> Func<(K, u64), u32, impl Body<(K, u64), u32>> {
    let code = K::code();
    cl!(|key: K, seed: u64| {
        let mut hash = seed as u32;
        for word in 0..const { K::CODE_BITS.div_ceil(64) as i32 } {
            let bits = code(key, 64 * word);
            hash ^= bits as u32;
            if const { K::CODE_BITS > 32 } {
                let product = hash as u64 * ((bits ^ seed) >> 32);
                hash = (product ^ product >> 32) as u32;
            }
            hash *= 0x9E37_79B1;
            hash = (hash ^ hash >> 15) * 0x85EB_CA6B;
        }
        hash
    })
}

/// Whether two keys sort equal.
pub(crate) fn same<K: SortKey>() -> Func<(K, K), bool, impl Body<(K, K), bool>> {
    let compare = K::compare();
    cl!(|a: K, b: K| compare(a, b).is_eq())
}

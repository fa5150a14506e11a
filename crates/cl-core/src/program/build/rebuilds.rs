//! When to fetch a binary from a driver that compiles every kernel again to make one.
//!
//! Such a driver has a cache of its own, through which a program is built again in some 15 ms,
//! where its binary loads in 2 ms and takes up to a second to fetch. So the binary is fetched only
//! once building again has cost about as much. That comes soon if the driver's cache is off.

use crate::program::disk_cache::{self, DiskCache};
use std::time::Duration;

const COST_OF_A_FETCH: Duration = Duration::from_secs(1);
/// A tally takes a block of the disk, and is padded so that the cache's limit counts that.
const TALLY_BYTES: usize = 4000;

/// Notes that the program of `key` took `time` to build, and tells whether to fetch its binary.
pub(super) fn outweigh_a_fetch(disk: &DiskCache, key: u128, time: Duration) -> bool {
    let key = disk_cache::hash([&key.to_le_bytes()[..], b"rebuilds"]);
    let earlier = disk.read(key).and_then(|tally| Some(u64::from_le_bytes(*tally.first_chunk()?)));
    // No binary could have saved the first build.
    let spent = earlier.map_or(Duration::ZERO, |micros| Duration::from_micros(micros) + time);
    let mut tally = (spent.as_micros() as u64).to_le_bytes().to_vec();
    tally.resize(TALLY_BYTES, 0);
    disk.write(key, &tally);
    spent >= COST_OF_A_FETCH
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_later_builds_of_the_same_program_count() {
        let root = tempfile::tempdir().unwrap();
        let disk = DiskCache::under(root.path(), 1 << 20).unwrap();
        let fetches = |key, ms| outweigh_a_fetch(&disk, key, Duration::from_millis(ms));
        assert_eq!([5000, 400, 400, 400].map(|ms| fetches(1, ms)), [false, false, false, true]);
        assert_eq!([5000, 5000].map(|ms| fetches(2, ms)), [false, true]);
    }
}

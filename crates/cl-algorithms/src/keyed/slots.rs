//! The open table behind maps, sets and joins; see `look_up.cl`.

use super::Store;
use crate::algorithms::census::Census;
use crate::algorithms::totals;
use crate::codegen::{Binder, Generator, Stage, within};
use crate::hash::{hash, new_seed, same};
use crate::prelude::*;
use crate::sequence::{Numbered, Revisited};
use cl_core::Result;

/// Slots are numbered in 32 bits.
const MOST_ENTRIES: usize = 1 << 30;
/// From this length on, a sample takes less time than a build that finds equal keys.
const WORTH_A_CENSUS: usize = 1 << 18;
/// A table that any cache holds may as well be nearly empty, which saves probes.
const SMALL_BYTES: usize = 4 << 20;
/// Entries that take more are first sorted by their place in the table, which no cache would hold.
const LARGE_BYTES: usize = 48 << 20;
/// The most that one load moves.
const BUCKET_BYTES: usize = 16;

/// What a table holds.
pub trait Kind {
    type Key: SortKey;
    type Entry: Element;

    fn key() -> Func<(Self::Entry,), Self::Key, impl Body<(Self::Entry,), Self::Key>>;
}

/// Entries, and a way to find one for each key.
pub struct Slots<T: Kind> {
    entries: Buffer<T::Entry>,
    slots: Buffer<T::Entry>,
    buckets: u32,
    seed: u64,
}

impl<T: Kind> Slots<T> {
    /// The entries of a bucket.
    const WIDTH: usize = match size_of::<T::Entry>() {
        1 | 2 | 4 => 4,
        8 => BUCKET_BYTES / 8,
        _ => 1,
    };

    /// `None` if some keys are equal.
    pub(super) fn if_distinct(entries: impl Sequence<Item = T::Entry>) -> Result<Option<Self>> {
        let is_long = entries.positions() >= WORTH_A_CENSUS;
        if is_long && Census::of(entries.map(T::key()))?.shows_repeats() {
            return Ok(None);
        }
        let (slots, repeats) = Self::build(entries.collect()?)?;
        Ok((!repeats).then_some(slots))
    }

    /// Of entries with equal keys it finds any one, though it keeps all.
    pub(super) fn of_any(entries: Buffer<T::Entry>) -> Result<Self> {
        Self::build(entries).map(|(slots, _)| slots)
    }

    /// Also tells whether some keys are equal, of which it then finds any one.
    fn build(entries: Buffer<T::Entry>) -> Result<(Self, bool)> {
        let (queue, len, seed) = (entries.queue().clone(), entries.len(), new_seed());
        within("entries in a map, a set or a join's right side", len, MOST_ENTRIES)?;
        if len == 0 {
            return Ok((Self { entries, slots: queue.zeroed(0)?, buckets: 0, seed }, false));
        }
        let roomy = len.saturating_mul(8).min(SMALL_BYTES / size_of::<T::Entry>().max(1));
        let buckets = (len + len * 3 / 4 + 1).max(roomy).div_ceil(Self::WIDTH);
        let (width, count, last) = (Self::WIDTH, buckets * Self::WIDTH, len - 1);

        let (key_of, hash, same) = (T::key(), hash::<T::Key>(), same::<T::Key>());
        let mut sorted = None;
        if len * size_of::<T::Entry>() > LARGE_BYTES {
            let part = cl!(|entry| (hash(key_of(entry), seed) >> 24) as u8);
            sorted = Some(entries.iter().sorted_by_key(part)?);
        }
        let claimants = sorted.as_ref().unwrap_or(&entries);

        // Entries claim slots with their numbers from 1. The word past those notes equal keys.
        let mut owners = queue.zeroed::<u32>(count + 1)?;
        let claims = owners.atomic();
        let claim = cl!(|(number, entry): (usize, T::Entry)| {
            let key = key_of(entry);
            let mut slot = ((hash(key, seed) as u64 * buckets as u64) >> 32) as usize * width;
            let mut rival = last;
            while !same(key_of(claimants[rival]), key) {
                match claims.compare_and_swap(slot, 0, number as u32 + 1) {
                    0 => return,
                    owner => rival = owner as usize - 1,
                }
                slot = if slot + 1 < count { slot + 1 } else { 0 };
            }
            claims.store(count, len as u32);
        });
        claimants.slice(..last).iter().enumerate().for_each(claim.infallible())?;
        let entry = cl!(|owner: u32| claimants[(owner as usize - 1).min(last)]);
        let slots = owners.iter().map(entry.infallible()).collect()?;
        let repeats = owners.read_at(count)? != 0;
        Ok((Self { entries, slots, buckets: buckets as u32, seed }, repeats))
    }
}

impl<T: Kind> Store<T::Entry> for Slots<T> {
    fn of_last(entries: impl Sequence<Item = T::Entry>) -> Result<Self> {
        if let Some(slots) = Self::if_distinct(entries)? {
            return Ok(slots);
        }
        let (keys, is_short) = (entries.map(T::key()), u32::try_from(entries.positions()).is_ok());
        let places =
            if is_short { last_places::<_, u32>(keys) } else { last_places::<_, u64>(keys) };
        Self::of_any(Revisited { source: entries, places: places?.iter() }.collect()?)
    }

    fn entries(&self) -> impl IndexedSequence<Item = T::Entry> {
        self.entries.iter()
    }
}

/// The last position of each key, ascending.
fn last_places<K: SortKey, P: Integer + SortKey>(
    keys: impl Sequence<Item = K>,
) -> Result<Buffer<u64>> {
    let places = Numbered(keys).map(cl!(|(place, key): (usize, K)| (key, P::cast_from(place))));
    let mut lasts = totals::unordered(places, cl!(|a: P, b: P| a.max(b)))?;
    lasts.sort()?;
    lasts.iter().map(cl!(|place| u64::cast_from(place))).collect()
}

impl<T: Kind> Stage for Slots<T> {
    fn emit(&self, g: &mut Generator) -> String {
        let [entry, key] = [g.name_of::<T::Entry>(), g.name_of::<T::Key>()];
        let word = match Self::WIDTH * size_of::<T::Entry>() {
            bytes if bytes > 4 * BUCKET_BYTES || bytes % 4 != 0 => &entry,
            bytes if bytes % 16 == 0 => "uint4",
            bytes if bytes % 8 == 0 => "uint2",
            _ => "uint",
        };
        let (width, slots) = (Self::WIDTH, g.slice_argument::<T::Entry>().pointer);
        let (buckets, seed) = (g.value_argument::<u32>(), g.value_argument::<u64>());
        // These capture nothing, so there is nothing to bind for them.
        let [key_of, hash, same] =
            [T::key().emit(g), hash::<T::Key>().emit(g), same::<T::Key>().emit(g)];
        let name = g.fresh_name("look_up");
        g.looks_up = true;
        g.include(cl_kernels::closure::LOOK_UP);
        g.append(format_args!(
            "CLKIT_LOOK_UP({name}, {entry}, {key}, {word}, {width}, {slots}, {buckets}, {seed}, \
             {key_of}, {hash}, {same})"
        ));
        name
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice(self.slots.as_slice());
        binder.value(&self.buckets);
        binder.value(&self.seed);
    }
}

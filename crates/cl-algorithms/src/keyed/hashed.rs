//! Joins through a map from each right key to its row.

use super::KeyMap;
use super::join::{Index, Pairs};
use super::slots::Slots;
use crate::Optional;
use crate::algorithms::expansion::Expansion;
use crate::algorithms::for_each::Effect;
use crate::engine::map;
use crate::hash::{new_seed, same};
use crate::lists::collect::positioned;
use crate::prelude::*;
use crate::sequence::sink::Fields;
use crate::sequence::{Numbered, sample};
use cl_core::Result;

/// From this length on, a sample costs little beside the pass that it may save.
const WORTH_A_GUESS: usize = 1 << 20;
const SAMPLES: usize = 1 << 12;

pub struct Hashed<K: SortKey> {
    /// The row of each key, or if there are runs, the number of its run.
    firsts: KeyMap<K, u32>,
    runs: Option<Runs>,
}

/// The rows of each key, ascending.
struct Runs {
    offsets: Buffer<usize>,
    rows: Buffer<usize>,
}

impl<K: SortKey> Hashed<K> {
    fn by_sorting((mut rows, mut keys): (Buffer<usize>, Buffer<K>)) -> Result<Self> {
        keys.sort_pairs(&mut rows)?;
        let starts = Numbered(keys.iter().dedup_by(same())).map(cl!(|(start, _)| start));
        let offsets = starts.chain(keys.queue().repeat(keys.len(), 1)).collect()?;
        let heads = offsets.iter().take(offsets.len() - 1).enumerate();
        let entries = heads.map(cl!(|(run, start)| (keys[start], run as u32))).collect()?;
        Ok(Self {
            firsts: KeyMap::new(Slots::of_any(entries)?),
            runs: Some(Runs { offsets, rows }),
        })
    }
}

impl<K: SortKey> Index<K> for Hashed<K> {
    fn of(keys: impl Sequence<Item = K>) -> Result<Self> {
        let entries = Numbered(keys).map(cl!(|(row, key)| (key, row as u32)));
        if u32::try_from(keys.positions()).is_ok()
            && let Some(slots) = Slots::if_distinct(entries)?
        {
            return Ok(Self { firsts: KeyMap::new(slots), runs: None });
        }
        Self::by_sorting(Numbered(keys).unzip()?)
    }

    fn keys(&self) -> usize {
        self.firsts.len()
    }

    fn inner_join(&self, keys: impl Sequence<Item = K>) -> Result<Pairs<usize>> {
        let Self { firsts, runs } = self;
        let (left, found) = matches(keys, firsts)?;
        let Some(Runs { offsets, rows }) = runs else { return Ok((left, found)) };
        let count = cl!(|run: usize| offsets[run + 1] - offsets[run]);
        expand(&left, &found, count, cl!(|run: usize, k: usize| rows[offsets[run] + k]))
    }

    fn left_join(&self, keys: impl Sequence<Item = K>) -> Result<Pairs<Optional<usize>>> {
        let Self { firsts, runs } = self;
        let found = cl!(|(row, key)| match firsts.get(&key) {
            Some(first) => (row, Optional::Some(first as usize)),
            None => (row, Optional::None),
        });
        let (left, found) = Numbered(keys).map(found).unzip()?;
        let Some(Runs { offsets, rows }) = runs else { return Ok((left, found)) };
        let count = cl!(|run: Optional<usize>| match run {
            Optional::Some(run) => offsets[run + 1] - offsets[run],
            Optional::None => 1,
        });
        let row = cl!(|run: Optional<usize>, k: usize| match run {
            Optional::Some(run) => Optional::Some(rows[offsets[run] + k]),
            Optional::None => run,
        });
        expand(&left, &found, count, row)
    }
}

/// The rows whose keys `map` has, and its value for each.
fn matches<K: SortKey, S: Sequence<Item = K>>(
    keys: S,
    map: &KeyMap<K, u32>,
) -> Result<Pairs<usize>> {
    // No value is `u32::MAX`.
    let marks = keys.map(cl!(|key| map.get(&key).map_or(0, |value| value + 1)));
    if !S::FILTERED
        && keys.positions() >= WORTH_A_GUESS
        && sample(&marks, SAMPLES, new_seed()).filter(cl!(|mark| mark == 0)).count()? == 0
        && let Some(all) = if_all_match(marks)?
    {
        return Ok(all);
    }
    // A filter's tiles wait for each other, so look-ups are quicker in a pass of their own.
    let stored = positioned(marks)?;
    let pair = cl!(|(row, mark): (usize, u32)| Some((row, mark.checked_sub(1)? as usize)));
    stored.iter().enumerate().filter_map(pair).unzip()
}

/// As [`matches`] in one pass, as where the keys are foreign keys. There must be no filter.
fn if_all_match(marks: impl Sequence<Item = u32>) -> Result<Option<Pairs<usize>>> {
    let (queue, len) = (marks.queue(), marks.positions());
    let mut misses = queue.zeroed::<u32>(1)?;
    // SAFETY: without a filter, a map that succeeds writes every element.
    let (mut left, mut right) = unsafe { (queue.uninitialized(len)?, queue.uninitialized(len)?) };
    let counter = misses.atomic();
    let note = cl!(|mark: u32| if mark == 0 {
        counter.store(0, 1)
    })
    .infallible();
    let rows = Numbered(marks).map(cl!(|(row, mark): (usize, u32)| (row, mark as usize - 1, mark)));
    map::run(&rows, &Fields::new((left.as_slice_mut(), right.as_slice_mut(), Effect(note))))?;
    Ok((misses.read_at(0)? == 0).then_some((left, right)))
}

/// Each left row, with each right row of what was found for it.
fn expand<R: Element>(
    left: &Buffer<usize>,
    found: &Buffer<R>,
    count: Func<(R,), usize, impl Body<(R,), usize>>,
    row: Func<(R, usize), R, impl Body<(R, usize), R>>,
) -> Result<Pairs<R>> {
    let count = cl!(|found: R| count(found) as u64).infallible();
    let pair = cl!(|(left, found): (usize, R), k: usize| (left, row(found, k))).infallible();
    let (queue, expansion) = (left.queue(), Expansion::new(found.iter().map(count).collect()?)?);
    // SAFETY: an expansion that succeeds writes every element.
    let (mut lefts, mut rights) =
        unsafe { (queue.uninitialized(expansion.len())?, queue.uninitialized(expansion.len())?) };
    let sink = Fields::new((lefts.as_slice_mut(), rights.as_slice_mut()));
    expansion.run(&left.iter().zip(found), &pair, &sink)?;
    Ok((lefts, rights))
}

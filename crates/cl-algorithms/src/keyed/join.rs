//! The rows of two sequences whose keys are equal.

use super::KeyMap;
use super::slots::Slots;
use crate::Optional;
use crate::algorithms::columns::Private;
use crate::algorithms::expansion::Expansion;
use crate::algorithms::for_each::Effect;
use crate::engine::map;
use crate::hash::{new_seed, same};
use crate::prelude::*;
use crate::sequence::sink::Fields;
use crate::sequence::{Numbered, sample};
use cl_core::Result;
use std::fmt;

/// From this length on, a sample costs little beside the pass that it may save.
const WORTH_A_GUESS: usize = 1 << 20;
const SAMPLES: usize = 1 << 12;

/// Pairs the rows of a [`Sequence`] of keys with those of another, where the [keys](crate::Key) are equal.
///
/// A row is a position before any filter, so it serves to [`gather`](IndexedSequence::gather) other
/// columns of the same table. Results are ordered by left row, and then by right row.
///
/// The right side goes into a hash table, so it should be the shorter one. The left side then takes
/// one pass of look-ups, and unless all rows match, a filter over 4 bytes for each. If right keys
/// repeat, they are sorted too, and the matches expanded as by [`flat_map`](crate::FlatMap::flat_map).
/// Each call waits. A result that no buffer can hold is [`Error::BufferTooLarge`](crate::Error) or
/// [`Error::OutOfMemory`](crate::Error), which say how large it is.
pub trait Join: Sequence<Item: SortKey> {
    /// The left and the right row of every pair of equal keys.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (asked, ids) = (queue.upload(&[9u64, 8, 70])?, queue.upload(&[70u64, 5, 70, 9])?);
    /// let (left, right) = asked.iter().inner_join(ids.iter())?;
    /// assert_eq!((left.to_vec()?, right.to_vec()?), (vec![0, 2, 2], vec![3, 0, 2]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "hash_join", alias = "merge")]
    fn inner_join(
        self,
        right: impl JoinSide<Self::Item>,
    ) -> Result<(Buffer<usize>, Buffer<usize>)> {
        right.with_index(Private, |JoinIndex { firsts, runs }| {
            let (left, found) = matches(self, firsts)?;
            let Some(Runs { offsets, rows }) = runs else { return Ok((left, found)) };
            let count = cl!(|run: usize| offsets[run + 1] - offsets[run]);
            expand(&left, &found, count, cl!(|run: usize, k: usize| rows[offsets[run] + k]))
        })
    }

    /// As [`inner_join`](Self::inner_join), but a left row without a partner comes once, with `None`.
    ///
    /// ```
    /// # use cl_algorithms::{Optional, prelude::*};
    /// # let queue = Queue::best()?;
    /// let (asked, ids) = (queue.upload(&[8u64, 70])?, queue.upload(&[70u64, 5, 70])?);
    /// let (left, right) = asked.iter().left_join(ids.iter())?;
    /// assert_eq!(left.to_vec()?, [0, 1, 1]);
    /// assert_eq!(right.to_vec()?, [Optional::None, Optional::Some(0), Optional::Some(2)]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "left_outer_join")]
    fn left_join(
        self,
        right: impl JoinSide<Self::Item>,
    ) -> Result<(Buffer<usize>, Buffer<Optional<usize>>)> {
        right.with_index(Private, |JoinIndex { firsts, runs }| {
            let found = cl!(|(row, key)| match firsts.get(&key) {
                Some(first) => (row, Optional::Some(first as usize)),
                None => (row, Optional::None),
            });
            let (left, found) = Numbered(self).map(found).unzip()?;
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
        })
    }

    /// These keys as the right side of any number of joins.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let index = queue.upload(&[70u32, 5, 70, 9])?.iter().join_index()?;
    /// assert_eq!(queue.range(0..10u32).inner_join(&index)?.1.to_vec()?, [1, 3]);
    /// assert_eq!(queue.repeat(70u32, 1).inner_join(&index)?.1.to_vec()?, [0, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn join_index(self) -> Result<JoinIndex<Self::Item>> {
        let entries = Numbered(self).map(cl!(|(row, key)| (key, row as u32)));
        if u32::try_from(self.positions()).is_ok()
            && let Some(slots) = Slots::if_distinct(entries)?
        {
            return Ok(JoinIndex { firsts: KeyMap(slots), runs: None });
        }
        JoinIndex::by_sorting(Numbered(self).unzip()?)
    }
}

impl<S: Sequence<Item: SortKey>> Join for S {}

/// The right side of a join: a sequence of keys, or a borrowed [`JoinIndex`] or buffer. Sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a right side for keys of type `{K}`",
    note = "pass a sequence of such keys, a `&Buffer` of them, or a `&JoinIndex`"
)]
pub trait JoinSide<K: SortKey> {
    #[doc(hidden)]
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R>;
}

impl<K: SortKey, S: Sequence<Item = K>> JoinSide<K> for S {
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R> {
        join(&self.join_index()?)
    }
}

impl<K: SortKey> JoinSide<K> for &Buffer<K> {
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R> {
        self.iter().with_index(Private, join)
    }
}

impl<K: SortKey> JoinSide<K> for &JoinIndex<K> {
    fn with_index<R>(self, _: Private, join: impl FnOnce(&JoinIndex<K>) -> Result<R>) -> Result<R> {
        join(self)
    }
}

/// See [`Join::join_index`]. It holds its own copy of the keys, of which up to 2^30 may differ.
pub struct JoinIndex<K: SortKey> {
    /// The row of each key, or if there are runs, the number of its run.
    firsts: KeyMap<K, u32>,
    runs: Option<Runs>,
}

/// The rows of each key, ascending.
struct Runs {
    offsets: Buffer<usize>,
    rows: Buffer<usize>,
}

impl<K: SortKey> JoinIndex<K> {
    fn by_sorting((mut rows, mut keys): (Buffer<usize>, Buffer<K>)) -> Result<Self> {
        keys.sort_pairs(&mut rows)?;
        let starts = Numbered(keys.iter().dedup_by(same())).map(cl!(|(start, _)| start));
        let offsets = starts.chain(keys.queue().repeat(keys.len(), 1)).collect()?;
        let heads = offsets.iter().take(offsets.len() - 1).enumerate();
        let entries = heads.map(cl!(|(run, start)| (keys[start], run as u32))).collect()?;
        Ok(Self {
            firsts: KeyMap(Slots::of_distinct(entries)?),
            runs: Some(Runs { offsets, rows }),
        })
    }
}

impl<K: SortKey> fmt::Debug for JoinIndex<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinIndex").field("keys", &self.firsts.len()).finish_non_exhaustive()
    }
}

/// The rows whose keys `map` has, and its value for each.
fn matches<K: SortKey, S: Sequence<Item = K>>(
    keys: S,
    map: &KeyMap<K, u32>,
) -> Result<(Buffer<usize>, Buffer<usize>)> {
    let (queue, len) = (keys.queue(), keys.positions());
    // No value is `u32::MAX`.
    let marks = keys.map(cl!(|key| map.get(&key).map_or(0, |value| value + 1)));
    if !S::FILTERED
        && len >= WORTH_A_GUESS
        && sample(&marks, SAMPLES, new_seed()).filter(cl!(|mark| mark == 0)).count()? == 0
        && let Some(all) = if_all_match(marks)?
    {
        return Ok(all);
    }
    // A filter's tiles wait for each other, so look-ups are quicker in a pass of their own.
    let mut stored = match S::FILTERED {
        true => queue.zeroed(len)?,
        // SAFETY: without a filter, a map that succeeds writes every element.
        false => unsafe { queue.uninitialized(len)? },
    };
    map::run(&marks, &stored.as_slice_mut())?;
    let pair = cl!(|(row, mark): (usize, u32)| Some((row, mark.checked_sub(1)? as usize)));
    stored.iter().enumerate().filter_map(pair).unzip()
}

/// As [`matches`] in one pass, as where the keys are foreign keys. There must be no filter.
fn if_all_match(
    marks: impl Sequence<Item = u32>,
) -> Result<Option<(Buffer<usize>, Buffer<usize>)>> {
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
) -> Result<(Buffer<usize>, Buffer<R>)> {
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

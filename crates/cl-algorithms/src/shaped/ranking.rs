//! The start of the sorted order of each row: by a merge sort, by a radix sort of each, or by a
//! tournament that leaves little to sort.

use super::Axis;
use super::divisor::split_by;
use super::output::filled;
use crate::algorithms::codes::{self, Whole};
use crate::algorithms::tagged::{Tagging, with_tagging};
use crate::closure::cl;
use crate::engine::lines::{self, Lines};
use crate::engine::map;
use crate::engine::merge::lines::{self as merge, Rows};
use crate::sequence::sink::{Sink, Through};
use crate::{Collect, Configure, IndexedSequence, Iterate, Sequence, SortKey, Strategy};
use cl_core::{Buffer, Queue, Result};

/// A tournament pays where a row is so many times longer than what is kept of it, and has so many items.
const LEAST_GAIN: usize = 16;
const SHORTEST_CONTESTED: usize = 128;
/// The most items that meet in one heat. Each winner's whole heat is read again.
const LARGEST_HEAT: usize = 32;
/// Enough for any row.
const MOST_ROUNDS: usize = 12;

/// Whether a row is so long that the launches of its own radix sort pay.
fn pays_to_sort_apart(queue: &Queue, len: usize) -> Result<bool> {
    let least = if queue.strategy()? == Strategy::Cpu { 1 << 15 } else { 1 << 20 };
    Ok(len >= least && u32::try_from(len).is_ok())
}

impl Rows {
    fn each(self) -> impl Iterator<Item = std::ops::Range<usize>> {
        (0..self.count).map(move |row| row * self.len..(row + 1) * self.len)
    }
}

/// All of each row is kept.
pub(super) fn sort_rows<K: SortKey>(
    keys: impl IndexedSequence<Item = K>,
    rows: Rows,
    sink: &impl Sink<K>,
) -> Result<()> {
    if pays_to_sort_apart(keys.queue(), rows.len)? {
        let mut keys = keys.collect()?;
        rows.each()
            .try_for_each(|row| codes::sort::<_, u8>(Whole, keys.slice_mut(row), None, false))?;
        map::run(&keys.iter(), sink)
    } else if const { K::CODE_BITS <= 32 } {
        let (code, key) = (K::code(), K::from_code());
        let sink = Through(cl!(|code: u32| key(code as u64)), sink);
        let codes = keys.map(cl!(|key| code(key, 0) as u32));
        merge::run(&codes, rows, &cl!(|a: u32, b: u32| a.cmp(&b)), &sink)
    } else {
        merge::run(&keys, rows, &K::compare(), sink)
    }
}

/// Gives each kept key with its index in its row.
pub(super) fn rank_rows<K: SortKey>(
    keys: impl IndexedSequence<Item = K>,
    rows: Rows,
    descending: bool,
    sink: &impl Sink<(K, usize)>,
) -> Result<()> {
    let tournament = Tournament::of(rows);
    if tournament.is_some() || !pays_to_sort_apart(keys.queue(), rows.len)? {
        return with_tagging!(K, keys.len(), descending, |tagging| {
            rank_tagged(keys, rows, tournament, tagging, sink)
        });
    }
    let shape = [rows.count, rows.len];
    let mut indices = keys.shaped(shape)?.indices().map(cl!(|[_, x]| x as u32)).collect()?;
    let mut keys = keys.collect()?;
    for row in rows.each() {
        codes::sort(Whole, keys.slice_mut(row.clone()), Some(indices.slice_mut(row)), descending)?;
    }
    let pairs = keys.iter().zip(indices.iter().map(cl!(|index| index as usize))).shaped(shape)?;
    map::run(&pairs.slice_axis(Axis(1), ..rows.kept)?.iter(), sink)
}

fn rank_tagged<K: SortKey, T: Tagging<K>>(
    keys: impl IndexedSequence<Item = K>,
    rows: Rows,
    tournament: Option<Tournament>,
    tagging: T,
    sink: &impl Sink<(K, usize)>,
) -> Result<()> {
    let (key, index, by_len) = (tagging.key(), tagging.index(), split_by(rows.len));
    let untag = cl!(|tagged: T::Tagged| (key(tagged), by_len(index(tagged)).1));
    let (items, sink) = (keys.enumerate().map(tagging.tag()), Through(untag, sink));
    match tournament {
        Some(tournament) => tournament.run(items, tagging, &sink),
        None => merge::run(&items, rows, &tagging.compare(), &sink),
    }
}

/// Each round deals a row out to heats, and the winners of those are the next round's row. The first
/// `k` of a row are among the heats of the first `k` winners, and the few items that were left over.
/// So from the last round back, only those are sorted.
#[derive(Clone, Copy)]
struct Tournament {
    rows: Rows,
    heat: usize,
    rounds: usize,
}

impl Tournament {
    fn of(rows: Rows) -> Option<Self> {
        let gain = rows.len / rows.kept;
        let heat = |rounds: usize| (gain as f64).powf(1.0 / (rounds + 1) as f64) as usize;
        let rounds = (1..=MOST_ROUNDS).find(|&rounds| heat(rounds) <= LARGEST_HEAT)?;
        let pays = gain >= LEAST_GAIN && rows.len >= SHORTEST_CONTESTED;
        pays.then(|| Self { rows, heat: heat(rounds), rounds })
    }

    /// The length of a row after so many rounds.
    fn len(self, round: usize) -> usize {
        self.rows.len / self.heat.pow(round as u32)
    }

    fn run<K: SortKey, T: Tagging<K>>(
        self,
        items: impl IndexedSequence<Item = T::Tagged>,
        tagging: T,
        sink: &impl Sink<T::Tagged>,
    ) -> Result<()> {
        let (mut earlier, mut last) = (Vec::new(), self.winners(items, 0, tagging)?);
        for round in 1..self.rounds {
            let next = self.winners(last.iter(), round, tagging)?;
            earlier.push(std::mem::replace(&mut last, next));
        }
        let mut heats = self.best_heats(last.iter(), self.rounds, tagging)?;
        while let Some(row) = earlier.pop() {
            let round = earlier.len() + 1;
            let later = heats;
            heats = self.best_heats(self.contenders(row.iter(), round, &later)?, round, tagging)?;
        }
        let contenders = self.contenders(items, 0, &heats)?;
        merge::run(&contenders, self.rows_of(&contenders), &tagging.compare(), sink)
    }

    fn rows_of(self, items: &impl IndexedSequence) -> Rows {
        Rows { len: items.len() / self.rows.count, ..self.rows }
    }

    /// Item `i` of a row runs in the heat `i % heats`, so that neighbouring heats read neighbouring items.
    fn winners<K: SortKey, T: Tagging<K>>(
        self,
        items: impl IndexedSequence<Item = T::Tagged>,
        round: usize,
        tagging: T,
    ) -> Result<Buffer<T::Tagged>> {
        let (count, heats) = (self.rows.count, self.len(round + 1));
        let dealt =
            items.shaped([count, self.len(round)])?.slice_axis(Axis(1), ..heats * self.heat)?;
        let lines = Lines { outer: count, len: self.heat, inner: heats };
        // SAFETY: each heat is a line.
        unsafe {
            filled(items.queue(), count * heats, |out| {
                lines::reduce(&dealt.iter(), lines, &tagging.first(), true, &out)
            })
        }
    }

    /// The heats that the first of `winners`, who came through so many rounds, won last.
    fn best_heats<K: SortKey, T: Tagging<K>>(
        self,
        winners: impl IndexedSequence<Item = T::Tagged>,
        rounds: usize,
        tagging: T,
    ) -> Result<Buffer<usize>> {
        let (index, rows) = (tagging.index(), self.rows_of(&winners));
        let lens: [usize; MOST_ROUNDS + 1] =
            std::array::from_fn(|round| self.len(round.min(rounds)));
        let heat = cl!(|winner: T::Tagged| {
            let mut place = index(winner);
            for len in lens {
                if place >= len {
                    place %= len;
                }
            }
            place
        });
        // SAFETY: the sort gives every kept item.
        unsafe {
            filled(winners.queue(), rows.count * rows.kept, |out| {
                merge::run(&winners, rows, &tagging.compare(), &Through(heat.infallible(), &out))
            })
        }
    }

    /// The items of those heats of a round, and the ones that it left over.
    fn contenders<'a, E: crate::Element>(
        self,
        items: impl IndexedSequence<Item = E> + 'a,
        round: usize,
        best: &'a Buffer<usize>,
    ) -> Result<impl IndexedSequence<Item = E> + 'a> {
        let (Rows { count, kept, .. }, len, heats) =
            (self.rows, self.len(round), self.len(round + 1));
        let (chosen, skipped) = (kept * self.heat, (heats - kept) * self.heat);
        let by_kept = split_by(kept);
        let place = cl!(|row: usize, x: usize| {
            let (turn, rank) = by_kept(x);
            if x < chosen {
                best.get(row * kept + rank).unwrap_or(0) + turn * heats
            } else {
                x + skipped
            }
        });
        let rows = items.shaped([count, len])?;
        // SAFETY: zeros are a valid element.
        let nothing: E = unsafe { std::mem::zeroed() };
        let places = rows.slice_axis(Axis(1), ..len - skipped)?.indices();
        Ok(places.map(cl!(|[row, x]| rows.get([row, place(row, x)]).unwrap_or(nothing))))
    }
}

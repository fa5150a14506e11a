//! Joins whose keys are lists: each key becomes its number among those of the right side.

use super::Hashed;
use super::dictionary::Numbers;
use super::join::{Index, Pairs};
use crate::engine::map;
use crate::lists::collect::positioned;
use crate::lists::keys::is_long;
use crate::lists::sort::Order;
use crate::prelude::*;
use crate::sequence::sink::Placed;
use crate::{List, Optional};
use cl_core::Result;

pub struct Encoded<T> {
    numbers: Numbers<T>,
    has_long_keys: bool,
    /// By the keys' marks.
    index: Hashed<u32>,
}

/// For each position its key's number plus 1, or a greater mark than all those for an unknown key; or 0
/// if a filter drops it.
fn marks<T: SortKey>(
    numbers: &Numbers<T>,
    has_long_keys: bool,
    keys: impl Sequence<Item = List<T>>,
) -> Result<Buffer<u32>> {
    let (number, is_long, known) = (numbers.of_key(), is_long::<T>(), numbers.keys.iter());
    let (count, long_mark) = (known.len(), known.len() as u32 + 2);
    let mark = cl!(|key: List<T>| if is_long(key) { long_mark } else { number(key) as u32 + 1 });
    let mut marks = positioned(keys.map(mark))?;
    if !has_long_keys {
        return Ok(marks);
    }
    // In a stable order of all long keys, a known one comes first among its equals.
    let Order { rows, is_new } = known.chain(keys).filter(is_long).collect_lists()?.order()?;
    let are_long = known.map(is_long).chain(marks.iter().map(cl!(|mark: u32| mark == long_mark)));
    let if_long = cl!(|(origin, is_long): (usize, bool)| is_long.then_some(origin));
    let origins = are_long.enumerate().filter_map(if_long).collect()?;
    let firsts =
        is_new.iter().enumerate().map(cl!(|(place, is_new)| if is_new { place } else { 0 }));
    let firsts = firsts.inclusive_scan(cl!(|a: usize, b: usize| a.max(b)))?;
    let found = cl!(|(row, first): (u32, usize)| {
        let (origin, number) = (origins[row as usize], origins[rows[first] as usize]);
        (number < count && origin >= count).then_some((origin - count, number as u32 + 1))
    });
    map::run(&rows.iter().zip(&firsts).filter_map(found), &Placed(marks.as_slice_mut()))?;
    Ok(marks)
}

fn kept(marks: &Buffer<u32>) -> impl Sequence<Item = u32> {
    marks.iter().filter(cl!(|mark| mark != 0))
}

impl<T: SortKey> Index<List<T>> for Encoded<T> {
    fn of(keys: impl Sequence<Item = List<T>>) -> Result<Self> {
        let numbers = Numbers::of_sorted(keys.distinct()?)?;
        let has_long_keys = numbers.keys.iter().any(is_long())?;
        let index = Hashed::of(kept(&marks(&numbers, has_long_keys, keys)?))?;
        Ok(Self { numbers, has_long_keys, index })
    }

    fn keys(&self) -> usize {
        self.numbers.keys.len()
    }

    fn inner_join(&self, left: impl Sequence<Item = List<T>>) -> Result<Pairs<usize>> {
        self.index.inner_join(marks(&self.numbers, self.has_long_keys, left)?.iter())
    }

    fn left_join(&self, left: impl Sequence<Item = List<T>>) -> Result<Pairs<Optional<usize>>> {
        self.index.left_join(kept(&marks(&self.numbers, self.has_long_keys, left)?))
    }
}

//! Joins whose keys are lists: each key becomes its number among those of the right side.

use super::Hashed;
use super::dictionary::Numbers;
use super::join::{Index, Pairs};
use crate::engine::map;
use crate::lists::keys::is_long;
use crate::lists::sort::Order;
use crate::prelude::*;
use crate::sequence::Numbered;
use crate::sequence::sink::Placed;
use crate::{List, Optional};
use cl_core::Result;

pub struct Encoded<T> {
    numbers: Numbers<T>,
    has_long_keys: bool,
    /// By the keys' marks.
    index: Hashed<u32>,
}

/// For each position its key's number plus 1, where an unknown key has the number of all; or 0 if a
/// filter drops it.
fn marks<T: SortKey>(
    numbers: &Numbers<T>,
    has_long_keys: bool,
    keys: impl Sequence<Item = List<T>>,
) -> Result<Buffer<u32>> {
    let (number, is_long, unknown) = (numbers.of_key(), is_long::<T>(), numbers.keys.len());
    let mut marks = keys.queue().zeroed(keys.positions())?;
    let mark = cl!(|key: List<T>| if is_long(key) { unknown } else { number(key) } as u32 + 1);
    map::run(&keys.map(mark), &marks.as_slice_mut())?;
    if !has_long_keys {
        return Ok(marks);
    }
    // In a stable order of all long keys, a known one comes first among its equals.
    let (known, asked) = (Numbered(numbers.keys.iter()), Numbered(keys));
    let all = known.map(cl!(|(number, key): (usize, List<T>)| ((number, true), key)));
    let all = all.chain(asked.map(cl!(|(row, key): (usize, List<T>)| ((row, false), key))));
    let long = all.filter(cl!(|(_, key): ((usize, bool), List<T>)| is_long(key)));
    let origins = long.map(cl!(|(origin, _): ((usize, bool), List<T>)| origin)).collect()?;
    let Order { rows, is_new } =
        long.map(cl!(|(_, key): ((usize, bool), List<T>)| key)).collect_lists()?.order()?;
    let firsts =
        is_new.iter().enumerate().map(cl!(|(place, is_new)| if is_new { place } else { 0 }));
    let firsts = firsts.inclusive_scan(cl!(|a: usize, b: usize| a.max(b)))?;
    let found = cl!(|(row, first): (u32, usize)| {
        let ((row, is_known), (number, has_known)) =
            (origins[row as usize], origins[rows[first] as usize]);
        (has_known && !is_known).then_some((row, number as u32 + 1))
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

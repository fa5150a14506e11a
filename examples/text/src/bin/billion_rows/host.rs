//! The same on all the host's cores, with a parser of its own.

use crate::{Parsed, Summary, combine};
use hashbrown::HashMap;
use rayon::prelude::*;

type Map<'a> = HashMap<&'a [u8], Summary>;

fn reading(line: &[u8]) -> Option<(&[u8], i32)> {
    let cut = line.iter().rposition(|byte| *byte == b';')?;
    let (sign, digits) = match line[cut + 1..].trim_ascii() {
        [b'-', rest @ ..] => (-1, rest),
        all => (1, all),
    };
    let [whole @ .., b'.', tenth] = digits else { return None };
    let digit = |byte: &u8| char::from(*byte).to_digit(10).map(|digit| digit as u16);
    let units =
        whole.iter().try_fold(0u16, |n, byte| n.checked_mul(10)?.checked_add(digit(byte)?))?;
    let (name, tenths) =
        (line[..cut].trim_ascii(), 10 * i32::from(units) + i32::from(digit(tenth)?));
    (!name.is_empty() && !whole.is_empty()).then_some((name, sign * tenths))
}

fn add<'a>(mut map: Map<'a>, (name, summary): (&'a [u8], Summary)) -> Map<'a> {
    map.entry(name).and_modify(|old| *old = combine(*old, summary)).or_insert(summary);
    map
}

pub(crate) fn parse(text: &[u8]) -> Parsed {
    let is_end = |byte: &u8| *byte == b'\n';
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
    let all = text
        .par_split(is_end)
        .filter(|line| !is_blank(line))
        .try_fold(Map::new, |map, line| {
            let (name, tenths) = reading(line)?;
            Some(add(map, (name, (tenths, tenths, tenths.into(), 1))))
        })
        .try_reduce(Map::new, |all, part| Some(part.into_iter().fold(all, add)));
    let Some(all) = all else {
        return Err(text
            .split(is_end)
            .take_while(|line| is_blank(line) || reading(line).is_some())
            .count());
    };
    let mut all = Vec::from_iter(all.into_iter().map(|(name, summary)| (name.to_vec(), summary)));
    all.sort_unstable();
    Ok(all)
}

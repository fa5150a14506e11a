//! One call of each family of algorithms, beside what `std` gives.

use crate::prelude::*;
use crate::{Axis, Error};
use std::fmt::Debug;

/// The call that stands for a family.
pub struct Check {
    /// The family's name.
    pub family: &'static str,
    pub(super) call: fn(&Queue, &[u32]) -> Outcome,
}

pub(super) enum Failure {
    Error(Error),
    Differs(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Outcome = Result<(), Failure>;

macro_rules! checks {
    ($($call:ident),*) => { &[$(Check { family: stringify!($call), call: $call }),*] };
}

/// Every family.
pub const CHECKS: &[Check] = checks![
    transfer, map, reduce, float_sum, scan, filter, sort, sort_pairs, sort_by, merge, runs,
    segments, histogram, top_k, find, search, scatter, atomics, bounded, groups, maps, text, axes
];

fn same<T: PartialEq + Debug>(found: &[T], expected: impl IntoIterator<Item = T>) -> Outcome {
    let (len, expected) = (found.len(), Vec::from_iter(expected));
    Err(Failure::Differs(match found.iter().zip(&expected).position(|(a, b)| a != b) {
        Some(i) => format!("item {i} of {len} is {:?}, not {:?}", found[i], expected[i]),
        None if len != expected.len() => format!("there are {len} items, not {}", expected.len()),
        None => return Ok(()),
    }))
}

fn holds<T: Element + PartialEq + Debug>(
    buffer: &Buffer<T>,
    expected: impl IntoIterator<Item = T>,
) -> Outcome {
    same(&buffer.to_vec()?, expected)
}

fn total(values: &[u32]) -> u32 {
    values.iter().copied().fold(0, u32::wrapping_add)
}

fn ascending(values: &[u32]) -> Vec<u32> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values
}

fn transfer(queue: &Queue, values: &[u32]) -> Outcome {
    holds(&queue.upload(values)?, values.iter().copied())?;
    holds(&queue.zeroed::<u32>(values.len())?, values.iter().map(|_| 0))
}

/// Drivers go wrong over structs with padding sooner than over numbers.
fn map(queue: &Queue, values: &[u32]) -> Outcome {
    let input = queue.upload(values)?;
    let mix = cl!(|(a, b): (u32, u32)| (u64::from(a) * u64::from(b), (a % 7 + b / 3) as u16));
    let expected = values.iter().zip(values.iter().rev()).map(|(a, b)| mix((*a, *b)));
    holds(&input.iter().zip(input.iter().rev()).map(mix).collect()?, expected)
}

/// Composes the maps `x * scale + shift`, whose order matters.
fn reduce(queue: &Queue, values: &[u32]) -> Outcome {
    let maps = Vec::from_iter(values.iter().map(|x| (x | 1, x >> 1)));
    let compose = cl!(|f: (u32, u32), g: (u32, u32)| (f.0 * g.0, f.1 * g.0 + g.1));
    let found = queue.upload(&maps)?.iter().reduce(compose)?;
    same(found.as_slice(), maps.into_iter().reduce(&*compose))
}

/// The total is exact in any order.
fn float_sum(queue: &Queue, values: &[u32]) -> Outcome {
    let term = cl!(|x: u32| ((x % 16) as f32 / 4.0).floor());
    let found = queue.upload(values)?.iter().map(term).sum()?;
    same(&[found], [values.iter().map(|x| x % 16 / 4).sum::<u32>() as f32])
}

fn scan(queue: &Queue, values: &[u32]) -> Outcome {
    let sums = queue.upload(values)?.iter().exclusive_scan(0, cl!(|a, b| a + b))?;
    let step = |sum: &mut u32, x: &u32| Some(std::mem::replace(sum, sum.wrapping_add(*x)));
    holds(&sums, values.iter().scan(0, step))
}

fn filter(queue: &Queue, values: &[u32]) -> Outcome {
    let kept = queue.upload(values)?.iter().filter(cl!(|x| x % 3 == 0)).collect()?;
    holds(&kept, values.iter().copied().filter(|x| x % 3 == 0))
}

fn sort(queue: &Queue, values: &[u32]) -> Outcome {
    let mut keys = queue.upload(values)?;
    keys.sort()?;
    holds(&keys, ascending(values))
}

fn sort_pairs(queue: &Queue, values: &[u32]) -> Outcome {
    let mut keys = queue.upload(&Vec::from_iter(values.iter().map(|x| *x as u16)))?;
    let (mut found, mut expected) = (queue.upload(values)?, values.to_vec());
    keys.sort_pairs(&mut found)?;
    expected.sort_by_key(|x| *x as u16);
    holds(&found, expected)
}

fn sort_by(queue: &Queue, values: &[u32]) -> Outcome {
    let (mut found, mut expected) = (queue.upload(values)?, values.to_vec());
    found.sort_by(cl!(|a, b| (b >> 20).cmp(&(a >> 20))))?;
    expected.sort_by_key(|x| std::cmp::Reverse(x >> 20));
    holds(&found, expected)
}

fn merge(queue: &Queue, values: &[u32]) -> Outcome {
    let (front, back) = values.split_at(values.len() / 3);
    let (left, right) = (queue.upload(&ascending(front))?, queue.upload(&ascending(back))?);
    holds(&left.iter().merge(right.iter()).collect()?, ascending(values))
}

fn runs(queue: &Queue, values: &[u32]) -> Outcome {
    let input = queue.upload(values)?;
    let keys = input.iter().map(cl!(|x| x % 8 == 0));
    let (_, totals) = keys.reduce_pairs(input.iter(), cl!(|a, b| a + b))?;
    holds(&totals, values.chunk_by(|a, b| (a % 8 == 0) == (b % 8 == 0)).map(total))
}

/// Ever longer segments, and the last half in one.
fn segments(queue: &Queue, values: &[u32]) -> Outcome {
    let squares = (0..).map(|k| k * k).take_while(|cut| *cut < values.len() / 2);
    let cuts = Vec::from_iter(squares.chain([values.len()]));
    let (input, offsets) = (queue.upload(values)?, queue.upload(&cuts)?);
    let totals = input.iter().reduce_segments(&offsets, 0, cl!(|a, b| a + b))?;
    holds(&totals, cuts.windows(2).map(|cut| total(&values[cut[0]..cut[1]])))
}

fn histogram(queue: &Queue, values: &[u32]) -> Outcome {
    let mut counts = [0; 256];
    values.iter().for_each(|x| counts[*x as usize % 256] += 1);
    holds(&queue.upload(values)?.iter().map(cl!(|x| x as u8)).histogram(256)?, counts)
}

fn top_k(queue: &Queue, values: &[u32]) -> Outcome {
    holds(&queue.upload(values)?.iter().top_k(5)?, ascending(values).into_iter().rev().take(5))
}

fn find(queue: &Queue, values: &[u32]) -> Outcome {
    let wanted = values[values.len() * 2 / 3];
    let found = queue.upload(values)?.iter().position(cl!(|x| x == wanted))?;
    same(&[found], [values.iter().position(|x| *x == wanted)])
}

fn search(queue: &Queue, values: &[u32]) -> Outcome {
    let (sorted, needles) = (ascending(values), queue.upload(values)?);
    let found = queue.upload(&sorted)?.lower_bound_each(needles.iter()).collect()?;
    holds(&found, values.iter().map(|needle| sorted.partition_point(|x| x < needle)))
}

fn scatter(queue: &Queue, values: &[u32]) -> Outcome {
    let (input, mut out) = (queue.upload(values)?, queue.zeroed(values.len())?);
    queue.range(0..values.len()).rev().zip(input.iter()).scatter(&mut out)?;
    holds(&out, values.iter().copied().rev())
}

fn atomics(queue: &Queue, values: &[u32]) -> Outcome {
    let (input, mut sum) = (queue.upload(values)?, queue.zeroed::<u32>(1)?);
    let cell = sum.atomic();
    input.iter().for_each(cl!(|x| {
        cell.fetch_add(0, x);
    }))?;
    holds(&sum, [total(values)])
}

fn bounded(queue: &Queue, values: &[u32]) -> Outcome {
    let (buffer, mut odd) = (queue.upload(values)?, queue.bounded(values.len())?);
    odd.assign(buffer.iter().filter(cl!(|x| x % 2 == 1)))?;
    odd.sort()?;
    let mut expected = Vec::from_iter(values.iter().copied().filter(|x| x % 2 == 1));
    expected.sort_unstable();
    same(&odd.to_vec()?, expected)
}

/// Integer sums take atomics, and other operators barriers.
fn groups(queue: &Queue, values: &[u32]) -> Outcome {
    let (mut counts, mut bits) = ([0; 256], [0; 256]);
    for x in values {
        counts[*x as usize % 256] += 1;
        bits[*x as usize % 256] ^= x;
    }
    let (input, present) = (queue.upload(values)?, || (0..256).filter(|key| counts[*key] > 0));
    let keys = input.iter().map(cl!(|x| x as u8));
    holds(&keys.counts()?.1, present().map(|key| counts[key]))?;
    holds(&keys.zip(&input).group_reduce(cl!(|a, b| a ^ b))?.1, present().map(|key| bits[key]))
}

fn maps(queue: &Queue, values: &[u32]) -> Outcome {
    let halves = queue.range(0..1000u32).map(cl!(|half| (2 * half, half))).collect_map()?;
    let found =
        queue.upload(values)?.iter().filter_map(cl!(|x| halves.get(&(x % 2000)))).collect()?;
    holds(&found, values.iter().filter(|x| *x % 2 == 0).map(|x| x % 2000 / 2))
}

fn text(queue: &Queue, values: &[u32]) -> Outcome {
    let bytes = Vec::from_iter(values.iter().map(|x| b"ab ba"[*x as usize % 5]));
    let words = queue.upload(&bytes)?.split(cl!(|byte| byte == b' '))?;
    let kept = words.iter().filter(cl!(|word| word.contains(b"bb"))).collect_lists()?;
    let has_pair = |word: &&[u8]| word.windows(2).any(|pair| pair == b"bb");
    same(&kept.to_vecs()?, bytes.split(|byte| *byte == b' ').filter(has_pair).map(Vec::from))
}

fn axes(queue: &Queue, values: &[u32]) -> Outcome {
    const WIDTH: usize = 37;
    let (rows, _) = values.as_chunks::<WIDTH>();
    let input = queue.upload(rows.as_flattened())?;
    let matrix = input.shaped([rows.len(), WIDTH])?;
    let column = |x: usize| rows.iter().map(move |row| row[x]);
    holds(&matrix.t().iter().collect()?, (0..WIDTH).flat_map(column))?;
    holds(&matrix.sum_axis(Axis(0))?, (0..WIDTH).map(|x| total(&Vec::from_iter(column(x)))))?;
    let sums = matrix.inclusive_scan_axis(Axis(1), cl!(|a, b| a + b))?;
    holds(&sums, rows.iter().flat_map(|row| (0..WIDTH).map(|x| total(&row[..=x]))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_told_by_its_place() {
        let how = |found: &[u8], expected: &[u8]| match same(found, expected.iter().copied()) {
            Err(Failure::Differs(how)) => Some(how),
            _ => None,
        };
        assert_eq!(how(&[1, 2], &[1, 2]), None);
        assert_eq!(how(&[1, 0, 0], &[1, 2, 3]).unwrap(), "item 1 of 3 is 0, not 2");
        assert_eq!(how(&[1], &[1, 2]).unwrap(), "there are 1 items, not 2");
    }
}

//! One call of each family of algorithms, each checked against the host. Other modules take this
//! tour under conditions that must not change a result.

use crate::detours::DETOURS;
use crate::sort_by::by_bits;
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::random::Philox;
use cl_algorithms::{Axis, Error, Result, device};

/// Runs some algorithms on the values, and panics if one that succeeds is wrong.
pub(crate) type Stop = fn(&Queue, &[u32]) -> Result<()>;

macro_rules! stops {
    ($($stop:ident),*) => { [$((stringify!($stop), $stop as Stop)),*] };
}
pub(crate) use stops;

/// The commonest engines. Their programs are ones that other tests build too.
pub(crate) const SHORT_TOUR: [(&str, Stop); 4] = stops![sum, scan, filter, sort];

/// What every run of the tests takes, on every runtime.
pub(crate) fn usual_tour() -> Vec<(&'static str, Stop)> {
    let others = stops![
        sort_pairs, sort_by, select, extremes, find, search, partition, runs, segments, merge,
        histogram, scatter, expand, in_place, atomics, functions, bounded, groups, joins, lists,
        axes
    ];
    [&SHORT_TOUR[..], &others].concat()
}

/// With the detours, unless the tiles of one would take the driver ten minutes to build.
pub(crate) fn whole_tour() -> Vec<(&'static str, Stop)> {
    let is_slow = queue().device().quirks().slow_over_large_kernels;
    [&usual_tour()[..], if is_slow { &[] } else { DETOURS }].concat()
}

pub(crate) fn add() -> Func<(u32, u32), u32, impl Body<(u32, u32), u32>> {
    cl!(|a: u32, b: u32| a + b)
}

pub(crate) fn is_odd() -> Func<(u32,), bool, impl Body<(u32,), bool>> {
    cl!(|x: u32| x % 2 == 1)
}

pub(crate) fn total(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, x| sum.wrapping_add(*x))
}

pub(crate) fn running(values: &[u32]) -> impl Iterator<Item = u32> {
    values.iter().scan(0u32, |sum, x| {
        *sum = sum.wrapping_add(*x);
        Some(*sum)
    })
}

pub(crate) fn sorted(values: &[u32]) -> Vec<u32> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values
}

#[track_caller]
pub(crate) fn holds<T: Element + PartialEq + std::fmt::Debug>(
    buffer: &Buffer<T>,
    expected: impl IntoIterator<Item = T>,
) -> Result<()> {
    buffer.to_vec().map(|found| assert_same(&found, &Vec::from_iter(expected)))
}

fn sum(queue: &Queue, values: &[u32]) -> Result<()> {
    queue.upload(values)?.iter().sum().map(|found| assert_eq!(found, total(values)))
}

fn scan(queue: &Queue, values: &[u32]) -> Result<()> {
    holds(&queue.upload(values)?.iter().inclusive_scan(add())?, running(values))
}

fn filter(queue: &Queue, values: &[u32]) -> Result<()> {
    let odd = queue.upload(values)?.iter().filter(is_odd()).collect()?;
    holds(&odd, values.iter().copied().filter(|x| x % 2 == 1))
}

fn sort(queue: &Queue, values: &[u32]) -> Result<()> {
    let mut keys = queue.upload(values)?;
    keys.sort()?;
    holds(&keys, sorted(values))
}

fn sort_pairs(queue: &Queue, values: &[u32]) -> Result<()> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|i| values[*i]);
    let mut keys = queue.upload(values)?;
    holds(&keys.iter().argsort()?, order)?;
    keys.sort_by_key(cl!(|x| x as u8))?;
    let mut expected = values.to_vec();
    expected.sort_by_key(|x| *x as u8);
    holds(&keys, expected)?;
    keys.shuffle(Philox::new(1))?;
    keys.to_vec().map(|found| assert_same(&sorted(&found), &sorted(values)))
}

fn sort_by(queue: &Queue, values: &[u32]) -> Result<()> {
    let mut keys = queue.upload(values)?;
    keys.sort_by(by_bits(u32::MAX, 0))?;
    holds(&keys, sorted(values))
}

fn select(queue: &Queue, values: &[u32]) -> Result<()> {
    let (mut keys, expected) = (queue.upload(values)?, sorted(values));
    let k = values.len().min(3);
    holds(&keys.iter().top_k(k)?, expected.iter().copied().rev().take(k))?;
    match keys.select_nth_unstable(values.len() / 2) {
        Err(Error::IndexOutOfBounds { len: 0, .. }) if values.is_empty() => Ok(()),
        median => median.map(|found| assert_eq!(found, expected[values.len() / 2])),
    }
}

fn extremes(queue: &Queue, values: &[u32]) -> Result<()> {
    let buffer = queue.upload(values)?;
    let (least, greatest) = (values.iter().min(), values.iter().max());
    assert_eq!(buffer.iter().minmax()?, least.copied().zip(greatest.copied()));
    assert_eq!(buffer.iter().argmin()?, values.iter().position(|x| Some(x) == least));
    Ok(())
}

fn find(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, last) = (queue.upload(values)?, values.last().copied().unwrap_or(0));
    let expected = values.iter().position(|x| *x == last);
    assert_eq!(buffer.iter().position(cl!(|x| x == last))?, expected);
    assert_eq!(buffer.iter().is_sorted()?, values.is_sorted());
    Ok(())
}

fn search(queue: &Queue, values: &[u32]) -> Result<()> {
    let (expected, needles) = (sorted(values), queue.upload(values)?);
    let (keys, bound) = (queue.upload(&expected)?, |key| expected.partition_point(|x| *x < key));
    assert_eq!(keys.lower_bound(1 << 31)?, bound(1 << 31));
    holds(&keys.lower_bound_each(needles.iter()).collect()?, values.iter().copied().map(bound))
}

fn partition(queue: &Queue, values: &[u32]) -> Result<()> {
    let (odd, even): (Vec<u32>, Vec<u32>) = values.iter().partition(|x| *x % 2 == 1);
    let mut buffer = queue.upload(values)?;
    assert_eq!(buffer.partition_in_place(is_odd())?, odd.len());
    holds(&buffer, [odd, even].concat())
}

fn runs(queue: &Queue, values: &[u32]) -> Result<()> {
    let buffer = queue.upload(values)?;
    let (keys, runs) = (buffer.iter().map(is_odd()), || values.chunk_by(|a, b| a % 2 == b % 2));
    holds(&keys.reduce_pairs(buffer.iter(), add())?.1, runs().map(total))?;
    holds(&keys.inclusive_scan_pairs(buffer.iter(), add())?, runs().flat_map(running))
}

fn segments(queue: &Queue, values: &[u32]) -> Result<()> {
    // A half in short segments, and the rest in one.
    let cuts: Vec<usize> = (0..=values.len() / 2).step_by(7).chain([values.len()]).collect();
    let parts = || cuts.windows(2).map(|cut| &values[cut[0]..cut[1]]);
    let (mut buffer, offsets) = (queue.upload(values)?, queue.upload(&cuts)?);
    holds(&buffer.iter().reduce_segments(&offsets, 0, add())?, parts().map(total))?;
    holds(&buffer.iter().inclusive_scan_segments(&offsets, add())?, parts().flat_map(running))?;
    buffer.sort_segments(&offsets)?;
    holds(&buffer, parts().flat_map(sorted))
}

fn merge(queue: &Queue, values: &[u32]) -> Result<()> {
    let (front, back) = values.split_at(values.len() / 3);
    let (left, right) = (queue.upload(&sorted(front))?, queue.upload(&sorted(back))?);
    let all = left.iter().merge(right.iter()).collect()?;
    holds(&all, sorted(values))?;
    holds(&all.iter().difference(left.iter()).collect()?, sorted(back))
}

fn histogram(queue: &Queue, values: &[u32]) -> Result<()> {
    let buffer = queue.upload(values)?;
    let (mut counts, mut totals) = ([0; 256], [0u32; 256]);
    for x in values {
        counts[*x as usize % 256] += 1;
        totals[*x as usize % 256] = totals[*x as usize % 256].wrapping_add(*x);
    }
    let bins = buffer.iter().map(cl!(|x| x as u8));
    holds(&bins.histogram(256)?, counts)?;
    holds(&bins.zip(buffer.iter()).reduce_by_index(256, 0, add())?, totals)
}

fn scatter(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, mut out) = (queue.upload(values)?, queue.zeroed(values.len())?);
    let backward = queue.range(0..values.len()).rev();
    backward.zip(buffer.iter()).scatter(&mut out)?;
    holds(&out, values.iter().copied().rev())?;
    holds(&out.iter().gather(backward).collect()?, values.iter().copied())
}

fn expand(queue: &Queue, values: &[u32]) -> Result<()> {
    let mut buffer = queue.upload(values)?;
    let copies = buffer.iter().flat_map(cl!(|x| x as usize % 3), cl!(|x, _| x))?;
    holds(&copies, values.iter().flat_map(|x| std::iter::repeat_n(*x, *x as usize % 3)))?;
    let (half, source) = (values.len() / 2, queue.upload(values)?);
    let ranges = queue.upload(&[(half, 0, values.len() - half), (0, values.len() - half, half)])?;
    buffer.copy_ranges(&source, ranges.iter())?;
    holds(&buffer, [&values[half..], &values[..half]].concat())
}

fn in_place(queue: &Queue, values: &[u32]) -> Result<()> {
    let (mut buffer, mut expected) = (queue.upload(values)?, values.to_vec());
    buffer.reverse()?;
    expected.reverse();
    buffer.rotate_left(values.len() / 3)?;
    expected.rotate_left(values.len() / 3);
    buffer.dedup()?;
    expected.dedup();
    buffer.inclusive_scan_in_place(add())?;
    holds(&buffer, running(&expected))
}

fn atomics(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, mut sum) = (queue.upload(values)?, queue.zeroed::<u32>(1)?);
    let cell = sum.atomic();
    buffer.iter().for_each(cl!(|x| {
        cell.fetch_add(0, x);
    }))?;
    holds(&sum, [total(values)])
}

fn functions(queue: &Queue, values: &[u32]) -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    #[repr(u8)]
    enum Step {
        Rest,
        Jump(u32),
        Turn { by: u8, twice: u16 },
    }
    #[device]
    fn next(step: Step, x: u32) -> Step {
        match step {
            Step::Rest => Step::Jump(x),
            Step::Jump(far) => Step::Turn { by: far as u8, twice: 2 * (far as u8 as u16) },
            Step::Turn { by, twice } => Step::Jump(twice as u32 - by as u32),
        }
    }
    let kinds = |x: u32| [Step::Rest, Step::Jump(x), Step::Turn { by: x as u8, twice: 300 }];
    let pairs = Vec::from_iter(values.iter().map(|x| (kinds(*x)[*x as usize % 3], *x)));
    let found = queue.upload(&pairs)?.iter().map(cl!(|(step, x)| next(step, x))).collect()?;
    holds(&found, pairs.into_iter().map(|(step, x)| next(step, x)))
}

fn bounded(queue: &Queue, values: &[u32]) -> Result<()> {
    let (buffer, mut odd) = (queue.upload(values)?, queue.bounded(values.len())?);
    queue.batch(|| {
        odd.assign(buffer.iter().gather(queue.range(0..values.len())).filter(is_odd()))?;
        odd.sort()?;
        odd.dedup()?;
        odd.inclusive_scan_in_place(add())
    })?;
    let mut expected = Vec::from_iter(sorted(values).into_iter().filter(|x| x % 2 == 1));
    expected.dedup();
    odd.to_vec().map(|found| assert_same(&found, &Vec::from_iter(running(&expected))))
}

fn groups(queue: &Queue, values: &[u32]) -> Result<()> {
    let buffer = queue.upload(values)?;
    // For one table, and for several.
    for groups in [7, values.len() as u32 / 30 + 1] {
        let mut sums = std::collections::BTreeMap::<u32, u32>::new();
        for x in values {
            let sum = sums.entry(x % groups).or_default();
            *sum = sum.wrapping_add(*x);
        }
        let pairs = buffer.iter().map(cl!(|x| (x % groups.max(1), x)));
        let (keys, totals) = pairs.group_reduce(add())?;
        holds(&keys, sums.keys().copied())?;
        holds(&totals, sums.into_values())?;
    }
    Ok(())
}

fn joins(queue: &Queue, values: &[u32]) -> Result<()> {
    let (keys, right) = (queue.upload(values)?, queue.upload(&[3u32, 1, 3])?);
    let (left, right) = keys.iter().map(cl!(|x| x % 4)).inner_join(&right)?;
    let partners = |x: &u32| [&[][..], &[1], &[], &[0, 2]][*x as usize % 4];
    holds(&right, values.iter().flat_map(partners).copied())?;
    holds(
        &left,
        values.iter().enumerate().flat_map(|(row, x)| partners(x).iter().map(move |_| row)),
    )
}

fn lists(queue: &Queue, values: &[u32]) -> Result<()> {
    let rows = queue.upload(values)?.split(is_odd())?.iter().rev().collect_lists()?;
    let expected = Vec::from_iter(values.rsplit(|x| x % 2 == 1).map(<[u32]>::to_vec));
    rows.to_vecs().map(|found| assert_same(&found, &expected))
}

pub(crate) fn axes(queue: &Queue, values: &[u32]) -> Result<()> {
    let (rows, _) = values.as_chunks::<5>();
    let buffer = queue.upload(rows.as_flattened())?;
    let (m, down) = (buffer.shaped([rows.len(), 5])?, Axis(0));
    let columns = Vec::from_iter((0..5).map(|x| Vec::from_iter(rows.iter().map(|row| row[x]))));
    holds(&m.sum_axis(down)?, columns.iter().map(|column| total(column)))?;
    let sums = m.inclusive_scan_axis(down, add())?;
    holds(
        &sums.shaped(m.shape())?.t().iter().collect()?,
        columns.iter().flat_map(|column| running(column)),
    )?;
    holds(&m.sorted_axis(Axis(1))?, rows.iter().flat_map(|row| sorted(row)))
}

pub(crate) fn take(tour: &[(&str, Stop)], queue: &Queue, values: &[u32]) -> Result<()> {
    tour.iter().try_for_each(|(name, stop)| {
        // The harness shows this only if the test fails.
        println!("{name} of {} under {}", values.len(), describe(queue));
        stop(queue, values)
    })
}

#[test]
fn the_default_strategy_is_right_throughout() {
    as_users_run_it(|| take(&usual_tour(), &queue(), &Random(1).values(many_tiles())).unwrap());
}

/// The tests of each algorithm start with an empty input too.
#[test]
#[ignore = "slow"]
fn empty_input_is_ordinary() -> Result<()> {
    shared_out_strategies().iter().try_for_each(|queue| take(&whole_tour(), queue, &[]))
}

//! One pass under `portable`, in which a work-group totals a late tile itself.

use crate::support::*;
use crate::tour::{take, usual_tour};
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Feature, Result};

/// Lifts the limit on groups, and with `tiny` takes two work-items that hold next to nothing.
fn in_one_pass(queue: Queue, tiny: bool) -> Queue {
    queue.set_strategy(Strategy::Portable).unwrap();
    for engine in [
        Engine::Scan,
        Engine::Select,
        Engine::ByKey,
        Engine::Merge,
        Engine::Segments,
        Engine::SortKeys,
        Engine::SortPairs,
    ] {
        let policy = Policy { groups_per_unit: usize::MAX, ..queue.policy(engine).unwrap() };
        let policy = if tiny { Policy { group_size: 2, items: 1, ..policy } } else { policy };
        queue.set_policy(engine, Some(policy));
    }
    queue
}

/// One for each back end.
pub(crate) fn queues() -> Vec<Queue> {
    let is_portable = |queue: &Queue| queue.strategy().unwrap() == Strategy::Portable;
    every_configuration().into_iter().filter(is_portable).map(|q| in_one_pass(q, false)).collect()
}

/// The values, of which about five take so long to load that other groups lose patience.
pub(crate) fn dawdling<T: Element>(values: &Buffer<T>) -> impl IndexedSequence<Item = T> + Copy {
    let gap = values.len() / 5 + 1;
    let steps = if scale() == Scale::Tiny { 300u32 } else { 20_000 };
    values.iter().enumerate().map(cl!(move |(index, value): (usize, T)| {
        let mut odd = index as u32 | 1;
        for _ in 0..(index % gap == 7) as u32 * steps {
            odd = odd.wrapping_mul(odd).wrapping_add(2);
        }
        assert!(odd != 0);
        value
    }))
}

#[test]
fn the_tour_is_right() -> Result<()> {
    let names = ["scan", "filter", "partition", "runs", "merge", "bounded"];
    let stops = Vec::from_iter(usual_tour().into_iter().filter(|(name, _)| names.contains(name)));
    assert_eq!(stops.len(), names.len());
    let queue = in_one_pass(queue_with(Strategy::Portable), false);
    [1, many_tiles()].into_iter().try_for_each(|len| take(&stops, &queue, &Random(1).values(len)))
}

#[test]
fn slow_tiles_change_nothing() {
    for_lengths(queues(), |queue, len, random| {
        let mut maps = affine_maps(len, random);
        let input = queue.upload(&maps)?;
        let kept = dawdling(&input).filter(cl!(|map: Affine| map.1 % 3 == 0)).collect()?;
        let expected = Vec::from_iter(maps.iter().copied().filter(|map| map.1 % 3 == 0));
        assert_same(&kept.to_vec()?, &expected);

        (1..len).for_each(|i| maps[i] = compose_on_host(maps[i - 1], maps[i]));
        assert_same(&dawdling(&input).inclusive_scan(compose())?.to_vec()?, &maps);

        let ends = Vec::from_iter([0, 1, 2, 7, 8].map(|eighths| len * eighths / 8));
        let (maps, offsets) = (input.to_vec()?, queue.upload(&ends)?);
        let totals = dawdling(&input).reduce_segments(&offsets, (5, 7), compose())?;
        let total =
            |ends: &[usize]| maps[ends[0]..ends[1]].iter().copied().fold((5, 7), compose_on_host);
        assert_same(&totals.to_vec()?, &Vec::from_iter(ends.windows(2).map(total)));
        Ok(())
    });
}

/// The tiles are so small that the input spans several eras.
#[test]
fn rounded_totals_repeat_whoever_adds_them_up() -> Result<()> {
    let queue = in_one_pass(queue_with(Strategy::Portable), true);
    let (len, mut random) = (many_tiles().min(200_003), Random(2));
    let values = Vec::from_iter((0..len).map(|_| random.below(1 << 20) as f32 / 77.0));
    let input = queue.upload(&values)?;
    let scan = || dawdling(&input).inclusive_scan(cl!(|a: f32, b: f32| a + b))?.to_vec();
    let (first, mut exact) = (scan()?, 0.0);
    for (found, value) in first.iter().zip(values) {
        exact += f64::from(value);
        assert!((f64::from(*found) - exact).abs() <= exact * 1e-3);
    }
    (0..3).try_for_each(|_| scan().map(|again| assert_same(&bits_of(&again), &bits_of(&first))))
}

/// Groups on other cores fall behind by chance, the more so the smaller the tiles.
#[test]
fn sorts_count_late_tiles_themselves() {
    let tiny = in_one_pass(queue_with(Strategy::Portable), !is_real_gpu());
    for_lengths(queues().into_iter().chain([tiny]).collect(), |queue, len, random| {
        let mut rows = Vec::from_iter(random.skewed::<u32>(len).into_iter().zip(0u32..));
        let (mut keys, mut values) = (
            queue.upload(&Vec::from_iter(rows.iter().map(|row| row.0)))?,
            queue.range(0..len as u32).collect()?,
        );
        keys.sort_pairs(&mut values)?;
        rows.sort_unstable();
        assert_same(&Vec::from_iter(keys.to_vec()?.into_iter().zip(values.to_vec()?)), &rows);
        Ok(())
    });
}

#[test]
fn a_fault_is_reported_and_the_next_call_is_right() -> Result<()> {
    let queue = in_one_pass(queue_with(Strategy::Portable), false);
    let input = queue.range(0..many_tiles() as u32).collect()?;
    let filter = |zero: u32| dawdling(&input).filter(cl!(|x| 3 / (x ^ zero) > 0)).collect();
    assert!(matches!(filter(8), Err(Error::Fault(Fault::DivisionByZero))));
    assert_eq!(filter(u32::MAX)?.len(), 0);
    Ok(())
}

#[test]
fn only_a_scan_in_place_reads_twice() -> Result<()> {
    let queue = in_one_pass(Queue::profiled(queue().device())?, false);
    let ran = |name| queue.take_profile().map(|p| p.kernels().iter().any(|k| k.name() == name));
    let (len, add) = (many_tiles() as u32, cl!(|a: u32, b: u32| a + b));
    let mut ones = queue.upload(&vec![1; len as usize])?;
    assert!(ones.iter().inclusive_scan(add)?.to_vec()?.into_iter().eq(1..=len));
    assert_eq!(ran("scan_tiles")?, has(Feature::Int64Atomics));
    ones.inclusive_scan_in_place(add)?;
    assert!(ones.to_vec()?.into_iter().eq(1..=len));
    assert!(ran("scan_chunks")?);
    Ok(())
}

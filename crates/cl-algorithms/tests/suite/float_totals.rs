//! Long totals of floats stay accurate, and repeat bit for bit.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;

fn add() -> Func<(f32, f32), f32, impl Body<(f32, f32), f32>> {
    cl!(|a: f32, b: f32| a + b)
}

/// `total` gives the same bits twice, within 0.1% of `count` times `term`.
#[track_caller]
fn assert_close(count: usize, term: f32, total: impl Fn() -> Result<f32>) {
    let (found, exact) = (total().unwrap(), count as f64 * f64::from(term));
    assert!((f64::from(found) - exact).abs() <= exact * 1e-3, "{found} is not {exact}");
    assert_eq!(total().unwrap().to_bits(), found.to_bits());
}

/// The segmented and by-key forms leave out this many items at the start.
const SKIPPED: usize = 7;

fn keys(queue: &Queue, len: usize) -> impl IndexedSequence<Item = bool> {
    queue.range(0..len).map(cl!(|i| i >= SKIPPED))
}

pub(crate) fn reductions_are_close(queue: &Queue, len: usize, term: f32) -> Result<()> {
    println!("{len} times {term} under {}", describe(queue));
    let (terms, offsets) = (queue.repeat(term, len), queue.upload(&[SKIPPED, len])?);
    assert_close(len, term, || terms.sum());
    assert_close(len, term, || terms.reduce(add()).map(Option::unwrap));
    assert_close(len - SKIPPED, term, || terms.reduce_segments(&offsets, 0.0, add())?.read_at(0));
    assert_close(len - SKIPPED, term, || {
        let (mut firsts, mut totals) = (queue.zeroed(2)?, queue.zeroed(2)?);
        keys(queue, len).reduce_pairs_into(terms, add(), &mut firsts, &mut totals)?;
        totals.read_at(1)
    });
    Ok(())
}

pub(crate) fn scans_are_close(queue: &Queue, len: usize, term: f32) -> Result<()> {
    println!("{len} times {term} under {}", describe(queue));
    let (terms, offsets) = (queue.repeat(term, len), queue.upload(&[SKIPPED, len])?);
    let checked_last = |totals: Buffer<f32>, first: usize| {
        let is_off =
            cl!(|(i, total): (usize, f32)| (total / ((i + 1) as f32 * term) - 1.0).abs() > 1e-3);
        assert_eq!(totals.iter().skip(first).enumerate().position(is_off)?, None);
        totals.read_at(len - 1)
    };
    assert_close(len, term, || checked_last(terms.inclusive_scan(add())?, 0));
    assert_close(len - SKIPPED, term, || {
        checked_last(terms.inclusive_scan_segments(&offsets, add())?, SKIPPED)
    });
    assert_close(len - SKIPPED, term, || {
        checked_last(keys(queue, len).inclusive_scan_pairs(terms, add())?, SKIPPED)
    });
    Ok(())
}

/// The policy gives each compute unit one chunk, as a device with few of them would.
#[test]
fn every_kind_of_total_is_close() -> Result<()> {
    let len = if scale() == Scale::Tiny { 2_100 } else { 1 << 22 };
    for queue in shared_out_strategies() {
        for &engine in Engine::ALL {
            queue.set_policy(engine, Some(Policy { groups_per_unit: 1, ..queue.policy(engine)? }));
        }
        reductions_are_close(&queue, len, 0.1)?;
        scans_are_close(&queue, len, 0.1)?;
    }
    Ok(())
}

/// Added one by one, these would stop growing or drift by a tenth.
#[test]
fn totals_past_the_precision_of_f32_are_right_under_cpu() -> Result<()> {
    let queue = queue_with(Strategy::Cpu);
    let [scanned, ones, tenths] = match scale() {
        Scale::Tiny => [2_000, 3_000, 1 << 12],
        _ => [20_000_000, 1_000_000_000, 1 << 28],
    };
    let counts = queue.repeat(1.0, scanned).inclusive_scan(add())?;
    assert_eq!(counts.read_at(scanned - 1)?, scanned as f32);
    assert_eq!(queue.repeat(1.0, ones).reduce(add())?, Some(ones as f32));
    assert_close(tenths, 0.1, || queue.repeat(0.1, tenths).reduce(add()).map(Option::unwrap));
    Ok(())
}

/// Totals that hold floats take other ways through the engines. With tiles of two items, this
/// input spans several of every block, chunk and era; and its totals are exact, and depend on order.
#[test]
fn totals_that_hold_floats_keep_their_order() -> Result<()> {
    type Item = (f32, Affine);
    let (len, compose) = (if scale() == Scale::Tiny { 2_200 } else { 50_021 }, compose());
    let operator = cl!(|a: Item, b: Item| (a.0 + b.0, compose(a.1, b.1)));
    let on_host = |a: Item, b: &Item| (a.0 + b.0, compose_on_host(a.1, b.1));
    let initial = (5.0, (3, 4));
    let before_each = |part: &[Item]| {
        let step = |total: &mut Item, x| Some(std::mem::replace(total, on_host(*total, x)));
        Vec::from_iter(part.iter().scan(initial, step))
    };

    let maps = affine_maps(len, &mut Random(3));
    let items = Vec::from_iter(maps.into_iter().map(|map| ((map.1 % 9) as f32, map)));
    let cuts = [0, 1, 1024, 1024, 2048, 2049, len * 49 / 50, len];
    let parts = || cuts.windows(2).map(|cut| &items[cut[0]..cut[1]]);
    let total = |part: &[Item]| Some(part.get(1..)?.iter().fold(part[0], on_host));
    let keys = Vec::from_iter((0..len).map(|i| cuts.partition_point(|cut| *cut <= i) as u8));
    for queue in shared_out_strategies() {
        let policy = Policy { group_size: 2, items: 1, groups_per_unit: 1, digit_bits: 8 };
        Engine::ALL.iter().for_each(|engine| queue.set_policy(*engine, Some(policy)));
        let (input, offsets) = (queue.upload(&items)?, queue.upload(&cuts)?);
        assert_eq!(input.iter().reduce(operator)?, total(&items));
        assert_same(
            &input.iter().exclusive_scan(initial, operator)?.to_vec()?,
            &before_each(&items),
        );

        let scanned = input.iter().exclusive_scan_segments(&offsets, initial, operator)?;
        assert_same(&scanned.to_vec()?, &Vec::from_iter(parts().flat_map(before_each)));
        let totals = input.iter().reduce_segments(&offsets, initial, operator)?;
        let expected = parts().map(|part| part.iter().fold(initial, on_host));
        assert_same(&totals.to_vec()?, &Vec::from_iter(expected));
        let (_, totals) = queue.upload(&keys)?.iter().reduce_pairs(input.iter(), operator)?;
        assert_same(&totals.to_vec()?, &Vec::from_iter(parts().filter_map(total)));
    }
    Ok(())
}

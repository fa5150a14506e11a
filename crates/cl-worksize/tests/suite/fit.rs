//! Both fits, against a search of every local size.

use std::cmp::Reverse;

use cl_worksize::{Error, Limits, NdRange, WorkSize};
use proptest::prelude::*;

fn volume(size: &WorkSize) -> usize {
    size.as_slice().iter().product()
}

fn every_local_size(dimensions: usize, limits: &Limits) -> Vec<WorkSize> {
    let mut sizes = vec![vec![]];
    for &longest in &limits.per_dimension()[..dimensions] {
        sizes = sizes
            .iter()
            .flat_map(|start| (1..=longest).map(move |side| [start, &[side][..]].concat()))
            .collect();
    }
    sizes
        .iter()
        .map(|sides| WorkSize::try_from(&sides[..]).unwrap())
        .filter(|local| limits.per_group() == 0 || volume(local) <= limits.per_group())
        .collect()
}

fn global_sizes() -> impl Strategy<Value = WorkSize> {
    // Products of small factors have many divisors; plain numbers are often awkward.
    let size = prop_oneof![1..200usize, (1..13usize, 1..13usize).prop_map(|(a, b)| a * b)];
    prop::collection::vec(size, 1..=3).prop_map(|sizes| WorkSize::try_from(&sizes[..]).unwrap())
}

fn limits() -> impl Strategy<Value = Limits> {
    let per_group = prop_oneof![1 => Just(0), 4 => 1..300usize];
    let multiple = prop_oneof![Just(1), Just(32), 0..20usize];
    ([0..70usize, 0..24, 0..8], per_group, multiple).prop_map(|(sides, per_group, multiple)| {
        Limits::new(sides, per_group).with_preferred_multiple(multiple)
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn the_exact_fit_is_the_best_divisor(global in global_sizes(), limits in limits()) {
        let best = every_local_size(global.dimensions(), &limits)
            .into_iter()
            .filter(|local| global.as_slice().iter().zip(local.as_slice()).all(|(g, l)| g % l == 0))
            .max_by_key(|local| {
                let preferred = volume(local).is_multiple_of(limits.preferred_multiple());
                (preferred, volume(local), local.width(), local.height())
            });
        prop_assert_eq!(Some(global.to_local_work_size(&limits)), best);
    }

    #[test]
    fn the_padded_fit_has_the_fewest_groups(global in global_sizes(), limits in limits()) {
        let padded = |local: &WorkSize| {
            let sizes = global.as_slice().iter().zip(local.as_slice());
            let sizes: Vec<_> = sizes.map(|(g, l)| g.next_multiple_of(*l)).collect();
            WorkSize::try_from(&sizes[..]).unwrap()
        };
        let best = every_local_size(global.dimensions(), &limits)
            .into_iter()
            .min_by_key(|local| {
                let preferred = volume(local).is_multiple_of(limits.preferred_multiple());
                let items = volume(&padded(local));
                (!preferred, items / volume(local), items, Reverse((local.width(), local.height())))
            })
            .unwrap();
        let expected = NdRange::new(padded(&best))?.with_local(best)?;
        prop_assert_eq!(global.to_padded_range(&limits), Ok(expected));
    }
}

#[test]
fn sizes_that_defeat_taking_the_gcd_and_halving() {
    let fit = |global: WorkSize, sides, per_group| {
        global.to_local_work_size(&Limits::new(sides, per_group))
    };
    assert_eq!(fit(45.into(), [45, 1, 1], 32), 15.into());
    assert_eq!(fit((100, 100).into(), [100, 100, 1], 256), (50, 5).into());
    assert_eq!(fit(1000.into(), [1024, 1, 1], 1024), 1000.into());
}

#[test]
fn an_empty_size_gets_a_valid_local_size() -> Result<(), Error> {
    let limits = Limits::new([64; 3], 64);
    let empty = WorkSize::from((0, 48));
    assert_eq!(empty.to_local_work_size(&limits), (1, 48).into());
    assert_eq!(empty.to_padded_range(&limits)?, NdRange::new(empty)?.with_local((1, 1))?);
    Ok(())
}

#[test]
fn extreme_sizes_and_limits_do_not_overflow() -> Result<(), Error> {
    let largest = WorkSize::from(usize::MAX);
    let unlimited = Limits::new([usize::MAX; 3], 0);
    assert_eq!(largest.to_local_work_size(&unlimited), largest);
    assert_eq!(largest.to_padded_range(&unlimited)?.local(), Some(largest));

    let usual = Limits::new([1024; 3], 256).with_preferred_multiple(32);
    assert_eq!(largest.to_local_work_size(&usual), 255.into());
    assert_eq!(largest.to_padded_range(&usual), Err(Error::Overflow));
    Ok(())
}

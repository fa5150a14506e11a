//! The plans of the engines, as data, and their kernels' declarations against a driver's.

use crate::detours::DETOURS;
use crate::support::*;
use crate::tour::{take, usual_tour};
use cl_algorithms::Axis;
use cl_algorithms::internal::{Draft, rehearse};
use cl_algorithms::prelude::*;
use cl_algorithms::{Feature, Program, Result};
use cl_core::test_hooks::Model;
use cl_kernels::algorithms::Source;
use std::collections::{BTreeMap, BTreeSet};

fn drafts(model: Model, work: impl FnOnce(&Queue) -> Result<()>) -> Vec<Draft> {
    rehearse(model.device(), queue().device(), work).unwrap()
}

fn kernels_in(source: &str) -> BTreeSet<&str> {
    source.split("\nKERNEL ").skip(1).map(|kernel| kernel.split_once('(').unwrap().0).collect()
}

/// The stand-in runs each call too, which a simulator could not do for long.
fn long() -> usize {
    if scale() == Scale::Tiny { 1 << 14 } else { 1 << 22 }
}

#[test]
fn a_program_holds_only_the_kernels_of_its_plan() {
    let plan = |len, bits| {
        drafts(Model::H100, |queue| queue.zeroed::<u32>(len)?.sort_by_bits(0..bits)).remove(0)
    };
    let names = |draft: &Draft| Vec::from_iter(draft.launches.iter().map(|launch| launch.kernel));
    let cases: [(_, _, &[_]); _] = [
        (100, 32, &["sort_few"]),
        (2000, 32, &["sort_by_ranks"]),
        (2000, 31, &["sort_one_tile"]),
        (10_000, 32, &["sort_at_once"]),
    ];
    let short = cases.map(|(len, bits, kernels)| {
        let draft = plan(len, bits);
        assert_eq!(names(&draft), kernels);
        draft
    });
    for draft in short.into_iter().chain([plan(long(), 31), plan(long(), 32)]) {
        assert_eq!(kernels_in(&draft.source), BTreeSet::from_iter(names(&draft)));
    }
}

#[test]
fn a_sort_takes_the_scratch_that_its_documentation_says() {
    for model in [Model::H100, Model::Rx7900, Model::CpuOnPocl3] {
        for len in [2, 10_000, long() / 16, long() / 2, long()] {
            let draft = &drafts(model, |queue| queue.zeroed::<u64>(len)?.sort())[0];
            let most = 8 * len + 8 * len / 20 + (64 << 10);
            assert!((8 * len..most).contains(&draft.scratch_bytes), "{model:?}, {len}");
        }
    }
}

#[test]
fn a_large_room_launches_few_groups() {
    let most = Model::H100.device().compute_units() * 8;
    let all = drafts(Model::H100, |queue| {
        // The stand-in's own work follows the length.
        let mut keys = queue.bounded::<u32>(1 << if scale() == Scale::Tiny { 14 } else { 26 })?;
        keys.assign_flat_map(queue.range(0..3u32), cl!(|_| 2), cl!(|x, _| x))?;
        keys.sort()?;
        keys.inclusive_scan_in_place(cl!(|a, b| a + b))?;
        keys.map_in_place(cl!(|x| x + 1))?;
        keys.dedup()
    });
    let launches = Vec::from_iter(all.iter().flat_map(|draft| &draft.launches));
    assert!(launches.len() > 6 && launches.iter().all(|launch| launch.groups <= most));
}

/// The driver has compiled each signature, and the plan passes what that asks for.
fn check_signatures(drafts: &[Draft], queue: &Queue) -> Result<()> {
    let launches =
        drafts.iter().flat_map(|draft| draft.launches.iter().map(move |one| (draft, one)));
    for (name, (draft, launch)) in BTreeMap::from_iter(launches.map(|pair| (pair.1.kernel, pair))) {
        let mut program = Program::builder(&draft.source);
        if draft.options.contains("-cl-std=CL2.0") {
            program = program.language(cl_algorithms::Version::new(2, 0));
        }
        let kernel = program.build(queue.device())?.kernel(name)?;
        let declared = Vec::from_iter(kernel.declarations());
        let own = &declared[declared.len() - launch.parameters.len()..];
        assert_eq!(launch.arguments.len(), own.len(), "{name}");
        for ((found, ours), passed) in own.iter().zip(&launch.parameters).zip(&launch.arguments) {
            let last = |text: &str| text.rsplit([' ', '*']).next().map(String::from);
            assert!(found.starts_with(passed) && last(found) == last(ours), "{name}: {found}");
        }
    }
    Ok(())
}

#[test]
fn declarations_are_the_drivers_signatures() -> Result<()> {
    let queue = queue();
    let work =
        |queue: &Queue| take(&crate::tour::SHORT_TOUR, queue, &Random(1).values(many_tiles()));
    check_signatures(&rehearse(queue.device(), queue.device(), work)?, &queue)
}

/// `validate-kernels` builds them too.
#[test]
#[ignore = "slow"]
fn every_kernel_has_a_declaration_that_some_plan_uses() -> Result<()> {
    let work = |queue: &Queue| {
        for len in [100, 3000, long()] {
            queue.zeroed::<u32>(len)?.sort()?;
        }
        queue.zeroed::<u32>(3000)?.sort_by_bits(0..8)?;
        queue.zeroed::<u32>(10_000)?.sort_by_bits(0..8)?;
        queue.zeroed::<u8>(10_000.max(long()))?.sort()?;
        let long = queue.zeroed::<u32>(long())?;
        long.iter().top_k(1)?;
        long.iter().histogram(1 << 14)?;
        long.iter().includes(long.iter())?;
        long.iter().enumerate().map(cl!(|(row, _)| row as u32 % 100_000)).counts()?;
        long.iter().take(100).includes(long.iter().take(100))?;
        let rows = queue.range(0..18_000u32).shaped([2, 9000])?;
        [0, 1].into_iter().try_for_each(|axis| rows.sum_axis(Axis(axis)).map(drop))?;
        rows.inclusive_scan_axis(Axis(1), cl!(|a, b| a + b))?;
        rows.sorted_axis(Axis(1))?;
        let mut pairs = crate::bounded::hidden(queue, &[1u8], 1 << 17)?;
        pairs.sort_by_key(cl!(|x| x + 1))?;
        take(
            &[&usual_tour(), DETOURS].concat(),
            queue,
            &Random(1).values(many_tiles().min(100_003)),
        )
    };
    let own = rehearse(queue().device(), queue().device(), work)?;
    check_signatures(&own, &queue())?;
    // The rest is the same on any stand-in, and needs more keys than a simulator can take.
    if scale() == Scale::Tiny {
        return Ok(());
    }
    let mut all =
        [Model::H100, Model::Rx7900, Model::CpuOnPocl3].map(|model| drafts(model, work)).concat();
    // Without these atomics a GPU cannot look back, and sorts in two passes for each digit.
    let poorer =
        Model::Rx7900.device().restricted(&[Feature::Int64Atomics], usize::MAX, usize::MAX);
    all.extend(rehearse(poorer, queue().device(), |queue| {
        queue.zeroed::<u32>(long())?.sort_by_bits(0..8)
    })?);
    let used = BTreeSet::from_iter(all.iter().flat_map(|draft| kernels_in(&draft.source)));
    let written = BTreeSet::from_iter(Source::ALL.iter().flat_map(|file| kernels_in(file.text())));
    // Only doubles need that one.
    assert!(written.difference(&used).all(|name| *name == "choose_spread"), "{used:?}");
    Ok(())
}

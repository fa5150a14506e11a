//! Settings, caches and scratch.

use crate::detours::order_of;
use crate::support::*;
use crate::tour::{SHORT_TOUR, usual_tour};
use cl_algorithms::internal::{Engine, Policy};
use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, DeviceKind, Result};
use cl_core::internal::Quirks;

#[test]
fn any_policy_gives_right_results() -> Result<()> {
    let sizes: &[usize] = if scale() == Scale::Full { &[1, 12, 64, 96, 1 << 20] } else { &[12] };
    for queue in shared_out_strategies() {
        for &group_size in sizes {
            let policy = Policy { group_size, items: 3, groups_per_unit: 3, digit_bits: 5 };
            Engine::ALL.iter().for_each(|engine| queue.set_policy(*engine, Some(policy)));
            let mut values = Random(6).values::<u16>(1009);
            let mut buffer = queue.upload(&values)?;
            buffer.sort()?;
            values.sort();
            assert_same(&buffer.to_vec()?, &values);

            let ones = queue.repeat(1u32, 1009);
            assert_eq!(ones.sum()?, 1009);
            let counts = ones.inclusive_scan(cl!(|a, b| a + b))?;
            assert_same(&counts.to_vec()?, &(1..=1009).collect::<Vec<_>>());
            crate::tour::axes(&queue, &Random(7).values(1009))?;
        }
    }
    Ok(())
}

#[test]
fn a_policy_shrinks_to_fit_a_small_device() -> Result<()> {
    let limits: &[usize] = if scale() == Scale::Full { &[1, 12, 64] } else { &[1] };
    for template in shared_out_strategies() {
        for &limit in limits {
            let queue = Queue::new(template.device().restricted(&[], limit, 16 << 10))?;
            queue.set_strategy(template.strategy()?)?;
            let policy = Policy { group_size: 256, items: 8, groups_per_unit: 4, digit_bits: 8 };
            Engine::ALL.iter().for_each(|engine| queue.set_policy(*engine, Some(policy)));
            let ones = queue.repeat(1u32, 1009);
            assert_eq!(ones.sum()?, 1009);
            assert_eq!(ones.inclusive_scan(cl!(|a, b| a + b))?.read_at(1008)?, 1009);
            crate::tour::axes(&queue, &Random(7).values(1009))?;
        }
    }
    Ok(())
}

/// NVIDIA's cards before `sm_70` have no relaxed loads and stores, no fences among groups, and no use
/// for prefetches or a cap on registers. Any other device takes that path as it is.
#[test]
fn the_path_of_older_nvidia_cards_gives_right_results() -> Result<()> {
    let template = shared_out_strategies().pop().unwrap();
    let device = template.device();
    let quirks = Quirks {
        relaxed_ptx: false,
        greedy_for_registers: false,
        prefetches_tiles: false,
        fences_among_groups: device.quirks().fences_among_groups && !device.quirks().relaxed_ptx,
        ..device.quirks()
    };
    // SAFETY: it asks less of the driver.
    let queue = Queue::new(unsafe { device.with_quirks(quirks) })?;
    queue.set_strategy(template.strategy()?)?;
    let values = Random(8).values(many_tiles());
    let tour = if quirks == device.quirks() { SHORT_TOUR[..2].to_vec() } else { usual_tour() };
    tour.into_iter().try_for_each(|(_, stop)| stop(&queue, &values))
}

/// Intel's GPUs get narrower sub-groups than its CPUs, and a sort with fewer unrolled loops.
#[test]
fn the_path_of_intels_gpus_gives_right_results() -> Result<()> {
    let template = shared_out_strategies().pop().unwrap();
    let device = template.device();
    let quirks = Quirks { spills_in_wide_sub_groups: true, ..device.quirks() };
    // SAFETY: it asks only for a size of sub-group that the driver offers.
    let queue = Queue::new(unsafe { device.with_quirks(quirks) })?;
    if template.strategy()? != Strategy::Cpu {
        queue.set_strategy(Strategy::Portable)?;
    }
    let bytes = Random(9).values::<u8>(many_tiles());
    let pieces = queue.upload(&bytes)?.split(cl!(|byte| byte < 150))?;
    crate::lists::holds(&pieces, bytes.split(|byte| *byte < 150))?;
    let width = bytes.len() / 2;
    let lines = queue.upload(&bytes[..2 * width])?;
    let order = bytes.chunks_exact(width).flat_map(order_of);
    let found = lines.shaped([2, width])?.argsort_axis(Axis(1))?;
    assert_same(&found.to_vec()?, &Vec::from_iter(order));
    let values = Random(9).values(many_tiles());
    SHORT_TOUR.into_iter().try_for_each(|(_, stop)| stop(&queue, &values))
}

/// Sums under the variables that a parent sets, and prints the outcome.
#[test]
fn variables_choose_the_strategy_and_dump_the_source() {
    if std::env::var_os("CLKIT_TEST_CHILD").is_some() {
        let queue = queue();
        let sum = queue.upload(&[1u32, 2]).and_then(|values| values.iter().sum());
        return println!("{:?} {sum:?}", queue.strategy());
    }
    let folder = tempfile::tempdir().unwrap();
    let child = |strategy: &str, backend: &str| {
        let name = "policies::variables_choose_the_strategy_and_dump_the_source";
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["--exact", name, "--nocapture"])
            .envs([("CLKIT_STRATEGY", strategy), ("CLKIT_SUBGROUPS", backend)])
            .envs([("CLKIT_TEST_CHILD", folder.path()), ("CLKIT_DUMP", &folder.path().join("new"))])
            .envs(cl_core::internal::driver_list().map(|list| ("OCL_ICD_FILENAMES", list)))
            .env_remove("OCLGRIND_LOG")
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(child("quick", "").contains(r#"CLKIT_STRATEGY is set to "quick""#));
    assert!(child("cpu", "warp").contains(r#"CLKIT_SUBGROUPS is set to "warp""#));
    assert!(child(" CPU ", "Emulated").contains("Ok(Cpu) Ok(3)"));
    let dumped = std::fs::read_dir(folder.path().join("new")).unwrap().next().unwrap().unwrap();
    assert!(std::fs::read_to_string(dumped.path()).unwrap().contains("KERNEL total_chunks"));
}

#[test]
fn strategies_parse_as_people_type_them() {
    for text in ["single-pass", " Single_Pass\r\n", "SINGLE PASS"] {
        assert_eq!(text.parse(), Ok(Strategy::SinglePass));
    }
    assert!("fast".parse::<Strategy>().unwrap_err().to_string().contains("portable"));
}

#[test]
fn intel_and_nvidia_get_real_sub_groups() -> Result<()> {
    let queue = queue();
    let backend = queue.sub_groups()?;
    match queue.device().platform_name() {
        name if name.contains("NVIDIA") => assert_eq!(backend, Backend::Ptx),
        name if name.contains("Intel") => assert_eq!(backend, Backend::Native),
        _ => assert!(queue.set_sub_groups(Backend::Ptx).is_err()),
    }
    Ok(())
}

/// The bytes that `work` takes beyond those in use before, as a share of `input_bytes`.
fn scratch(queue: &Queue, input_bytes: usize, work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let before = queue.memory().in_use();
    queue.reset_peak_memory();
    work()?;
    Ok((queue.memory().peak() - before) as f64 / input_bytes as f64)
}

#[test]
fn scratch_is_small_and_reused() -> Result<()> {
    let queue = queue();
    queue.set_pool_limit(usize::MAX);
    let simulated = queue.device().kind() == DeviceKind::Other;
    let len = if simulated { 1 << 11 } else { 1 << 22 };
    // The smallest block of the pool is not small beside a simulator's input.
    let (sort_limit, other_limit) = if simulated { (1.4, 0.2) } else { (1.15, 0.02) };
    let (mut values, mut out) = (queue.upload(&Random(7).values::<u32>(len))?, queue.zeroed(len)?);
    let mut allocations = Vec::new();
    for _ in 0..2 {
        let (add, odd) = (cl!(|a, b| a + b), cl!(|x| x % 2 == 1));
        let shares = [
            scratch(&queue, len * 4, || values.iter().sum().map(drop))?,
            scratch(&queue, len * 4, || values.iter().inclusive_scan_into(add, &mut out))?,
            scratch(&queue, len * 4, || {
                values.iter().filter(odd).collect_into(&mut out).map(drop)
            })?,
        ];
        assert!(shares.iter().all(|share| *share <= other_limit), "{shares:?}");
        let share = scratch(&queue, len * 4, || values.sort())?;
        assert!(share <= sort_limit, "{share}");
        allocations.push(queue.memory().allocations());
    }
    assert_eq!(allocations[0], allocations[1], "the second round asked the driver for memory");
    Ok(())
}

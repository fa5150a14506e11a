//! Drops in any order, and exits, while work is still queued.

use crate::support::*;
use cl_core::{ChannelOrder, ChannelType, ImageFormat, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::any::Any;
use std::time::Duration;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(0xC1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn drops_may_come_in_any_order(order in Just(Vec::from_iter(0..9usize)).prop_shuffle()) {
        let (first, second) = (queue(), queue());
        let mut source = first.upload_vec(vec![0u32; 500])?;
        let upload = source.write_async(first.pinned(500)?)?;
        slow_fill(&mut source)?;
        let (copy, event) = (source.copy_to(&second)?, first.event()?);
        let format = ImageFormat::new(ChannelOrder::Rgba, ChannelType::U8);
        let image = first.zeroed_image::<[u8; 4], 2>(format, [2, 2])?;
        let (unwanted, pinned) = (source.read_async(vec![0; 500])?, first.pinned::<u8>(1)?);
        let download = copy.read_async(vec![0; 500])?;

        let things: [Box<dyn Any>; 9] = [
            Box::new(first), Box::new(second), Box::new(source), Box::new(copy), Box::new(upload),
            Box::new(event), Box::new(image), Box::new(unwanted), Box::new(pinned),
        ];
        let mut things = things.map(Some);
        order.into_iter().for_each(|next| things[next] = None);
        prop_assert_eq!(download.wait()?, [7; 500]);
    }
}

/// Leaves work queued, and ends as the variable `ENDING` says.
fn end_with_work_queued() -> Result<()> {
    let queue = queue();
    let mut buffer = queue.zeroed(1000)?;
    (0..3).try_for_each(|_| slow_fill(&mut buffer))?;
    queue.flush()?;
    std::thread::sleep(Duration::from_millis(std::env::var("DELAY").unwrap().parse().unwrap()));
    match std::env::var("ENDING").unwrap().as_str() {
        "exit" => std::process::exit(0),
        "forget" => std::mem::forget(buffer),
        _ => {}
    }
    Ok(())
}

fn exit_with_work_queued(times: usize) {
    for (turn, ending) in ["exit", "forget", "drop"].into_iter().cycle().take(times).enumerate() {
        // PoCL's threads are then still compiling the kernel for its local size.
        let cold = tempfile::tempdir().unwrap();
        let mut command = child("endings::a_process_may_exit_with_work_queued");
        command.env("POCL_CACHE_DIR", cold.path()).env("POCL_WORK_GROUP_SPECIALIZATION", "1");
        command.env("DELAY", (turn * 7 % 40).to_string());
        let output = command.env("ENDING", ending).output().unwrap();
        assert!(output.status.success(), "{ending}: {output:?}");
    }
}

#[test]
fn a_process_may_exit_with_work_queued() {
    if is_child() { end_with_work_queued().unwrap() } else { exit_with_work_queued(3) }
}

#[test]
#[ignore = "slow"]
fn a_hundred_processes_exit_with_work_queued() {
    exit_with_work_queued(102);
}

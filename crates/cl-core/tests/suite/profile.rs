//! Device times, and the count of waits.

use crate::support::*;
use cl_core::{Arg, NdRange, Program, Queue, Result, wait_count};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const SOURCE: &str = "
kernel void once(global uint *v) { v[get_global_id(0)] += 1; }
kernel void often(global uint *v) { v[get_global_id(0)] *= 3; }";

/// Launches `once`, and `often` five times, without waiting.
fn work(queue: &Queue) -> Result<()> {
    let program = Program::builder(SOURCE).name("timed.cl").build(queue.device())?;
    let (mut values, waits) = (queue.zeroed::<u32>(256)?, wait_count());
    for (name, times) in [("once", 1), ("often", 5)] {
        let (kernel, range) = (program.kernel(name)?, NdRange::new(values.len())?);
        for _ in 0..times {
            // SAFETY: each work-item stays at its own element.
            unsafe { kernel.launch(queue, &range, &[Arg::buffer_mut(&mut values)])? };
        }
    }
    assert_eq!(wait_count(), waits);
    Ok(())
}

#[test]
fn a_profile_sums_the_launches_of_each_kernel() -> Result<()> {
    assert_refused(queue().take_profile(), "Queue::profiled");
    let (queue, start) = (Queue::profiled(queue().device())?, Instant::now());
    work(&queue)?;
    let profile = queue.take_profile()?;
    let mut rows = Vec::from_iter(profile.kernels().iter().map(|k| (k.name(), k.launches())));
    rows.sort_unstable();
    assert_eq!(rows, [("often", 5), ("once", 1)]);
    assert!(Duration::ZERO < profile.total() && profile.total() < start.elapsed());
    assert!(profile.kernels().is_sorted_by(|a, b| a.total() >= b.total()));
    assert!(profile.kernels().iter().all(|k| k.longest() * k.launches() as u32 >= k.total()));
    assert!(profile.to_string().contains("5  often (timed.cl)"), "{profile}");
    assert!(queue.take_profile()?.kernels().is_empty());
    Ok(())
}

#[test]
fn each_way_to_wait_is_counted() -> Result<()> {
    let queue = queue();
    let buffer = queue.zeroed::<u32>(4)?;
    let waiting: [&dyn Fn() -> Result<()>; 4] =
        [&|| queue.finish(), &|| queue.event()?.wait(), &|| buffer.read_at(0).map(drop), &|| {
            queue.upload(&[1u8]).map(drop)
        }];
    for wait in waiting {
        let before = wait_count();
        wait()?;
        assert!(wait_count() > before);
    }
    Ok(())
}

#[test]
fn a_subscriber_hears_the_times_of_an_ordinary_queue() {
    if !is_child() {
        let mut fresh = child("profile::a_subscriber_hears_the_times_of_an_ordinary_queue");
        return assert!(printed(&mut fresh).contains("1 passed"));
    }
    static HEARD: Mutex<Vec<String>> = Mutex::new(Vec::new());
    listen("cl_core::profile", |line| HEARD.lock().unwrap().push(line));
    work(&queue()).unwrap();
    let heard = HEARD.lock().unwrap();
    assert_eq!(heard.len(), 6);
    assert!(heard[0].contains(r#"kernel="once" program="timed.cl" nanoseconds="#), "{heard:?}");
}

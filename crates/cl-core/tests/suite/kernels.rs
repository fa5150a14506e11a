//! Programs, kernels and events.

use crate::support::*;
use cl_core::{Arg, Kernel, NdRange, Program, Queue, Result};

const SOURCE: &str = "
kernel void place(global uint *out, uint width, local uint *shared) {
  const uint own = get_local_id(1) * get_local_size(0) + get_local_id(0);
  shared[own] = get_global_id(1) * width + get_global_id(0);
  out[shared[own]] = shared[own] + 1;
}";

fn place(queue: &Queue) -> Result<Kernel> {
    Program::builder(SOURCE).build(queue.device())?.kernel("place")
}

#[test]
fn a_kernel_runs_over_a_fitted_range_with_an_offset() -> Result<()> {
    let queue = queue();
    let kernel = place(&queue)?;
    let range = NdRange::new((10, 6))?.with_offset((0, 1))?;
    let range = range.with_local(range.global().to_local_work_size(&kernel.limits()))?;
    let mut out = queue.zeroed::<u32>(70)?;
    let args = [Arg::buffer_mut(&mut out), Arg::value(10u32), Arg::local::<u32>(60)];
    // SAFETY: seven rows of ten fit in the buffer, and no group has more than 60 items.
    unsafe { kernel.launch(&queue, &range, &args)? };
    let event = queue.event()?;
    event.wait()?;
    assert!(event.is_complete()?);
    assert_eq!(out.to_vec()?, (1..=70).map(|i| if i > 10 { i } else { 0 }).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn wrong_launches_are_named() -> Result<()> {
    let (queue, other) = (queue(), queue());
    let (kernel, range) = (place(&queue)?, NdRange::new(1)?);
    let (mut ours, mut theirs) = (queue.zeroed::<u32>(1)?, other.zeroed::<u32>(1)?);
    let launch = |buffer, width| {
        // SAFETY: each of these launches is refused before it starts.
        unsafe {
            kernel.launch(&queue, &range, &[Arg::buffer_mut(buffer), width, Arg::local::<u32>(1)])
        }
    };
    assert_refused(launch(&mut theirs, Arg::value(1u32)), "different queues");
    assert_refused(launch(&mut ours, Arg::value(1u8)), "place refuses argument 1");
    // SAFETY: as above.
    assert_refused(unsafe { kernel.launch(&queue, &range, &[]) }, "takes 3 arguments, but 0");
    assert_refused(kernel.program().kernel("plaice"), "it has: place");
    Ok(())
}

#[test]
fn a_build_error_shows_the_file_and_the_line() {
    let device = queue().device();
    let source = "kernel void broken(global int *out) {\n  out[0] = missing + 1;\n}";
    let outcome = Program::builder(source).name("mine.cl").build(device);
    assert_refused(outcome.clone(), "mine.cl:2");
    assert_refused(outcome, "out[0] = missing + 1;");
    assert_refused(Program::builder(SOURCE).option("-D A=\0").build(device), "NUL");
}

#[test]
fn ranges_are_fitted_to_the_kernel() -> Result<()> {
    let queue = queue();
    let free = place(&queue)?;
    let exact = free.range((1009, 6))?;
    assert_eq!(exact.global(), (1009, 6).into());
    assert!(exact.local().unwrap().linear()? <= free.limits().per_group());
    let padded = free.padded_range(100_003)?;
    assert!(padded.global().width() > 100_003 && padded.local().unwrap().width() > 1);

    let source = "kernel __attribute__((reqd_work_group_size(4, 2, 1))) void count(global int *n) {
                    atomic_inc(n);
                  }";
    let fixed = Program::builder(source).build(queue.device())?.kernel("count")?;
    assert_eq!(fixed.range((8, 8))?.local(), Some((4, 2).into()));
    assert_refused(fixed.range((9, 8)), "9");
    assert_refused(fixed.range(8), "too few dimensions");
    assert!(fixed.padded_range((usize::MAX, 1)).is_err());
    let mut count = queue.zeroed::<i32>(1)?;
    // SAFETY: the work-items add to the one element atomically.
    unsafe { fixed.launch(&queue, &fixed.padded_range((9, 3))?, &[Arg::buffer_mut(&mut count)])? };
    assert_eq!(count.read_at(0)?, 12 * 4);
    Ok(())
}

/// PoCL 3.1 loads a kernel anew for each wider grid. Launches that are still running then release
/// the new copy in place of their own, and it aborts.
#[test]
fn several_contexts_run_one_kernel_at_once() -> Result<()> {
    if !is_child() {
        let mut again = child("kernels::several_contexts_run_one_kernel_at_once");
        again.env("POCL_WORK_GROUP_SPECIALIZATION", "1").env("POCL_MAX_PTHREAD_COUNT", "3");
        assert!(printed(&mut again).contains("1 passed"));
        return Ok(());
    }
    let source = "kernel void count(global volatile uint *out, uint turns) {
        for (uint turn = 0; turn < turns && get_global_id(0) == 0; turn++) ++*out;
    }";
    let device = queue().device();
    let long: u32 = if device.quirks().aborts_on_parallel_queues { 1 << 30 } else { 9 };
    let prepare = |(width, turns)| {
        let queue = Queue::new(device.restricted(&[], usize::MAX, usize::MAX))?;
        let kernel = Program::builder(source).build(queue.device())?.kernel("count")?;
        Ok((kernel, NdRange::new(width)?.with_local(1)?, queue.zeroed::<u32>(1)?, turns))
    };
    let launches = [(1, long), (1, long), (2, 1)].map(prepare);
    let mut launches = launches.into_iter().collect::<Result<Vec<_>>>()?;
    for (kernel, range, out, turns) in &mut launches {
        let queue = out.queue().clone();
        // SAFETY: only the first work-item touches the one element.
        unsafe { kernel.launch(&queue, range, &[Arg::buffer_mut(out), Arg::value(*turns)])? };
        queue.flush()?;
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    for (_, _, out, turns) in launches {
        assert_eq!(out.to_vec()?, [turns]);
    }
    Ok(())
}

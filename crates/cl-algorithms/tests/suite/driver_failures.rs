//! Each driver call fails in turn. The outcome is an error that names the call, or a right result.
//! Nothing leaks, and the next call works.

use crate::detours::{cramped, out_of_core};
use crate::sort_by::{assert_drawn_from, by_bits};
use crate::support::*;
use crate::tour::{SHORT_TOUR, whole_tour};
use cl_algorithms::prelude::*;
use cl_algorithms::{Arg, Device, Error, Program, Result};
use cl_core::internal::Staging;
use cl_core::test_hooks::{intercept, live_handles};
use cl_core::{ChannelOrder, ChannelType, ImageFormat, Rect};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

const OUT_OF_RESOURCES: i32 = -5;

static CALLS: AtomicUsize = AtomicUsize::new(0);
static FAILING: AtomicUsize = AtomicUsize::new(0);
/// Whether all later calls fail too, so that trying again and cleaning up do.
static LASTING: AtomicBool = AtomicBool::new(false);
static SETS_ARGUMENTS: AtomicBool = AtomicBool::new(false);

fn fail(name: &str) -> Option<i32> {
    // One of a launch's dozens of arguments stands for all.
    if SETS_ARGUMENTS.swap(name == "clSetKernelArg", SeqCst) && name == "clSetKernelArg" {
        return None;
    }
    let (call, failing) = (CALLS.fetch_add(1, SeqCst), FAILING.load(SeqCst));
    (call == failing || call > failing && LASTING.load(SeqCst)).then_some(OUT_OF_RESOURCES)
}

/// `work` checks its own results. It gets a new queue, which is dropped before handles are counted.
fn fail_each_call(name: &str, work: impl Fn(&Queue) -> Result<()>) {
    fail_each_call_on_paths(name, 0, work);
}

/// A random seed may lead `work` to programs that no run built before, and the cache keeps those.
/// `new_paths` is how often it may.
fn fail_each_call_on_paths(name: &str, mut new_paths: usize, work: impl Fn(&Queue) -> Result<()>) {
    let new_queue = || shared_out_strategies().pop().unwrap();
    // Single-pass launches leave a table with the queue, whose size follows their tiles. Where
    // those follow a random sample, it may take the next power of two.
    let kept = |queue: Queue| work(&queue).map(|()| queue.memory().in_use().max(8 << 10));
    let kept = kept(new_queue()).unwrap();
    assert!(kept <= 128 << 10, "{name} keeps {kept} bytes");
    let mut errors = 0;
    let mut keeps_no_handle = |failing, lasting| {
        println!("{name}: call {failing} fails, lasting: {lasting}");
        let handles = live_handles();
        let queue = new_queue();
        CALLS.store(0, SeqCst);
        FAILING.store(failing, SeqCst);
        LASTING.store(lasting, SeqCst);
        intercept(Some(fail));
        let outcome = work(&queue);
        intercept(None);
        match outcome {
            Ok(()) => {}
            Err(Error::Driver { call, status, .. }) => {
                assert!(call.starts_with("cl") && status.code() == OUT_OF_RESOURCES);
                errors += 1;
            }
            Err(other) => panic!("{other}"),
        }
        work(&queue).unwrap();
        assert!(queue.memory().in_use() <= 2 * kept, "{:?}", queue.memory());
        drop(queue);
        live_handles() == handles
    };
    for lasting in [false, true] {
        // A simulator would take minutes over each of a long work's hundreds of calls.
        for failing in (0..32).chain((32..).step_by(if scale() == Scale::Tiny { 23 } else { 1 })) {
            // A path is new only once, while a leak comes back.
            while !keeps_no_handle(failing, lasting) {
                new_paths = new_paths.checked_sub(1).expect("handles leak");
            }
            if CALLS.load(SeqCst) <= failing {
                break;
            }
        }
    }
    assert!(errors > 0);
}

/// Several tiles, but few enough to be run hundreds of times.
fn values() -> Vec<u32> {
    Random(1).values(if scale() == Scale::Tiny { 9 } else { 700 })
}

#[test]
fn in_transfers() {
    alone(|| {
        let values = values();
        fail_each_call("plain", |queue| {
            let other = Queue::new(queue.device())?;
            let mut buffer = queue.upload_vec(values.clone())?.copy_to(&other)?;
            buffer.with_mapped_mut(.., <[_]>::reverse)?;
            let (whole, mut host) = (Rect::whole([values.len()]), values.clone());
            buffer.read_rect(whole, &mut host, whole)?;
            assert!(queue.upload_vec(host)?.into_vec()?.iter().eq(values.iter().rev()));
            Ok(())
        });
        fail_each_call("staged", |queue| {
            let slot_bytes = size_of_val(&values[..]) / 3;
            queue.set_staging(Staging { slot_bytes, bytes_per_thread: 1, most_threads: 2 });
            queue.upload(&values)?.to_vec().map(|found| assert_same(&found, &values))
        });
        fail_each_call("asynchronous", |queue| {
            let mut buffer = queue.zeroed(values.len())?;
            let upload = buffer.write_async(values.clone()).map_err(|failure| {
                let error = failure.error().clone();
                assert_same(&failure.into_host(), &values);
                error
            })?;
            let host = pollster::block_on(buffer.read_async(queue.pinned(values.len())?)?)?;
            assert_same(&host, &upload.wait()?);
            Ok(())
        });
        fail_each_call("image", |queue| {
            let format = ImageFormat::new(ChannelOrder::Rgba, ChannelType::U8);
            let texels = queue.upload_image(format, [1, 1], &[[7u8; 4]])?.to_vec()?;
            assert_eq!(texels, [[7; 4]]);
            Ok(())
        });
    });
}

#[test]
fn in_algorithms() {
    alone(|| {
        for (name, stop) in &SHORT_TOUR[..3] {
            fail_each_call(name, |queue| stop(queue, &values()));
        }
    });
}

#[test]
#[ignore = "slow"]
fn in_every_algorithm() {
    alone(|| {
        // A simulator takes too long over thousands of runs.
        let tour = if scale() == Scale::Tiny { SHORT_TOUR.to_vec() } else { whole_tour() };
        for (name, stop) in tour {
            fail_each_call(name, |queue| stop(queue, &values()));
        }
    });
}

#[test]
#[ignore = "slow"]
fn in_sorts_that_lose_or_invent_nothing() {
    alone(|| {
        let (values, mut sorted) = (values(), values());
        sorted.sort();
        fail_each_call("in place", |queue| {
            let mut keys = queue.upload(&values)?;
            let outcome = keys.sort();
            intercept(None);
            let mut left = keys.to_vec()?;
            assert_drawn_from(&left, values.clone());
            if let Err(Error::Driver { call: "clCreateBuffer", .. }) = outcome {
                left.sort();
                assert_same(&left, &sorted);
            }
            outcome.map(|()| assert_same(&left, &sorted))
        });
        fail_each_call("out of core", |queue| {
            let (mut keys, devices) =
                (values.clone(), OutOfCore::new(std::slice::from_ref(queue))?);
            queue.set_memory_limit(queue.memory().in_use() + (36 << 10));
            let outcome = devices.sort(&mut keys);
            assert!(outcome.is_err() || keys == sorted);
            keys.sort();
            assert_same(&keys, &sorted);
            outcome
        });
    });
}

#[test]
#[ignore = "slow"]
fn in_groups_that_take_several_chunks() {
    let values = values();
    let work = |queue: &Queue| out_of_core(cramped(queue, 16 * values.len() + 200), &values);
    alone(|| fail_each_call("out of core", work));
}

/// The tour's input is too short for these to draw one. A simulator takes too long over more.
#[test]
#[ignore = "slow"]
fn in_calls_that_go_by_a_sample() {
    alone(|| {
        let len: u32 = if scale() == Scale::Tiny { 16 } else { 1 << 18 };
        let (compare, groups) = (by_bits(u32::MAX, 0), len.div_ceil(64));
        let (each, new_paths) = (len / groups, 3);
        // An odd factor only reorders the numbers below a power of two.
        let shuffled = cl!(|i: u32| i * 40_503 & (len - 1));
        fail_each_call_on_paths("selection", new_paths, |queue| {
            let mut keys = queue.range(0..len).map(shuffled).collect()?;
            assert_eq!(keys.iter().top_k_by(2, compare)?.to_vec()?, [len - 1, len - 2]);
            keys.select_nth_unstable_by(9, compare).map(|found| assert_eq!(found, 9))
        });
        fail_each_call_on_paths("groups", new_paths, |queue| {
            let (_, counts) = queue.range(0..len).map(shuffled).map(cl!(|x| x / each)).counts()?;
            counts.to_vec().map(|found| assert_same(&found, &vec![each as usize; groups as usize]))
        });
        fail_each_call_on_paths("map", new_paths, |queue| {
            let map = queue.range(0..len).map(cl!(|x| (x & (groups - 1), x))).collect_map()?;
            let lasts =
                queue.range(0..groups).filter(cl!(|x| map.get(&x) == Some(len - groups + x)));
            lasts.count().map(|found| assert_eq!(found, groups as usize))
        });
    });
}

/// New memory is poisoned, so a length that passes what was written shows.
#[test]
#[ignore = "slow"]
fn in_a_bounded_that_invents_nothing() {
    alone(|| {
        let values = values();
        fail_each_call("bounded", |queue| {
            let (buffer, mut odd) = (queue.upload(&values)?, queue.bounded(values.len())?);
            let outcome = queue.batch(|| {
                odd.assign(buffer.slice(..5).iter())?;
                odd.assign(buffer.iter().filter(cl!(|x| x % 2 == 1)))?;
                odd.sort()?;
                odd.dedup()
            });
            intercept(None);
            assert_drawn_from(&odd.to_vec()?, values.clone());
            outcome
        });
    });
}

/// The program is compiled each time, or else loaded from the disk cache.
fn fail_a_build(compiled: bool) {
    fail_each_call("build", |queue| {
        let builder = Program::builder("kernel void seven(global int *out) { *out = 7; }");
        let builder = if compiled { builder.uncached() } else { builder };
        let (kernel, mut out) = (builder.build(queue.device())?.kernel("seven")?, queue.zeroed(1)?);
        // SAFETY: one work-item writes the one element.
        unsafe { kernel.launch(queue, &kernel.range(1)?, &[Arg::buffer_mut(&mut out)])? };
        out.to_vec().map(|found: Vec<i32>| assert_eq!(found, [7]))
    });
}

#[test]
#[ignore = "slow"]
fn in_builds() {
    alone(|| [false, true].into_iter().for_each(fail_a_build));
}

#[test]
fn in_the_search_for_devices() {
    alone(|| {
        LASTING.store(true, SeqCst);
        intercept(Some(fail));
        assert!(matches!(Device::all(), Err(Error::Driver { call: "clGetPlatformIDs", .. })));
        intercept(None);
        let device = Device::best().unwrap();
        intercept(Some(fail));
        assert!(matches!(Queue::new(device), Err(Error::Driver { .. })));
        intercept(None);
        assert_eq!(Queue::new(device).unwrap().upload(&[7]).unwrap().to_vec().unwrap(), [7]);
    });
}

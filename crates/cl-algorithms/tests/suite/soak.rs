//! Threads that share queues and buffers, and memory over a long run.

use crate::detours::{cramped, out_of_core};
use crate::support::*;
use crate::tour::{SHORT_TOUR, Stop, whole_tour};
use cl_algorithms::Result;
use cl_algorithms::internal::Engine;
use cl_algorithms::prelude::*;
use cl_core::internal::Staging;
use cl_core::test_hooks::{intercept, live_handles};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const THREADS: usize = 8;

static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// One thread's random work on `queue`, and on a buffer that all threads read.
fn work(
    tour: &[(&str, Stop)],
    queue: &Queue,
    (shared, model): (&Buffer<u32>, &[u32]),
    random: &mut Random,
) -> Result<()> {
    let len = random.below(model.len()) >> random.below(10);
    let start = random.below(model.len() - len);
    let (part, expected) = (shared.slice(start..start + len), &model[start..start + len]);
    match random.below(12) {
        0 => assert_same(&part.copy_to(queue)?.into_vec()?, expected),
        1 => shared.with_mapped(start..start + len, |found| assert_same(found, expected))?,
        2 => assert_same(&pollster::block_on(part.read_async(queue.pinned(len)?)?)?, expected),
        3 => assert_eq!(part.iter().sum()?, expected.iter().fold(0, |a, b| b.wrapping_add(a))),
        4 => assert_same(&queue.upload_vec(expected.to_vec())?.into_vec()?, expected),
        5 => queue.trim_pool(),
        6..9 => tour[random.below(tour.len())].1(queue, expected)?,
        _ => tour[random.below(tour.len())].1(queue, &random.skewed(len))?,
    }
    Ok(())
}

/// The first half of the threads share `queue`, and each of the others makes a queue of its own.
fn round(tour: &[(&str, Stop)], queue: &Queue, steps: usize) -> Result<()> {
    let model = Random(0).values(many_tiles().min(200_000) / 2);
    let shared = queue.upload(&model)?;
    let thread = |number: usize| {
        let own = if number < THREADS / 2 { queue.clone() } else { queue_with(queue.strategy()?) };
        let mut random = Random(number as u64);
        (0..steps).try_for_each(|_| work(tour, &own, (&shared, &model), &mut random))
    };
    // Oclgrind is not thread-safe.
    if queue.device().quirks().not_thread_safe {
        return (0..THREADS).try_for_each(thread);
    }
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|n| scope.spawn(move || thread(n))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn threads_share_a_queue_and_a_buffer() -> Result<()> {
    let steps = if scale() == Scale::Tiny { 2 } else { 25 };
    shared_out_strategies().iter().try_for_each(|queue| round(&SHORT_TOUR[..3], queue, steps))
}

/// The bytes of the process, which on a CPU runtime are the device's too. Other systems give 0.
fn resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    line.map_or(0, |kibibytes| kibibytes.trim().parse::<usize>().unwrap() << 10)
}

/// The rounds repeat their work, so a leak grows in each. The first builds the programs, but for a
/// few that only some random sample or seed leads to.
#[test]
#[ignore = "slow"]
fn memory_stays_flat() {
    alone(|| {
        let (steps, rounds) = [(8, 4), (50, 5), (100, 6)][scale() as usize];
        for queue in shared_out_strategies() {
            let after_a_round = |_| {
                round(&whole_tour(), &queue, steps).unwrap();
                queue.finish().unwrap();
                queue.trim_pool();
                [
                    live_handles(),
                    queue.memory().in_use(),
                    HEAP_BYTES.load(Relaxed),
                    resident_bytes(),
                ]
            };
            let levels: Vec<_> = (0..rounds).map(after_a_round).collect();
            println!("{}: handles, device, heap, resident: {levels:?}", describe(&queue));
            let (early, late) = (levels[1], levels[rounds - 1]);
            assert!(levels.windows(2).any(|pair| pair[0][..2] == pair[1][..2]));
            assert!(late[0] <= early[0] + 16);
            assert!(late[2] <= early[2] + (16 << 10));
            // A driver's compiler keeps tens of megabytes after a round that builds a program.
            let quiet = levels[1..].windows(2).filter(|pair| pair[0][0] == pair[1][0]);
            let growth: isize = quiet.map(|pair| pair[1][3] as isize - pair[0][3] as isize).sum();
            assert!(growth <= 48 << 20);
            let builds = levels[1..].windows(2).filter(|pair| pair[0][0] < pair[1][0]).count();
            assert!(late[3] <= early[3] + ((48 + 64 * builds) << 20));
        }
    });
}

static DRIVER_CALLS: AtomicUsize = AtomicUsize::new(0);

fn count_driver_calls(work: impl FnOnce() -> Result<()>) -> usize {
    DRIVER_CALLS.store(0, Relaxed);
    intercept(Some(|_| (DRIVER_CALLS.fetch_add(1, Relaxed), None).1));
    work().unwrap();
    DRIVER_CALLS.load(Relaxed)
}

#[test]
#[ignore = "slow"]
fn ten_times_the_input_takes_ten_times_the_memory_and_few_more_calls() {
    alone(|| {
        let (queue, len) = (queue(), many_tiles().min(1_000_003) / 4);
        // A staged transfer makes some calls for each piece, which would hide those of a short call.
        queue.set_staging(Staging { most_threads: 0, ..Staging::default_for(queue.device()) });
        // A short tiled sort is one launch, and a long one has some for each digit.
        let digits = 8 / queue.policy(Engine::SortKeys).unwrap().digit_bits as usize;
        // Lines of many tiles are merged between two copies, where shorter ones need one or none.
        let is_tiled = queue.strategy().unwrap() != Strategy::Cpu;
        let (calls, bytes) = if is_tiled { (11 * digits, 14) } else { (5, 11) };
        let mut steep = Vec::new();
        for (name, stop) in whole_tour() {
            let [small, large] = [len, 10 * len].map(|len| {
                let values = Random(2).values(len);
                stop(&queue, &values).unwrap();
                queue.reset_peak_memory();
                (count_driver_calls(|| stop(&queue, &values)), queue.memory().peak())
            });
            println!("{name}: (driver calls, bytes) go from {small:?} to {large:?}");
            if large.0 > calls * small.0 || large.1 > bytes * small.1 {
                steep.push(name);
            }
        }
        assert!(steep.is_empty(), "{steep:?}");

        let [small, large] = [len, 10 * len].map(|rows| {
            let values = Random(3).values(rows);
            count_driver_calls(|| out_of_core(cramped(&queue, 16 * len), &values))
        });
        // A simulator's chunks are so short that the long input needs more rounds to merge them.
        let calls = if scale() == Scale::Tiny { 22 } else { 11 };
        println!("groups out of core: driver calls go from {small} to {large}");
        assert!(large <= calls * small);

        queue.set_memory_limit(queue.memory().in_use() + (32 << 10) + len);
        let devices = OutOfCore::new(std::slice::from_ref(&queue)).unwrap();
        let [small, large] = [len, 10 * len].map(|len| {
            let mut values = Random(3).values::<u32>(len);
            let calls = count_driver_calls(|| devices.sort(&mut values));
            assert!(values.is_sorted());
            calls
        });
        assert!(large <= 11 * small, "out of core, {small} calls grow to {large}");
    });
}

//! The pool under a limit and under pressure.

use crate::support::*;
use cl_core::internal::Staging;
use cl_core::{Queue, Result};

#[test]
fn a_memory_limit_holds_and_the_pool_gives_way() -> Result<()> {
    let queue = queue();
    assert_eq!(queue.memory().limit() as u64, queue.device().global_memory());
    queue.set_pool_limit(usize::MAX);
    queue.set_memory_limit(100_001);
    drop(queue.zeroed::<u8>(60_000)?);
    assert!(queue.memory().pooled() >= 60_000);

    let all = queue.zeroed::<u8>(100_001)?;
    assert_eq!((queue.memory().in_use(), queue.memory().pooled()), (100_001, 0));
    assert_refused(queue.zeroed::<u8>(1), "100001 of the 100001");

    queue.set_memory_limit(1000);
    assert_eq!(all.read_at(100_000)?, 0);
    drop(all);
    assert_eq!((queue.memory().pooled(), queue.memory().peak()), (0, 100_001));
    assert_eq!(queue.upload(&[1u8; 1000])?.read_at(999)?, 1);
    Ok(())
}

#[test]
fn an_idle_queue_gives_way_to_a_busy_one() -> Result<()> {
    let device = queue().device().with_memory(100 << 10, 100 << 10);
    let (idle, busy) = (Queue::new(device)?, Queue::new(device)?);
    idle.set_pool_limit(usize::MAX);
    drop(idle.zeroed::<u8>(30 << 10)?);
    let _small = busy.zeroed::<u8>(10 << 10)?;
    assert_eq!(idle.memory().pooled(), 30 << 10);
    let _large = busy.zeroed::<u8>(70 << 10)?;
    assert_eq!(idle.memory().pooled(), 0);
    assert_refused(busy.zeroed::<u8>(30 << 10), "no room");
    Ok(())
}

#[test]
fn no_setting_lifts_the_limits_of_the_device() -> Result<()> {
    let real = queue().device();
    let device = real.with_memory(u64::MAX, u64::MAX);
    assert_eq!(device.global_memory(), real.global_memory());
    let queue = Queue::new(device)?;
    assert_refused(queue.zeroed::<u8>(real.max_allocation() as usize + 1), "too large");
    queue.set_staging(Staging {
        slot_bytes: usize::MAX / 2 + 2,
        bytes_per_thread: 1,
        most_threads: 1,
    });
    assert_refused(queue.upload(&[1u8; 9]), "too large");
    Ok(())
}

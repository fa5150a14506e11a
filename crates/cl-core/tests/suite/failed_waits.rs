//! Memory under a copy that cannot be waited for stays out of everyone's reach.

use crate::support::*;
use cl_core::internal::Staging;
use cl_core::test_hooks::{intercept, live_handles};
use cl_core::{Queue, Result};

const OUT_OF_RESOURCES: i32 = -5;

/// Failing calls would disturb the other tests, so `test` runs in a process of its own.
fn alone(name: &str, test: fn() -> Result<()>) {
    if is_child() {
        return test().unwrap();
    }
    assert!(printed(&mut child(&format!("failed_waits::{name}"))).contains("1 passed"));
}

fn with_failing_waits<R>(work: impl FnOnce() -> R) -> R {
    intercept(Some(|call| {
        let waits = ["clFinish", "clWaitForEvents"];
        waits.contains(&call).then_some(OUT_OF_RESOURCES)
    }));
    let outcome = work();
    intercept(None);
    outcome
}

#[test]
fn a_transfer_gives_back_other_memory() {
    alone("a_transfer_gives_back_other_memory", || {
        let queue = queue();
        let mut buffer = queue.zeroed::<u32>(1000)?;
        let (source, target) = (vec![2; 1000], vec![3; 1000]);
        let addresses = [source.as_ptr(), target.as_ptr()];
        slow_fill(&mut buffer)?;
        let (upload, download) = (buffer.write_async(source)?, buffer.read_async(target)?);
        let mut hosts =
            with_failing_waits(|| [upload, download].map(|t| t.wait().unwrap_err().into_host()));
        assert_eq!(hosts, [[2; 1000], [0; 1000]]);
        assert!(hosts.iter().all(|host| !addresses.contains(&host.as_ptr())));
        hosts.iter_mut().for_each(|host| host.fill(9));
        assert_eq!(buffer.to_vec()?, [2; 1000]);
        assert_eq!(hosts, [[9; 1000]; 2]);
        Ok(())
    });
}

#[test]
fn pinned_memory_is_kept_until_the_queue_is_idle() {
    alone("pinned_memory_is_kept_until_the_queue_is_idle", || {
        let queue = queue();
        let buffer = queue.upload(&[1u32; 1000])?;
        let handles = live_handles();
        let download = buffer.read_async(queue.pinned(1000)?)?;
        with_failing_waits(|| {
            assert_eq!(download.wait().unwrap_err().into_host()[..], [0; 1000]);
            assert!(queue.finish().is_err());
        });
        assert!(live_handles() > handles);
        queue.finish()?;
        assert_eq!(live_handles(), handles);
        Ok(())
    });
}

#[test]
fn a_buffer_that_another_queue_may_still_read_is_not_reused() {
    alone("a_buffer_that_another_queue_may_still_read_is_not_reused", || {
        let (queue, other) = (queue(), queue());
        queue.set_pool_limit(usize::MAX);
        let values = vec![1u32; 1000];
        let address = values.as_ptr();
        let (pooled, lent) = (queue.upload(&values)?, queue.upload_vec(values)?);
        for source in [&pooled, &lent] {
            // The first barrier, which holds back the copy, is let through.
            intercept(Some(|call| {
                static BARRIERS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
                let mut barriers = BARRIERS.lock().unwrap();
                *barriers += u32::from(call == "clEnqueueBarrierWithWaitList");
                let is_second =
                    call == "clEnqueueBarrierWithWaitList" && barriers.is_multiple_of(2);
                (is_second || call == "clFinish").then_some(OUT_OF_RESOURCES)
            }));
            assert!(source.copy_to(&other).is_err());
            intercept(None);
        }
        drop(pooled);
        assert_eq!(queue.memory().pooled(), 0);
        // A device with memory of its own freed the vector at once, so its address may come again.
        let copy = lent.into_vec()?;
        assert!(
            copy == [1; 1000] && (copy.as_ptr() != address || queue.memory().allocations() > 1)
        );
        Ok(())
    });
}

#[test]
fn a_staged_upload_cannot_reach_the_next_owner_of_its_memory() {
    alone("a_staged_upload_cannot_reach_the_next_owner_of_its_memory", || {
        for device in ways_to_stage() {
            let queue = Queue::new(device)?;
            queue.set_pool_limit(usize::MAX);
            queue.set_staging(Staging { slot_bytes: 256, bytes_per_thread: 1, most_threads: 2 });
            let in_queue = !device.quirks().shares_buffers_among_queues;
            intercept(Some(match in_queue {
                true => |call| {
                    ["clFinish", "clWaitForEvents"].contains(&call).then_some(OUT_OF_RESOURCES)
                },
                false => |call| (call == "clFinish").then_some(OUT_OF_RESOURCES),
            }));
            assert!(queue.upload(&[1u32; 1000]).is_err());
            intercept(None);
            // Only copies in the queue itself come before the work of the next owner.
            assert_eq!(queue.memory().pooled() > 0, in_queue);
            assert_eq!(queue.zeroed::<u32>(1000)?.to_vec()?, [0; 1000]);
        }
        Ok(())
    });
}

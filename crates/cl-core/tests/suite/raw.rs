//! Sharing contexts, queues, memory and events with `opencl3`.

use crate::support::*;
use cl_core::{Buffer, Device, Event, Queue};
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::memory::{self, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR, ClMem};
use std::ptr::null_mut;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn foreign(properties: u64) -> opencl3::Result<(Context, CommandQueue)> {
    let context = Context::from_device(&queue().device().as_raw().into())?;
    #[allow(deprecated, reason = "its successor needs OpenCL 2.0")]
    let commands = CommandQueue::create_default(&context, properties)?;
    Ok((context, commands))
}

fn words(context: &Context, flags: u64, len: usize) -> opencl3::Result<memory::Buffer<u32>> {
    // SAFETY: there is no host pointer.
    unsafe { memory::Buffer::create(context, flags, len, null_mut()) }
}

#[test]
fn adopted_handles_are_retained_released_and_never_pooled() -> Outcome {
    let (context, commands) = foreign(0)?;
    let mut theirs = words(&context, CL_MEM_READ_WRITE, 128)?;
    // SAFETY: the handles are live, the write blocks, and one in-order queue does all the work.
    let (queue, again, mut ours) = unsafe {
        commands.enqueue_write_buffer(&mut theirs, 1, 0, &[7; 128], &[])?;
        let queue = Queue::from_raw(commands.get())?;
        let ours = Buffer::<u32>::from_raw(&queue, theirs.get(), 128)?;
        (queue, Queue::from_raw(commands.get())?, ours)
    };
    assert_eq!((queue.as_raw(), ours.as_raw()), (commands.get(), theirs.get()));
    assert_eq!((queue.device(), queue.device().raw_context()?), (again.device(), context.get()));
    assert_ne!(queue.device(), Device::best()?);
    drop((commands, context));

    ours.slice_mut(..2).write(&[1, 2])?;
    assert_eq!(ours.copy_to(&crate::support::queue())?.slice(..3).to_vec()?, [1, 2, 7]);
    queue.finish()?;
    let held = theirs.reference_count()?;
    drop(ours);
    assert_eq!(theirs.reference_count()?, held - 1);
    assert_eq!((queue.memory().in_use(), queue.memory().pooled()), (0, 0));
    assert_ne!(queue.zeroed::<u32>(128)?.as_raw(), theirs.get());
    Ok(())
}

#[test]
fn our_own_handles_come_back_as_the_same_device() -> Outcome {
    let queue = queue();
    // SAFETY: the handle is live.
    assert_eq!(unsafe { Queue::from_raw(queue.as_raw())? }.device(), queue.device());
    Ok(())
}

#[test]
fn unfit_handles_are_refused() -> Outcome {
    let (context, commands) = foreign(0)?;
    let (plain, constant) =
        (words(&context, CL_MEM_READ_WRITE, 4)?, words(&context, CL_MEM_READ_ONLY, 4)?);
    let mut host = [0u32; 8];
    let (ours, odd) = (queue(), host.as_mut_ptr().wrapping_byte_add(1).cast());
    // SAFETY: each handle is live or null, and no call gets as far as to use the memory.
    unsafe {
        let queue = Queue::from_raw(commands.get())?;
        let adopt = |memory, len| Buffer::<u32>::from_raw(&queue, memory, len);
        assert_refused(adopt(plain.get(), 5), "16 bytes do not hold 5 elements");
        assert_refused(adopt(plain.get(), usize::MAX), "do not hold");
        assert_refused(adopt(constant.get(), 4), "CL_MEM_READ_WRITE");
        assert_refused(adopt(null_mut(), 0), "null");
        assert_refused(adopt(ours.zeroed::<u32>(1)?.as_raw(), 1), "another context");
        let misaligned = memory::Buffer::<u32>::create(&context, CL_MEM_USE_HOST_PTR, 4, odd)?;
        assert_refused(adopt(misaligned.get(), 4), "not a multiple of 4");
        assert_refused(Queue::from_raw(null_mut()), "null");
        assert_refused(Device::from_raw(context.get(), null_mut()), "not a device of the context");
        assert_refused(Event::from_raw(queue.device(), ours.event()?.as_raw()), "another context");
    }
    Ok(())
}

#[test]
fn an_out_of_order_queue_is_refused_and_can_be_ordered_by_events() -> Outcome {
    let (context, commands) = foreign(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
    let len = 1 << 20;
    let mut theirs = words(&context, CL_MEM_READ_WRITE, 2 * len)?;
    let mut found = vec![0; len];
    // SAFETY: the handles are live, events order each use of the memory, and the read blocks.
    unsafe {
        assert_refused(Queue::from_raw(commands.get()), "out of order");
        let queue = Queue::new(Device::from_raw(context.get(), context.default_device())?)?;
        let filled = commands.enqueue_fill_buffer(&mut theirs, &[9], 0, 4 * len, &[])?;
        queue.wait_for(&Event::from_raw(queue.device(), filled.get())?)?;
        let mut ours = Buffer::<u32>::from_raw(&queue, theirs.get(), 2 * len)?;
        let (front, mut back) = ours.split_at_mut(len);
        back.copy_from(&front)?;
        let copied = queue.event()?;
        commands.enqueue_read_buffer(&theirs, 1, 4 * len, &mut found, &[copied.as_raw()])?;
    }
    assert!(found.iter().all(|word| *word == 9));
    Ok(())
}

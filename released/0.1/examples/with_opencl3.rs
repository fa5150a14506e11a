//! An ordinary `opencl3` program that calls clkit for one step: to sort its own buffer, in place,
//! between two of its own kernels. It runs on an in-order queue, and then on an out-of-order one.
//!
//! `cargo run --release --example with_opencl3 [KEYS]`

use cl_algorithms::Sort;
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_event};
use std::error::Error;
use std::ptr::null_mut;

const SOURCE: &str = "
kernel void scramble(global uint *keys) {
  const uint i = get_global_id(0);
  keys[i] = i * i * 2654435761u;
}

kernel void find_gaps(global const uint *keys, global uint *gaps) {
  const size_t i = get_global_id(0);
  gaps[i] = keys[i] - (i > 0 ? keys[i - 1] : 0);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let len = std::env::args().nth(1).map_or(Ok(1 << 20), |text| text.parse());
    let device = Device::new(cl_algorithms::Device::best()?.as_raw());
    run(device, len.map_err(|error| format!("bad number of keys: {error}"))?)
}

pub(crate) fn run(device: Device, len: u32) -> Result<(), Box<dyn Error>> {
    if len == 0 {
        return Err("OpenCL has no empty buffers".into());
    }
    let mut sorted =
        Vec::from_iter((0..len).map(|i| i.wrapping_mul(i).wrapping_mul(2_654_435_761)));
    sorted.sort_unstable();
    let expected = Vec::from_iter(sorted.iter().zip([0].iter().chain(&sorted)).map(|(a, b)| a - b));

    let (context, len) = (Context::from_device(&device)?, len as usize);
    let program = Program::create_and_build_from_source(&context, SOURCE, "")?;
    let (scramble, find_gaps) =
        (Kernel::create(&program, "scramble")?, Kernel::create(&program, "find_gaps")?);
    #[allow(deprecated, reason = "its successor needs OpenCL 2.0")]
    for properties in
        [0, device.queue_on_host_properties()? & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE]
    {
        let queue = CommandQueue::create_default(&context, properties)?;
        let mut found = vec![0u32; len];
        // SAFETY: the kernels stay inside buffers of `len` keys, each command follows the one
        // before it by the queue's order or by an event, and the read blocks.
        unsafe {
            let keys = Buffer::<u32>::create(&context, CL_MEM_READ_WRITE, len, null_mut())?;
            let gaps = Buffer::<u32>::create(&context, CL_MEM_READ_WRITE, len, null_mut())?;
            let scrambled = ExecuteKernel::new(&scramble)
                .set_arg(&keys)
                .set_global_work_size(len)
                .enqueue_nd_range(&queue)?;

            let ours = match properties {
                0 => cl_algorithms::Queue::from_raw(queue.get())?,
                _ => queue_after(&context, scrambled.get())?,
            };
            cl_algorithms::Buffer::<u32>::from_raw(&ours, keys.get(), len)?.sort()?;
            let sorted = ours.event()?;

            let measured = ExecuteKernel::new(&find_gaps)
                .set_arg(&keys)
                .set_arg(&gaps)
                .set_global_work_size(len)
                .set_event_wait_list(&[sorted.as_raw()])
                .enqueue_nd_range(&queue)?;
            queue.enqueue_read_buffer(&gaps, CL_BLOCKING, 0, &mut found, &[measured.get()])?;
        }
        assert!(found == expected, "the host finds other gaps");
        let order = if properties == 0 { "in order" } else { "out of order" };
        println!(
            "{order}: the widest gap between {len} keys is {}",
            found.iter().max().unwrap_or(&0)
        );
    }
    Ok(())
}

/// clkit refuses an out-of-order queue, so it gets one of its own, whose work follows `event`.
///
/// # Safety
/// `event` is live, and so is its queue.
unsafe fn queue_after(
    context: &Context,
    event: cl_event,
) -> cl_algorithms::Result<cl_algorithms::Queue> {
    use cl_algorithms::{Device, Event, Queue};
    // SAFETY: the handles are live.
    unsafe {
        let queue = Queue::new(Device::from_raw(context.get(), context.default_device())?)?;
        queue.wait_for(&Event::from_raw(queue.device(), event)?)?;
        Ok(queue)
    }
}

//! The paths that clkit takes for drivers that are not at hand, on the one that is.

use crate::support::*;
use cl_core::internal::Quirks;
use cl_core::test_hooks::Model;
use cl_core::{Arg, Feature, ImageFormat, NdRange, Program, Queue, Result, Version};

#[test]
fn a_described_device_reaches_no_driver() {
    let device = Model::Rx7900.device();
    assert_refused(Queue::new(device), "only a description");
    assert_refused(Program::builder("kernel void k() {}").build(device), "only a description");
}

#[test]
fn fills_that_make_events_fill() -> Result<()> {
    let device = queue().device();
    // SAFETY: any driver can give a fill's event.
    let device =
        unsafe { device.with_quirks(Quirks { fills_need_events: true, ..device.quirks() }) };
    let queue = Queue::new(device)?;
    for len in [5, 4 << 20] {
        let mut buffer = queue.upload(&vec![1u8; len])?;
        buffer.slice_mut(len - 3..).zero()?;
        assert_eq!(buffer.slice(len - 4..).to_vec()?, [1, 0, 0, 0]);
    }
    assert_eq!(queue.zeroed_image::<u32, 2>(ImageFormat::of::<u32>(), [3, 2])?.to_vec()?, [0; 6]);
    Ok(())
}

#[test]
fn a_kernel_sees_a_null_buffer_as_null() -> Result<()> {
    let queue = queue();
    // A plain `*maybe` would crash a driver that `loads_in_idle_branches`.
    let source = "kernel void look(global const int *maybe, global int *out) {
        *out = maybe ? maybe[get_global_id(0)] : -1;
    }";
    let look = Program::builder(source).build(queue.device())?.kernel("look")?;
    let (five, mut out) = (queue.upload(&[5])?, queue.zeroed::<i32>(1)?);
    for (maybe, expected) in [(Arg::buffer(&five), 5), (Arg::null(), -1)] {
        // SAFETY: one work-item reads and writes one element.
        unsafe { look.launch(&queue, &NdRange::new(1)?, &[maybe, Arg::buffer_mut(&mut out)])? };
        assert_eq!(out.to_vec()?, [expected]);
    }
    Ok(())
}

#[test]
fn before_opencl_2_1_the_extension_answers_for_sub_groups() -> Result<()> {
    let device = queue().device();
    let [new, old] = [device, device.with_version(Version::new(2, 0))].map(|device| {
        let program = Program::builder("kernel void one(global int *out) { *out = 1; }");
        program.build(device)?.kernel("one")?.max_sub_group_size(64)
    });
    if device.supports(Feature::SubGroups) {
        assert_eq!(old?, new?);
    } else {
        assert_refused(old, "sub-group built-ins");
    }
    Ok(())
}

//! The smallest kernel for each fault of a compiler whose work-around costs something. With the
//! work-around it is right on every driver, and a driver on which it is wrong without has the quirk.

use crate::support::*;
use cl_algorithms::{Arg, Device, NdRange, Program, Queue, Result};
use cl_core::internal::Quirks;

/// Runs `body` in one group of 4 work-items, over the words 1 to 8.
fn run(device: Device, body: &str) -> Result<Vec<u32>> {
    let common = cl_kernels::algorithms::COMMON;
    let source =
        format!("{common}\n#define GROUP 4\nkernel void smallest(global uint *words) {{ {body} }}");
    let kernel = Program::builder(source).build(device)?.kernel("smallest")?;
    let queue = Queue::new(device)?;
    let mut words = queue.upload(&[1u32, 2, 3, 4, 5, 6, 7, 8])?;
    // SAFETY: each body stays within the 8 words.
    unsafe {
        kernel.launch(&queue, &NdRange::new(4)?.with_local(4)?, &[Arg::buffer_mut(&mut words)])?
    };
    words.to_vec()
}

fn check(quirk: fn(&mut Quirks) -> &mut bool, body: &str, expected: [u32; 8]) -> Result<()> {
    let device = queue().device();
    assert_eq!(run(device, body)?, expected);
    let mut quirks = device.quirks();
    let has_quirk = std::mem::take(quirk(&mut quirks));
    // SAFETY: these faults give wrong values, and touch no other memory.
    let is_right = run(unsafe { device.with_quirks(quirks) }, body)? == expected;
    println!("right without the work-around: {is_right}");
    assert!(is_right || has_quirk);
    Ok(())
}

#[test]
fn a_copy_of_a_struct_sees_the_write_before_it() -> Result<()> {
    let body = "if (get_local_id(0) > 0) return;
        struct Pair { uint a, b; } pair = {words[7], 70};
        ((global struct Pair *)words)[0] = pair;
        pair.b = 80;
        ((global struct Pair *)words)[1] = pair;";
    check(|quirks| &mut quirks.drops_copied_writes, body, [8, 70, 8, 80, 5, 6, 7, 8])
}

#[test]
fn a_value_loaded_before_a_barrier_outlives_a_store() -> Result<()> {
    let body = "local uint shared[4];
        SAVE_BARRIERS
        const uint id = get_local_id(0);
        shared[3 - id] = words[id];
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint loaded = shared[id];
        shared[id] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        words[id] = loaded + shared[3 - id];";
    check(|quirks| &mut quirks.miscompiles_barriers, body, [4, 3, 2, 1, 5, 6, 7, 8])
}

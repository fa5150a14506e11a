//! The smallest kernels that crash a driver's compiler. One that they crash must have the quirk.

use crate::support::*;
use cl_core::{Arg, ImageFormat, NdRange, Program, Result};

/// Runs a kernel that calls `helper` in a process of its own, and tells whether that gave the right result.
fn survives(test: &str, helper: &str) -> Result<bool> {
    if !is_child() {
        let output = child(&format!("compiler_crashes::{test}")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("running 1 test"), "{printed}");
        return Ok(output.status.success() && printed.contains("found 7"));
    }
    let source = "kernel void run(read_only image2d_t image, global uint *out) {
        *out = helper(image, CLK_LOCAL_MEM_FENCE);
    }";
    let queue = queue();
    let run = Program::builder(source).prelude(helper).build(queue.device())?.kernel("run")?;
    let image = queue.upload_image(ImageFormat::of::<u32>(), [1, 1], &[7u32])?;
    let mut out = queue.zeroed::<u32>(1)?;
    // SAFETY: one work-item reads the one texel, and writes the one element.
    unsafe {
        run.launch(&queue, &NdRange::new(1)?, &[Arg::image(&image), Arg::buffer_mut(&mut out)])?
    };
    println!("found {}", out.read_at(0)?);
    Ok(true)
}

#[test]
fn a_barrier_takes_flags_from_a_variable() -> Result<()> {
    let helper = "uint helper(read_only image2d_t image, uint flags) { barrier(flags); return 7; }";
    let survives = survives("a_barrier_takes_flags_from_a_variable", helper)?;
    assert!(survives || queue().device().quirks().barriers_need_constants);
    Ok(())
}

#[test]
fn a_long_function_reads_an_image() -> Result<()> {
    let steps = "x = max(x, read_imageui(image, (int2)(x / 8, 0)).x);".repeat(16);
    let helper = format!("uint helper(read_only image2d_t image, uint x) {{ {steps} return x; }}");
    let survives = survives("a_long_function_reads_an_image", &helper)?;
    assert!(survives || queue().device().quirks().built_ins_need_inlining);
    Ok(())
}

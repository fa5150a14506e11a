//! Closures, structs and the sub-group library inside a user's kernels, and the examples of that.

#[allow(dead_code, reason = "`main` is for `cargo run`")]
#[path = "../../examples/particles/main.rs"]
mod particles;
#[allow(dead_code, reason = "`main` is for `cargo run`")]
#[path = "../../examples/with_opencl3.rs"]
mod with_opencl3;

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Arg, Family, Program, Result};
use std::error::Error;

/// rustc reorders these fields, and OpenCL C reserves two of their names.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Sample {
    local: bool,
    grid: [[i16; 3]; 2],
    half: (u8, f32),
    count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Lookalike {
    local: u8,
    grid: [[i16; 3]; 2],
    half: (u8, f32),
    count: u64,
}

#[test]
fn a_kernel_calls_closures_on_a_derived_struct() -> Result<()> {
    // The source takes names that generated code uses too.
    let source = "
        typedef int Env, Report, Type0, INLINE, closure1;
        kernel void apply(global Sample *samples) {
          Sample s = samples[get_global_id(0)];
          s.grid[1][2] ^= s.local_ + s.half_._0 + T;
          s = blend(s, bits(s.count));
          ulong quotient;
          s.local_ = try_divide(s.count, s.half_._0 % 4, &quotient);
          s.count = quotient;
          samples[get_global_id(0)] = s;
        }";
    let base =
        Sample { local: true, grid: [[1, -2, 3], [4, 5, i16::MIN]], half: (7, 0.1), count: 9 };
    let salt = u64::MAX - 5;
    let bits = cl!(|x: u64| x.saturating_add(salt >> 1).rotate_left(7).pow(3) as u32);
    let blend = cl!(|s: Sample, n: u32| {
        let half = (s.half.0, s.half.1 * base.half.1 + s.half.1 / 3.0);
        Sample {
            grid: [base.grid[1], s.grid[1]],
            half,
            count: s.count.pow(2) + (n + bits(s.count)) as u64,
            ..s
        }
    });
    let queue = queue();
    let builder = |source| {
        Program::builder(source)
            .define("T", 3)
            .define("value", 0)
            .function("bits", bits)
            .declare::<Sample>("Sample")
            .function("blend", blend)
            .function("divide", cl!(|a: u64, b: u64| a / b))
    };
    let apply = builder(source).build(queue.device())?.kernel("apply")?;

    let mut random = Random(1);
    let mut sample = |_| {
        let (grid, count) = ([[random.next() as i16; 3]; 2], random.next());
        Sample {
            local: count % 3 == 0,
            grid,
            half: (count as u8, count as i32 as f32 / 7.0),
            count,
        }
    };
    let samples = Vec::from_iter((0..300).map(&mut sample));
    let (mut on_device, mut others) = (queue.upload(&samples)?, queue.zeroed::<Lookalike>(1)?);
    // SAFETY: each work-item stays at its own sample, and writes a `bool` from C's.
    let refused = unsafe {
        apply.launch(&queue, &apply.range(300)?, &[Arg::buffer_mut(&mut on_device)])?;
        apply.launch(&queue, &apply.range(1)?, &[Arg::buffer_mut(&mut others)]).unwrap_err()
    };
    let expected = samples.into_iter().map(|mut s| {
        s.grid[1][2] ^= i16::from(s.local) + i16::from(s.half.0) + 3;
        let s = blend(s, bits(s.count));
        let quotient = s.count.checked_div(u64::from(s.half.0 % 4));
        Sample { local: quotient.is_some(), count: quotient.unwrap_or(0), ..s }
    });
    assert_same(&on_device.to_vec()?, &Vec::from_iter(expected));
    assert!(refused.to_string().contains("Lookalike"), "{refused}");

    let careless = builder("\nkernel void halve(global ulong *v) { *v = divide(*v, 2); }");
    let log = careless.build(queue.device()).unwrap_err().to_string();
    assert!(log.contains("program.cl:2") && log.contains("so call try_divide"), "{log}");
    Ok(())
}

#[test]
fn a_kernel_uses_the_work_group_library_of_its_queue() -> Result<()> {
    let source = "
        kernel CLKIT_KERNEL_ATTRIBUTES void totals(global uint *v) {
          CLKIT_SUB_GROUP(sg);
          CLKIT_WORK_GROUP(wg, sg);
          v[get_global_id(0)] = clkit_work_group_scan_inclusive_add(wg, square(v[get_global_id(0)]));
        }";
    let queue = queue();
    assert!(queue.sub_group_library(0).is_err());
    let program = Program::builder(source)
        .prelude(&queue.sub_group_library(48)?.with(Family::WorkGroup).source())
        .function("square", cl!(|x: u32| x * x))
        .build(queue.device())?;
    let mut values = queue.upload(&Vec::from_iter(0..96u32))?;
    let range = cl_algorithms::NdRange::new(96)?.with_local(48)?;
    // SAFETY: each work-item stays at its own element, in groups of the library's size.
    unsafe { program.kernel("totals")?.launch(&queue, &range, &[Arg::buffer_mut(&mut values)])? };
    let expected = (0..96u32).map(|i| (i - i % 48..=i).map(|x| x * x).sum::<u32>());
    assert_same(&values.to_vec()?, &Vec::from_iter(expected));
    Ok(())
}

#[test]
fn particles_move_without_an_allocation_or_a_wait() -> Result<(), Box<dyn Error>> {
    let picture = tempfile::NamedTempFile::new()?;
    let (count, frames) = if scale() == Scale::Tiny { (150, 3) } else { (5_000, 40) };
    for queue in shared_out_strategies() {
        particles::run(&queue, count, frames, picture.path())?;
    }
    let mut reader = png::Decoder::new(std::io::BufReader::new(picture.reopen()?)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    reader.next_frame(&mut pixels)?;
    // The column still stands on the left.
    let is_lit = |x: usize| pixels.chunks(640 * 3).any(|row| row[3 * x + 2] == 255);
    assert!((100..120).any(is_lit) && !(500..640).any(is_lit));
    Ok(())
}

#[test]
fn an_opencl3_program_sorts_in_its_own_memory() -> Result<(), Box<dyn Error>> {
    with_opencl3::run(queue().device().as_raw().into(), many_tiles() as u32 / 2)
}

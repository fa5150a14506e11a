//! Arguments against the signatures of kernels.

use crate::support::*;
use cl_core::vector::{Float2, Float4, Int4};
use cl_core::{
    Addressing, Arg, Coordinates, Filter, ImageFormat, NdRange, Program, Queue, Result, Sampler,
    f16,
};

const SOURCE: &str = "
typedef struct { int a, b; } Own;
kernel void writes(global float *data) {}
kernel void reads(global const float4 *restrict data) {}
kernel void looks_up(constant unsigned int *table) {}
kernel void halves(global const half *data) {}
kernel void anything(global const void *data) {}
kernel void own(global const Own *data) {}
kernel void pairs(global const Pair *data) {}
kernel void number(const uint count) {}
kernel void flag(uchar on) {}
kernel void lanes(float4 scale) {}
kernel void pair(Pair both) {}
kernel void shares(local int *room) {}
kernel void samples(sampler_t how) {}
kernel void sees(image2d_t picture) {}
kernel void draws(write_only image2d_t picture) {}
kernel void add(global int *to, ulong to_start, ulong to_len,
                global const int *from, ulong start, ulong len) {
  const size_t i = get_global_id(0);
  if (i < to_len)
    to[to_start + i] += from[start + i % len];
}";

fn program(queue: &Queue) -> Result<Program> {
    Program::builder(SOURCE).declare::<(u8, f32)>("Pair").build(queue.device())
}

#[test]
fn each_parameter_takes_only_what_fits_it() -> Result<()> {
    let queue = queue();
    let (program, range) = (program(&queue)?, NdRange::new(1)?);
    let (floats, mut output) = (queue.zeroed::<f32>(4)?, queue.zeroed::<f32>(4)?);
    let (vectors, rows) = (queue.zeroed::<Float2>(2)?, queue.zeroed::<[(f32, f32); 2]>(1)?);
    let (words, halves) = (queue.zeroed::<u32>(4)?, queue.zeroed::<f16>(4)?);
    let pairs = queue.zeroed::<(u8, f32)>(1)?;
    let format = ImageFormat::of::<[u8; 4]>();
    let flat = queue.zeroed_image::<[u8; 4], 2>(format, [2, 2])?;
    let mut canvas = queue.zeroed_image::<[u8; 4], 2>(format, [2, 2])?;
    let deep = queue.zeroed_image::<[u8; 4], 3>(format, [2, 2, 2])?;
    let sampler = Sampler::new(
        queue.device(),
        Coordinates::Texels,
        Addressing::ClampToEdge,
        Filter::Nearest,
    )?;

    // Each argument, with the kernels that take it. All the others must refuse it.
    let table = [
        (Arg::buffer_mut(&mut output), "writes reads anything own"),
        (Arg::buffer(&floats), "reads anything own"),
        (Arg::buffer(&vectors), "reads anything own"),
        (Arg::buffer(&rows), "reads anything own"),
        (Arg::buffer(&words), "looks_up anything own"),
        (Arg::buffer(&halves), "halves anything own"),
        (Arg::buffer(&pairs), "pairs anything own"),
        (Arg::null(), "writes reads looks_up halves anything own pairs"),
        (Arg::value(1u32), "number"),
        (Arg::value(1i32), ""),
        (Arg::value(1f32), ""),
        (Arg::value(1u64), ""),
        (Arg::value(true), "flag"),
        (Arg::value(Float4::default()), "lanes"),
        (Arg::value(Int4::default()), ""),
        (Arg::value((1u8, 1f32)), "pair"),
        (Arg::value((1f32, 1u8)), ""),
        (Arg::local::<i32>(4), "shares"),
        (Arg::local::<f32>(4), ""),
        (Arg::sampler(&sampler), "samples"),
        (Arg::image(&flat), "sees"),
        (Arg::image_mut(&mut canvas), "sees draws"),
        (Arg::image(&deep), ""),
    ];
    for name in program.kernel_names()?.iter().filter(|name| *name != "add") {
        let kernel = program.kernel(name)?;
        for (row, (arg, takers)) in table.iter().enumerate() {
            // An empty range makes the checks, and spares PoCL the compiling of each kernel.
            // SAFETY: nothing runs.
            let outcome =
                unsafe { kernel.launch(&queue, &NdRange::new(0)?, std::slice::from_ref(arg)) };
            let taken = takers.split(' ').any(|taker| taker == name);
            assert_eq!(outcome.is_ok(), taken, "row {row} for {name}: {outcome:?}");
        }
    }

    // SAFETY: the kernels do nothing.
    let launch = |name, arg| unsafe { program.kernel(name)?.launch(&queue, &range, &[arg]) };
    assert_refused(
        launch("writes", Arg::value(1u64)),
        "kernel writes refuses argument 0, `global float *data`: it was given a value of type u64",
    );
    assert_refused(launch("writes", Arg::buffer(&floats)), "or declare it `const`");
    assert_refused(
        launch("sees", Arg::image(&deep)),
        "image2d_t picture`: it was given a 3-D image",
    );
    for len in [queue.device().local_memory() / 4 + 1, usize::MAX] {
        assert_refused(launch("shares", Arg::local::<i32>(len)), "bytes of local memory");
    }
    Ok(())
}

#[test]
fn a_slice_is_a_pointer_a_start_and_a_length() -> Result<()> {
    let queue = queue();
    let add = program(&queue)?.kernel("add")?;
    let mut values = queue.upload(&[0, 10, 20, 30, 40, 1, 2, 9])?;
    let (mut front, back) = values.split_at_mut(5);
    let args = [Arg::slice_mut(front.slice_mut(1..4)), Arg::slice(back.slice(..2))];
    // SAFETY: the kernel stays inside both slices, and each work-item writes its own element.
    unsafe {
        add.launch(&queue, &add.padded_range(3)?, &args)?;
        assert_refused(add.launch(&queue, &add.range(3)?, &args[..1]), "a slice counts as 3");
    }
    assert_eq!(values.to_vec()?, [0, 11, 22, 31, 40, 1, 2, 9]);
    Ok(())
}

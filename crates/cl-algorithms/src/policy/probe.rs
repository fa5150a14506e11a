//! A short test of the driver's sub-group built-ins, run once before they are relied on.

use cl_core::{
    Arg, Device, Error, Feature, NdRange, Program, ProgramBuilder, Queue, Result, Version,
};
use cl_kernels::Backend;
use std::sync::OnceLock;

/// Sub-groups in the tested work-group: enough for two waves that each hold two.
const SUB_GROUPS: usize = 4;

#[derive(Default)]
struct Verdict(OnceLock<Result<usize>>);

/// The sub-group size at which the built-ins that the engines need are right.
pub(super) fn native_lanes(device: Device) -> Result<usize> {
    device.require(Feature::SubGroups)?;
    device.extension_state().get::<Verdict>().0.get_or_init(|| probe(device)).clone()
}

/// The size to ask for. A driver that cannot fix one may choose another for each kernel.
pub(super) fn fixed_lanes(device: Device) -> Option<usize> {
    let quirks = device.quirks();
    if quirks.amdgcn_builtins {
        // A wave of 64 serves as two sub-groups.
        return Some(32);
    }
    let widest = if quirks.spills_in_wide_sub_groups { 16 } else { 32 };
    let sizes = device.sub_group_sizes().iter().copied();
    sizes.filter(|size| size.is_power_of_two() && (4..=widest).contains(size)).max()
}

/// Adds the options that a program over `backend` needs.
pub(crate) fn for_backend(
    builder: ProgramBuilder,
    device: Device,
    backend: Backend,
) -> ProgramBuilder {
    if backend == Backend::Native && device.quirks().sub_groups_need_opencl_c_2 {
        return builder.language(Version::new(2, 0));
    }
    builder
}

fn probe(device: Device) -> Result<usize> {
    let _span = tracing::debug_span!("probe_sub_groups").entered();
    let refuse = |problem: String| Error::InvalidArgument {
        name: "backend",
        problem: format!("the native sub-groups of {device} cannot be used: {problem}"),
    };
    let lanes = fixed_lanes(device).ok_or_else(|| refuse("their size cannot be fixed".into()))?;
    match answers(device, lanes) {
        Ok(found) if found == expected(lanes) => Ok(lanes),
        Ok(_) => Err(refuse("they give wrong results; `cl-conformance run` tells which".into())),
        Err(error) => Err(refuse(error.to_string())),
    }
}

fn answers(device: Device, lanes: usize) -> Result<Vec<[u32; 4]>> {
    let group = lanes * SUB_GROUPS;
    let core = cl_kernels::sub_group::core(Backend::Native, lanes, group);
    let program = Program::builder(core + cl_kernels::algorithms::PROBE).name("probe.cl");
    let kernel =
        for_backend(program, device, Backend::Native).unchecked().build(device)?.kernel("probe")?;
    let queue = Queue::new(device)?;
    let mut found = queue.zeroed(group)?;
    let range = NdRange::new(group)?.with_local(group)?;
    // SAFETY: the kernel checks its index, and writes only integers.
    unsafe { kernel.launch(&queue, &range, &[Arg::buffer_mut(&mut found)])? };
    found.to_vec()
}

fn expected(lanes: usize) -> Vec<[u32; 4]> {
    let lanes = lanes as u32;
    let value = |item: u32| (item + 1).wrapping_mul(0x9E37_79B9);
    let answer = |item: u32| {
        let (first, lane) = (item - item % lanes, item % lanes);
        [
            value(first + (lane * 3 + 1) % lanes),
            value(if lane >= 2 { item - 2 } else { item }),
            (0..lanes).map(|other| value(first + other) >> 31 << other).sum(),
            value(first + (lane + 1) % lanes),
        ]
    };
    (0..lanes * SUB_GROUPS as u32).map(answer).collect()
}

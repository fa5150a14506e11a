//! The same sub-group functions on every device.

mod family;
mod library;
mod names;

pub use family::Family;
pub use library::Library;

use crate::Backend;

/// The source of the few primitives that the algorithms stand on. It is quick to compile.
///
/// They serve full sub-groups of up to 32 lanes, all of which reach each call:
///
/// | name | meaning |
/// |---|---|
/// | `CLKIT_KERNEL_ATTRIBUTES` | goes on each kernel |
/// | `CLKIT_SUB_GROUP(sg);` | declares the handle `sg`, in a kernel's outermost scope |
/// | `clkit_get_sub_group_id(sg)`, `clkit_get_sub_group_local_id(sg)` | the sub-group and the lane |
/// | `clkit_sub_group_barrier(sg)` | orders local memory among the lanes |
/// | `clkit_sub_group_shuffle_uint(sg, x, lane)` | `x` of `lane`, modulo the size |
/// | `clkit_sub_group_shuffle_up_uint(sg, x, delta)` | `x` of the lane `delta` below, or its own |
/// | `clkit_sub_group_ballot32(sg, predicate)` | one bit for each lane that says yes |
///
/// No work-group may hold more than `max_group_size` work-items.
///
/// # Panics
/// If `sub_group_size` is not a power of two up to 64, or not 32 for [`Backend::Ptx`], or if
/// `max_group_size` is zero.
#[doc(hidden)]
pub fn core(backend: Backend, sub_group_size: usize, max_group_size: usize) -> String {
    assert!(
        sub_group_size.is_power_of_two() && sub_group_size <= 64,
        "the sub-group size must be a power of two up to 64, not {sub_group_size}"
    );
    assert!(
        backend != Backend::Ptx || sub_group_size == 32,
        "the ptx back end has sub-groups of 32, not {sub_group_size}"
    );
    assert!(max_group_size > 0, "a work-group holds at least one work-item");
    let is = |other| u8::from(backend == other);
    let primitives = match backend {
        Backend::Native => include_str!("core/native.cl"),
        Backend::Ptx => include_str!("core/ptx.cl"),
        Backend::Emulated => include_str!("core/emulated.cl"),
    };
    format!(
        "#define CLKIT_NATIVE {}\n#define CLKIT_PTX {}\n#define CLKIT_EMULATED {}\n\
         #define CLKIT_SUB_GROUP_SIZE {sub_group_size}\n\
         #define CLKIT_MAX_GROUP_SIZE {max_group_size}\n{}{primitives}",
        is(Backend::Native),
        is(Backend::Ptx),
        is(Backend::Emulated),
        include_str!("core/handle.cl"),
    )
}

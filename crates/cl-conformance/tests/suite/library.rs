//! The kernel library as a kernel author includes it. cl-kernels itself has no way to a device.

use crate::device;
use cl_core::{Arg, NdRange, Program, Queue};
use cl_kernels::Backend;
use cl_kernels::sub_group::{Family, Library};

#[test]
fn each_family_builds_alone() {
    for &family in Family::ALL {
        let source =
            Library::new(Backend::Emulated, 8, 64).with(family).with_standard_names().source();
        let program =
            Program::builder(source + "kernel void nothing(int unused) {}").build(device());
        assert!(program.is_ok(), "{family:?}: {program:?}");
    }
}

/// The example of the manual.
#[test]
fn a_flag_takes_the_place_of_a_branch() {
    let source = Library::new(Backend::Emulated, 4, 8).with(Family::Arithmetic).source()
        + "kernel CLKIT_KERNEL_ATTRIBUTES void sum_odd(global int *data) {
             CLKIT_SUB_GROUP(sg);
             const int x = data[get_global_id(0)];
             const clkit_sub_group odd = clkit_sub_group_where(sg, x & 1);
             const int sum = clkit_sub_group_non_uniform_reduce_add(odd, x);
             if (x & 1)
               data[get_global_id(0)] = sum;
           }";
    let queue = Queue::best().unwrap();
    let kernel = Program::builder(source).build(queue.device()).unwrap().kernel("sum_odd").unwrap();
    let mut data = queue.upload(&[1, 2, 3, 4, 5, 6, 7]).unwrap();
    let range = NdRange::new(7).unwrap().with_local(7).unwrap();
    // SAFETY: each work-item touches only its own element.
    unsafe { kernel.launch(&queue, &range, &[Arg::buffer_mut(&mut data)]).unwrap() };
    assert_eq!(data.to_vec().unwrap(), [4, 2, 4, 4, 12, 6, 12]);
}

//! Operations along the axes of matrices of `f32`, in many shapes.
//!
//! A case is named `JOB/SHAPE`, or `JOB/SHAPE/AXIS` for a job that runs along each axis.

mod answer;
mod device;
mod loops;
mod parallel;
mod summary;
mod task;
mod values;

pub(crate) use self::summary::Summary;
pub(crate) use self::task::Task;
pub(crate) use self::values::Values;
use crate::cases::{COPY, Case};
use crate::data::Input;
use crate::trial::{Prepared, Steps};

/// A line is a job, its shapes, the end of its cases' names, and whether the host has peers for it.
macro_rules! cases {
    ($($job:literal [$($shape:literal)*] $end:literal $on_host:literal;)*) => {
        &[COPY, $($({
            const NAME: &str = concat!($job, "/", $shape, $end);
            fn task(input: &Input) -> Task {
                Task::named(NAME, input.len).expect("the job and the shape exist")
            }
            Case {
                name: NAME,
                element_bytes: size_of::<f32>(),
                answer: |input| answer::of(task(input), input),
                clkit: |queue, input| device::prepare(queue, task(input), input),
                rayon: if $on_host {
                    Some(|input| {
                        let task = task(input);
                        on_host(parallel::method(task.job).expect("rayon has the job"), task, input)
                    })
                } else {
                    None
                },
            }
        },)*)*]
    };
}

pub(crate) const ALL: &[Case] = cases! {
    "sum" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin"] "/0" true;
    "sum" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin" "cube"] "/1" true;
    "argmax" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin"] "/0" false;
    "argmax" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin" "cube"] "/1" false;
    "scan" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin"] "/0" true;
    "scan" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin" "cube"] "/1" true;
    "transpose" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin" "cube"] "" true;
    "stencil" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin"] "" true;
    "sort" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin"] "" false;
    "top-8" ["square" "tall" "wide" "thin" "flat" "odd-square" "odd-tall" "odd-wide" "odd-thin"] "" false;
    "top-64" ["square" "tall" "wide" "flat" "odd-square" "odd-tall" "odd-wide"] "" false;
    "softmax" ["square" "tall"] "" false;
};

/// A job on the host, from its input to its output.
type Method = fn(Task, &[f32], &mut [f32]);

/// The plain loop of the case `name`, if it has one.
pub(crate) fn plain_loop<'a>(name: &str, input: &'a Input) -> Option<Prepared<'a>> {
    let task = Task::named(name, input.len)?;
    Some(on_host(loops::method(task.job)?, task, input))
}

fn on_host(method: Method, task: Task, input: &Input) -> Prepared<'_> {
    let values = values::of(task, input);
    Steps::new(vec![0.0; task.outputs()], move |out| {
        method(task, &values, out);
        Ok(())
    })
    .check(|out| Ok(values::checksum(out)))
}

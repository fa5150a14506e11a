//! Closures give on the device what they give on the host.
//!
//! Each closure is a program to build, so one holds many expressions.

mod captures;
mod drivers;
mod enums;
mod faults;
mod floats;
mod functions;
mod integers;
mod language;
mod lists;
mod names;
mod operators;
mod structs;
mod text;

use crate::support::{Scale, queue, ran, scale};
use cl_algorithms::Feature;
use cl_algorithms::prelude::*;
use std::fmt::Debug;

fn on_device<In: Element, Out: Element>(
    inputs: &[In],
    f: Func<(In,), Out, impl Body<(In,), Out>>,
) -> Vec<Out> {
    let queue = queue();
    // A tiled kernel holds a closure twice.
    if size_of::<Out>() > 256 && queue.device().quirks().slow_over_large_kernels {
        queue.set_strategy(Strategy::Cpu).unwrap();
    }
    on_queue(&queue, inputs, f)
}

/// As [`on_device`], for a closure that may use `f64`. A device without it must refuse that.
fn on_device_with_f64<In: Element, Out: Element>(
    inputs: &[In],
    f: Func<(In,), Out, impl Body<(In,), Out>>,
) -> Option<Vec<Out>> {
    let outputs =
        queue().upload(inputs).and_then(|inputs| inputs.iter().map(f).collect()?.to_vec());
    ran(Feature::Fp64, outputs).inspect(|outputs| assert_eq!(outputs.len(), inputs.len()))
}

/// As [`on_device`], for a closure that uses `f64` only if `T` is that.
fn on_device_for<T: Float, In: Element, Out: Element>(
    inputs: &[In],
    f: Func<(In,), Out, impl Body<(In,), Out>>,
) -> Option<Vec<Out>> {
    if size_of::<T>() == 8 { on_device_with_f64(inputs, f) } else { Some(on_device(inputs, f)) }
}

fn on_queue<In: Element, Out: Element>(
    queue: &Queue,
    inputs: &[In],
    f: Func<(In,), Out, impl Body<(In,), Out>>,
) -> Vec<Out> {
    let outputs = queue.upload(inputs).unwrap().iter().map(f).collect().unwrap().to_vec().unwrap();
    assert!(!inputs.is_empty() && outputs.len() == inputs.len());
    outputs
}

/// A closure that computes many expressions, with their text.
macro_rules! corpus {
    (|$input:pat_param| as $ty:ty [$($expression:expr),* $(,)?]) => {
        (cl!(|$input| [$($expression as $ty),*]), [$(stringify!($expression)),*])
    };
}
use corpus;

/// Fails with the first bad input of each expression on which the two sides differ.
fn compare<In: Debug, Out: Debug + Copy, const N: usize>(
    names: [&str; N],
    cases: impl IntoIterator<Item = (In, [Out; N], [Out; N])>,
    same: impl Fn(Out, Out) -> bool,
) {
    let mut failures = std::collections::BTreeMap::new();
    for (input, host, device) in cases {
        for i in (0..N).filter(|&i| !same(host[i], device[i])) {
            let (name, host, device) = (names[i], host[i], device[i]);
            let failure = format!("{name} of {input:?}: {host:?} here, {device:?} on the device\n");
            failures.entry(i).or_insert(failure);
        }
    }
    assert!(failures.is_empty(), "{}", failures.into_values().collect::<String>());
}

/// Pairs of edge values, and at the larger scales pairs of arbitrary ones.
fn pairs<T: Copy>(edges: &[T], from_bits: impl Fn(u64) -> T) -> Vec<(T, T)> {
    let all = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b)));
    // The stride is a prime that divides no list's length, so each value meets several others.
    let (stride, extra) = match scale() {
        Scale::Tiny => (11, 0),
        Scale::Normal => (1, 2_000),
        Scale::Full => (1, 200_000),
    };
    let bits = cl_algorithms::random::Philox::new(1).uniform_integer::<u64, _>(..).unwrap();
    let arbitrary = (0..extra).map(|i| (from_bits(bits(2 * i)), from_bits(bits(2 * i + 1))));
    all.step_by(stride).chain(arbitrary).collect()
}

//! Faults of drivers' compilers that closures work around, each with the smallest kernel that shows it.

use super::{compare, corpus, on_device};
use crate::support::{many_tiles, queue, queue_with};
use cl_algorithms::prelude::*;
use cl_algorithms::{Arg, Program, ProgramBuilder};

/// Runs `kernel void test(global uint *v)` as one work-item, and gives what it makes of `value`.
fn run(program: ProgramBuilder, value: u32) -> u32 {
    let queue = queue();
    let kernel = program.build(queue.device()).unwrap().kernel("test").unwrap();
    let (mut values, range) = (queue.upload(&[value]).unwrap(), kernel.range(1).unwrap());
    // SAFETY: the kernels of this file touch only `*v`.
    unsafe { kernel.launch(&queue, &range, &[Arg::buffer_mut(&mut values)]) }.unwrap();
    values.read_at(0).unwrap()
}

#[test]
fn the_floor_of_a_constant_nan_is_stored() {
    let is_right = |argument: &str| {
        let kernel =
            format!("kernel void test(global uint *v) {{ *v = as_uint(floor({argument})); }}");
        let source = format!("{}{kernel}", cl_kernels::closure::UNFOLDED);
        f32::from_bits(run(Program::builder(source), 0)).is_nan()
    };
    assert!(is_right("rust_float_unfolded(NAN)"));
    assert!(is_right("NAN") || queue().device().quirks().misfolds_float_built_ins);
}

#[test]
fn a_constant_nan_drops_no_work() {
    let inputs = Vec::from_iter(0..many_tiles() as u32);
    for &strategy in &[Strategy::Cpu, Strategy::Portable] {
        let f = cl!(|x: u32| x + f32::NAN.floor().is_nan() as u32);
        let outputs = super::on_queue(&queue_with(strategy), &inputs, f);
        assert!(outputs.into_iter().eq(1..=inputs.len() as u32), "under {strategy}");
    }
}

/// Every built-in, on constants that reach it through a helper, arithmetic and a comparison.
fn built_ins_take_any_constant<T: Float>() {
    let (all, names) = corpus!(|a| as T [
        a.floor(), a.ceil(), a.round(), a.round_ties_even(), a.trunc(), a.fract(), a.sqrt(),
        a.cbrt(), a.exp(), a.exp2(), a.exp_m1(), a.ln(), a.ln_1p(), a.log2(), a.log10(),
        a.log(T::MAX), a.sin(), a.cos(), a.tan(), a.asin(), a.acos(), a.atan(), a.sinh(), a.cosh(),
        a.tanh(), a.asinh(), a.acosh(), a.atanh(), a.powf(a), T::MAX.powf(a), a.hypot(a),
        a.atan2(T::ONE), a % T::EPSILON, T::ONE % a, a.rem_euclid(T::ONE), a.div_euclid(T::ONE),
        a.mul_add(a, a),
    ]);
    let f = cl!(|x: T| [
        all(T::ZERO / T::ZERO),
        all(T::MIN),
        if x == T::INFINITY { all(x) } else { all(T::ONE) },
    ]);
    let arguments = [T::NAN, T::MIN, T::INFINITY];
    let (folded, running) = (on_device(&[T::INFINITY], f)[0], on_device(&arguments, all));
    // The same built-ins on the same values at run time, so that their accuracy is not in question.
    compare(names, (0..3).map(|i| (arguments[i], running[i], folded[i])), |running, folded| {
        let [a, b, unit] = [running, folded, T::EPSILON].map(f64::cast_from);
        a == b
            || a.is_nan() && b.is_nan()
            || a.is_finite() && (a - b).abs() <= 16.0 * unit * a.abs()
    });
}

#[test]
fn f32_built_ins_take_any_constant() {
    built_ins_take_any_constant::<f32>();
}

#[test]
fn f64_built_ins_take_any_constant() {
    built_ins_take_any_constant::<f64>();
}

/// The captures of an exported closure are constants.
#[test]
fn an_exported_closure_may_capture_a_nan() {
    let nan = f32::NAN;
    let program = Program::builder("kernel void test(global uint *v) { *v = next(*v); }")
        .function("next", cl!(|x: u32| x + nan.exp().is_nan() as u32));
    assert_eq!(run(program, 5), 6);
}

//! Faults of drivers' compilers that closures work around, each with the smallest kernel that shows it.

use super::language::agree;
use super::{compare, corpus, on_device, on_device_for};
use crate::support::{many_tiles, queue, queue_with};
use cl_algorithms::prelude::*;
use cl_algorithms::{Arg, Feature, Program, ProgramBuilder, Result};
use cl_kernels::closure as support;

/// Runs `kernel void test(global uint *v)` as one work-item, and gives what it makes of `value`.
fn run(program: ProgramBuilder, value: u32) -> Result<u32> {
    let queue = queue();
    let kernel = program.build(queue.device())?.kernel("test")?;
    let (mut values, range) = (queue.upload(&[value])?, kernel.range(1)?);
    // SAFETY: the kernels of this file touch only `*v`.
    unsafe { kernel.launch(&queue, &range, &[Arg::buffer_mut(&mut values)])? };
    values.read_at(0)
}

fn kernel(support: &str, body: &str) -> ProgramBuilder {
    Program::builder(format!("{support}kernel void test(global uint *v) {{ {body} }}"))
}

#[test]
fn the_floor_of_a_constant_nan_is_stored() {
    let is_right = |argument: &str| {
        let program = kernel(support::UNFOLDED, &format!("*v = as_uint(floor({argument}));"));
        f32::from_bits(run(program, 0).unwrap()).is_nan()
    };
    assert!(is_right("rust_argument(float, NAN)"));
    assert!(is_right("NAN") || queue().device().quirks().misfolds_float_built_ins);
}

#[test]
fn a_constant_zero_is_a_float_like_any_other() {
    let quirks = queue().device().quirks();
    let gives = |expression: &str, x: f32, expected: f32| {
        let body = format!("float x = as_float(*v); *v = as_uint({expression});");
        run(kernel(support::UNFOLDED, &body), x.to_bits()).unwrap() == expected.to_bits()
    };
    assert!(gives("x * rust_term(float, 0.0f)", -1.0, -0.0));
    assert!(gives("x * 0.0f", -1.0, -0.0) || quirks.misfolds_zero_terms);
    assert!(gives("x / rust_argument(float, 0.0f)", 1.0, f32::INFINITY));
    assert!(gives("x / 0.0f", 1.0, f32::INFINITY) || quirks.misfolds_quotients);

    agree!([0.0, -0.0, 1.0, -2.0, f32::INFINITY, f32::NAN], |x: f32| {
        let zero = 1.0 - 1.0f32;
        let mut bits = [0; 8];
        let all = [
            x + zero,
            zero - x,
            x * zero,
            x / zero,
            zero / x,
            x % zero,
            zero.recip(),
            x.mul_add(zero, x),
        ];
        for i in 0..8 {
            bits[i] = if all[i].is_nan() { 1 } else { all[i].to_bits() };
        }
        bits
    });
}

#[test]
fn a_widened_byte_joins_a_constant() {
    let join = |byte: &str| {
        let body = format!("char x = (char)*v; *v = (uint)(*v > 255 ? {byte} : 1);");
        run(kernel(support::WIDENED, &body), 0x1fe).unwrap().cast_signed()
    };
    assert_eq!(join("rust_widened(x)"), -2);
    // Where the quirk holds, the bare kernel ends the process.
    assert!(queue().device().quirks().narrows_joins_wrongly || join("x") == -2);
    agree!(-128..=127i8, |x: i8| {
        let wide = if x % 3 == 0 { (x as i32, x as u8 as f32) } else { (7, 2.0) };
        (wide, x.max(1), x.saturating_add(5), (x as f32 * 1.5) as i8, x.cmp(&3).reverse() as i32)
    });
}

#[test]
fn a_fused_product_links() {
    let product = |support: &str, factor: &str| {
        run(kernel(support, &format!("*v = (uint)fma({factor}((float)*v), (float)*v, 4.0f);")), 3)
    };
    assert_eq!(
        product(&format!("#define OPEN_ENV\n{}", support::LINKED), "rust_linked").unwrap(),
        13
    );
    match product("", "") {
        Ok(value) => assert_eq!(value, 13),
        Err(error) => assert!(queue().device().quirks().library_lacks_a_function, "{error}"),
    }
}

#[test]
fn a_fused_sum_of_zeros_is_positive() {
    let bare = run(kernel("", "*v = as_uint(fma(as_float(*v), -as_float(*v), as_float(*v)));"), 0);
    let quirks = queue().device().quirks();
    match bare {
        Ok(bits) => assert!(bits == 0 || quirks.fma_ignores_a_zero_addend),
        Err(error) => assert!(quirks.library_lacks_a_function, "{error}"),
    }
    assert_eq!(on_device(&[0f32], cl!(|x: f32| x.mul_add(-x, x).to_bits())), [0]);
}

/// The bare kernel, `b < 9 ? v[b] : 0` with a huge `b`, would end the process.
#[test]
fn an_index_that_all_work_items_share_is_checked_before_the_load() -> Result<()> {
    for strategy in [Strategy::Cpu, Strategy::Portable] {
        let queue = queue_with(strategy);
        for (values, index) in [(&[7u32][..], 0usize), (&[7], 1 << 40), (&[], 0)] {
            let table = queue.upload(values)?;
            let found = queue.range(0..3u32).map(cl!(|x| x + table.get(index).unwrap_or(1)));
            let first = values.get(index).unwrap_or(&1);
            assert_eq!(found.collect()?.to_vec()?, [0, 1, 2].map(|x| x + first));
        }
    }
    Ok(())
}

/// In a group of one work-item, every index is shared by all.
#[test]
fn an_index_of_a_lone_work_item_is_checked_before_the_load() -> Result<()> {
    let queue = queue_with(Strategy::Cpu);
    let (table, indices) = (queue.upload(&[7u32])?, queue.upload(&[0usize, 1 << 40, 0])?);
    let found = || indices.iter().map(cl!(|index| table.get(index).unwrap_or(1)));
    assert_eq!(found().sum()?, 15);
    assert_eq!(found().filter(cl!(|x| x > 1)).collect()?.to_vec()?, [7, 7]);
    let map = queue.upload(&[5u8, 9, 5])?.iter().zip(queue.range(0..3usize)).collect_map()?;
    assert_eq!(map.len(), 2);
    Ok(())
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
    let Some(running) = on_device_for::<T, _, _>(&arguments, all) else { return };
    let folded = on_device(&[T::INFINITY], f)[0];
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
    assert_eq!(run(program, 5).unwrap(), 6);
}

#[test]
fn a_tiny_divisor_leaves_the_right_remainder() {
    let tiny = 1.214_338_6e-38f32;
    let bare = kernel("", "*v = as_uint(fmod(as_float(*v), as_float(*v)));");
    let device = queue().device();
    assert!(run(bare, tiny.to_bits()).unwrap() == 0 || device.quirks().mistakes_tiny_remainders);

    let least = if device.supports(Feature::Denormals) { 1 } else { 60 << 23 };
    let divisors = (least..least + (1 << 25)).step_by(499_979).map(f32::from_bits);
    let inputs = divisors.flat_map(|y| [y, -7.5 * y, 1e30].map(|x| (x, y)));
    // The check keeps the loop out of vectors.
    agree!(inputs, |(x, y): (f32, f32)| {
        assert!(y > 0.0);
        [(x % y).to_bits(), x.rem_euclid(y).to_bits()]
    });
    if device.supports(Feature::Fp64) {
        let divisors = (1..1 << 54).step_by(271_828_182_845_905).map(f64::from_bits);
        agree!(divisors.flat_map(|y| [y, -7.5 * y, 1e30].map(|x| (x, y))), |(x, y): (f64, f64)| {
            assert!(y > 0.0);
            (x % y).to_bits()
        });
    }
}

#[test]
fn a_loop_reads_what_it_wrote_two_turns_before() {
    let sums = |guard: &str| {
        let body = format!(
            "uint sums[64], len = *v;
             for (uint k = 0; k < len; k++) sums[k] = k;
             {guard} for (uint k = 2; k < len; k++) sums[k] += sums[k - 2];
             *v = sums[len - 1];"
        );
        run(kernel(support::IN_TURN, &body), 32).unwrap()
    };
    assert_eq!(sums("rust_in_turn"), 256);
    assert!(sums("") == 256 || queue().device().quirks().vectorises_recurrences);

    agree!(0..64usize, |x: usize| {
        let (mut up, mut down, len) = ([1u32; 64], [1u32; 64], x % 64);
        for k in 2..len {
            up[k] = up[k].wrapping_add(up[k - 2]);
        }
        for k in (4..len).rev() {
            down[k - 4] = down[k - 4].wrapping_add(down[k]);
        }
        (up, down)
    });
}

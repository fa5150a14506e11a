//! Every operator and method of every float type.

use super::{compare, corpus, on_device, on_device_for, on_device_with_f64, pairs};
use crate::support::{Scale, has, scale};
use cl_algorithms::prelude::*;
use cl_algorithms::{Feature, bf16, f16};

fn inputs<T: Float>(from_bits: impl Fn(u64) -> T) -> Vec<(T, T)> {
    let ordinary = [0.0, 0.1, 0.5, 1.0, 1.5, 2.5, 3.0, 127.9, 256.0, 65520.0].map(T::cast_from);
    let powers = [31, 32, 63, 64].map(|power| T::cast_from(2f64.powi(power)));
    let odd = [from_bits(1), from_bits(0x3ff), T::ONE + T::EPSILON, T::MAX, T::INFINITY, T::NAN];
    let positive = [&ordinary[..], &powers, &odd].concat();
    let mut pairs = pairs(&positive.iter().flat_map(|&x| [x, -x]).collect::<Vec<_>>(), from_bits);
    if size_of::<T>() < 8 && !has(Feature::Denormals) {
        // Nothing is promised where an operand, or a result of theirs, is subnormal in `f32`.
        pairs.retain(|&(a, b)| {
            let (a, b) = (f32::cast_from(a), f32::cast_from(b));
            let products = [a * a, a * b, b * b, a / b, 1.0 / a, a.to_radians(), a.mul_add(b, a)];
            ![a, b, a + b, a - b, a % b].iter().chain(&products).any(|x| x.is_subnormal())
        });
    }
    pairs
}

/// The same bits, or both NaN.
fn identical<T: Float>(host: T, device: T) -> bool {
    let (host, device) = (f64::cast_from(host), f64::cast_from(device));
    host.to_bits() == device.to_bits() || host.is_nan() && device.is_nan()
}

fn exact_operations<T: Float>(from_bits: impl Fn(u64) -> T) {
    let (floats, float_names) = corpus!(|(a, b)| as T [
        a + b, a - b, a * b, a / b, a % b, -a, a * b + a, a * a - b * b, a.mul_add(b, a),
        a.min(b), a.max(b), a.clamp(-T::ONE, T::ONE), a.abs(), a.signum(), a.recip(), a.sqrt(),
        a.floor(), a.ceil(), a.round(), a.round_ties_even(), a.trunc(), a.fract(), a.copysign(b),
        a.div_euclid(b), a.rem_euclid(b), a.to_degrees(), a.to_radians(), a.powi(2),
        T::from_bits(a.to_bits()), T::cast_from(f32::cast_from(a)), T::cast_from(f16::cast_from(a)),
        T::cast_from(bf16::cast_from(a)), T::EPSILON, T::MAX, T::NEG_INFINITY, T::NAN,
    ]);
    let (integers, integer_names) = corpus!(|(a, b)| as u64 [
        a == b, a != b, a < b, a <= b, a > b, a >= b, a.total_cmp(&b), (a, b) >= (b, a),
        (a, b) != (a, b), [a, b] < [a, a], a.partial_cmp(&b).map_or(9, |order| order as i8),
        a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal(), a.is_subnormal(),
        a.is_sign_positive(), a.is_sign_negative(), u64::cast_from(a.to_bits()),
        u8::cast_from(a), i8::cast_from(a), u16::cast_from(a), i16::cast_from(a),
        u32::cast_from(a), i32::cast_from(a), u64::cast_from(a), i64::cast_from(a),
    ]);
    let inputs = inputs(from_bits);
    let both = cl!(|pair| (floats(pair), integers(pair)));
    let Some(device) = on_device_for::<T, _, _>(&inputs, both) else { return };
    let cases = || inputs.iter().copied().zip(&device);
    compare(float_names, cases().map(|(x, device)| (x, floats(x), device.0)), identical);
    compare(integer_names, cases().map(|(x, device)| (x, integers(x), device.1)), |a, b| a == b);
}

#[test]
fn f32_is_exact() {
    exact_operations(|bits| f32::from_bits(bits as u32));
}

#[test]
fn f64_is_exact() {
    exact_operations(f64::from_bits);
}

#[test]
fn f16_is_exact() {
    exact_operations(|bits| f16::from_bits(bits as u16));
}

#[test]
fn bf16_is_exact() {
    exact_operations(|bits| bf16::from_bits(bits as u16));
}

fn transcendental_functions<T: Float>() {
    let (f, names) = corpus!(|(a, b)| as T [
        a.exp(), a.exp2(), a.exp_m1(), a.ln(), a.ln_1p(), a.log2(), a.log10(), a.log(b), a.cbrt(),
        a.powf(b), a.powi(-3), a.hypot(b), a.sin(), a.cos(), a.tan(), a.sin_cos().0, a.sin_cos().1,
        a.asin(), a.acos(), a.atan(), a.atan2(b), a.sinh(), a.cosh(), a.tanh(), a.asinh(),
        a.acosh(), a.atanh(),
    ]);
    let values = [-2.5, -0.3, 0.0, 0.001, 0.7, 1.25, 9.0].map(T::cast_from);
    let inputs: Vec<_> = values.iter().flat_map(|&a| values.map(|b| (a, b))).collect();
    let Some(device) = on_device_for::<T, _, _>(&inputs, f) else { return };
    let cases = inputs.iter().zip(device).map(|(&x, device)| (x, f(x), device));
    // OpenCL's loosest bound is 16 units in the last place.
    compare(names, cases, |host, device| {
        let [error, size] = [host - device, host * T::EPSILON].map(|x| f64::cast_from(x).abs());
        identical(host, device) || size.is_finite() && error <= 16.0 * size
    });
}

#[test]
fn transcendental_functions_keep_their_bounds() {
    transcendental_functions::<f32>();
    transcendental_functions::<f64>();
    if scale() == Scale::Full {
        transcendental_functions::<f16>();
        transcendental_functions::<bf16>();
    }
}

/// Each 16-bit value, and the `f32`s at and beside the tie between it and the next.
#[test]
fn narrow_floats_round_as_the_half_crate_does() {
    let stride = if scale() == Scale::Tiny { 251 } else { 1 };
    let mut inputs = Vec::new();
    for bits in (0..u16::MAX).step_by(stride) {
        let [low, high] = [bits, bits + 1].map(|bits| f16::from_bits(bits).to_f32());
        for tie in [low.midpoint(high), f32::from_bits(u32::from(bits) << 16 | 0x8000)] {
            inputs.extend([tie.next_down(), tie, tie.next_up()].map(|x| (bits, x)));
        }
    }
    let (f, names) = corpus!(|(bits, x)| as f32 [
        f16::from_bits(bits).to_f32(), f32::from(bf16::from_bits(bits)),
        f16::from_f32(x).to_f32(), bf16::from_f32(x).to_f32(),
    ]);
    let cases = inputs.iter().zip(on_device(&inputs, f)).map(|(&x, device)| (x, f(x), device));
    compare(names, cases, identical);

    let widen = cl!(|(bits, _): (u16, f32)| [f16::from_bits(bits).to_f64()]);
    let Some(device) = on_device_with_f64(&inputs, widen) else { return };
    compare(
        ["to_f64"],
        inputs.iter().zip(device).map(|(&x, found)| (x, widen(x), found)),
        identical,
    );
}

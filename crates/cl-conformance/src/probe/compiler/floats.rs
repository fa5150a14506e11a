//! Floats that an optimiser is tempted to work out ahead. Every result here is exact in OpenCL.

use super::theme;
use crate::probe::needs::Need;
use crate::probe::{Experiment, List};
use crate::value::Scalar::{self, Double, Float};
use cl_core::Feature;

type Case = (&'static str, &'static str, fn(f64) -> f64);

const SPECIAL: [f64; 8] = [0.0, -0.0, 1.0, -1.0, 2.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

pub(super) fn list(list: &mut List) {
    constant_nans(list);
    let terms: [Case; 5] = [
        ("times-zero", "x * (T)0", |x| x * 0.0),
        ("plus-zero", "x + (T)0", |x| x + 0.0),
        ("from-zero", "(T)0 - x", |x| 0.0 - x),
        ("minus-itself", "x - x", |x| if x.is_finite() { 0.0 } else { f64::NAN }),
        ("unequal-to-itself", "x != x", |x| x.is_nan().into()),
    ];
    each(list, "zero_term", "A sum or product with a constant 0.0", &terms, &SPECIAL);
    let quotients: [Case; 2] =
        [("by-zero", "x / (T)0", |x| x / 0.0), ("of-zero", "(T)0 / x", |x| 0.0 / x)];
    each(list, "zero_quotient", "A quotient with a constant 0.0", &quotients, &SPECIAL);
    let fused: [Case; 2] = [
        ("negative-product", "fma(x, -x, x)", |x| x.mul_add(-x, x)),
        ("positive-product", "fma(x, x, x)", |x| x.mul_add(x, x)),
    ];
    each(list, "fused_zeros", "`fma` of zeros", &fused, &[0.0, -0.0, 1.0, -1.0]);
    let library: [Case; 6] = [
        ("sin", "sin(x)", f64::sin),
        ("cos", "cos(x)", f64::cos),
        ("tan", "tan(x)", f64::tan),
        ("fma", "fma(x, x, (T)4)", |x| x.mul_add(x, 4.0)),
        ("exp", "exp(x)", f64::exp),
        ("atan", "atan(x)", f64::atan),
    ];
    each(list, "math_library", "A call of the math library", &library, &[0.0, -0.0, f64::NAN]);
    tiny_remainders(list);
}

fn each(list: &mut List, name: &str, about: &str, cases: &[Case], values: &'static [f64]) {
    let theme = theme(name, about);
    for scalar in [Float, Double] {
        for &(shape, code, model) in cases {
            list.add(&theme, scalar, shape, move |_| mapped(scalar, code, values, model));
        }
    }
}

fn mapped(scalar: Scalar, code: &str, values: &[f64], model: fn(f64) -> f64) -> Experiment {
    let body = format!("const T x = in[i];\nout[i] = {code};");
    let bits = |f: fn(f64) -> f64| values.iter().map(move |&x| scalar.float_bits(f(x)));
    Experiment::new(scalar, [1, values.len()], body, bits(|x| x), bits(model))
}

/// The stores on both sides of the call must happen too.
fn constant_nans(list: &mut List) {
    let theme = theme("constant_nan", "A float built-in on a constant NaN");
    let calls = ["floor(x)", "ceil(x)", "round(x)", "trunc(x)", "exp(x)", "log(x)", "fmod(x, x)"];
    for scalar in [Float, Double] {
        for call in calls {
            let name = call.split('(').next().unwrap_or_default();
            let entry = list.add(&theme, scalar, name, move |_| {
                let body =
                    format!("const T x = NAN;\nout[0] = in[0];\nout[1] = {call};\nout[2] = in[0];");
                let expected = [1.5, f64::NAN, 1.5].map(|x| scalar.float_bits(x));
                Experiment::new(scalar, [1, 1], body, [expected[0]], expected)
            });
            entry.quick_if(name == "floor");
        }
    }
}

fn tiny_remainders(list: &mut List) {
    /// The multiple of the least normal `float` on which one driver has failed.
    const KNOWN: f64 = 1.214_338_6e-38f32 as f64 / f32::MIN_POSITIVE as f64;
    let theme = theme("tiny_remainder", "`fmod` with a divisor near the least normal number");
    for (scalar, least) in [(Float, f64::from(f32::MIN_POSITIVE)), (Double, f64::MIN_POSITIVE)] {
        for (shape, factor) in [("itself", 1.0), ("multiple", 4.0), ("between", 7.5)] {
            let entry = list.add(&theme, scalar, shape, move |setting| {
                let rounded = |x| scalar.float(scalar.float_bits(x));
                let mut divisor =
                    || least * (1.0 + setting.random.within(0..1 << 23) as f64 / 8_388_608.0);
                let divisors =
                    [least * KNOWN].into_iter().chain((1..64).map(|_| divisor())).map(rounded);
                let pairs = Vec::from_iter(divisors.map(|y| [rounded(factor * y), y]));
                let input = pairs.as_flattened().iter().map(|&x| scalar.float_bits(x));
                let expected = pairs.iter().map(|[x, y]| scalar.float_bits(x % y));
                let body = "out[i] = fmod(in[2 * i], in[2 * i + 1]);";
                Experiment::new(scalar, [1, pairs.len()], body, input, expected)
            });
            // The remainder may be denormal, and so may a step on the way to it.
            entry.needs((scalar == Float).then_some(Need::Feature(Feature::Denormals)));
        }
    }
}

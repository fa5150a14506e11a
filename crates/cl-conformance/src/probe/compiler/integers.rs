//! Integers that change their width.

use super::theme;
use crate::probe::needs::Need;
use crate::probe::{Experiment, List};
use crate::value::Scalar::{self, Char, Int, Long, Short, Uchar, Ushort};

pub(super) fn list(list: &mut List) {
    widened_negations(list);
    least_absolutes(list);
    joined_bytes(list);
}

/// `scalar`'s extremes and some others, as `long`.
fn numbers(scalar: Scalar) -> [i128; 8] {
    let (least, greatest) = scalar.extremes();
    [least, least + 1, greatest, scalar.all_ones(), 0, 1, 2, 100].map(|bits| scalar.integer(bits))
}

fn widened_negations(list: &mut List) {
    let theme = theme("widened_negation", "Widening the negated least integer");
    let forms = [
        ("subtracted", "0u - (uint)x"),
        ("multiplied", "(uint)x * ~0u"),
        ("inverted", "~(uint)x + 1u"),
    ];
    for scalar in [Short, Int, Char] {
        for (shape, code) in forms {
            let entry = list.add(&theme, scalar, shape, move |_| {
                let ty = scalar.times(1);
                let body = format!(
                    "const {ty} x = ((global const {ty} *)in)[i * sizeof(T) / sizeof(x)];
                     const {ty} negated = ({ty})({code});
                     out[3 * i] = negated;
                     out[3 * i + 1] = (int)negated;
                     out[3 * i + 2] = (long)(float)negated < 0;"
                );
                let input = numbers(scalar);
                let negated = input.map(|x| scalar.integer(-x as u64));
                let expected = negated.map(|x| [x as u64, x as u64, (x < 0).into()]).concat();
                Experiment::new(Long, [8, 1], body, input.map(|x| x as u64), expected)
            });
            entry.needs(Need::of(Long)).quick_if(shape == "subtracted" && scalar != Char);
        }
    }
}

/// `abs` gives an unsigned type, in which even that of the least integer fits.
fn least_absolutes(list: &mut List) {
    let theme = theme("least_absolute", "`abs` of the least integer");
    for scalar in [Int, Long, Short, Char] {
        list.add(&theme, scalar, "as-signed", move |_| {
            let input = numbers(scalar);
            let expected =
                input.map(|x| [x.unsigned_abs() as u64, (x == input[0]).into()]).concat();
            let body = "out[2 * i] = (T)abs(in[i]);\nout[2 * i + 1] = (T)abs(in[i]) < 0;";
            Experiment::new(scalar, [8, 1], body, input.map(|x| x as u64), expected)
        });
    }
}

fn joined_bytes(list: &mut List) {
    let theme = theme("joined_byte", "A choice between a widened byte and a constant");
    let forms = [
        ("operator", "out[i] = in[i] > 1 ? x : 1;"),
        ("branches", "int wide = 1;\nif (in[i] > 1) wide = x;\nout[i] = wide;"),
    ];
    for scalar in [Char, Uchar, Short, Ushort] {
        for (shape, code) in forms {
            list.add(&theme, scalar, shape, move |setting| {
                let input = setting.integers(Int, 32);
                let joined =
                    |&x: &u64| if Int.integer(x) > 1 { scalar.integer(x) as u64 } else { 1 };
                let expected = Vec::from_iter(input.iter().map(joined));
                let body = format!("const {0} x = ({0})in[i];\n{code}", scalar.times(1));
                Experiment::new(Int, [4, 8], body, input, expected)
            });
        }
    }
}

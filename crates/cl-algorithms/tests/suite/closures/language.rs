//! Control flow, patterns and literals, against the same text as a plain Rust closure.

#![allow(
    clippy::complexity,
    clippy::excessive_precision,
    clippy::needless_late_init,
    reason = "the roundabout forms are what is tested"
)]

use super::{on_device, on_device_with_f64};
use cl_algorithms::prelude::*;
use std::cmp::{self, Ordering};

/// Checks the device, and the host form of `cl!`, against plain Rust.
macro_rules! agree {
    ($inputs:expr, $closure:expr) => {{
        let inputs: Vec<_> = $inputs.into_iter().collect();
        let (plain, f) = ($closure, cl!($closure));
        for (&input, device) in inputs.iter().zip(on_device(&inputs, f)) {
            assert_eq!(f(input), plain(input), "on the host, for {input:?}");
            assert_eq!(device, plain(input), "on the device, for {input:?}");
        }
    }};
}
pub(super) use agree;

#[test]
fn branches_and_patterns() {
    const LIMIT: i32 = 20;
    agree!(-30..30, |x: i32| -> [i32; 9] {
        if x == 29 {
            return [7; 9];
        }
        let class = match x {
            i32::MIN..-20 => 0,
            -20 | -19 | -18 => 1,
            n @ -17..=-1 if n % 2 == 0 => n,
            0 => return [0; 9],
            LIMIT => 3,
            21.. => 4,
            _ => 5,
        };
        let half = if x % 2 == 0 { Some(x / 2) } else { None };
        let pair = match (x % 3, half, x > 0) {
            (0, Some(n), _) | (n, None, true) => n,
            (_, Some(-5..=5), false) => 100,
            (.., true) => 200,
            (first, ..) => first,
        };
        let Some(odd) = half.map_or(Some(x), |h| (h % 2 != 0).then_some(h)) else {
            return [class, pair, 0, 0, 0, 0, 0, 0, 0];
        };
        let chained = if let Some(h) = half
            && h > 3
            && let [1, rest] = [h % 4, h / 4]
        {
            rest
        } else {
            -1
        };
        let late;
        let mut calls = 0;
        if x > 5 && {
            calls += 1;
            x % 5 == 0
        } || {
            calls += 10;
            x < -5
        } {
            calls *= 2;
            late = 1;
        } else {
            late = 2;
        }
        let x = x * 2;
        let [first, .., last] = [x, odd, class, pair];
        let found = matches!(half, Some(h) if h < 0) as i32 + (-4..=6).contains(&x) as i32;
        [class, pair, odd, chained, late, calls, first, last, found]
    });
}

#[test]
fn loops() {
    agree!(0..24u8, |x: u8| {
        let n = x as u32;
        let mut seen = [0u32; 9];
        for i in 0..n {
            if i % 3 == 0 {
                continue;
            }
            seen[0] += i;
        }
        for i in 240 + x / 2..=u8::MAX {
            seen[1] += i as u32;
        }
        for i in (3..n).rev() {
            seen[2] = seen[2].wrapping_mul(31) ^ i;
        }
        for i in (i8::MIN..=x as i8 * 5).step_by(x as usize * 9 + 7).rev() {
            seen[3] = seen[3].wrapping_mul(31) ^ i as u32;
        }
        for i in (0..n as u64).rev().step_by(3).step_by(if x == 9 { usize::MAX / 3 } else { 2 }) {
            seen[4] = seen[4].wrapping_mul(31) ^ i as u32;
        }
        'outer: for (step, weight) in [(1, 2), (3, 5), (4, 7)] {
            let mut left = n;
            while left > 0 {
                left = left.saturating_sub(step);
                seen[5] += weight;
                match left {
                    13 => break 'outer,
                    5 => continue 'outer,
                    2 => break,
                    _ => {}
                }
            }
            seen[5] += 1000;
        }
        let mut root = 0;
        seen[6] = loop {
            if root * root >= n {
                break root;
            }
            root += 1;
        };
        let mut next = Some(n);
        while let Some(value) = next {
            seen[7] += value;
            next = value.checked_sub(4);
        }
        seen[8] = 'found: {
            for factor in 2..n {
                if n.is_multiple_of(factor) {
                    break 'found factor;
                }
            }
            n
        };
        seen
    });
}

#[test]
fn order_of_evaluation() {
    agree!(0..8usize, |mut x: usize| {
        let sum =
            x + {
                x += 10;
                x
            } + x;
        let tuple = (
            x,
            {
                x *= 2;
                x
            },
            x,
        );
        let mut table = [[1, 2], [3, 4], [5, 6]];
        let mut i = x / 2 % 2;
        table[{
            i += 1;
            i
        }][1] += {
            i = 1 - i;
            i + 7
        };
        table[i][0] = {
            i -= 1;
            50
        };
        x += {
            x = 1;
            5
        };
        let (mut a, mut b) = (sum, i);
        (a, b) = (b + 1, a + b);
        [table[0], _, table[1]] = table;
        let before = table;
        table[2][0] <<= 2;
        (sum, tuple, before, table, x, a, b)
    });
}

#[test]
fn equality_of_tuples_and_arrays() {
    let floats = [0.0, -0.0, 1.0, f32::NAN];
    let pairs = floats.into_iter().flat_map(|a| floats.map(|b| (a, b)));
    agree!(pairs, |(a, b): (f32, f32)| {
        let (x, y) = ((a > 0.0).then(|| 2 * b as u8), (b > 0.0).then(|| 2 * a as u8));
        [
            (a, 1u8) == (b, 1),
            (a, 1u8) != (b, 1),
            [a, b] == [a, b],
            [a, b] != [b, a],
            [(x, a), (y, 1.0)] == [(y, b), (x, 1.0)],
            (x, ()) != (y, ()),
            [a; 9] == [b; 9],
            [a; 9] != [b; 9],
        ]
    });
}

#[test]
fn options_and_orderings() {
    let pairs = (-2..3i16).flat_map(|a| (-2..3).map(move |b| (a, b)));
    agree!(pairs, |(a, b): (i16, i16)| {
        let (x, y) = (a.checked_div(b), (a > 0).then(|| 6 / a));
        let order = a.cmp(&0).reverse().then(b.cmp(&1)).then_with(|| 3.cmp(&(a + b)));
        let named = match order {
            Ordering::Less => 1,
            Ordering::Equal => 2,
            Ordering::Greater => 3,
        };
        let values = [
            x.or(y).unwrap_or(-9),
            x.and_then(|v| v.checked_rem(a)).unwrap_or_else(|| b * 7),
            y.map(|v| v + b).or_else(|| b.checked_rem(a)).unwrap_or(8),
            if y.is_some() { y.expect("it was tested") } else { named },
            cmp::max((a, b), (b, a)).1,
            x.min(y).unwrap_or(-5),
        ];
        let orders = [order, x.cmp(&y), (a, b > 0).cmp(&(b, a > 0)), [a, b, 0].cmp(&[b, a, a])];
        let tests = [order.is_lt(), order.is_le(), order.is_eq(), order.is_ne(), order.is_ge()];
        let more = [
            order.is_gt(),
            order == Ordering::Less,
            x == y,
            x <= y,
            x.is_none(),
            !(a > 0) ^ (b > 0),
        ];
        let lazy = (x.is_some_and(|v| v > 0), y.is_none_or(|v| v > 3));
        (
            values,
            [orders[0] as i8, orders[1] as i8, orders[2] as i8, orders[3] as i8],
            tests,
            more,
            lazy,
        )
    });
}

#[test]
fn literals_have_the_types_that_rustc_gives_them() {
    agree!([1u8, 200], |x: u8| {
        let wide = 1 << 40;
        let typed_later = 3_000_000_000;
        let integers = [
            wide + x as i64,
            (typed_later + x as u32) as i64,
            5_000_000_000 as u64 as i64,
            !0 as u32 as i64,
            (-128 + (x / 2) as i8) as i64,
            -9_223_372_036_854_775_808,
            (1 << 31) as i64,
            2.9 as i64 + -1e30 as i32 as i64,
            (b'a' ^ x) as i64,
            const { 1 << 33 },
            i64::from(x),
        ];
        let single = [0.1 * x as f32, 16_777_217 as f32, 1e-45, 1.000_000_059_604_644_8, -0.0];
        (integers, single, single[4].to_bits(), 0xffff_ffff_ffff_ffffu64 >> (x / 8))
    });
    let double =
        cl!(|x: u8| [0.1 * x as f64, 0.1 as f32 as f64, 5e-324, 7f64, std::f64::consts::PI]);
    if let Some(found) = on_device_with_f64(&[200], double) {
        assert_eq!(found, [[0.1 * 200.0, 0.1f32.into(), 5e-324, 7.0, std::f64::consts::PI]]);
    }
}

#[test]
fn helpers_return_early_with_the_question_mark() {
    let mean = cl!(|a: u8, b: u8| Some(a.checked_add(b)? / 2));
    let nothing = cl!(|| ());
    let f = cl!(|x: u8| {
        nothing();
        let wide: u32 = mean(x, 100).unwrap_or(0).into();
        wide
    });
    assert_eq!(on_device(&[10, 155, 156], f), [55, 127, 0]);
}

/// The macro's `x` and its caller's are different variables.
#[test]
fn macro_hygiene_holds() {
    macro_rules! plus {
        ($other:expr) => {
            cl!(|x: u32| x + $other * 2)
        };
    }
    let x = 100;
    assert_eq!(on_device(&[1, 2], plus!(x + 1)), [203, 204]);
}

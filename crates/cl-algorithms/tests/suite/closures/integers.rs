//! Every operator and method of every integer type.

use super::{compare, corpus, on_device, on_device_with_f64, pairs};
use crate::support::queue;
use cl_algorithms::prelude::*;
use cl_algorithms::{bf16, f16};

fn inputs<T: Integer>() -> Vec<(T, T)> {
    let small = [0, 1, 2, 3, 7, 10, 31, 32, 64, 100, -1, -2, -7, -10].map(T::cast_from);
    let (root, half) = (1u64 << (T::BITS / 2), 1u64 << (T::BITS - 1));
    // Just above a tie in `f32`, and on it in `f64`. Oclgrind converts through `f64`, and errs.
    let near_tie = (1 << 60) + (1 << 36) + u64::from(!queue().device().quirks().interprets_kernels);
    let large = [root - 1, root, half - 1, half, half + 1, 0x0100_0001, near_tie];
    let arbitrary = |bits: u64| T::cast_from(bits.cast_signed() >> (bits % u64::from(T::BITS)));
    pairs(&[&small[..], &large.map(T::cast_from)].concat(), arbitrary)
}

macro_rules! integers {
    ($($ty:ident)*, |$a:ident, $b:ident, $d:ident| $own:tt) => {
        $(integers!(for $ty: |$a, $b, $d| $own);)*
    };
    (for $ty:ident: |$a:ident, $b:ident, $d:ident| ($($own:expr),*)) => {
        #[test]
        fn $ty() {
            type T = $ty;
            // `d` is a divisor that cannot fault.
            let inputs: Vec<_> = inputs::<T>()
                .into_iter()
                .map(|(a, b)| (a, b, if a.checked_div(b).is_some() { b } else { 3 }))
                .collect();
            let (f, names) = corpus!(|($a, $b, $d)| as u64 [
                $a + $b, $a - $b, $a * $b, $a / $d, $a % $d, $a & $b, $a | $b, $a ^ $b, !$a,
                $a << $b, $a >> $b, $a << 3, $a >> 67, $a << -1i8, ($a + $b) / 2, ($a * $b) >> 1,
                $a + 1 > $a, $a == $b, $a != $b, $a < $b, $a <= $b, $a > $b, $a >= $b,
                $a.cmp(&$b), $a.min($b), T::max($a, $b), $a.clamp(3, 99), $a == T::MIN,
                $a.wrapping_add($b), $a.wrapping_sub($b), $a.wrapping_mul($b), $a.wrapping_neg(),
                $a.wrapping_div($b | 1), $a.wrapping_rem($b | 1), $a.wrapping_shl($b as u32),
                $a.wrapping_shr($b as u32), $a.pow($b as u32 % 70), $a.wrapping_pow(3),
                $a.saturating_add($b), $a.saturating_sub($b), $a.saturating_mul($b),
                $a.checked_add($b).unwrap_or(42), $a.checked_sub($b).unwrap_or(42),
                $a.checked_mul($b).unwrap_or(42), $a.checked_div($b).unwrap_or(42),
                $a.checked_rem($b).unwrap_or(42), $a.checked_neg().unwrap_or(42),
                $a.checked_shl($b as u32).unwrap_or(42), $a.checked_shr($b as u32).unwrap_or(42),
                $a.overflowing_add($b).1, $a.overflowing_sub($b).1, $a.overflowing_mul($b).0,
                $a.div_euclid($d), $a.rem_euclid($d), $a.abs_diff($b), $a.midpoint($b),
                $a.max(0).isqrt(), $a.max(1).ilog2(), $a.max(1).ilog10(), $a.abs(), $a.signum(),
                $a.count_ones(), $a.count_zeros(), $a.leading_zeros(), $a.trailing_zeros(),
                $a.leading_ones(), $a.trailing_ones(), $a.rotate_left($b as u32),
                $a.rotate_right($b as u32), $a.swap_bytes(), $a.reverse_bits(),
                T::from_be_bytes($a.to_le_bytes()), T::from_le_bytes($a.to_be_bytes()),
                $a.to_le_bytes()[0], T::from($a < $b),
                $a as u8, $a as i8, $a as u16, $a as i16, $a as u32, $a as i32, $a as isize,
                ($a as f32).to_bits(), f16::cast_from($a).to_bits(),
                bf16::cast_from($a).to_bits(), $($own),*
            ]);
            let device = on_device(&inputs, f);
            let cases = inputs.iter().zip(device).map(|(&input, device)| (input, f(input), device));
            compare(names, cases, |host, device| host == device);
        }
    };
}

integers!(u8 u16 u32 u64, |a, b, d| (
    a.div_ceil(d), a.next_multiple_of(d), a.is_multiple_of(b), a.is_power_of_two(),
    a.next_power_of_two(), a.cast_signed()
));

integers!(i8 i16 i32 i64, |a, b, d| (
    -a, if a < 0 { -a } else { a }, a.max(-a), a.wrapping_abs(), a.unsigned_abs(), a.is_positive(), a.is_negative(), a.cast_unsigned(),
    a / -3, a % 4, a & 7
));

#[test]
fn every_width_converts_to_f64() {
    let (f, names) = corpus!(|(a, b)| as f64 [
        u64::max(a, b), a as u32, a as u16, a as u8, b as i64, b as i32, b as i16, b as i8,
    ]);
    let inputs = inputs::<u64>();
    let Some(device) = on_device_with_f64(&inputs, f) else { return };
    let cases = inputs.iter().zip(device).map(|(&input, device)| (input, f(input), device));
    compare(names, cases, |host, device| host == device);
}

/// The host side of the tests above, against values worked out by hand.
#[test]
fn the_host_wraps_in_debug_builds_too() {
    let f = cl!(|a: u8, b: i32| (a + 2, a * a, a << 9, a.next_power_of_two(), -b, b.abs(), b - 1));
    assert_eq!(f(255, i32::MIN), (1, 1, 254, 0, i32::MIN, i32::MIN, i32::MAX));
}

//! Division of an index by a length, as a multiplication.

use crate::closure::{Body, Func, cl, native};

/// Twice a number below 2^63 is multiplied by `factor`, and the high half of that is shifted down.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    pub(super) factor: u64,
    pub(super) shift: u64,
}

impl Divisor {
    /// `len` is at most `isize::MAX`. That of 0 divides by 1.
    pub(super) fn of(len: usize) -> Self {
        let shift = u64::from((len as u64).next_power_of_two().ilog2());
        Self { factor: (1u128 << (63 + shift)).div_ceil(len.max(1) as u128) as u64, shift }
    }
}

/// The quotient and the remainder of an index. It cannot fault.
pub(super) fn split_by(
    len: usize,
) -> Func<(usize,), (usize, usize), impl Body<(usize,), (usize, usize)>> {
    let Divisor { factor, shift } = Divisor::of(len);
    // SAFETY: it only computes.
    let high_half = unsafe { native::expression::<(u64, u64), u64>(|| "mul_hi(a0, a1)") };
    cl!(|index: usize| {
        let quotient = (high_half(2 * index as u64, factor) >> shift) as usize;
        (quotient, index - quotient * len)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_factor_and_a_shift_divide(len: usize, narrower in 1..usize::BITS, number in 0..1u64 << 63) {
            let len = (len >> narrower).max(1);
            let Divisor { factor, shift } = Divisor::of(len);
            let multiple = number - number % len as u64;
            for number in [number, multiple, multiple.saturating_sub(1), (1 << 63) - 1] {
                let high = (u128::from(2 * number) * u128::from(factor)) >> 64;
                prop_assert_eq!(high as u64 >> shift, number / len as u64);
            }
        }
    }
}

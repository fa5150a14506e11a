//! Reductions, on operands for which every order of evaluation gives one result.

use crate::catalogue::Operator;
use crate::value::Scalar;

/// The reduction of `values`. `None` if some order would overflow a signed type or round.
pub(super) fn fold(operator: Operator, scalar: Scalar, values: &[u64]) -> Option<u64> {
    let (lowest, highest) = scalar.extremes();
    let bits = values.iter().copied();
    let truths = bits.clone().filter(|&value| value != 0).count();
    Some(match operator {
        Operator::Add if scalar.is_unsigned() => {
            bits.fold(0, u64::wrapping_add) & scalar.all_ones()
        }
        Operator::Mul if scalar.is_unsigned() => {
            bits.fold(1, u64::wrapping_mul) & scalar.all_ones()
        }
        Operator::Add => scalar.whole_bits(exact_sum(scalar, values)?),
        Operator::Mul => scalar.whole_bits(exact_product(scalar, values)?),
        Operator::Min => bits.min_by_key(|&value| scalar.rank(value)).unwrap_or(highest),
        Operator::Max => bits.max_by_key(|&value| scalar.rank(value)).unwrap_or(lowest),
        Operator::And => bits.fold(scalar.all_ones(), |a, b| a & b),
        Operator::Or => bits.fold(0, |a, b| a | b),
        Operator::Xor => bits.fold(0, |a, b| a ^ b),
        Operator::LogicalAnd => (truths == values.len()).into(),
        Operator::LogicalOr => (truths > 0).into(),
        Operator::LogicalXor => (truths % 2 == 1).into(),
    })
}

fn exact_sum(scalar: Scalar, values: &[u64]) -> Option<i128> {
    let (mut positive, mut negative) = (0i128, 0i128);
    for &bits in values {
        let number = scalar.whole(bits)?;
        positive = positive.checked_add(number.max(0))?;
        negative = negative.checked_add(number.min(0))?;
    }
    let limit = scalar.exact_limit();
    let floor = if scalar.is_float() { -limit } else { -limit - 1 };
    (positive <= limit && negative >= floor).then_some(positive + negative)
}

fn exact_product(scalar: Scalar, values: &[u64]) -> Option<i128> {
    let (mut product, mut has_zero) = (1i128, false);
    for &bits in values {
        match scalar.whole(bits)? {
            0 => has_zero = true,
            number => product = product.checked_mul(number)?,
        }
    }
    (product.abs() <= scalar.exact_limit()).then_some(if has_zero { 0 } else { product })
}

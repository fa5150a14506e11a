//! Operators, with the meaning that they have in a release build of Rust.

use super::operand::{BOOL, Bounds, Operand, holds, limits, wrapping};
use super::{Flow, Translator};
use crate::closure::tree::Operator;
use cl_core::Fault;
use cl_core::internal::{Scalar, Type};

impl Operator {
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Shl => "<<",
            Self::Shr => ">>",
        }
    }

    /// Bounds on the result before it wraps. A shift is masked already, and a divisor is not zero.
    fn bounds(self, x: Bounds, y: Bounds) -> Option<Bounds> {
        // For operations that are monotonic in each operand.
        let corners = |apply: fn(i128, i128) -> Option<i128>| {
            let all = [apply(x.0, y.0)?, apply(x.0, y.1)?, apply(x.1, y.0)?, apply(x.1, y.1)?];
            all.into_iter().min().zip(all.into_iter().max())
        };
        let (exact, natural) = (x.0 == x.1 && y.0 == y.1, x.0 >= 0 && y.0 >= 0);
        let ones = (x.1.max(y.1).unsigned_abs() + 1).next_power_of_two().cast_signed() - 1;
        match self {
            Self::Add => corners(i128::checked_add),
            Self::Sub => corners(i128::checked_sub),
            Self::Mul => corners(i128::checked_mul),
            Self::Shl => corners(|x, y| x.checked_mul(1 << y)),
            Self::Shr => corners(|x, y| Some(x >> y)),
            Self::Div if exact || y.0 > 0 => corners(i128::checked_div),
            Self::Rem if exact => corners(i128::checked_rem),
            Self::And if exact => corners(|x, y| Some(x & y)),
            Self::Or if exact => corners(|x, y| Some(x | y)),
            Self::Xor if exact => corners(|x, y| Some(x ^ y)),
            Self::Rem if natural => Some((0, x.1.min(y.1 - 1))),
            Self::And if natural => Some((0, x.1.min(y.1))),
            Self::And if y.0 >= 0 => Some((0, y.1)),
            Self::Or if natural => Some((x.0.max(y.0), ones)),
            Self::Xor if natural => Some((0, ones)),
            _ => None,
        }
    }
}

impl Translator<'_> {
    pub(super) fn binary(&mut self, operator: Operator, x: &Operand, y: &Operand) -> Flow {
        if let (ty @ Type::Vector(..), _) | (_, ty @ Type::Vector(..)) = (&x.ty, &y.ty) {
            let lanes = self.lanes(x, ty).into_iter().zip(self.lanes(y, ty));
            let lanes = lanes.map(|(x, y)| self.binary(operator, &x, &y));
            return lanes.collect::<Flow<Vec<_>>>().map(|lanes| self.vector(ty, &lanes));
        }
        if let Operator::Shl | Operator::Shr = operator {
            let mask = Operand::integer((x.scalar().bits() - 1).into(), y.scalar());
            let count = self.unchecked(Operator::And, y, &mask);
            return Ok(self.unchecked(operator, x, &count));
        }
        assert_eq!(x.ty, y.ty, "`cl!` mistook a type");
        if x.is_float() {
            let operands = [x, y].map(|operand| self.widen(operand));
            let result = self.float_operator(operator, operands);
            return Ok(self.cast(&result, &x.ty));
        }
        if let Operator::Div | Operator::Rem = operator {
            self.check_division(x, y)?;
        }
        Ok(self.unchecked(operator, x, y))
    }

    pub(super) fn check_divisor(&mut self, divisor: &Operand) -> Flow<()> {
        let is_zero = self.equals(divisor, 0);
        self.fault_if(&is_zero, Fault::DivisionByZero)
    }

    pub(super) fn check_division(&mut self, x: &Operand, y: &Operand) -> Flow<()> {
        self.check_divisor(y)?;
        if !x.scalar().is_signed_integer() {
            return Ok(());
        }
        let by_minus_one = self.equals(y, -1);
        let is_least = self.equals(x, limits(x.scalar()).0);
        let overflows = self.logical(Operator::And, &by_minus_one, &is_least);
        self.fault_if(&overflows, Fault::Overflow)
    }

    /// An integer operation that is known to be defined.
    fn unchecked(&mut self, operator: Operator, x: &Operand, y: &Operand) -> Operand {
        let (ty, symbol) = (x.scalar(), operator.symbol());
        let bounds = operator.bounds(x.bounds(), y.bounds());
        if let Some((value, _)) = bounds.filter(|(low, high)| low == high) {
            return Operand::integer(value, ty);
        }
        let can_wrap = [Operator::Add, Operator::Sub, Operator::Mul, Operator::Shl];
        let (name, wide) = (ty.c_name(), wrapping(ty).c_name());
        let fits = bounds.is_some_and(|bounds| holds(ty, bounds));
        let code = if can_wrap.contains(&operator) && !fits && ty.bits() < 64 {
            self.g.include(cl_kernels::closure::WRAPPED);
            format!("({name})rust_wrapped((uint){x} {symbol} (uint){y})")
        } else if name != wide && can_wrap.contains(&operator) {
            format!("({name})(({wide}){x} {symbol} ({wide}){y})")
        } else if ty.bits() < 32 {
            format!("({name})({x} {symbol} {y})")
        } else {
            format!("{x} {symbol} {y}")
        };
        self.temporary(x.ty.clone(), code).within(bounds)
    }

    /// `&` or `|` of two conditions.
    pub(super) fn logical(&mut self, operator: Operator, x: &Operand, y: &Operand) -> Operand {
        let neutral = Some((operator == Operator::And).into());
        match (x.constant() == neutral, y.constant() == neutral) {
            (true, _) => y.clone(),
            (_, true) => x.clone(),
            _ => self.unchecked(operator, x, y),
        }
    }

    fn lane_wise(&mut self, x: &Operand, apply: fn(&mut Self, &Operand) -> Operand) -> Operand {
        let lanes = Vec::from_iter(self.lanes(x, &x.ty).iter().map(|lane| apply(self, lane)));
        self.vector(&x.ty, &lanes)
    }

    pub(super) fn negate(&mut self, x: &Operand) -> Operand {
        if let Type::Vector(..) = x.ty {
            return self.lane_wise(x, Self::negate);
        }
        if let Some(value) = x.float {
            return Operand::float(-value, x.scalar());
        }
        match x.scalar() {
            Scalar::F16 | Scalar::Bf16 => {
                self.temporary(x.ty.clone(), format_args!("{x} ^ 0x8000"))
            }
            Scalar::F32 | Scalar::F64 => self.temporary(x.ty.clone(), format_args!("-{x}")),
            ty => self.unchecked(Operator::Sub, &Operand::integer(0, ty), x),
        }
    }

    pub(super) fn not(&mut self, x: &Operand) -> Operand {
        if let Type::Vector(..) = x.ty {
            return self.lane_wise(x, Self::not);
        }
        if x.ty == BOOL && x.constant().is_none() {
            return self.temporary(BOOL, format_args!("!{x}"));
        }
        self.unchecked(Operator::Xor, x, &Operand::integer(-1, x.scalar()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Index checks are dropped on the strength of these bounds.
    #[test]
    fn bounds_hold_every_result() {
        type Apply = fn(i128, i128) -> Option<i128>;
        let operators: [(Operator, Apply); 10] = [
            (Operator::Add, i128::checked_add),
            (Operator::Sub, i128::checked_sub),
            (Operator::Mul, i128::checked_mul),
            (Operator::Div, i128::checked_div),
            (Operator::Rem, i128::checked_rem),
            (Operator::And, |x, y| Some(x & y)),
            (Operator::Or, |x, y| Some(x | y)),
            (Operator::Xor, |x, y| Some(x ^ y)),
            (Operator::Shl, |x, y| Some(x << y)),
            (Operator::Shr, |x, y| Some(x >> y)),
        ];
        let ranges = |from| (from..10).flat_map(|low| (low..10).map(move |high| (low, high)));
        for (operator, apply) in operators {
            let least = if let Operator::Shl | Operator::Shr = operator { 0 } else { -9 };
            for (x, y) in ranges(-9).flat_map(|x| ranges(least).map(move |y| (x, y))) {
                let Some((low, high)) = operator.bounds(x, y) else { continue };
                let results =
                    (x.0..=x.1).flat_map(|x| (y.0..=y.1).filter_map(move |y| apply(x, y)));
                for result in results {
                    assert!((low..=high).contains(&result), "{x:?} {operator:?} {y:?}: {result}");
                }
            }
        }
    }
}

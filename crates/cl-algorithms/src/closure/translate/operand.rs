//! A C expression with its Rust type, and what is known of its value.

use cl_core::internal::{Scalar, Type};
use std::fmt;

pub(super) const BOOL: Type = Type::Scalar(Scalar::Bool);
pub(super) const USIZE: Type = Type::Scalar(Scalar::USIZE);

/// The least and the greatest value of an integer.
pub(super) type Bounds = (i128, i128);

/// A literal, a name or a part of one: free of effects, and safe to put beside any C operator.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) code: String,
    pub(super) ty: Type,
    /// Checks that cannot fail within these bounds are left out, so they have to be right.
    pub(super) known: Option<Bounds>,
    /// The value of a float literal.
    pub(super) float: Option<f64>,
    /// Whether it lies in a buffer.
    pub(super) global: bool,
}

impl Operand {
    pub(super) fn new(code: String, ty: Type) -> Self {
        Self { code, ty, known: None, float: None, global: false }
    }

    pub(super) fn unit() -> Self {
        Self::new("0".into(), Type::Unit)
    }

    pub(super) fn bool(value: bool) -> Self {
        Self::integer(value.into(), Scalar::Bool)
    }

    pub(super) fn position(value: usize) -> Self {
        Self::integer(value as i128, Scalar::USIZE)
    }

    pub(super) fn ordering(sign: i128) -> Self {
        Self::new(format!("({sign})"), Type::Ordering)
    }

    /// `value as ty`, for an integer or `bool`.
    pub(super) fn integer(value: i128, ty: Scalar) -> Self {
        let (min, max) = limits(ty);
        let value = value.wrapping_sub(min).rem_euclid(max - min + 1) + min;
        let suffix = match ty {
            Scalar::U32 => "u",
            Scalar::U64 => "UL",
            Scalar::I64 => "L",
            _ => "",
        };
        let code = match value {
            0.. => format!("{value}{suffix}"),
            // C has no literal for the least value: `-128` is the negation of 128.
            _ if value == min => format!("({}{suffix} - 1)", value + 1),
            _ => format!("({value}{suffix})"),
        };
        Self::new(code, Type::Scalar(ty)).within(Some((value, value)))
    }

    /// The float or integer with these bits.
    pub(super) fn from_bits(bits: u64, ty: Scalar) -> Self {
        let (value, suffix, code) = match ty {
            Scalar::F32 => (f32::from_bits(bits as u32).into(), "f", format!("as_float({bits}u)")),
            Scalar::F64 => (f64::from_bits(bits), "", format!("as_double({bits}UL)")),
            Scalar::F16 | Scalar::Bf16 => return Self::new(bits.to_string(), Type::Scalar(ty)),
            _ => return Self::integer(bits.into(), ty),
        };
        let code = hexadecimal(value).map_or(code, |digits| format!("({digits}{suffix})"));
        Self { float: Some(value), ..Self::new(code, Type::Scalar(ty)) }
    }

    /// `value as ty`, for `f32` and `f64`.
    pub(super) fn float(value: f64, ty: Scalar) -> Self {
        let bits =
            if ty == Scalar::F32 { (value as f32).to_bits().into() } else { value.to_bits() };
        Self::from_bits(bits, ty)
    }

    /// Keeps bounds that the type can hold. Beyond those, a value has wrapped.
    pub(super) fn within(mut self, bounds: Option<Bounds>) -> Self {
        self.known = bounds.filter(|&bounds| holds(self.scalar(), bounds));
        self
    }

    /// A member or element of `self`.
    pub(super) fn part(&self, suffix: impl fmt::Display, ty: &Type) -> Self {
        Self { global: self.global, ..Self::new(format!("{self}{suffix}"), ty.clone()) }
    }

    pub(super) fn scalar(&self) -> Scalar {
        scalar(&self.ty)
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.ty, Type::Scalar(scalar) if scalar.is_float())
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.known.unwrap_or_else(|| limits(self.scalar()))
    }

    pub(super) fn constant(&self) -> Option<i128> {
        self.known.filter(|(low, high)| low == high).map(|(value, _)| value)
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)
    }
}

pub(super) fn scalar(ty: &Type) -> Scalar {
    match ty {
        Type::Scalar(scalar) => *scalar,
        _ => panic!("`cl!` took {ty:?} for a number"),
    }
}

pub(super) fn limits(ty: Scalar) -> Bounds {
    assert!(!ty.is_float(), "`cl!` took a float for an integer");
    match ty {
        Scalar::Bool => (0, 1),
        _ if ty.is_signed_integer() => (-(1 << (ty.bits() - 1)), (1 << (ty.bits() - 1)) - 1),
        _ => (0, (1 << ty.bits()) - 1),
    }
}

/// Whether every value within the bounds is one of `ty`.
pub(super) fn holds(ty: Scalar, (low, high): Bounds) -> bool {
    let (min, max) = limits(ty);
    min <= low && low <= high && high <= max
}

/// Bounds on a value that is within one of these.
pub(super) fn either(x: Option<Bounds>, y: Option<Bounds>) -> Option<Bounds> {
    x.zip(y).map(|(x, y)| (x.0.min(y.0), x.1.max(y.1)))
}

/// The unsigned integer of the same width.
pub(super) fn unsigned(ty: Scalar) -> Scalar {
    Scalar::unsigned(ty.bits())
}

/// The type in which C computes with `ty` without promoting it to `int`, where it could overflow.
pub(super) fn wrapping(ty: Scalar) -> Scalar {
    if ty.bits() == 64 { Scalar::U64 } else { Scalar::U32 }
}

/// An exact literal, for zero and the values that are normal in `f64`.
fn hexadecimal(value: f64) -> Option<String> {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value == 0.0 {
        return Some(format!("{sign}0.0"));
    }
    let (exponent, fraction) = ((value.to_bits() >> 52) & 0x7ff, value.to_bits() & ((1 << 52) - 1));
    let (exponent, fraction) = (exponent as i64 - 1023, format!("{fraction:013x}"));
    value.is_normal().then(|| format!("{sign}0x1.{}p{exponent}", fraction.trim_end_matches('0')))
}

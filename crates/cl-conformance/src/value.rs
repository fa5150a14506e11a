//! OpenCL's scalar and vector types, and their values as bits.

use cl_core::f16;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The bits of each component, zero-extended. Components past the type's width are 0.
pub(crate) type Value = [u64; 16];

pub(crate) fn scalar_value(bits: u64) -> Value {
    let mut value = [0; 16];
    value[0] = bits;
    value
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Scalar {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub(crate) const ALL: [Self; 11] = {
        use Scalar::*;
        [Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double]
    };

    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Char | Self::Uchar => 1,
            Self::Short | Self::Ushort | Self::Half => 2,
            Self::Int | Self::Uint | Self::Float => 4,
            Self::Long | Self::Ulong | Self::Double => 8,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub(crate) fn is_unsigned(self) -> bool {
        matches!(self, Self::Uchar | Self::Ushort | Self::Uint | Self::Ulong)
    }

    /// An integer of 8 or 16 bits, which the base functions do not take.
    pub(crate) fn is_narrow(self) -> bool {
        !self.is_float() && self.bytes() < 4
    }

    pub(crate) fn all_ones(self) -> u64 {
        u64::MAX >> (64 - 8 * self.bytes())
    }

    pub(crate) fn top_bit(self) -> u64 {
        1 << (8 * self.bytes() - 1)
    }

    /// The bits of the least and the greatest value; for floats, the infinities.
    pub(crate) fn extremes(self) -> (u64, u64) {
        match self {
            _ if self.is_float() => {
                (self.float_bits(-f64::INFINITY), self.float_bits(f64::INFINITY))
            }
            _ if self.is_unsigned() => (0, self.all_ones()),
            _ => (self.top_bit(), self.top_bit() - 1),
        }
    }

    /// Every whole number up to this magnitude is exact.
    pub(crate) fn exact_limit(self) -> i128 {
        match self {
            Self::Half => 1 << 11,
            Self::Float => 1 << 24,
            Self::Double => 1 << 53,
            _ => self.extremes().1.into(),
        }
    }

    /// The number in `bits`, if it is whole and finite.
    pub(crate) fn whole(self, bits: u64) -> Option<i128> {
        if self.is_float() {
            let number = self.float(bits);
            return (number.fract() == 0.0).then_some(number as i128);
        }
        Some(self.integer(bits))
    }

    /// The integer in the low bytes of `bits`.
    pub(crate) fn integer(self, bits: u64) -> i128 {
        let negative = !self.is_unsigned() && bits & self.top_bit() != 0;
        i128::from(bits & self.all_ones()) - if negative { 1 << (8 * self.bytes()) } else { 0 }
    }

    /// The bits of a whole number. Integers wrap.
    pub(crate) fn whole_bits(self, number: i128) -> u64 {
        if self.is_float() {
            self.float_bits(number as f64)
        } else {
            number as u64 & self.all_ones()
        }
    }

    pub(crate) fn float(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).into(),
            Self::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub(crate) fn float_bits(self, number: f64) -> u64 {
        match self {
            Self::Half => f16::from_f64(number).to_bits().into(),
            Self::Float => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }

    /// A key that orders values as numbers.
    pub(crate) fn rank(self, bits: u64) -> u64 {
        match self {
            _ if self.is_unsigned() => bits,
            _ if self.is_float() && bits & self.top_bit() != 0 => !bits & self.all_ones(),
            _ => bits ^ self.top_bit(),
        }
    }

    pub(crate) fn show(self, bits: u64) -> String {
        match self {
            Self::Double => format!("{:?}", self.float(bits)),
            _ if self.is_float() => format!("{:?}", self.float(bits) as f32),
            _ if self.is_unsigned() && bits > 999 => format!("{bits:#x}"),
            _ => self.whole(bits).unwrap_or_default().to_string(),
        }
    }

    pub(crate) const fn times(self, width: usize) -> Type {
        Type { scalar: self, width }
    }
}

/// A scalar, if the width is 1, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Type {
    pub(crate) scalar: Scalar,
    pub(crate) width: usize,
}

impl Type {
    pub(crate) const INT: Self = Scalar::Int.times(1);
    pub(crate) const UINT: Self = Scalar::Uint.times(1);
    pub(crate) const MASK: Self = Scalar::Uint.times(4);

    /// Components that it takes up in memory.
    pub(crate) fn stride(self) -> usize {
        self.width.next_power_of_two()
    }

    /// The digits after a name, which a scalar lacks.
    pub(crate) fn digits(self) -> String {
        if self.width == 1 { String::new() } else { self.width.to_string() }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", format!("{:?}", self.scalar).to_lowercase(), self.digits())
    }
}

pub(crate) fn to_bytes(scalar: Scalar, numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(scalar.bytes())).collect()
}

/// The number in up to eight little-endian bytes.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

//! The traits for closures that are generic over numbers.

use super::host::{Bits, Extremes, FloatMethods, IntegerMethods, Itself, NumberMethods, Primitive};
use cl_core::{Element, bf16, f16};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

/// An integer of 8 to 64 bits, `usize`, `isize`, `f16`, `bf16`, `f32` or `f64`. Sealed.
///
/// Inside [`cl!`](crate::cl) it has the arithmetic operators, comparisons, `min`, `max`, `clamp`,
/// `abs`, `signum`, `div_euclid` and `rem_euclid`.
///
/// ```
/// use cl_algorithms::prelude::*;
///
/// fn ramp<T: Number>(top: T) -> Func<(T,), T, impl HostBody<(T,), T>> {
///     cl!(|x| (x * T::cast_from(2)).clamp(T::ZERO, top))
/// }
///
/// assert_eq!(ramp(10)(3), 6);
/// assert_eq!(ramp(1.0)(0.75), 1.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that a device has",
    note = "for a method of your own type, put `#[device]` on its `impl` block",
    note = "for its comparisons, put `#[device]` above its `#[derive(PartialEq, PartialOrd)]`"
)]
pub trait Number:
    Element
    + Default
    + Debug
    + Display
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Primitive
    + Extremes
    + NumberMethods
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The smallest finite value.
    const MIN: Self;
    /// The largest finite value.
    const MAX: Self;

    /// `value as Self`, for generic code and for `f16` and `bf16`, which convert through `f32`.
    #[inline]
    fn cast_from<S: Number>(value: S) -> Self {
        Self::from_widest(S::to_widest(value))
    }
}

/// An integer [`Number`]. Sealed.
///
/// Inside [`cl!`](crate::cl) it has the bit operators, shifts, and the supported methods that
/// signed and unsigned integers share.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer that a device has",
    note = "for a method of your own type, put `#[device]` on its `impl` block"
)]
pub trait Integer: Number + Ord + Hash + Bits + IntegerMethods {
    /// The width.
    const BITS: u32;
}

/// A floating-point [`Number`]. Sealed.
///
/// Inside [`cl!`](crate::cl) it has negation and the supported methods of `f32`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a float",
    note = "convert a number with `as f32`; for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Float: Number + Neg<Output = Self> + FloatMethods {
    /// The gap between 1 and the next value.
    const EPSILON: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// Negative infinity.
    const NEG_INFINITY: Self;
    /// Not a number.
    const NAN: Self;
}

macro_rules! numbers {
    ($kind:ident $constants:tt: $($ty:ident $zero:expr, $one:expr;)*) => {$(
        impl Itself for $ty {
            type __ClItself = Self;
        }

        impl Number for $ty {
            const ZERO: Self = $zero;
            const ONE: Self = $one;
            const MIN: Self = $ty::MIN;
            const MAX: Self = $ty::MAX;
        }
        numbers!($kind for $ty $constants);
    )*};
    ($kind:ident for $ty:ident [$($name:ident: $of:ty),*]) => {
        impl $kind for $ty {
            $(const $name: $of = $ty::$name;)*
        }
    };
}

numbers! {
    Integer [BITS: u32]:
    u8 0, 1; u16 0, 1; u32 0, 1; u64 0, 1; usize 0, 1;
    i8 0, 1; i16 0, 1; i32 0, 1; i64 0, 1; isize 0, 1;
}

numbers! {
    Float [EPSILON: Self, INFINITY: Self, NEG_INFINITY: Self, NAN: Self]:
    f16 f16::ZERO, f16::ONE; bf16 bf16::ZERO, bf16::ONE; f32 0.0, 1.0; f64 0.0, 1.0;
}

//! What only the plain closures see: the methods that `cl!` adds to Rust, and two marks.

use crate::sample::{Leaf, Leaves};
use cl_algorithms::{bf16, f16};
use std::cell::Cell;

/// What a call has met that not every device computes exactly.
#[derive(Clone, Copy, Default)]
pub(crate) struct Met {
    pub(crate) subnormal: bool,
    pub(crate) division: bool,
}

thread_local! {
    pub(crate) static MET: Cell<Met> = Cell::default();
}

pub(crate) fn watched<T: Leaves>(value: T) -> T {
    // The least normal value may have been rounded up from a subnormal one.
    let least = f64::from(f32::MIN_POSITIVE);
    let is_tiny =
        |leaf| matches!(leaf, Leaf::Float { value, .. } if value != 0.0 && value.abs() <= least);
    if value.leaves().into_iter().any(is_tiny) {
        MET.set(Met { subnormal: true, ..MET.get() });
    }
    value
}

pub(crate) fn divided<T>(value: T) -> T {
    MET.set(Met { division: true, ..MET.get() });
    value
}

pub(crate) trait UnsignedMethods: Sized + From<bool> + PartialOrd {
    fn abs(self) -> Self {
        self
    }

    fn signum(self) -> Self {
        (self > false.into()).into()
    }
}

impl UnsignedMethods for u8 {}
impl UnsignedMethods for u16 {}
impl UnsignedMethods for u32 {}
impl UnsignedMethods for u64 {}
impl UnsignedMethods for usize {}

macro_rules! through_f32 {
    ($($name:ident)*: $parameters:tt) => {
        $(through_f32!($name $parameters);)*
    };
    ($name:ident ($($other:ident)*)) => {
        fn $name(self, $($other: Self),*) -> Self {
            Self::narrow(self.into().$name($($other.into()),*))
        }
    };
}

/// `f16` and `bf16` compute in `f32`, and round.
#[allow(dead_code, reason = "a round may not call all on these types")]
pub(crate) trait NarrowMethods: Copy + Into<f32> {
    fn narrow(value: f32) -> Self;

    through_f32!(abs floor ceil round round_ties_even trunc fract recip sqrt to_degrees: ());
    through_f32!(to_radians exp exp2 exp_m1 ln ln_1p log2 log10 cbrt sin cos tan asin acos: ());
    through_f32!(atan sinh cosh tanh asinh acosh atanh: ());
    through_f32!(div_euclid rem_euclid powf hypot atan2 log: (y));
    through_f32!(mul_add: (y z));

    fn powi(self, n: i32) -> Self {
        Self::narrow(self.into().powi(n))
    }

    fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    fn is_subnormal(self) -> bool;
}

macro_rules! narrow {
    ($($ty:ident)*) => {$(
        impl NarrowMethods for $ty {
            fn narrow(value: f32) -> Self {
                Self::from_f32(value)
            }

            fn is_subnormal(self) -> bool {
                self.classify() == std::num::FpCategory::Subnormal
            }
        }
    )*};
}

narrow!(f16 bf16);

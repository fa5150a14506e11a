//! The methods of floats. `f16` and `bf16` compute in `f32`, and round each result.

use super::{NumberMethods, forward};
use crate::closure::{Float, Integer};
use cl_core::{bf16, f16};
use std::cmp::Ordering;

/// The methods that work on a float's bits.
macro_rules! exact_methods {
    ($how:tt) => {
        forward!($how {
            is_nan is_infinite is_finite is_normal is_sign_positive is_sign_negative:
                (x: Self) -> bool;
            to_bits: (x: Self) -> Self::Bits;
            from_bits: (bits: Self::Bits) -> Self;
        });
    };
}
pub(super) use exact_methods;

/// The methods that give a float, for `$then` to declare or implement.
macro_rules! rounded_methods {
    ($then:ident $how:tt) => {
        $then!($how {
            floor ceil round round_ties_even trunc fract recip sqrt cbrt exp exp2 exp_m1 ln ln_1p
                log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh to_degrees
                to_radians: (x: Self) -> Self;
            copysign hypot powf log atan2: (x: Self, y: Self) -> Self;
            mul_add: (x: Self, y: Self, z: Self) -> Self;
        });
    };
}
pub(super) use rounded_methods;

/// As `forward`, by way of `f32`.
macro_rules! widened {
    ($ty:ident { $($($name:ident)* : $parameters:tt -> $result:ty;)* }) => {
        $($(widened!($name $parameters);)*)*
    };
    ($name:ident ($($parameter:ident: $ty:ty),*)) => {
        #[inline]
        fn $name($($parameter: $ty),*) -> Self {
            Self::from_f32(f32::$name($($parameter.to_f32()),*))
        }
    };
}

macro_rules! other_methods {
    ($how:tt) => {
        forward!($how {
            powi: (x: Self, n: i32) -> Self;
            sin_cos: (x: Self) -> (Self, Self);
            is_subnormal: (x: Self) -> bool;
        });
    };
}
pub(super) use other_methods;

pub trait FloatMethods: Sized {
    type Bits: Integer;
    /// The type that it computes in.
    type Wide: Float;

    exact_methods!(declare);
    rounded_methods!(forward declare);
    other_methods!(declare);
    fn total_cmp(x: Self, y: &Self) -> Ordering;
}

pub trait FloatCalls: Float {
    exact_methods!(FloatMethods);
    rounded_methods!(forward FloatMethods);
    other_methods!(FloatMethods);

    #[inline]
    fn total_cmp(x: Self, y: Self) -> Ordering {
        FloatMethods::total_cmp(x, &y)
    }
}

impl<T: Float> FloatCalls for T {}

macro_rules! narrow_methods {
    ($how:ident) => {
        forward!($how {
            from_f32: (x: f32) -> Self;
            to_f32: (x: Self) -> f32;
            to_f64: (x: Self) -> f64;
        });
    };
}

pub trait NarrowFloat: Sized {
    type Open;

    narrow_methods!(declare);
}

#[diagnostic::on_unimplemented(
    message = "this is for `f16` and `bf16`, not for `{Self}`",
    label = "convert it with `as`, or `f32::cast_from`"
)]
pub trait NarrowCalls<Open>: Sized {
    narrow_methods!(declare);
}

#[diagnostic::do_not_recommend]
impl<T: NarrowFloat> NarrowCalls<T::Open> for T {
    narrow_methods!(NarrowFloat);
}

macro_rules! floats {
    ($($ty:ident: $bits:ident, $wide:ident, $how:ident, $powi:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl FloatMethods for $ty {
            type Bits = $bits;
            type Wide = $wide;

            exact_methods!($ty);
            rounded_methods!($how $ty);

            #[inline]
            fn powi(x: Self, n: i32) -> Self {
                $powi(x, n)
            }

            #[inline]
            fn sin_cos(x: Self) -> (Self, Self) {
                (FloatMethods::sin(x), FloatMethods::cos(x))
            }

            #[inline]
            fn is_subnormal(x: Self) -> bool {
                x.classify() == std::num::FpCategory::Subnormal
            }

            #[inline]
            fn total_cmp(x: Self, y: &Self) -> Ordering {
                x.total_cmp(y)
            }
        }

        impl NumberMethods for $ty {
            #[inline(always)]
            fn plus(x: Self, y: Self) -> Self {
                x + y
            }

            #[inline(always)]
            fn minus(x: Self, y: Self) -> Self {
                x - y
            }

            #[inline(always)]
            fn times(x: Self, y: Self) -> Self {
                x * y
            }

            #[inline(always)]
            fn negated(x: Self) -> Self {
                -x
            }

            $how!($ty {
                abs signum: (x: Self) -> Self;
                div_euclid rem_euclid: (x: Self, y: Self) -> Self;
            });
        }
    )*};
}

floats! {
    f32: u32, f32, forward, f32::powi;
    f64: u64, f64, forward, f64::powi;
    f16: u16, f32, widened, |x: f16, n| f16::from_f32(x.to_f32().powi(n));
    bf16: u16, f32, widened, |x: bf16, n| bf16::from_f32(x.to_f32().powi(n));
}

macro_rules! narrow_floats {
    ($($ty:ident)*) => {$(
        impl NarrowFloat for $ty {
            type Open = ();

            narrow_methods!($ty);
        }
    )*};
}

narrow_floats!(f16 bf16);

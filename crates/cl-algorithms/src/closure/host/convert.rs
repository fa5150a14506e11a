//! Conversions between numbers.

use cl_core::{Element, bf16, f16};

/// A number in a type that holds every other of its kind exactly.
#[derive(Clone, Copy, Debug)]
pub enum Widest {
    Integer(i128),
    Float(f64),
}

/// A number or `bool`.
#[diagnostic::on_unimplemented(message = "`cl!` converts between numbers, and `{Self}` is not one")]
pub trait Primitive: Element {
    fn to_widest(value: Self) -> Widest;
    fn from_widest(value: Widest) -> Self;
}

macro_rules! primitives {
    ($($kind:ident $($ty:ident)*;)*) => {$($(
        impl Primitive for $ty {
            #[inline(always)]
            fn to_widest(value: Self) -> Widest {
                Widest::$kind(value as _)
            }

            #[inline(always)]
            fn from_widest(value: Widest) -> Self {
                match value {
                    Widest::Integer(value) => value as Self,
                    Widest::Float(value) => value as Self,
                }
            }
        }
    )*)*};
}

primitives! {
    Integer u8 u16 u32 u64 usize i8 i16 i32 i64 isize;
    Float f32 f64;
}

macro_rules! by_way_of {
    ($($ty:ident: $wider:ident, $narrow:expr;)*) => {$(
        impl Primitive for $ty {
            #[inline]
            fn to_widest(value: Self) -> Widest {
                $wider::to_widest(value.into())
            }

            #[inline]
            fn from_widest(value: Widest) -> Self {
                $narrow($wider::from_widest(value))
            }
        }
    )*};
}

by_way_of! {
    f16: f32, f16::from_f32;
    bf16: f32, bf16::from_f32;
    bool: u8, |value| value != 0;
}

#[inline(always)]
pub fn by<S: Primitive, T: Primitive>(conversion: impl FnOnce(S) -> T, value: S) -> T {
    conversion(value)
}

#[inline(always)]
pub fn into<S: Primitive + Into<T>, T: Primitive>(value: S) -> T {
    value.into()
}

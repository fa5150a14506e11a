//! Conversions.

use super::call::Call;
use crate::closure::Number;
use crate::closure::definition::Definition;
use crate::closure::source::Slot;
use cl_core::{Element, bf16, f16};
use std::marker::PhantomData;

/// A number in a type that holds every other of its kind exactly.
#[derive(Clone, Copy, Debug)]
pub enum Widest {
    Integer(i128),
    Float(f64),
}

/// A number or `bool`.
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

/// `From`.
#[diagnostic::on_unimplemented(
    message = "a device cannot convert `{S}` to `{Self}`",
    note = "for a type of yours, put `#[device]` on the `impl From`"
)]
pub trait Convert<S> {
    const DEFINITION: Option<Definition> = None;

    fn convert(value: S, by_rust: impl FnOnce(S) -> Self) -> Self
    where
        Self: Sized;
}

macro_rules! built_in {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<$($generics)*> Convert<$from> for $to {
            #[inline(always)]
            fn convert(value: $from, by_rust: impl FnOnce($from) -> $to) -> $to {
                by_rust(value)
            }
        }
    )*};
}

built_in! {
    [S: Number, T: Number] S => T;
    [T: Number] bool => T;
    [] bool => bool;
}

/// The type of a conversion's slot.
pub struct Converted<S, T>(PhantomData<(S, T)>);

#[diagnostic::do_not_recommend]
impl<S, T: Convert<S>> Call for Converted<S, T> {
    const DEFINITION: Option<Definition> = T::DEFINITION;
}

impl<S, T> Slot<Converted<S, T>> {
    #[inline(always)]
    pub fn convert(self, by_rust: impl FnOnce(S) -> T, value: S) -> T
    where
        T: Convert<S>,
    {
        T::convert(value, by_rust)
    }
}

//! The Rust types that exist on a device.

mod constant;
mod declarations;
mod enums;
mod identifier;
mod types;
pub mod vector;

pub use declarations::Declarations;
pub use enums::{Enum, Variant};
pub(crate) use identifier::is_identifier;
pub use types::{Field, Scalar, Struct, Type};

use half::{bf16, f16};
use std::cmp::{Ordering, Reverse};
use std::mem::offset_of;

/// A type that device code can compute with: every [`Element`], and also `()`, [`Ordering`],
/// [`Option`], cl-algorithms's `List`, and tuples, arrays and [`Reverse`]s of them.
///
/// # Safety
/// Only clkit and `#[derive(Element)]` implement this trait: generated kernels rely on the
/// description of the type being exact.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not exist on an OpenCL device",
    note = "numbers, `bool`, tuples, arrays, `Option`, `Ordering`, and structs and enums with `#[derive(Element)]` do"
)]
pub unsafe trait Value: Copy + Send + Sync + 'static {
    /// Whether any bits make a valid value.
    #[doc(hidden)]
    const __CL_TAKES_ANY_BITS: bool = false;

    #[doc(hidden)]
    fn device_type() -> Type;

    /// A value of the variant at `position`, if this is an enum that has one. `Some` has none.
    #[doc(hidden)]
    fn __cl_sample(_position: usize) -> Option<Self> {
        None
    }
}

/// A type that a [`Buffer`](crate::Buffer) can hold: a number, `bool`, a [vector], a tuple, array
/// or [`Reverse`] of elements, or a struct or enum with `#[derive(Element)]`.
///
/// # Safety
/// Only clkit and `#[derive(Element)]` implement this trait. The type has the same layout on the
/// host and the device, and any valid values of its fields, all zeros among them, make a valid
/// value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in device memory",
    note = "numbers, `bool`, tuples, arrays, and structs and enums with `#[derive(Element)]` can",
    note = "store an `Option` as an `Optional`, and a `List` as its start and end",
    note = "a closure reads a buffer through `buffer[i]`, `&buffer` or `&buffer[a..b]`"
)]
pub unsafe trait Element: Value {}

/// What closures need of an OpenCL vector.
#[allow(missing_docs)]
pub trait Vector: Element {
    type Lane: Element;

    fn lane(self, position: usize) -> Self::Lane;
    fn from_lanes(lane: impl FnMut(usize) -> Self::Lane) -> Self;
}

macro_rules! scalars {
    ($($rust:ty => $scalar:expr),* $(,)?) => {$(
        // SAFETY: the OpenCL scalar has the same size and representation.
        unsafe impl Value for $rust {
            const __CL_TAKES_ANY_BITS: bool = !matches!($scalar, Scalar::Bool);

            fn device_type() -> Type {
                Type::Scalar($scalar)
            }
        }
        // SAFETY: as above, and zero is valid.
        unsafe impl Element for $rust {}
    )*};
}

scalars! {
    bool => Scalar::Bool,
    u8 => Scalar::U8, u16 => Scalar::U16, u32 => Scalar::U32, u64 => Scalar::U64,
    i8 => Scalar::I8, i16 => Scalar::I16, i32 => Scalar::I32, i64 => Scalar::I64,
    usize => Scalar::USIZE, isize => Scalar::ISIZE,
    f16 => Scalar::F16, bf16 => Scalar::Bf16, f32 => Scalar::F32, f64 => Scalar::F64,
}

// SAFETY: the description names this very type.
unsafe impl Value for () {
    fn device_type() -> Type {
        Type::Unit
    }
}

// SAFETY: the description names this very type.
unsafe impl Value for Ordering {
    fn device_type() -> Type {
        Type::Ordering
    }

    fn __cl_sample(position: usize) -> Option<Self> {
        [Self::Less, Self::Equal, Self::Greater].get(position).copied()
    }
}

// SAFETY: the description names this very type.
unsafe impl<T: Value> Value for Option<T> {
    fn device_type() -> Type {
        Type::Option(Box::new(T::device_type()))
    }

    fn __cl_sample(position: usize) -> Option<Self> {
        (position == 0).then_some(None)
    }
}

// SAFETY: `Reverse` is transparent.
unsafe impl<T: Value> Value for Reverse<T> {
    const __CL_TAKES_ANY_BITS: bool = T::__CL_TAKES_ANY_BITS;

    fn device_type() -> Type {
        let shape = Struct::new::<Self>(Some("Reverse"), vec![Field::new::<T>("0", 0)]);
        Type::Struct(Struct { is_reversed: true, ..shape })
    }
}

// SAFETY: as above, and it has no invariant of its own.
unsafe impl<T: Element> Element for Reverse<T> {}

// SAFETY: the description names this very type.
unsafe impl<T: Value, const N: usize> Value for [T; N] {
    const __CL_TAKES_ANY_BITS: bool = T::__CL_TAKES_ANY_BITS;

    fn device_type() -> Type {
        const { assert!(N > 0, "OpenCL has no empty arrays") };
        Type::Array(Box::new(T::device_type()), N)
    }
}

// SAFETY: Rust and C both lay arrays out without gaps.
unsafe impl<T: Element, const N: usize> Element for [T; N] {}

macro_rules! tuples {
    ($(($($index:tt $name:ident),*))*) => {$(
        // SAFETY: the offsets and the size are the compiler's own.
        unsafe impl<$($name: Value),*> Value for ($($name,)*) {
            const __CL_TAKES_ANY_BITS: bool = true $(&& $name::__CL_TAKES_ANY_BITS)*;

            fn device_type() -> Type {
                let fields =
                    vec![$(Field::new::<$name>(stringify!($index), offset_of!(Self, $index))),*];
                Type::Struct(Struct::new::<Self>(None, fields))
            }
        }
        // SAFETY: the C struct follows those offsets, and a tuple has no invariant of its own.
        unsafe impl<$($name: Element),*> Element for ($($name,)*) {}
    )*};
}

tuples! {
    (0 A)
    (0 A, 1 B)
    (0 A, 1 B, 2 C)
    (0 A, 1 B, 2 C, 3 D)
    (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H)
}

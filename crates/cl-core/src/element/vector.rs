//! OpenCL's vector types, with their size and alignment: [`Float3`] takes 16 bytes.
//!
//! They have the arithmetic operators of their lanes, and those of integers the bit operators too.
//! Each works lane by lane, on two vectors or on a vector and one number.
//!
//! ```
//! use cl_core::vector::Float2;
//!
//! assert_eq!(2.0 * Float2([1.0, 2.0]) - Float2([0.5, 0.0]), Float2([1.5, 4.0]));
//! ```

use super::{Element, Scalar, Type, Value, Vector};
use std::array::from_fn;
use std::ops::*;

macro_rules! operators {
    ($name:ident $lane:ident, unsigned) => {
        operators!($name $lane, arithmetic);
        operators!($name: Not not);
        operators!($name $lane:
            BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign,
            BitXor bitxor BitXorAssign bitxor_assign, Shl shl ShlAssign shl_assign,
            Shr shr ShrAssign shr_assign);
    };
    ($name:ident $lane:ident, signed) => {
        operators!($name $lane, unsigned);
        operators!($name: Neg neg);
    };
    ($name:ident $lane:ident, float) => {
        operators!($name $lane, arithmetic);
        operators!($name: Neg neg);
    };
    ($name:ident $lane:ident, arithmetic) => {
        operators!($name $lane:
            Add add AddAssign add_assign, Sub sub SubAssign sub_assign,
            Mul mul MulAssign mul_assign, Div div DivAssign div_assign,
            Rem rem RemAssign rem_assign);
    };
    ($name:ident: $trait:ident $method:ident) => {
        impl $trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self) -> Self {
                Self(self.0.map($trait::$method))
            }
        }
    };
    ($name:ident $lane:ident: $($trait:ident $method:ident $assign:ident $update:ident),*) => {$(
        impl $trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }

        impl $trait<$lane> for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: $lane) -> Self {
                Self(self.0.map(|lane| lane.$method(other)))
            }
        }

        impl $trait<$name> for $lane {
            type Output = $name;

            #[inline]
            fn $method(self, other: $name) -> $name {
                $name(other.0.map(|lane| self.$method(lane)))
            }
        }

        impl<T> $assign<T> for $name
        where
            Self: $trait<T, Output = Self>,
        {
            #[inline]
            fn $update(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    )*};
}

macro_rules! vectors {
    ($($kind:ident $lane:ident $scalar:ident: $($name:ident $lanes:literal $bytes:literal),*;)*) => {$($(
        #[doc = concat!("The OpenCL vector of ", $lanes, " `", stringify!($lane), "` lanes.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C, align($bytes))]
        pub struct $name(pub [$lane; $lanes]);

        impl From<[$lane; $lanes]> for $name {
            fn from(lanes: [$lane; $lanes]) -> Self {
                Self(lanes)
            }
        }

        impl From<$name> for [$lane; $lanes] {
            fn from(vector: $name) -> Self {
                vector.0
            }
        }

        operators!($name $lane, $kind);

        impl Vector for $name {
            type Lane = $lane;

            #[inline]
            fn lane(self, position: usize) -> $lane {
                self.0[position]
            }

            #[inline]
            fn from_lanes(lane: impl FnMut(usize) -> $lane) -> Self {
                Self(from_fn(lane))
            }
        }

        // SAFETY: the description names this very type.
        unsafe impl Value for $name {
            const __CL_TAKES_ANY_BITS: bool = true;

            fn device_type() -> Type {
                Type::Vector(Scalar::$scalar, $lanes)
            }
        }
        // SAFETY: `repr` gives it the size and alignment that OpenCL specifies.
        unsafe impl Element for $name {}
    )*)*};
}

vectors! {
    signed i8 I8: Char2 2 2, Char3 3 4, Char4 4 4, Char8 8 8, Char16 16 16;
    unsigned u8 U8: Uchar2 2 2, Uchar3 3 4, Uchar4 4 4, Uchar8 8 8, Uchar16 16 16;
    signed i16 I16: Short2 2 4, Short3 3 8, Short4 4 8, Short8 8 16, Short16 16 32;
    unsigned u16 U16: Ushort2 2 4, Ushort3 3 8, Ushort4 4 8, Ushort8 8 16, Ushort16 16 32;
    signed i32 I32: Int2 2 8, Int3 3 16, Int4 4 16, Int8 8 32, Int16 16 64;
    unsigned u32 U32: Uint2 2 8, Uint3 3 16, Uint4 4 16, Uint8 8 32, Uint16 16 64;
    signed i64 I64: Long2 2 16, Long3 3 32, Long4 4 32, Long8 8 64, Long16 16 128;
    unsigned u64 U64: Ulong2 2 16, Ulong3 3 32, Ulong4 4 32, Ulong8 8 64, Ulong16 16 128;
    float f32 F32: Float2 2 8, Float3 3 16, Float4 4 16, Float8 8 32, Float16 16 64;
    float f64 F64: Double2 2 16, Double3 3 32, Double4 4 32, Double8 8 64, Double16 16 128;
}

//! OpenCL's vector types, with their size and alignment: [`Float3`] takes 16 bytes.

use super::{Element, Scalar, Type, Value};

macro_rules! vectors {
    ($($lane:ident $scalar:ident: $($name:ident $lanes:literal $bytes:literal),*;)*) => {$($(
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

        // SAFETY: the description names this very type.
        unsafe impl Value for $name {
            fn device_type() -> Type {
                Type::Vector(Scalar::$scalar, $lanes)
            }
        }
        // SAFETY: `repr` gives it the size and alignment that OpenCL specifies.
        unsafe impl Element for $name {}
    )*)*};
}

vectors! {
    i8 I8: Char2 2 2, Char3 3 4, Char4 4 4, Char8 8 8, Char16 16 16;
    u8 U8: Uchar2 2 2, Uchar3 3 4, Uchar4 4 4, Uchar8 8 8, Uchar16 16 16;
    i16 I16: Short2 2 4, Short3 3 8, Short4 4 8, Short8 8 16, Short16 16 32;
    u16 U16: Ushort2 2 4, Ushort3 3 8, Ushort4 4 8, Ushort8 8 16, Ushort16 16 32;
    i32 I32: Int2 2 8, Int3 3 16, Int4 4 16, Int8 8 32, Int16 16 64;
    u32 U32: Uint2 2 8, Uint3 3 16, Uint4 4 16, Uint8 8 32, Uint16 16 64;
    i64 I64: Long2 2 16, Long3 3 32, Long4 4 32, Long8 8 64, Long16 16 128;
    u64 U64: Ulong2 2 16, Ulong3 3 32, Ulong4 4 32, Ulong8 8 64, Ulong16 16 128;
    f32 F32: Float2 2 8, Float3 3 16, Float4 4 16, Float8 8 32, Float16 16 64;
    f64 F64: Double2 2 16, Double3 3 32, Double4 4 32, Double8 8 64, Double16 16 128;
}

//! The operators of OpenCL vectors, which are those of their lanes.

use super::{Equal, Operator};
use cl_core::internal::Vector;
use cl_core::{Element, vector};

macro_rules! lane_wise {
    ($($lane:ident: $($name:ident)*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Equal for vector::$name {}
        lane_wise!($name $lane $lane, vector::$name, vector::$name, Vector::lane, Vector::lane);
        lane_wise!($name $lane $lane, vector::$name, $lane, Vector::lane, |y, _| y);
        lane_wise!($name $lane $lane, $lane, vector::$name, |x, _| x, Vector::lane);
        lane_wise!($name $lane (), vector::$name, (), Vector::lane, |y, _| y);
    )*)*};
    ($name:ident $lane:ident $other:ty, $left:ty, $right:ty, $of_left:expr, $of_right:expr) => {
        #[diagnostic::do_not_recommend]
        impl<Op: OfLanes<$lane, $other>> Operator<Op, $right> for $left {
            type Output = vector::$name;

            #[inline]
            fn apply(x: $left, y: $right) -> vector::$name {
                Vector::from_lanes(|lane| Op::on_lanes($of_left(x, lane), $of_right(y, lane)))
            }
        }
    };
}

/// An operator that the lanes have.
pub trait OfLanes<Lane, Other> {
    fn on_lanes(x: Lane, y: Other) -> Lane;
}

impl<Op, Lane: Operator<Op, Other, Output = Lane> + Element, Other> OfLanes<Lane, Other> for Op {
    #[inline(always)]
    fn on_lanes(x: Lane, y: Other) -> Lane {
        Lane::apply(x, y)
    }
}

lane_wise! {
    i8: Char2 Char3 Char4 Char8 Char16;
    u8: Uchar2 Uchar3 Uchar4 Uchar8 Uchar16;
    i16: Short2 Short3 Short4 Short8 Short16;
    u16: Ushort2 Ushort3 Ushort4 Ushort8 Ushort16;
    i32: Int2 Int3 Int4 Int8 Int16;
    u32: Uint2 Uint3 Uint4 Uint8 Uint16;
    i64: Long2 Long3 Long4 Long8 Long16;
    u64: Ulong2 Ulong3 Ulong4 Ulong8 Ulong16;
    f32: Float2 Float3 Float4 Float8 Float16;
    f64: Double2 Double3 Double4 Double8 Double16;
}

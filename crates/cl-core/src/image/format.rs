//! How texels are stored, and the Rust types that hold them.

use crate::{Element, f16};
use bytemuck::Pod;
use cl3::memory::*;
use cl3::types::cl_image_format;
use std::fmt;

/// The channels of a texel, in the order of storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the letters say it")]
pub enum ChannelOrder {
    R,
    Rg,
    Rgba,
    Bgra,
}

/// How a channel is stored, and what a kernel sees of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChannelType {
    /// A `u8`, for `read_imageui`.
    U8,
    /// A `u16`, for `read_imageui`.
    U16,
    /// A `u32`, for `read_imageui`.
    U32,
    /// An `i8`, for `read_imagei`.
    I8,
    /// An `i16`, for `read_imagei`.
    I16,
    /// An `i32`, for `read_imagei`.
    I32,
    /// An `f16`, for `read_imagef`.
    F16,
    /// An `f32`, for `read_imagef`.
    F32,
    /// A `u8`, which `read_imagef` scales to 0..=1.
    Unorm8,
    /// A `u16`, which `read_imagef` scales to 0..=1.
    Unorm16,
    /// An `i8`, which `read_imagef` scales to -1..=1.
    Snorm8,
    /// An `i16`, which `read_imagef` scales to -1..=1.
    Snorm16,
}

/// Each order with its OpenCL code and its number of channels, in the order of the enum.
const ORDERS: [(ChannelOrder, u32, usize); 4] = [
    (ChannelOrder::R, CL_R, 1),
    (ChannelOrder::Rg, CL_RG, 2),
    (ChannelOrder::Rgba, CL_RGBA, 4),
    (ChannelOrder::Bgra, CL_BGRA, 4),
];

/// Each type with its OpenCL code and its size, in the order of the enum.
const TYPES: [(ChannelType, u32, usize); 12] = [
    (ChannelType::U8, CL_UNSIGNED_INT8, 1),
    (ChannelType::U16, CL_UNSIGNED_INT16, 2),
    (ChannelType::U32, CL_UNSIGNED_INT32, 4),
    (ChannelType::I8, CL_SIGNED_INT8, 1),
    (ChannelType::I16, CL_SIGNED_INT16, 2),
    (ChannelType::I32, CL_SIGNED_INT32, 4),
    (ChannelType::F16, CL_HALF_FLOAT, 2),
    (ChannelType::F32, CL_FLOAT, 4),
    (ChannelType::Unorm8, CL_UNORM_INT8, 1),
    (ChannelType::Unorm16, CL_UNORM_INT16, 2),
    (ChannelType::Snorm8, CL_SNORM_INT8, 1),
    (ChannelType::Snorm16, CL_SNORM_INT16, 2),
];

/// The layout of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    order: ChannelOrder,
    channel_type: ChannelType,
}

impl ImageFormat {
    /// The format with these channels.
    pub const fn new(order: ChannelOrder, channel_type: ChannelType) -> Self {
        Self { order, channel_type }
    }

    /// The format in which a kernel sees the very numbers of `T`: `[u8; 4]` gives
    /// [`Rgba`](ChannelOrder::Rgba) and [`U8`](ChannelType::U8).
    pub const fn of<T: Texel>() -> Self {
        T::FORMAT
    }

    /// The channels.
    pub const fn order(self) -> ChannelOrder {
        self.order
    }

    /// The type of each channel.
    pub const fn channel_type(self) -> ChannelType {
        self.channel_type
    }

    /// Bytes in one texel.
    pub const fn texel_size(self) -> usize {
        ORDERS[self.order as usize].2 * TYPES[self.channel_type as usize].2
    }

    pub(super) fn raw(self) -> cl_image_format {
        cl_image_format {
            image_channel_order: ORDERS[self.order as usize].1,
            image_channel_data_type: TYPES[self.channel_type as usize].1,
        }
    }

    /// `None` for a format that has no name here.
    pub(super) fn from_raw(raw: &cl_image_format) -> Option<Self> {
        Some(Self::new(
            ORDERS.iter().find(|order| order.1 == raw.image_channel_order)?.0,
            TYPES.iter().find(|channel| channel.1 == raw.image_channel_data_type)?.0,
        ))
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.order, self.channel_type)
    }
}

/// The host's type for a texel: an integer of up to 32 bits, `f16` or `f32`, or an array of two or
/// four of them.
pub trait Texel: Element + Pod + sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        const FORMAT: super::ImageFormat;
    }
}

macro_rules! texels {
    ($($channel:ty => $name:ident),*) => {$(
        texels!(@one $channel, R, $name);
        texels!(@one [$channel; 2], Rg, $name);
        texels!(@one [$channel; 4], Rgba, $name);
    )*};
    (@one $texel:ty, $order:ident, $name:ident) => {
        impl Texel for $texel {}
        impl sealed::Sealed for $texel {
            const FORMAT: ImageFormat = ImageFormat::new(ChannelOrder::$order, ChannelType::$name);
        }
    };
}

texels!(u8 => U8, u16 => U16, u32 => U32, i8 => I8, i16 => I16, i32 => I32, f16 => F16, f32 => F32);

//! The variants of a block read or write.

use crate::value::Type;
use cl_core::{ChannelOrder, ChannelType, ImageFormat};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub(crate) storage: Storage,
    pub(crate) write: bool,
    /// Whether the name says its type. The first functions, on `uint`, do not.
    pub(crate) suffixed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Storage {
    Buffer,
    Image {
        texels: Texels,
        edge: Edge,
    },
    Media {
        texels: Texels,
        edge: Edge,
        width: usize,
        height: usize,
    },
    /// The kernels of Beignet's tests, which work out their own coordinates.
    BeignetImage,
    BeignetMedia,
}

/// Where blocks lie in the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Edge {
    Inside,
    /// Over the right edge, but not so far as to leave the image's memory.
    Right,
    /// Over the other edges, and far from the image.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Texels {
    R32ui,
    R8ui,
    Rgba8,
    R16ui,
    Bgra8,
    R32f,
    Rg16i,
    R16,
    R8i,
    R16f,
    Rgba8Snorm,
}

impl Texels {
    pub(crate) const ALL: [Self; 11] = {
        use Texels::*;
        [R32ui, R8ui, Rgba8, R16ui, Bgra8, R32f, Rg16i, R16, R8i, R16f, Rgba8Snorm]
    };

    /// The format, and its two constants in C.
    pub(crate) fn format(self) -> (ImageFormat, &'static str) {
        use {ChannelOrder::*, ChannelType::*};
        let (order, channel, constants) = match self {
            Self::R32ui => (R, U32, "CL_R, CL_UNSIGNED_INT32"),
            Self::R8ui => (R, U8, "CL_R, CL_UNSIGNED_INT8"),
            Self::Rgba8 => (Rgba, Unorm8, "CL_RGBA, CL_UNORM_INT8"),
            Self::R16ui => (R, U16, "CL_R, CL_UNSIGNED_INT16"),
            Self::Bgra8 => (Bgra, Unorm8, "CL_BGRA, CL_UNORM_INT8"),
            Self::R32f => (R, F32, "CL_R, CL_FLOAT"),
            Self::Rg16i => (Rg, I16, "CL_RG, CL_SIGNED_INT16"),
            Self::R16 => (R, Unorm16, "CL_R, CL_UNORM_INT16"),
            Self::R8i => (R, I8, "CL_R, CL_SIGNED_INT8"),
            Self::R16f => (R, F16, "CL_R, CL_HALF_FLOAT"),
            Self::Rgba8Snorm => (Rgba, Snorm8, "CL_RGBA, CL_SNORM_INT8"),
        };
        (ImageFormat::new(order, channel), constants)
    }

    pub(crate) fn bytes(self) -> usize {
        self.format().0.texel_size()
    }

    /// The nearest byte that can be part of no NaN, denormal or lowest normalised value, which
    /// ordinary image access may change.
    pub(crate) fn tame(self, byte: u8) -> u8 {
        match self {
            Self::R32f | Self::R16f => byte & !0x40 | 0x20,
            Self::Rgba8Snorm if byte == 0x80 => 0x81,
            _ => byte,
        }
    }
}

impl Block {
    /// The format of its image; `None` for a buffer.
    pub(crate) fn texels(self) -> Option<Texels> {
        match self.storage {
            Storage::Buffer => None,
            Storage::Image { texels, .. } | Storage::Media { texels, .. } => Some(texels),
            Storage::BeignetImage | Storage::BeignetMedia => Some(Texels::R32ui),
        }
    }

    pub(crate) fn edge(self) -> Edge {
        match self.storage {
            Storage::Image { edge, .. } | Storage::Media { edge, .. } => edge,
            _ => Edge::Inside,
        }
    }

    /// The width in components and the height of a media block of `ty`.
    pub(crate) fn region(self, ty: Type) -> Option<(usize, usize)> {
        match self.storage {
            Storage::Media { width, height, .. } => Some((width, height)),
            Storage::BeignetMedia => Some((beignet_lanes(ty), ty.width)),
            _ => None,
        }
    }

    pub(crate) fn is_beignet(self) -> bool {
        matches!(self.storage, Storage::BeignetImage | Storage::BeignetMedia)
    }
}

/// The sub-group size that Beignet's media kernel for `ty` is written for.
fn beignet_lanes(ty: Type) -> usize {
    if ty.scalar.bytes() == 2 && ty.width == 16 { 8 } else { 16 }
}

/// The most rows that a media block of `bytes` a row may have.
pub(super) fn tallest_media_block(bytes: usize) -> usize {
    match bytes {
        4 => 64,
        8 => 32,
        12 | 16 => 16,
        20 | 24 | 28 | 32 => 8,
        _ => 0,
    }
}

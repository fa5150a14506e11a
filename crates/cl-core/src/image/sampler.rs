//! How kernels turn coordinates into texels.

use crate::driver::Handle;
use crate::{Device, Error, Feature, Result};
use cl3::memory::*;

/// The unit of the coordinates that a kernel passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Coordinates {
    /// Texels.
    Texels,
    /// Fractions of the image, from 0 to 1.
    Normalized,
}

/// What a read outside the image gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Addressing {
    /// The kernel promises to stay inside.
    None,
    /// The nearest texel.
    ClampToEdge,
    /// The border colour, which is black.
    ClampToBorder,
    /// The image, tiled. It needs [`Coordinates::Normalized`].
    Repeat,
    /// The image, tiled with every other copy flipped. It needs [`Coordinates::Normalized`].
    MirroredRepeat,
}

/// What a read between texels gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel.
    Nearest,
    /// A blend of the neighbours. Only `read_imagef` can do this.
    Linear,
}

/// A kernel's `sampler_t`. Pass it with [`Arg::sampler`](crate::Arg::sampler).
#[derive(Debug)]
pub struct Sampler {
    pub(crate) handle: Handle,
    pub(crate) device: Device,
}

impl Sampler {
    /// A sampler for kernels on `device`.
    pub fn new(
        device: Device,
        coordinates: Coordinates,
        addressing: Addressing,
        filter: Filter,
    ) -> Result<Self> {
        device.require(Feature::Images)?;
        let normalized = coordinates == Coordinates::Normalized;
        if !normalized && matches!(addressing, Addressing::Repeat | Addressing::MirroredRepeat) {
            let problem = format!("{addressing:?} needs `Coordinates::Normalized`");
            return Err(Error::InvalidArgument { name: "addressing", problem });
        }
        let addressing = match addressing {
            Addressing::None => CL_ADDRESS_NONE,
            Addressing::ClampToEdge => CL_ADDRESS_CLAMP_TO_EDGE,
            Addressing::ClampToBorder => CL_ADDRESS_CLAMP,
            Addressing::Repeat => CL_ADDRESS_REPEAT,
            Addressing::MirroredRepeat => CL_ADDRESS_MIRRORED_REPEAT,
        };
        let filter = match filter {
            Filter::Nearest => CL_FILTER_NEAREST,
            Filter::Linear => CL_FILTER_LINEAR,
        };
        #[allow(deprecated, reason = "its successor needs OpenCL 2.0")]
        let raw =
            cl3::sampler::create_sampler(device.context()?, normalized.into(), addressing, filter);
        // SAFETY: the sampler is new, so its one reference is ours.
        let handle =
            unsafe { Handle::created(raw, "clCreateSampler", cl3::sampler::release_sampler)? };
        Ok(Self { handle, device })
    }
}

//! What a device must offer for a probe.

use crate::catalogue::Texels;
use crate::value::Scalar;
use cl_core::internal::Claim;
use cl_core::{Device, Feature};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Need {
    Feature(Feature),
    Claim(Claim),
    Extension(&'static str),
    Format(Texels),
}

impl Need {
    pub(crate) fn of(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::Half => Some(Self::Feature(Feature::Fp16)),
            Scalar::Double => Some(Self::Feature(Feature::Fp64)),
            Scalar::Long | Scalar::Ulong => Some(Self::Feature(Feature::Int64)),
            _ => None,
        }
    }

    /// The extension that a kernel must enable for it.
    pub(crate) fn extension(self) -> Option<&'static str> {
        match self {
            Self::Feature(Feature::Fp16) => Some("cl_khr_fp16"),
            Self::Feature(Feature::Fp64) => Some("cl_khr_fp64"),
            Self::Feature(Feature::SubGroups) => Some("cl_khr_subgroups"),
            Self::Extension(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn takes_opencl_c_2(self) -> bool {
        matches!(self, Self::Claim(_) | Self::Feature(Feature::SubGroups))
    }

    pub(super) fn obstacle(self, device: Device) -> Option<String> {
        let (is_met, what) = match self {
            Self::Feature(feature) => (device.supports(feature), feature.to_string()),
            Self::Claim(claim) => (device.claims(claim), claim.to_string()),
            Self::Extension(name) => (device.has_extension(name), name.into()),
            Self::Format(texels) => {
                let format = texels.format().0;
                let has = device.image_formats::<2>().is_ok_and(|all| all.contains(&format));
                (has, format!("images of {format}"))
            }
        };
        (!is_met).then(|| format!("the device lacks {what}"))
    }
}

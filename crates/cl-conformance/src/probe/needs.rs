//! What a device must offer for a probe.

use crate::catalogue::Texels;
use crate::value::Scalar;
use cl_core::internal::Claim;
use cl_core::{Device, Feature};

#[derive(Clone, Copy, Debug)]
pub(super) enum Need {
    Feature(Feature),
    Claim(Claim),
    Extension(&'static str),
    Format(Texels),
}

impl Need {
    pub(super) fn of(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::Half => Some(Self::Feature(Feature::Fp16)),
            Scalar::Double => Some(Self::Feature(Feature::Fp64)),
            Scalar::Long | Scalar::Ulong => Some(Self::Feature(Feature::Int64)),
            _ => None,
        }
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

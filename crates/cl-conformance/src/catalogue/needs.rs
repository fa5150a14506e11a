//! What a device must offer for a call, and where the specifications are silent.

use super::block::tallest_media_block;
use super::*;
use crate::Subject;
use crate::value::Scalar;
use cl_core::internal::Claim;
use cl_core::{Device, Feature, Version};

impl Call {
    /// Whether it is among the sub-group checks of `subject`, on some device.
    pub(crate) fn belongs_to(self, subject: Subject) -> bool {
        match self.op {
            Op::HostQuery(_) => subject == Subject::Native,
            Op::Barrier(Fence::Scoped) => subject.uses_driver(),
            _ => !self.spans_the_work_group() || subject != Subject::Native,
        }
    }

    pub(crate) fn spans_the_work_group(self) -> bool {
        self.scope() == Some(Scope::WorkGroup)
    }

    /// Why the call cannot be checked on `device`, if it cannot.
    pub(crate) fn obstacle(self, subject: Subject, device: Device) -> Option<String> {
        let is_for_work_groups = subject == Subject::Native && self.spans_the_work_group();
        if is_for_work_groups && !device.claims(Claim::WorkGroupFunctions) {
            return Some(format!("the device lacks {}", Claim::WorkGroupFunctions));
        }
        let features = [
            (subject.uses_driver() && !is_for_work_groups, Feature::SubGroups),
            (subject == Subject::Ptx, Feature::Ptx),
            (self.ty.scalar == Scalar::Half, Feature::Fp16),
            (self.ty.scalar == Scalar::Double, Feature::Fp64),
            (self.block().is_some_and(|block| block.texels().is_some()), Feature::Images),
        ];
        if let Some((_, feature)) =
            features.iter().find(|(needed, f)| *needed && !device.supports(*f))
        {
            return Some(format!("the device lacks {feature}"));
        }
        if let Some((format, _)) = self.block().and_then(|block| Some(block.texels()?.format()))
            && device.image_formats::<2>().is_ok_and(|formats| !formats.contains(&format))
        {
            return Some(format!("the device has no working images of {format}"));
        }
        if let Some(version) = self.version(subject).filter(|&version| device.version() < version) {
            return Some(format!("it needs OpenCL {version}"));
        }
        let media = "cl_intel_media_block_io";
        let drivers_media = subject.calls_built_ins() && device.has_extension(media);
        if self.is_illegal() && (subject == Subject::Native || drivers_media) {
            return Some("rows of 64 bytes are illegal, and only the emulation takes them".into());
        }
        let choices = if subject == Subject::Native { self.extensions() } else { &[] };
        (!choices.is_empty() && !choices.iter().any(|name| device.has_extension(name)))
            .then(|| format!("the device lacks {}", choices[0]))
    }

    /// Why a driver's other result is no proof of a fault, if it is not.
    pub(crate) fn doubt(self) -> Option<&'static str> {
        match self.block()?.storage {
            Storage::Image { .. } if matches!(self.ty.scalar, Scalar::Uchar | Scalar::Ulong) => {
                Some("the specification does not spell out the columns of this block")
            }
            Storage::Media { width, .. } if !width.is_power_of_two() => {
                Some("the specifications disagree on the padding of this block")
            }
            _ => None,
        }
    }

    /// Whether a driver with the extension may still lack it: `_us16` came with version 1.1.
    pub(crate) fn is_optional(self) -> bool {
        self.ty == Scalar::Ushort.times(16)
            && self.block().is_some_and(|block| block.region(self.ty).is_none())
    }

    fn is_illegal(self) -> bool {
        let region = self.block().and_then(|block| block.region(self.ty));
        region.is_some_and(|(width, height)| {
            height > tallest_media_block(width * self.ty.scalar.bytes())
        })
    }

    fn version(self, subject: Subject) -> Option<Version> {
        match self.op {
            Op::Barrier(Fence::Scoped) => Some(Version::new(2, 0)),
            Op::Query(Query::EnqueuedCount) if subject == Subject::Native => {
                Some(Version::new(2, 0))
            }
            Op::HostQuery(HostQuery::LocalSizeForCount | HostQuery::MaxCount) => {
                Some(Version::new(2, 1))
            }
            _ => None,
        }
    }

    /// The extensions of which any one brings the built-in.
    fn extensions(self) -> &'static [&'static str] {
        const CHAR: &str = "cl_intel_subgroups_char";
        const SHORT: &str = "cl_intel_subgroups_short";
        const LONG: &str = "cl_intel_subgroups_long";
        let intel: &[&str] = match (self.ty.scalar, self.block()) {
            (Scalar::Char | Scalar::Uchar, _) => &[CHAR],
            (Scalar::Short | Scalar::Ushort, _) => &[SHORT],
            (Scalar::Ulong, Some(_)) => &[LONG],
            (_, Some(block)) if block.suffixed => &[SHORT, CHAR, LONG],
            _ => &["cl_intel_subgroups"],
        };
        match self.family().1 {
            _ if self.scope() == Some(Scope::Intel) => intel,
            Family::ExtendedTypes => &["cl_khr_subgroup_extended_types"],
            Family::Vote => &["cl_khr_subgroup_non_uniform_vote"],
            Family::Ballot => &["cl_khr_subgroup_ballot"],
            Family::Arithmetic => &["cl_khr_subgroup_non_uniform_arithmetic"],
            Family::Shuffle => &["cl_khr_subgroup_shuffle"],
            Family::ShuffleRelative => &["cl_khr_subgroup_shuffle_relative"],
            Family::Clustered => &["cl_khr_subgroup_clustered_reduce"],
            Family::Rotate => &["cl_khr_subgroup_rotate"],
            Family::IntelShuffle | Family::BufferBlock | Family::ImageBlock => intel,
            Family::MediaBlock => &["cl_intel_media_block_io"],
            _ => &[],
        }
    }
}

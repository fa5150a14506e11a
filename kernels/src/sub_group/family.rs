//! The parts of the library, and the files that make up each.

/// A set of functions that a [`Library`](super::Library) can include.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Queries, barrier, `all`, `any`, broadcast, and reduce and scans for add, min and max.
    Base,
    /// The base functions on 8-bit and 16-bit integers, and broadcast on vectors.
    ExtendedTypes,
    /// `cl_khr_subgroup_non_uniform_vote`.
    Vote,
    /// `cl_khr_subgroup_ballot`.
    Ballot,
    /// `cl_khr_subgroup_non_uniform_arithmetic`.
    Arithmetic,
    /// `cl_khr_subgroup_shuffle`.
    Shuffle,
    /// `cl_khr_subgroup_shuffle_relative`.
    ShuffleRelative,
    /// `cl_khr_subgroup_clustered_reduce`.
    Clustered,
    /// `cl_khr_subgroup_rotate`.
    Rotate,
    /// The shuffles of `cl_intel_subgroups`.
    IntelShuffle,
    /// Intel's block reads and writes on global memory.
    BufferBlock,
    /// Intel's block reads and writes on images. The device must support images.
    ImageBlock,
    /// `cl_intel_media_block_io`. The device must support images.
    MediaBlock,
    /// Work-group reduce, scans and broadcast.
    WorkGroup,
}

const TYPES: &str = include_str!("support/types.cl");
const LANES: &str = include_str!("support/lanes.cl");
const EXCHANGE: &str = include_str!("support/exchange.cl");
const FOLD: &str = include_str!("support/fold.cl");
const BLOCKS: &str = include_str!("support/blocks.cl");
const IMAGE_BYTES: &str = include_str!("support/image_bytes.cl");

/// What every library starts with. [`Family::Base`] is always there, for its queries.
pub(super) const COMMON: [&str; 5] =
    [TYPES, LANES, EXCHANGE, FOLD, include_str!("families/base.cl")];

impl Family {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self::Base,
        Self::ExtendedTypes,
        Self::Vote,
        Self::Ballot,
        Self::Arithmetic,
        Self::Shuffle,
        Self::ShuffleRelative,
        Self::Clustered,
        Self::Rotate,
        Self::IntelShuffle,
        Self::BufferBlock,
        Self::ImageBlock,
        Self::MediaBlock,
        Self::WorkGroup,
    ];

    /// The files that it needs after [`COMMON`], in order.
    pub(super) fn files(self) -> &'static [&'static str] {
        match self {
            Self::Base | Self::ExtendedTypes => &[],
            Self::Vote => &[include_str!("families/vote.cl")],
            Self::Ballot => &[include_str!("families/ballot.cl")],
            Self::Arithmetic => &[include_str!("families/arithmetic.cl")],
            Self::Shuffle => &[include_str!("families/shuffle.cl")],
            Self::ShuffleRelative => &[include_str!("families/shuffle_relative.cl")],
            Self::Clustered => &[include_str!("families/clustered.cl")],
            Self::Rotate => &[include_str!("families/rotate.cl")],
            Self::IntelShuffle => &[include_str!("families/intel_shuffle.cl")],
            Self::BufferBlock => &[BLOCKS, include_str!("families/buffer_block.cl")],
            Self::ImageBlock => &[BLOCKS, IMAGE_BYTES, include_str!("families/image_block.cl")],
            Self::MediaBlock => &[IMAGE_BYTES, include_str!("families/media_block.cl")],
            Self::WorkGroup => &[crate::work_group::COLLECTIVES],
        }
    }

    /// The macro that rules out the driver's built-ins, if the family can do without them.
    pub(super) fn fill_macro(self) -> Option<&'static str> {
        Some(match self {
            Self::Base | Self::WorkGroup => return None,
            Self::ExtendedTypes => "CLKIT_FILL_EXTENDED_TYPES",
            Self::Vote => "CLKIT_FILL_VOTE",
            Self::Ballot => "CLKIT_FILL_BALLOT",
            Self::Arithmetic => "CLKIT_FILL_ARITHMETIC",
            Self::Shuffle => "CLKIT_FILL_SHUFFLE",
            Self::ShuffleRelative => "CLKIT_FILL_SHUFFLE_RELATIVE",
            Self::Clustered => "CLKIT_FILL_CLUSTERED",
            Self::Rotate => "CLKIT_FILL_ROTATE",
            Self::IntelShuffle => "CLKIT_FILL_INTEL_SHUFFLE",
            Self::BufferBlock => "CLKIT_FILL_BUFFER_BLOCK",
            Self::ImageBlock => "CLKIT_FILL_IMAGE_BLOCK",
            Self::MediaBlock => "CLKIT_FILL_MEDIA_BLOCK",
        })
    }
}

//! The engines that have a policy each.

use super::same_name;
use std::fmt;
use std::str::FromStr;

/// A family of kernels that is tuned as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// `collect`, `for_each`, scatters, and all else that works item by item.
    Map,
    /// Merges and set operations.
    Merge,
    /// Sorts by a comparator, and along an axis.
    MergeSort,
    /// Reductions and scans of segments.
    Segments,
    /// Sorts of segments.
    SortSegments,
    /// Reductions.
    Reduce,
    /// Scans.
    Scan,
    /// Filters and partitions.
    Select,
    /// Reductions of runs of equal keys.
    ByKey,
    /// Searches that stop at the first hit.
    Find,
    /// Histograms.
    Histogram,
    /// `top_k` and `bottom_k`.
    Shortlist,
    /// Many binary searches at once.
    Bisect,
    /// One binary search.
    Search,
    /// Radix sorts of keys.
    SortKeys,
    /// Radix sorts of keys with values.
    SortPairs,
    /// Totals by key, in hash tables.
    Hash,
    /// Reductions and scans along an axis.
    Lines,
    /// Transposes, broadcasts and stencils.
    Boxes,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[
        Self::Map,
        Self::Merge,
        Self::MergeSort,
        Self::Segments,
        Self::SortSegments,
        Self::Reduce,
        Self::Scan,
        Self::Select,
        Self::ByKey,
        Self::Find,
        Self::Histogram,
        Self::Shortlist,
        Self::Bisect,
        Self::Search,
        Self::SortKeys,
        Self::SortPairs,
        Self::Hash,
        Self::Lines,
        Self::Boxes,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Merge => "merge",
            Self::MergeSort => "merge-sort",
            Self::Segments => "segments",
            Self::SortSegments => "sort-segments",
            Self::Reduce => "reduce",
            Self::Scan => "scan",
            Self::Select => "select",
            Self::ByKey => "by-key",
            Self::Find => "find",
            Self::Histogram => "histogram",
            Self::Shortlist => "shortlist",
            Self::Bisect => "bisect",
            Self::Search => "search",
            Self::SortKeys => "sort-keys",
            Self::SortPairs => "sort-pairs",
            Self::Hash => "hash",
            Self::Lines => "lines",
            Self::Boxes => "boxes",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes any letter case, and `sort_keys` or `sort keys` too.
impl FromStr for Engine {
    type Err = ParseEngineError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = |engine: &Self| same_name(text, engine.name());
        Self::ALL.iter().copied().find(named).ok_or(ParseEngineError)
    }
}

/// The text names no [`Engine`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseEngineError;

impl fmt::Display for ParseEngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(Engine::ALL.iter().map(|engine| engine.name()));
        write!(f, "the engines are {}", names.join(", "))
    }
}

impl std::error::Error for ParseEngineError {}

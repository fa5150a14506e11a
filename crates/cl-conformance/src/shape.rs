//! The work-groups that a call runs in, and which of their lanes take part.

use crate::catalogue::Call;
use serde::{Deserialize, Serialize};

/// The shape of a work-group, next to that of a sub-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Group {
    /// Whole sub-groups.
    Full,
    /// The last sub-group is short.
    Partial,
    /// More work-items than a ballot has bits, for drivers that make them one sub-group.
    Wide,
    /// Two dimensions, each row whole sub-groups.
    Rows,
    /// Two dimensions, with rows that are not whole sub-groups.
    Ragged,
    /// The one work-group of Beignet's image kernels.
    Single,
    /// The rows of work-groups of Beignet's media kernels.
    Tiled,
}

/// Which lanes take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Divergence {
    Uniform,
    ByLane,
    BySubGroup,
    /// All lanes call, and `clkit_sub_group_where` says which count.
    Flagged,
}

/// How the kernel keeps lanes out of its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Form {
    Plain,
    Branch,
    Flag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(crate) group: Group,
    pub(crate) divergence: Divergence,
}

/// The sizes of one launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) local: [usize; 2],
    pub(crate) groups: [usize; 2],
}

impl Grid {
    pub(crate) fn group_items(self) -> usize {
        self.local[0] * self.local[1]
    }

    pub(crate) fn items(self) -> usize {
        self.group_items() * self.groups[0] * self.groups[1]
    }

    pub(crate) fn global(self) -> [usize; 2] {
        [self.local[0] * self.groups[0], self.local[1] * self.groups[1]]
    }
}

/// No shape has more work-items in a group, for sub-groups of `size`.
pub(crate) fn largest_group(size: Option<usize>) -> usize {
    size.map_or(200, |size| (4 * size).max(64))
}

impl Shape {
    pub(crate) const PLAIN: Self = Self { group: Group::Full, divergence: Divergence::Uniform };

    pub(crate) fn grid(self, size: Option<usize>, work_groups: usize) -> Grid {
        let local = match (self.group, size) {
            (Group::Full, None) | (Group::Tiled, _) => [64, 1],
            (Group::Full, Some(size)) => [2 * size, 1],
            (Group::Partial, None) => [75, 1],
            (Group::Partial, Some(size)) => [2 * size + (size / 2 + 1).min(size - 1), 1],
            (Group::Wide, _) => [200, 1],
            (Group::Rows, None) => [32, 4],
            (Group::Rows, Some(size)) => [2 * size, 2],
            (Group::Ragged, None) => [10, 7],
            (Group::Ragged, Some(size)) => [size / 2 + 1, 5],
            (Group::Single, size) => [32usize.next_multiple_of(size.unwrap_or(1)), 1],
        };
        let groups = match self.group {
            Group::Single => [1, 1],
            Group::Tiled => [2, 2],
            _ => [work_groups, 1],
        };
        Grid { local, groups }
    }

    pub(crate) fn name(self, size: Option<usize>) -> String {
        let size = size.map_or("default".into(), |size| format!("sg{size}"));
        let group = match self.group {
            Group::Full | Group::Single | Group::Tiled => "full",
            Group::Partial => "partial",
            Group::Wide => "wide",
            Group::Rows => "2d",
            Group::Ragged => "ragged",
        };
        let divergence = match self.divergence {
            Divergence::Uniform => "uniform",
            Divergence::ByLane => "by-lane",
            Divergence::BySubGroup => "by-sub-group",
            Divergence::Flagged => "flagged",
        };
        format!("{size}-{group}-{divergence}")
    }
}

/// The name of a check: `family/built-in/type/shape`.
pub(crate) fn id(call: Call, size: Option<usize>, shape: Shape) -> String {
    format!(
        "{}/{}/{}/{}{}",
        call.family().0,
        call.name(),
        call.ty,
        call.variant(),
        shape.name(size)
    )
}

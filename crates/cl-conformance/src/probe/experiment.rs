//! A kernel, its input, and what it must make of it.

use super::Need;
use crate::catalogue::Texels;
use crate::model::{Agreement, Expected};
use crate::shape::Grid;
use crate::value::Scalar;
use std::ops::Range;

/// The kernel sees the arrays `in` and `out` of `T`, the group's size `N`, and its own numbers: `id` in
/// its group, `group`, and `i` in the launch.
pub(crate) struct Experiment {
    pub(crate) scalar: Scalar,
    pub(crate) grid: Grid,
    /// What stands before the kernel. It may end in an attribute of the kernel.
    pub(crate) helpers: String,
    pub(crate) body: String,
    /// The length of the `local` array `shared`.
    pub(crate) shared: usize,
    pub(crate) input: Vec<u64>,
    /// What `out` holds at the start.
    pub(crate) before: Vec<u64>,
    pub(crate) expected: Expected,
    /// Cells of `out`, each with the cells whose sum it must be.
    pub(crate) balances: Vec<(usize, Range<usize>)>,
    pub(crate) picture: Option<Picture>,
    pub(crate) needs: &'static [Need],
}

/// The kernel's third argument, `image`.
pub(crate) struct Picture {
    pub(crate) texels: Texels,
    pub(crate) extents: [usize; 2],
    pub(crate) bytes: Vec<u8>,
    /// After the kernel, the host copies the image to this byte of `out`.
    pub(crate) copied_to: Option<usize>,
}

impl Experiment {
    /// `out` starts as zeros. Both lists are cut to the bits of `scalar`.
    pub(super) fn new(
        scalar: Scalar,
        [items, groups]: [usize; 2],
        body: impl Into<String>,
        input: impl IntoIterator<Item = u64>,
        expected: impl IntoIterator<Item = u64>,
    ) -> Self {
        let cut = |bits: u64| bits & scalar.all_ones();
        let cells = Vec::from_iter(expected.into_iter().map(cut).map(Some));
        let agreement = if scalar.is_float() { Agreement::AnyNan } else { Agreement::Bits };
        Self {
            scalar,
            grid: Grid { local: [items, 1], groups: [groups, 1] },
            helpers: String::new(),
            body: body.into(),
            shared: 0,
            input: input.into_iter().map(cut).collect(),
            before: vec![0; cells.len()],
            expected: Expected { cells, bytes: scalar.bytes(), agreement },
            balances: Vec::new(),
            picture: None,
            needs: &[],
        }
    }

    pub(super) fn after(self, helpers: impl Into<String>) -> Self {
        Self { helpers: helpers.into(), ..self }
    }

    pub(super) fn sharing(self, shared: usize) -> Self {
        Self { shared, ..self }
    }

    /// Lengthens `out` by cells that are not judged.
    pub(super) fn with_scratch(mut self, cells: usize) -> Self {
        self.before.resize(self.before.len() + cells, 0);
        self.expected.cells.resize(self.before.len(), None);
        self
    }
}

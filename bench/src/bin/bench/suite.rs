//! The three lists of cases, and how each is run.

use std::time::Duration;

use cl_core::DeviceKind;

use crate::cases::{self, Case};
use crate::peers::Name;
use crate::{axes, sweep};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Suite {
    /// Mostly `u32`, in many shapes, beside CUB, Boost.Compute and the host.
    Cases,
    /// Every width of item, beside CUB.
    Sweep,
    /// Matrices of `f32`, beside PyTorch, CuPy, CUB and the host.
    Axes,
}

impl Suite {
    pub(crate) fn cases(self) -> &'static [Case] {
        match self {
            Self::Cases => cases::ALL,
            Self::Sweep => sweep::ALL,
            Self::Axes => axes::ALL,
        }
    }

    /// Its peers, and what to say when another is named.
    pub(crate) fn peers(self) -> (&'static [Name], &'static str) {
        match self {
            Self::Cases => (
                &[Name::Cub, Name::Boost, Name::Rayon, Name::Rdst, Name::Loop],
                "pytorch and cupy are peers only with --axes",
            ),
            Self::Sweep => (&[Name::Cub], "the sweep's only peer is cub"),
            Self::Axes => (
                &[Name::Cub, Name::Pytorch, Name::Cupy, Name::Rayon, Name::Loop],
                "the peers of --axes are cub, pytorch, cupy, rayon and loop",
            ),
        }
    }

    /// The length of most cases, unless one is asked for.
    pub(crate) fn usual_len(self, device: DeviceKind) -> u32 {
        match (self, device) {
            (Self::Axes, DeviceKind::Gpu) => 1 << 26,
            (_, DeviceKind::Gpu) => 1 << 28,
            _ => 1 << 24,
        }
    }

    /// The time for the runs of one implementation of one case.
    pub(crate) fn budget(self) -> Duration {
        Duration::from_millis(match self {
            Self::Cases => 400,
            Self::Sweep | Self::Axes => 60,
        })
    }
}

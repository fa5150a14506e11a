//! The two lists of cases, and how each is run.

use std::time::Duration;

use crate::cases::{self, Case};
use crate::sweep;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Suite {
    /// Mostly `u32`, in many shapes, beside every peer.
    Cases,
    /// Every width of item, beside CUB.
    Sweep,
}

impl Suite {
    pub(crate) fn cases(self) -> &'static [Case] {
        match self {
            Self::Cases => cases::ALL,
            Self::Sweep => sweep::ALL,
        }
    }

    /// The time for the runs of one implementation of one case.
    pub(crate) fn budget(self) -> Duration {
        Duration::from_millis(match self {
            Self::Cases => 400,
            Self::Sweep => 60,
        })
    }
}

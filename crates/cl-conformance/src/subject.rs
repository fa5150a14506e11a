//! Whose sub-group functions are checked.

use cl_kernels::Backend;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Whose sub-group functions are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Subject {
    /// The driver's own built-ins, with none of clkit's code.
    Native,
    /// clkit's `ptx` back end.
    Ptx,
    /// clkit's `emulated` back end.
    Emulated,
    /// clkit's `native` back end: the driver's built-ins, with those it lacks filled in.
    NativeLibrary,
    /// clkit's `native` back end, with everything filled in from the driver's base set.
    NativeFilled,
}

impl Subject {
    /// Every subject.
    pub const ALL: &[Self] =
        &[Self::Native, Self::Ptx, Self::Emulated, Self::NativeLibrary, Self::NativeFilled];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Ptx => "ptx",
            Self::Emulated => "emulated",
            Self::NativeLibrary => "native-library",
            Self::NativeFilled => "native-filled",
        }
    }

    pub(crate) fn backend(self) -> Option<Backend> {
        match self {
            Self::Native => None,
            Self::Ptx => Some(Backend::Ptx),
            Self::Emulated => Some(Backend::Emulated),
            Self::NativeLibrary | Self::NativeFilled => Some(Backend::Native),
        }
    }

    /// Whether the driver forms the sub-groups.
    pub(crate) fn uses_driver(self) -> bool {
        !matches!(self, Self::Ptx | Self::Emulated)
    }

    /// Whether calls go to the driver's extensions.
    pub(crate) fn calls_built_ins(self) -> bool {
        matches!(self, Self::Native | Self::NativeLibrary)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

//! The ways in which sub-group functions can be carried out.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

/// What carries out the sub-group functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The driver's built-ins. One that is missing is made from those that exist.
    Native,
    /// Inline PTX, for NVIDIA. The sub-group size is 32.
    Ptx,
    /// Local memory and barriers, on any device. The whole work-group must reach each call.
    Emulated,
}

impl Backend {
    /// Every back end.
    pub const ALL: &[Self] = &[Self::Native, Self::Ptx, Self::Emulated];

    fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Ptx => "ptx",
            Self::Emulated => "emulated",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = ParseBackendError;

    /// Ignores case and surrounding spaces.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .iter()
            .copied()
            .find(|backend| backend.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| ParseBackendError { text: text.to_owned() })
    }
}

/// Text that names no [`Backend`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBackendError {
    text: String,
}

impl fmt::Display for ParseBackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = Vec::from_iter(Backend::ALL.iter().map(|backend| backend.name())).join(", ");
        write!(f, "{:?} is not a sub-group back end; choose one of {choices}", self.text)
    }
}

impl Error for ParseBackendError {}

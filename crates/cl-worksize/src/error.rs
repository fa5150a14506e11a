//! Why a size or a range was refused.

use core::fmt;
use core::num::ParseIntError;

use crate::WorkSize;

/// Why a size or a range was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A number of items does not fit in `usize`.
    Overflow,
    /// A work size was given no dimension, or more than three.
    #[non_exhaustive]
    DimensionCount {
        /// How many were given.
        found: usize,
    },
    /// A part of a work size's text is not a whole number that fits in `usize`.
    #[non_exhaustive]
    InvalidNumber {
        /// The part at fault, counted from 0.
        dimension: usize,
        /// What is wrong with it.
        cause: ParseIntError,
    },
    /// A local size or an offset has more or fewer dimensions than the global size.
    #[non_exhaustive]
    DimensionMismatch {
        /// The global size.
        global: WorkSize,
        /// The local size or offset.
        other: WorkSize,
    },
    /// A local size is zero in some dimension.
    #[non_exhaustive]
    EmptyLocal {
        /// The local size.
        local: WorkSize,
    },
    /// A local size does not divide the global size.
    #[non_exhaustive]
    Indivisible {
        /// The global size.
        global: WorkSize,
        /// The local size.
        local: WorkSize,
    },
    /// An offset plus the global size does not fit in `usize`.
    #[non_exhaustive]
    OffsetOverflow {
        /// The global size.
        global: WorkSize,
        /// The offset.
        offset: WorkSize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => write!(f, "the number of items does not fit in {} bits", usize::BITS),
            Self::DimensionCount { found } => {
                write!(f, "a work size has 1 to 3 dimensions, as in 16x16, but this has {found}")
            }
            Self::InvalidNumber { dimension, cause } => write!(
                f,
                "a work size is whole numbers joined by x, as in 16x16, but part {} is not one: \
                 {cause}",
                dimension + 1
            ),
            Self::DimensionMismatch { global, other } => write!(
                f,
                "{other} is {}-dimensional, but the global size {global} is {}-dimensional",
                other.dimensions(),
                global.dimensions()
            ),
            Self::EmptyLocal { local } => {
                write!(f, "the local size {local} must be at least 1 in every dimension")
            }
            Self::Indivisible { global, local } => write!(
                f,
                "the local size {local} does not divide the global size {global}: \
                 choose one that does, or pad the global size"
            ),
            Self::OffsetOverflow { global, offset } => write!(
                f,
                "the offset {offset} plus the global size {global} does not fit in {} bits",
                usize::BITS
            ),
        }
    }
}

impl core::error::Error for Error {}

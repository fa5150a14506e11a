//! A size whose number of dimensions is chosen at run time.

use core::fmt;
use core::str::FromStr;

use crate::extents::write_sizes;
use crate::{Error, Extents};

/// A size in one, two or three dimensions; `1` by default.
///
/// The number of dimensions is part of the value: `4` differs from `4x1`.
///
/// ```
/// use cl_worksize::WorkSize;
///
/// let size = WorkSize::from((16, 8));
/// assert_eq!((size.width(), size.height(), size.depth()), (16, 8, 1));
/// assert_eq!(size.as_slice(), [16, 8]);
/// assert_eq!(size.to_string(), "16x8");
/// assert_eq!("16 X 8".parse(), Ok(size));
/// assert_ne!(WorkSize::from(4), WorkSize::from((4, 1)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias = "QCLWorkSize")]
pub struct WorkSize {
    /// 1 in every absent dimension.
    sizes: [usize; 3],
    dimensions: usize,
}

impl WorkSize {
    /// The size in dimension 0.
    pub const fn width(&self) -> usize {
        self.sizes[0]
    }

    /// The size in dimension 1, or 1 if there is none.
    pub const fn height(&self) -> usize {
        self.sizes[1]
    }

    /// The size in dimension 2, or 1 if there is none.
    pub const fn depth(&self) -> usize {
        self.sizes[2]
    }

    /// The number of dimensions: 1, 2 or 3.
    pub const fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// One size for each dimension, laid out as OpenCL calls take them.
    pub fn as_slice(&self) -> &[usize] {
        &self.sizes[..self.dimensions]
    }

    /// The number of items: the product of the sizes.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`] if it does not fit in `usize`.
    #[doc(alias = "volume")]
    pub fn linear(&self) -> Result<usize, Error> {
        Extents::new(self.sizes).linear()
    }

    /// A size with as many dimensions as this one. `sizes` holds 1 in the absent ones.
    pub(crate) fn with_sizes(&self, sizes: [usize; 3]) -> Self {
        debug_assert!(sizes[self.dimensions..].iter().all(|&size| size == 1));
        Self { sizes, dimensions: self.dimensions }
    }
}

impl Default for WorkSize {
    fn default() -> Self {
        Self::from(1)
    }
}

impl From<usize> for WorkSize {
    fn from(width: usize) -> Self {
        Self { sizes: [width, 1, 1], dimensions: 1 }
    }
}

impl From<(usize, usize)> for WorkSize {
    fn from((width, height): (usize, usize)) -> Self {
        Self { sizes: [width, height, 1], dimensions: 2 }
    }
}

impl From<(usize, usize, usize)> for WorkSize {
    fn from(sizes: (usize, usize, usize)) -> Self {
        Self { sizes: sizes.into(), dimensions: 3 }
    }
}

macro_rules! from_fixed_rank {
    ($($rank:literal),*) => {$(
        impl From<[usize; $rank]> for WorkSize {
            fn from(given: [usize; $rank]) -> Self {
                let mut sizes = [1; 3];
                sizes[..$rank].copy_from_slice(&given);
                Self { sizes, dimensions: $rank }
            }
        }

        impl From<Extents<$rank>> for WorkSize {
            fn from(extents: Extents<$rank>) -> Self {
                <[usize; $rank]>::from(extents).into()
            }
        }
    )*};
}

from_fixed_rank!(1, 2, 3);

impl TryFrom<&[usize]> for WorkSize {
    type Error = Error;

    fn try_from(sizes: &[usize]) -> Result<Self, Error> {
        match *sizes {
            [width] => Ok(width.into()),
            [width, height] => Ok((width, height).into()),
            [width, height, depth] => Ok((width, height, depth).into()),
            _ => Err(Error::DimensionCount { found: sizes.len() }),
        }
    }
}

/// Prints as `16`, `16x16` or `16x16x4`.
impl fmt::Display for WorkSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_sizes(self.as_slice(), f)
    }
}

impl fmt::Debug for WorkSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WorkSize({self})")
    }
}

/// Parses numbers joined by `x`, `X` or `×`, with or without spaces round them.
impl FromStr for WorkSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = text.split(['x', 'X', '×']);
        let dimensions = if text.trim().is_empty() { 0 } else { parts.clone().count() };
        if !(1..=3).contains(&dimensions) {
            return Err(Error::DimensionCount { found: dimensions });
        }
        let mut sizes = [1; 3];
        for (dimension, part) in parts.enumerate() {
            sizes[dimension] =
                part.trim().parse().map_err(|cause| Error::InvalidNumber { dimension, cause })?;
        }
        Ok(Self { sizes, dimensions })
    }
}

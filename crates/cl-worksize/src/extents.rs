//! The shape of an array whose rank is known at compile time.

use core::ops::{Index, IndexMut};
use core::{array, fmt, slice};

use crate::Error;

/// The sizes of an `N`-dimensional array; all zero by default.
///
/// As in OpenCL, dimension 0 varies fastest.
///
/// ```
/// use cl_worksize::Extents;
///
/// let image = Extents::from((640, 480));
/// assert_eq!(image[1], 480);
/// assert_eq!(image.linear(), Ok(307_200));
/// assert_eq!(image.index_of([2, 1]), Some(642));
/// assert_eq!(image.coordinate_of(642), Some([2, 1]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extents<const N: usize>([usize; N]);

impl<const N: usize> Extents<N> {
    /// Extents with these sizes.
    pub const fn new(sizes: [usize; N]) -> Self {
        Self(sizes)
    }

    /// Extents with the same size in every dimension.
    pub const fn splat(size: usize) -> Self {
        Self([size; N])
    }

    /// The sizes, laid out as OpenCL calls take them.
    #[doc(alias = "data")]
    pub const fn as_slice(&self) -> &[usize] {
        &self.0
    }

    /// The sizes, from dimension 0 on.
    pub fn iter(&self) -> slice::Iter<'_, usize> {
        self.0.iter()
    }

    /// The number of elements: the product of the sizes.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`] if it does not fit in `usize`.
    pub fn linear(&self) -> Result<usize, Error> {
        if self.0.contains(&0) {
            return Ok(0);
        }
        self.iter().try_fold(1usize, |count, &size| count.checked_mul(size)).ok_or(Error::Overflow)
    }

    /// The linear index of a coordinate, or `None` if the coordinate lies outside or its index
    /// does not fit in `usize`.
    pub fn index_of(&self, coordinate: [usize; N]) -> Option<usize> {
        self.iter().zip(coordinate).rev().try_fold(0usize, |index, (&size, position)| {
            if position < size { index.checked_mul(size)?.checked_add(position) } else { None }
        })
    }

    /// The coordinate of a linear index, or `None` if the index lies past the last element.
    pub fn coordinate_of(&self, mut index: usize) -> Option<[usize; N]> {
        let mut coordinate = [0; N];
        for (position, &size) in coordinate.iter_mut().zip(self) {
            *position = index.checked_rem(size)?;
            index /= size;
        }
        (index == 0).then_some(coordinate)
    }
}

impl<const N: usize> Default for Extents<N> {
    fn default() -> Self {
        Self::splat(0)
    }
}

impl<const N: usize> From<[usize; N]> for Extents<N> {
    fn from(sizes: [usize; N]) -> Self {
        Self(sizes)
    }
}

impl<const N: usize> From<Extents<N>> for [usize; N] {
    fn from(extents: Extents<N>) -> Self {
        extents.0
    }
}

impl From<usize> for Extents<1> {
    fn from(width: usize) -> Self {
        Self([width])
    }
}

impl From<(usize,)> for Extents<1> {
    fn from(sizes: (usize,)) -> Self {
        Self(sizes.into())
    }
}

impl From<(usize, usize)> for Extents<2> {
    fn from(sizes: (usize, usize)) -> Self {
        Self(sizes.into())
    }
}

impl From<(usize, usize, usize)> for Extents<3> {
    fn from(sizes: (usize, usize, usize)) -> Self {
        Self(sizes.into())
    }
}

impl<const N: usize> Index<usize> for Extents<N> {
    type Output = usize;

    fn index(&self, dimension: usize) -> &usize {
        &self.0[dimension]
    }
}

impl<const N: usize> IndexMut<usize> for Extents<N> {
    fn index_mut(&mut self, dimension: usize) -> &mut usize {
        &mut self.0[dimension]
    }
}

impl<const N: usize> IntoIterator for Extents<N> {
    type Item = usize;
    type IntoIter = array::IntoIter<usize, N>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, const N: usize> IntoIterator for &'a Extents<N> {
    type Item = &'a usize;
    type IntoIter = slice::Iter<'a, usize>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Prints as `640x480`.
impl<const N: usize> fmt::Display for Extents<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_sizes(&self.0, f)
    }
}

/// Writes sizes joined by `x`, honouring the formatter's width and alignment as a string would.
pub(crate) fn write_sizes(sizes: &[usize], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    use fmt::Write;

    let digits = |size: &usize| size.checked_ilog10().map_or(1, |log| log as usize + 1);
    let length = sizes.iter().map(digits).sum::<usize>() + sizes.len().saturating_sub(1);
    let padding = f.width().unwrap_or(0).saturating_sub(length);
    let before = match f.align() {
        Some(fmt::Alignment::Right) => padding,
        Some(fmt::Alignment::Center) => padding / 2,
        Some(fmt::Alignment::Left) | None => 0,
    };
    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    for (dimension, size) in sizes.iter().enumerate() {
        write!(f, "{}{size}", if dimension == 0 { "" } else { "x" })?;
    }
    (before..padding).try_for_each(|_| f.write_char(fill))
}

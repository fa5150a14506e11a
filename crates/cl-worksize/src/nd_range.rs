//! The index space of a launch.

use crate::{Error, WorkSize};

/// The global size of a launch, with an optional local size and offset, known to agree.
///
/// ```
/// use cl_worksize::NdRange;
///
/// let range = NdRange::new((640, 480))?.with_local((16, 16))?.with_offset((0, 32))?;
/// assert_eq!(range.global().as_slice(), [640, 480]);
///
/// assert!(range.with_local((7, 16)).is_err()); // 7 does not divide 640
/// assert!(range.with_local(16).is_err()); // one dimension, not two
/// # Ok::<(), cl_worksize::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NdRange {
    global: WorkSize,
    local: Option<WorkSize>,
    offset: Option<WorkSize>,
}

impl NdRange {
    /// A range that starts at the origin and leaves the local size open.
    ///
    /// A size of zero is valid: the range [is empty](Self::is_empty).
    ///
    /// # Errors
    ///
    /// If the number of items does not fit in `usize`.
    pub fn new(global: impl Into<WorkSize>) -> Result<Self, Error> {
        let global = global.into();
        global.linear()?;
        Ok(Self { global, local: None, offset: None })
    }

    /// This range, in work-groups of size `local`.
    ///
    /// # Errors
    ///
    /// Unless `local` has the global size's dimensions, is nowhere zero, divides it, and has a
    /// number of items that fits in `usize`.
    pub fn with_local(self, local: impl Into<WorkSize>) -> Result<Self, Error> {
        let (global, local) = (self.global, local.into());
        let mut pairs = self.beside_global(&local)?;
        if local.linear()? == 0 {
            return Err(Error::EmptyLocal { local });
        }
        if !pairs.all(|(global, local)| global.is_multiple_of(local)) {
            return Err(Error::Indivisible { global, local });
        }
        Ok(Self { local: Some(local), ..self })
    }

    /// This range, with global ids that start at `offset`.
    ///
    /// # Errors
    ///
    /// Unless `offset` has the global size's dimensions, and their sums fit in `usize`.
    pub fn with_offset(self, offset: impl Into<WorkSize>) -> Result<Self, Error> {
        let (global, offset) = (self.global, offset.into());
        if self.beside_global(&offset)?.any(|(size, start)| start.checked_add(size).is_none()) {
            return Err(Error::OffsetOverflow { global, offset });
        }
        Ok(Self { offset: Some(offset), ..self })
    }

    /// The number of work-items in each dimension.
    pub const fn global(&self) -> WorkSize {
        self.global
    }

    /// The size of a work-group, if one was set.
    pub const fn local(&self) -> Option<WorkSize> {
        self.local
    }

    /// The first global id in each dimension, if one was set.
    pub const fn offset(&self) -> Option<WorkSize> {
        self.offset
    }

    /// Whether the global size is zero in some dimension, so that there is nothing to launch.
    pub fn is_empty(&self) -> bool {
        self.global.as_slice().contains(&0)
    }

    /// Pairs each global size with `other`'s in the same dimension.
    fn beside_global(
        &self,
        other: &WorkSize,
    ) -> Result<impl Iterator<Item = (usize, usize)>, Error> {
        if other.dimensions() != self.global.dimensions() {
            return Err(Error::DimensionMismatch { global: self.global, other: *other });
        }
        Ok(self.global.as_slice().iter().copied().zip(other.as_slice().iter().copied()))
    }
}

//! What a device or a kernel allows a work-group.

/// The largest work-group that a device or a kernel allows, and the multiple it runs best at.
///
/// ```
/// use cl_worksize::Limits;
///
/// let limits = Limits::new([1024, 1024, 64], 256).with_preferred_multiple(32);
/// assert_eq!(limits.per_group(), 256);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    per_dimension: [usize; 3],
    per_group: usize,
    preferred_multiple: usize,
}

impl Limits {
    /// Limits on each side of a work-group, and on its number of items.
    ///
    /// A `per_group` of 0 means that only the sides are limited. A side of 1 is always allowed,
    /// so a 0 in `per_dimension` counts as 1.
    pub const fn new(per_dimension: [usize; 3], per_group: usize) -> Self {
        let [width, height, depth] = per_dimension;
        let per_dimension = [at_least_one(width), at_least_one(height), at_least_one(depth)];
        Self { per_dimension, per_group, preferred_multiple: 1 }
    }

    /// These limits, preferring work-groups whose number of items is a multiple of `multiple`,
    /// such as the width of a warp. 0 and 1 both mean no preference.
    #[must_use]
    pub const fn with_preferred_multiple(self, multiple: usize) -> Self {
        Self { preferred_multiple: at_least_one(multiple), ..self }
    }

    /// The longest side in each dimension (`CL_DEVICE_MAX_WORK_ITEM_SIZES`).
    pub const fn per_dimension(&self) -> [usize; 3] {
        self.per_dimension
    }

    /// The most items in a work-group (`CL_DEVICE_MAX_WORK_GROUP_SIZE` or
    /// `CL_KERNEL_WORK_GROUP_SIZE`), or 0 if there is no such limit.
    pub const fn per_group(&self) -> usize {
        self.per_group
    }

    /// The preferred multiple (`CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE`), or 1 if there is
    /// no preference.
    pub const fn preferred_multiple(&self) -> usize {
        self.preferred_multiple
    }

    /// The longest side in `dimension` of a group whose other sides hold `others` items.
    pub(crate) fn longest_side(&self, dimension: usize, others: usize) -> usize {
        let per_group = if self.per_group == 0 { usize::MAX } else { self.per_group };
        self.per_dimension[dimension].min(per_group / others)
    }

    /// What a side must be a multiple of, for a group whose other sides hold `others` items to
    /// have the preferred multiple.
    pub(crate) fn side_step(&self, others: usize) -> usize {
        self.preferred_multiple / greatest_common_divisor(self.preferred_multiple, others)
    }
}

const fn at_least_one(value: usize) -> usize {
    if value == 0 { 1 } else { value }
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

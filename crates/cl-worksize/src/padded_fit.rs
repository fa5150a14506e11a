//! The best local size when the global size may grow to suit it.

use core::cmp::Reverse;
use core::iter;

use crate::{Error, Limits, NdRange, WorkSize};

impl WorkSize {
    /// A range that covers this global size with well-filled work-groups, however awkward the
    /// size is. The range's global size is this one rounded up to whole groups, so **the kernel
    /// must skip the items that lie outside**.
    ///
    /// Among the local sizes within `limits` that have the preferred multiple (or all, if none
    /// has it), this takes the one that needs the fewest groups, then the least padding, then
    /// the widest, then the tallest. An empty size stays as it is, with groups of one item.
    ///
    /// ```
    /// use cl_worksize::{Limits, NdRange, WorkSize};
    ///
    /// let limits = Limits::new([256, 256, 256], 256).with_preferred_multiple(32);
    /// let prime = WorkSize::from(257);
    /// assert_eq!(prime.to_local_work_size(&limits), 1.into());
    /// assert_eq!(prime.to_padded_range(&limits), NdRange::new(320)?.with_local(160));
    /// # Ok::<(), cl_worksize::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`] if the padded number of items does not fit in `usize`.
    pub fn to_padded_range(&self, limits: &Limits) -> Result<NdRange, Error> {
        if self.linear()? == 0 {
            return NdRange::new(*self)?.with_local(self.with_sizes([1; 3]));
        }
        let mut longest = limits.per_dimension();
        longest[self.dimensions()..].fill(1);
        let limits_here = Limits::new(longest, limits.per_group());

        let mut global = [self.width(), self.height(), self.depth()];
        let preferring = limits_here.with_preferred_multiple(limits.preferred_multiple());
        let local = best_group(global, &preferring)
            .or_else(|| best_group(global, &limits_here))
            .unwrap_or([1; 3]);
        for (size, side) in global.iter_mut().zip(local) {
            *size = size.checked_next_multiple_of(side).ok_or(Error::Overflow)?;
        }
        NdRange::new(self.with_sizes(global))?.with_local(self.with_sizes(local))
    }
}

/// The best group that has the preferred multiple, if any does. The product of `global` is not
/// zero and fits in `usize`.
fn best_group(global: [usize; 3], limits: &Limits) -> Option<[usize; 3]> {
    let sides = move |dimension: usize, others: usize| {
        let longest = limits.longest_side(dimension, others);
        useful_sides(global[dimension], limits.preferred_multiple())
            .take_while(move |&side| side <= longest)
    };
    sides(2, 1)
        .flat_map(|depth| sides(1, depth).map(move |height| (height, depth)))
        .filter_map(|(height, depth)| {
            let step = limits.side_step(height * depth);
            let widest = limits.longest_side(0, height * depth) / step * step;
            (widest > 0).then(|| {
                let groups = global[0].div_ceil(widest);
                [global[0].div_ceil(groups).next_multiple_of(step), height, depth]
            })
        })
        .min_by_key(|&local| {
            let [width, height, depth] = local;
            let groups: usize =
                global.iter().zip(local).map(|(size, side)| size.div_ceil(side)).product();
            // With the number of groups equal, the smaller group pads less.
            (groups, width * height * depth, Reverse((width, height)))
        })
}

/// The sides worth trying for a dimension of `size` items, ascending.
///
/// Of the sides that need the same number of groups only the `multiple` shortest can win: any
/// other pads more than the one `multiple` below it, and helps no more towards the multiple.
fn useful_sides(size: usize, multiple: usize) -> impl Iterator<Item = usize> {
    iter::successors(Some(1usize), move |&side| {
        let groups = size.div_ceil(side);
        if side - size.div_ceil(groups) < multiple - 1 {
            side.checked_add(1)
        } else {
            (groups > 1).then(|| size.div_ceil(groups - 1))
        }
    })
}

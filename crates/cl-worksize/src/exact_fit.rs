//! The best local size that divides a global size.

use crate::{Limits, WorkSize};

impl WorkSize {
    /// The best local size that divides this global size within `limits`.
    ///
    /// That is the one with the most items among those that have the preferred multiple, or
    /// among all if none has it. Ties go to the widest, then the tallest, since neighbours in
    /// dimension 0 usually share memory. A dimension of size zero gets a side of 1.
    ///
    /// A prime above the limits gets 1: see [`to_padded_range`](Self::to_padded_range).
    ///
    /// ```
    /// use cl_worksize::{Limits, WorkSize};
    ///
    /// let limits = Limits::new([1024, 1024, 64], 256);
    /// assert_eq!(WorkSize::from((100, 100)).to_local_work_size(&limits), (50, 5).into());
    ///
    /// let global = WorkSize::from(4000);
    /// assert_eq!(global.to_local_work_size(&limits), 250.into());
    /// assert_eq!(global.to_local_work_size(&limits.with_preferred_multiple(32)), 160.into());
    /// ```
    #[must_use]
    pub fn to_local_work_size(&self, limits: &Limits) -> WorkSize {
        let global = [self.width(), self.height(), self.depth()].map(|size| size.max(1));
        let local = largest_group(global, limits)
            .or_else(|| largest_group(global, &limits.with_preferred_multiple(1)));
        self.with_sizes(local.unwrap_or([1; 3]))
    }
}

/// The largest group that divides `global` and has the preferred multiple, if any does.
///
/// Every depth and height is tried; each pair leaves one best width.
fn largest_group(global: [usize; 3], limits: &Limits) -> Option<[usize; 3]> {
    divisors(global[2], limits.longest_side(2, 1))
        .flat_map(|depth| {
            divisors(global[1], limits.longest_side(1, depth)).map(move |height| (height, depth))
        })
        .filter_map(|(height, depth)| {
            let step = limits.side_step(height * depth);
            let most_steps = limits.longest_side(0, height * depth) / step;
            (most_steps > 0 && global[0].is_multiple_of(step))
                .then(|| [step * largest_divisor(global[0] / step, most_steps), height, depth])
        })
        .max_by_key(|&[width, height, depth]| (width * height * depth, width, height))
}

/// The divisors of `number` up to `bound`, in no order. A square root comes twice.
fn divisors(number: usize, bound: usize) -> impl Iterator<Item = usize> {
    (1..=number.isqrt().min(bound))
        .filter(move |&divisor| number.is_multiple_of(divisor))
        .flat_map(move |divisor| [divisor, number / divisor])
        .filter(move |&divisor| divisor <= bound)
}

/// The largest divisor of `number` up to `bound`, in at most `2 * min(bound, √number)` steps.
fn largest_divisor(number: usize, bound: usize) -> usize {
    let root = number.isqrt();
    let divides = |candidate: &usize| number.is_multiple_of(*candidate);
    // A divisor above the root is found sooner by way of its cofactor.
    (number.div_ceil(bound)..=root)
        .find(divides)
        .map(|cofactor| number / cofactor)
        .or_else(|| (1..=root.min(bound)).rev().find(divides))
        .unwrap_or(1)
}

//! The merge and the set operations of two ascending lists.

use std::cmp::Ordering;

use cl_algorithms::prelude::*;
use cl_core::{Result, Slice, SliceMut};

use super::columns::{Column, case, filling};
use super::items::{Item, checksum, halves};
use crate::cases::Case;

pub(super) trait Operation {
    /// The copies that are kept of an item that is only left, only right, and on both sides.
    const COPIES: [usize; 3];

    /// It waits.
    fn run<T: Item>(sides: [Slice<'_, T>; 2], out: SliceMut<'_, T>) -> Result<usize>;
}

macro_rules! operations {
    ($($name:ident, $method:ident, $copies:expr;)*) => {$(
        pub(super) struct $name;

        impl Operation for $name {
            const COPIES: [usize; 3] = $copies;

            fn run<T: Item>(sides: [Slice<'_, T>; 2], out: SliceMut<'_, T>) -> Result<usize> {
                let len = sides[0].iter().$method(sides[1].iter()).collect_into(out)?;
                // The others have waited for their count.
                if Self::COPIES == Both::COPIES {
                    sides[0].queue().finish()?;
                }
                Ok(len)
            }
        }
    )*};
}

operations! {
    Both, merge, [1, 1, 2];
    Union, union, [1, 1, 1];
    Intersection, intersection, [0, 0, 1];
    Difference, difference, [1, 0, 0];
    Symmetric, symmetric_difference, [1, 1, 0];
}

fn combine<T: Item>([left, right]: [Vec<T>; 2], copies: [usize; 3]) -> Vec<T> {
    let (mut out, mut i, mut j) = (Vec::with_capacity(left.len() + right.len()), 0, 0);
    while i < left.len() || j < right.len() {
        let order = match (left.get(i), right.get(j)) {
            (Some(a), Some(b)) => a.cmp(b),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        out.extend(match order {
            Ordering::Less => std::iter::repeat_n(left[i], copies[0]),
            Ordering::Greater => std::iter::repeat_n(right[j], copies[1]),
            Ordering::Equal => std::iter::repeat_n(left[i], copies[2]),
        });
        (i, j) = (i + usize::from(order.is_le()), j + usize::from(order.is_ge()));
    }
    out
}

pub(super) const fn merge<T: Item, O: Operation>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| checksum(&combine(halves::<T>(input.len), O::COPIES)),
        |queue, input| {
            let [left, right] = halves::<T>(input.len).map(|side| Column::of(queue, input, &side));
            let (left, right) = (left?, right?);
            filling(queue, input, input.len, move |out| O::run([left.items(), right.items()], out))
        },
    )
}

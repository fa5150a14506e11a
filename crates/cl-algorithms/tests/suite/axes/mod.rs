//! Shaped views, against ndarray.

mod folds;
mod orders;
mod picture;
mod refusals;
mod views;

use crate::support::{Random, for_lengths, many_tiles};
use cl_algorithms::Result;
use cl_algorithms::prelude::*;
use ndarray::{Array3, ArrayView3, Axis};

/// Runs `check` on shapes of many lengths, and on the longest in every proportion: few lines and many,
/// rows and columns, narrow and wide, and with axes of one item and of none.
fn for_shapes(queues: Vec<Queue>, check: impl Fn(&Queue, [usize; 3], &mut Random) -> Result<()>) {
    for_lengths(queues, |queue, len, random| {
        let side = len.isqrt();
        let shapes = match len {
            0 => vec![[0, 3, 2], [3, 0, 2], [3, 2, 0], [0, 0, 0]],
            _ if len == many_tiles() => vec![
                [1, len, 1],
                [3, len / 3, 1],
                [side, side, 1],
                [len / 64, 64, 1],
                [len / 3, 3, 1],
                [1, 1, len],
                [1, 4, len / 4],
                [1, side, side],
                [1, len / 67, 67],
                [2, len / 6, 3],
                [len / 35, 7, 5],
            ],
            _ => {
                let mut length = |most: usize| {
                    let halvings = random.below(most.ilog2() as usize + 1);
                    1 + random.below(most >> halvings)
                };
                let middle = length(len);
                let inner = length(len / middle);
                vec![[len / middle / inner, middle, inner], [len / middle, middle, 1]]
            }
        };
        shapes.into_iter().try_for_each(|shape| {
            println!("shape {shape:?}");
            check(queue, shape, random)
        })
    });
}

fn array<T>(shape: [usize; 3], values: impl FnOnce(usize) -> Vec<T>) -> Array3<T> {
    Array3::from_shape_vec(shape, values(shape.iter().product())).unwrap()
}

/// What `each` makes of every line along `axis`, as the lines of an array in row-major order.
fn by_lines<T: Copy, R: Copy + Default>(
    array: ArrayView3<'_, T>,
    axis: usize,
    len: usize,
    each: impl Fn(Vec<T>) -> Vec<R>,
) -> Vec<R> {
    let mut shape = array.raw_dim();
    shape[axis] = len;
    let mut results = Array3::default(shape);
    for (line, out) in array.lanes(Axis(axis)).into_iter().zip(results.lanes_mut(Axis(axis))) {
        out.into_iter().zip(each(line.to_vec())).for_each(|(out, result)| *out = result);
    }
    results.into_raw_vec_and_offset().0
}

fn items_of<T: Copy>(array: ArrayView3<'_, T>) -> Vec<T> {
    array.iter().copied().collect()
}

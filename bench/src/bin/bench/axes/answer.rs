//! The right results, worked out plainly on the host.

use rayon::prelude::*;

use super::task::{Job, Task};
use super::values::{self, bits};
use crate::data::{Checksum, Input};

pub(super) fn of(task: Task, input: &Input) -> Checksum {
    let (values, [outer, len, inner]) = (&*values::of(task, input), task.around_axis());
    let Task { rows, columns, .. } = task;
    let (lanes, items) = ((0..outer * inner).into_par_iter(), (0..task.items()).into_par_iter());
    let places = |lane: usize| {
        let first = lane / inner * len * inner + lane % inner;
        (0..len).map(move |step| first + step * inner)
    };
    match task.job {
        Job::Sum => Checksum::of_places(
            lanes.map(|lane| (lane, bits(places(lane).map(|at| values[at]).sum()))),
        ),
        Job::Argmax => Checksum::of_places(lanes.map(|lane| {
            let steps = places(lane).map(|at| values[at]).enumerate();
            let first_greatest =
                steps.reduce(|best, next| if next.1 > best.1 { next } else { best });
            (lane, first_greatest.map_or(0, |(step, _)| step as u64))
        })),
        Job::Scan => Checksum::of_places(lanes.flat_map_iter(|lane| {
            places(lane).scan(0.0, |sum, at| {
                *sum += values[at];
                Some((at, bits(*sum)))
            })
        })),
        Job::Transpose => Checksum::of_places(items.map(|at| {
            let (plane, y, x) = (at / columns / rows, at / columns % rows, at % columns);
            ((plane * columns + x) * rows + y, bits(values[at]))
        })),
        Job::Stencil => Checksum::of_places(items.map(|at| {
            let (y, x) = (at / columns, at % columns);
            let cross =
                [(y, x), (y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
            let inside = cross.into_iter().filter(|&(y, x)| y < rows && x < columns);
            (at, bits(inside.map(|(y, x)| values[y * columns + x]).sum()))
        })),
        Job::Softmax => Checksum::of_places(lanes.flat_map_iter(|row| {
            let share = 1.0 / places(row).filter(|&at| values[at] == 0.0).count() as f32;
            places(row).map(move |at| (at, bits(if values[at] == 0.0 { share } else { 0.0 })))
        })),
        Job::Sort => {
            let order = first_of_rows(task, values, f32::to_bits);
            let sorted = values::gathered_checksum(task, values, &order);
            Checksum::of_pairs(sorted, values::index_checksum(&order))
        }
        Job::Top(_) => {
            let order = first_of_rows(task, values, |value| !value.to_bits());
            let largest = values::gathered_checksum(task, values, &order);
            Checksum::of_pairs(largest, largest)
        }
    }
}

/// For each row, the columns of as many items as the task keeps, in the stable order of `key`.
fn first_of_rows(task: Task, values: &[f32], key: impl Fn(f32) -> u32 + Sync) -> Vec<usize> {
    let (k, mut order) = (task.outputs() / task.rows, vec![0; task.outputs()]);
    let rows = order.par_chunks_mut(k).zip(values.par_chunks(task.columns));
    rows.for_each_init(Vec::new, |pairs, (order, row)| {
        pairs.clear();
        pairs.extend(row.iter().zip(0..).map(|(&value, x)| u64::from(key(value)) << 32 | x));
        pairs.select_nth_unstable(k - 1);
        pairs[..k].par_sort_unstable();
        order.iter_mut().zip(&*pairs).for_each(|(x, &pair)| *x = pair as u32 as usize);
    });
    order
}

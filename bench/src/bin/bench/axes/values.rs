//! The inputs and the checksums. `peers/axes.py` and `peers/axes.cu` define the same.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::task::{Job, Task};
use crate::data::{Checksum, Input, random_key};

/// The inputs of one length, of which each shape takes the first items.
#[derive(Default)]
pub(crate) struct Values {
    signs: OnceLock<Vec<f32>>,
    uniform: OnceLock<Vec<f32>>,
}

pub(super) fn of(task: Task, input: &Input) -> Cow<'_, [f32]> {
    let (cell, value): (_, fn(u32) -> f32) = match task.job {
        Job::Softmax => return logits(task).into(),
        Job::Argmax | Job::Sort | Job::Top(_) => {
            (&input.matrices.uniform, |key| (key >> 8) as f32 / (1 << 24) as f32)
        }
        _ => (&input.matrices.signs, |key| 1.0 - 2.0 * (key & 1) as f32),
    };
    let at = |index: usize| value(random_key(index as u64));
    cell.get_or_init(|| input.generate(at))[..task.items()].into()
}

/// Rows of 0 and -1000. The zeros of each number a power of two, so that its softmax is exact.
fn logits(task @ Task { columns, .. }: Task) -> Vec<f32> {
    let at = |index: usize| {
        let row = index / columns;
        let zeros = ((1 << columns.ilog2()) >> (row % 3)).max(1);
        if (index + row) % columns < zeros { 0.0 } else { -1000.0 }
    };
    (0..task.items()).into_par_iter().map(at).collect()
}

/// The two zeros count as one.
pub(super) fn bits(value: f32) -> u64 {
    (value + 0.0).to_bits().into()
}

pub(super) fn checksum(values: &[f32]) -> Checksum {
    Checksum::of_each(values, |&value| bits(value))
}

pub(super) fn index_checksum(indices: &[usize]) -> Checksum {
    Checksum::of_each(indices, |&index| index as u64)
}

/// The checksum of the items of `input` that each row's `indices` name.
pub(super) fn gathered_checksum(task: Task, input: &[f32], indices: &[usize]) -> Checksum {
    let k = task.outputs() / task.rows;
    Checksum::of_places(indices.par_iter().enumerate().map(|(at, &index)| {
        let row = &input[at / k * task.columns..][..task.columns];
        (at, row.get(index).map_or(u64::MAX, |&value| bits(value)))
    }))
}

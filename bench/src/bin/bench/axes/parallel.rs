//! The jobs in ndarray, on every core.

use ndarray::Zip;
use ndarray::prelude::*;
use rayon::prelude::*;

use super::Method;
use super::loops::{BLOCK, NARROW, stencil_block};
use super::task::{Job, Task};

/// How many items a task takes: enough to vectorise, and to stay in cache.
const CHUNK: usize = 1 << 15;

pub(super) fn method(job: Job) -> Option<Method> {
    match job {
        Job::Sum => Some(sum),
        Job::Scan => Some(scan),
        Job::Transpose => Some(transpose),
        Job::Stencil => Some(stencil),
        _ => None,
    }
}

fn view(shape: [usize; 3], values: &[f32]) -> ArrayView3<'_, f32> {
    ArrayView::from_shape(shape, values).expect("the input has the task's length")
}

fn view_mut(shape: [usize; 3], out: &mut [f32]) -> ArrayViewMut3<'_, f32> {
    ArrayViewMut::from_shape(shape, out).expect("the output has the task's length")
}

/// How the threads share matrices whose columns are summed.
enum Split {
    /// Each takes whole matrices.
    Planes,
    /// Each takes strips of so many columns.
    Strips(usize),
    /// Each takes blocks of so many rows.
    Blocks(usize),
}

fn split([outer, _, inner]: [usize; 3]) -> Split {
    let threads = rayon::current_num_threads();
    if outer >= 2 * threads {
        Split::Planes
    } else if inner >= 256 * threads {
        Split::Strips(inner.div_ceil(threads).min(4 * BLOCK))
    } else {
        Split::Blocks(CHUNK.div_ceil(inner))
    }
}

fn sum(task: Task, values: &[f32], out: &mut [f32]) {
    let shape @ [outer, _, inner] = task.around_axis();
    let values = view(shape, values);
    let mut out = view_mut([outer, 1, inner], out).remove_axis(Axis(1));
    match split(shape) {
        Split::Planes if inner == 1 => Zip::from(out.column_mut(0))
            .and(values.slice(s![.., .., 0]).rows())
            .par_for_each(|out, row| *out = row.sum()),
        how => Zip::from(out.rows_mut()).and(values.outer_iter()).par_for_each(|mut out, plane| {
            match how {
                Split::Planes => out.assign(&totals(plane)),
                Split::Strips(width) => out
                    .axis_chunks_iter_mut(Axis(0), width)
                    .into_par_iter()
                    .zip(plane.axis_chunks_iter(Axis(1), width))
                    .for_each(|(mut out, strip)| out.assign(&totals(strip))),
                Split::Blocks(height) => {
                    let blocks = plane.axis_chunks_iter(Axis(0), height).into_par_iter();
                    out.assign(&blocks.map(totals).reduce(|| Array::zeros(inner), |a, b| a + b));
                }
            }
        }),
    }
}

fn totals(block: ArrayView2<'_, f32>) -> Array1<f32> {
    if block.ncols() < NARROW {
        return block.map_axis(Axis(0), |column| column.sum());
    }
    block.sum_axis(Axis(0))
}

fn scan(task: Task, values: &[f32], out: &mut [f32]) {
    let shape @ [_, _, inner] = task.around_axis();
    let (values, mut out) = (view(shape, values), view_mut(shape, out));
    match split(shape) {
        Split::Planes if inner == 1 => Zip::from(out.slice_mut(s![.., .., 0]).rows_mut())
            .and(values.slice(s![.., .., 0]).rows())
            .par_for_each(|out, row| scan_lane(0.0, row, out)),
        how => Zip::from(out.outer_iter_mut()).and(values.outer_iter()).par_for_each(
            |mut out, plane| match how {
                Split::Planes => scan_block(Array::zeros(inner), plane, out),
                Split::Strips(width) => out
                    .axis_chunks_iter_mut(Axis(1), width)
                    .into_par_iter()
                    .zip(plane.axis_chunks_iter(Axis(1), width))
                    .for_each(|(out, strip)| scan_block(Array::zeros(strip.ncols()), strip, out)),
                Split::Blocks(height) => scan_in_two_passes(height, plane, out),
            },
        ),
    }
}

fn scan_in_two_passes(height: usize, plane: ArrayView2<'_, f32>, mut out: ArrayViewMut2<'_, f32>) {
    let blocks = || plane.axis_chunks_iter(Axis(0), height).into_par_iter();
    let mut carries: Vec<_> = blocks().map(totals).collect();
    carries.iter_mut().fold(Array::zeros(plane.ncols()), |before, carry| {
        std::mem::replace(carry, before) + &*carry
    });
    let outs = out.axis_chunks_iter_mut(Axis(0), height).into_par_iter();
    blocks().zip(outs).zip(carries).for_each(|((block, out), carry)| scan_block(carry, block, out));
}

fn scan_block(mut sums: Array1<f32>, block: ArrayView2<'_, f32>, mut out: ArrayViewMut2<'_, f32>) {
    if block.ncols() < NARROW {
        let columns = Zip::from(&sums).and(block.columns()).and(out.columns_mut());
        return columns.for_each(|&carry, column, out| scan_lane(carry, column, out));
    }
    Zip::from(block.rows()).and(out.rows_mut()).for_each(|row, out| {
        Zip::from(&mut sums).and(row).and(out).for_each(|sum, value, out| {
            *sum += value;
            *out = *sum;
        });
    });
}

fn scan_lane(carry: f32, lane: ArrayView1<'_, f32>, out: ArrayViewMut1<'_, f32>) {
    Zip::from(lane).and(out).fold(carry, |sum, value, out| {
        *out = sum + value;
        *out
    });
}

fn transpose(Task { planes, rows, columns, .. }: Task, values: &[f32], out: &mut [f32]) {
    let turned = view([planes, rows, columns], values).permuted_axes([0, 2, 1]);
    Zip::from(turned.outer_iter())
        .and(view_mut([planes, columns, rows], out).outer_iter_mut())
        .par_for_each(assign_by_tiles);
}

/// Halves the longer side until a tile fits in the first cache.
fn assign_by_tiles(from: ArrayView2<'_, f32>, mut out: ArrayViewMut2<'_, f32>) {
    if from.len() <= BLOCK {
        let along = Axis(usize::from(from.ncols() >= NARROW));
        let lanes = Zip::from(out.lanes_mut(along)).and(from.lanes(along));
        return lanes.for_each(|mut out, lane| out.assign(&lane));
    }
    let longer = Axis(usize::from(from.ncols() > from.nrows()));
    let half = from.len_of(longer) / 2;
    let (from, out) = (from.split_at(longer, half), out.split_at(longer, half));
    rayon::join(|| assign_by_tiles(from.0, out.0), || assign_by_tiles(from.1, out.1));
}

/// The plain loop's blocks, which unlike a `Zip` of five slices vectorise across short rows.
fn stencil(task: Task, values: &[f32], out: &mut [f32]) {
    let blocks = out.par_chunks_mut(BLOCK).enumerate();
    blocks.for_each(|(block, out)| stencil_block(task.columns, values, block * BLOCK, out));
}

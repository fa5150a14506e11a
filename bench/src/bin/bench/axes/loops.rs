//! The jobs as plain loops over slices, on one core.

use std::borrow::Cow;
use std::iter::zip;

use super::Method;
use super::task::{Job, Task};

/// So many items stay in the first cache.
pub(super) const BLOCK: usize = 2048;
/// Shorter rows do not fill the vectors.
pub(super) const NARROW: usize = 16;

pub(super) fn method(job: Job) -> Option<Method> {
    match job {
        Job::Sum => Some(sum),
        Job::Scan => Some(scan),
        Job::Transpose => Some(transpose),
        Job::Stencil => Some(stencil),
        _ => None,
    }
}

fn add(sums: &mut [f32], values: &[f32]) {
    zip(sums, values).for_each(|(sum, value)| *sum += value);
}

fn sum(task: Task, values: &[f32], out: &mut [f32]) {
    let [_, len, inner] = task.around_axis();
    let planes = values.chunks_exact(len * inner);
    if inner == 1 && len < NARROW {
        zip(out, planes).for_each(|(out, row)| *out = row.iter().sum());
    } else if inner == 1 {
        zip(out, planes).for_each(|(out, row)| *out = total(row));
    } else {
        out.fill(0.0);
        zip(out.chunks_exact_mut(inner), planes).for_each(|(out, plane)| add_rows(out, plane));
    }
}

fn total(row: &[f32]) -> f32 {
    let ((vectors, rest), mut sums) = (row.as_chunks::<NARROW>(), [0.0; NARROW]);
    vectors.iter().for_each(|vector| add(&mut sums, vector));
    let quarters: [f32; 4] = std::array::from_fn(|at| sums[at..].iter().step_by(4).sum());
    quarters.iter().chain(rest).sum()
}

fn add_rows(out: &mut [f32], plane: &[f32]) {
    let columns = out.len();
    if columns < NARROW {
        // Many short rows are added as one long one, which is then folded.
        let mut sums = vec![0.0; columns * 64];
        plane.chunks(sums.len()).for_each(|rows| add(&mut sums, rows));
        return sums.chunks_exact(columns).for_each(|row| add(out, row));
    }
    for (strip, out) in out.chunks_mut(4 * BLOCK).enumerate() {
        plane.chunks_exact(columns).for_each(|row| add(out, &row[strip * 4 * BLOCK..]));
    }
}

fn scan(task: Task, values: &[f32], out: &mut [f32]) {
    let [_, len, inner] = task.around_axis();
    let planes = zip(out.chunks_exact_mut(len * inner), values.chunks_exact(len * inner));
    match inner {
        1 => planes.for_each(|(out, row)| _ = run_on(0.0, zip(out, row))),
        ..NARROW => planes.for_each(|(out, plane)| scan_narrow(inner, plane, out)),
        _ => planes.for_each(|(out, plane)| scan_wide(inner, plane, out)),
    }
}

/// Stores the running sums after `carry`, and gives the last.
fn run_on<'a>(carry: f32, lane: impl Iterator<Item = (&'a mut f32, &'a f32)>) -> f32 {
    lane.fold(carry, |sum, (out, value)| {
        *out = sum + value;
        *out
    })
}

/// A block of rows at a time, and in it one column at a time, with its sum in a register.
fn scan_narrow(columns: usize, plane: &[f32], out: &mut [f32]) {
    let (mut carries, block) = (vec![0.0; columns], 32 * columns);
    for (out, rows) in zip(out.chunks_mut(block), plane.chunks(block)) {
        for (x, carry) in carries.iter_mut().enumerate() {
            let rows = zip(out.chunks_exact_mut(columns), rows.chunks_exact(columns));
            *carry = run_on(*carry, rows.map(|(out, row)| (&mut out[x], &row[x])));
        }
    }
}

fn scan_wide(columns: usize, plane: &[f32], out: &mut [f32]) {
    for left in (0..columns).step_by(4 * BLOCK) {
        let mut sums = vec![0.0; (columns - left).min(4 * BLOCK)];
        for (out, row) in zip(out.chunks_exact_mut(columns), plane.chunks_exact(columns)) {
            for (sum, (out, value)) in zip(&mut sums, zip(&mut out[left..], &row[left..])) {
                *sum += value;
                *out = *sum;
            }
        }
    }
}

/// Tiles go through a buffer, so that rows a power of two apart do not evict each other.
fn transpose(Task { rows, columns, .. }: Task, values: &[f32], out: &mut [f32]) {
    const SIDE: usize = 64;
    let width = columns.min(SIDE * SIDE / rows.min(SIDE));
    let (height, mut buffer) = (SIDE * SIDE / width, [0.0; SIDE * SIDE]);
    let size = rows * columns;
    for (out, plane) in zip(out.chunks_exact_mut(size), values.chunks_exact(size)) {
        for top in (0..rows).step_by(height) {
            for left in (0..columns).step_by(width) {
                let (height, width) = (height.min(rows - top), width.min(columns - left));
                let (from, out) = (&plane[top * columns + left..], &mut out[left * rows + top..]);
                let tile = if width == columns {
                    &from[..height * width]
                } else {
                    for (line, row) in
                        zip(buffer.chunks_mut(width), from.chunks(columns)).take(height)
                    {
                        line.copy_from_slice(&row[..width]);
                    }
                    &buffer[..height * width]
                };
                if height < NARROW {
                    for (y, line) in tile.chunks_exact(width).enumerate() {
                        zip(out[y..].chunks_mut(rows), line)
                            .for_each(|(out, value)| out[0] = *value);
                    }
                } else {
                    for (x, out) in out.chunks_mut(rows).take(width).enumerate() {
                        zip(out, tile.chunks_exact(width)).for_each(|(out, line)| *out = line[x]);
                    }
                }
            }
        }
    }
}

fn stencil(task: Task, values: &[f32], out: &mut [f32]) {
    for (block, out) in out.chunks_mut(BLOCK).enumerate() {
        stencil_block(task.columns, values, block * BLOCK, out);
    }
}

/// The outputs from `start` on. One loop runs across the ends of rows, which are then put right.
pub(super) fn stencil_block(columns: usize, values: &[f32], start: usize, out: &mut [f32]) {
    let (len, row) = (out.len(), columns.cast_signed());
    let shifted = [0, -row, row, -1, 1].map(|by| window(values, start.cast_signed() + by, len));
    let [centre, up, down, left, right] = shifted.each_ref().map(|window| &window[..len]);
    let upright = |at: usize| centre[at] + up[at] + down[at];
    if columns == 1 {
        return out.iter_mut().enumerate().for_each(|(at, out)| *out = upright(at));
    }
    for at in 0..len {
        out[at] = upright(at) + left[at] + right[at];
    }
    for at in (start.next_multiple_of(columns) - start..len).step_by(columns) {
        out[at] = upright(at) + right[at];
    }
    for at in (columns - 1 - start % columns..len).step_by(columns) {
        out[at] = upright(at) + left[at];
    }
}

/// `len` items from `start` on, with zeros for those outside. `len` is at most [`BLOCK`].
fn window(values: &[f32], start: isize, len: usize) -> Cow<'_, [f32]> {
    static ZEROS: [f32; BLOCK] = [0.0; BLOCK];
    let clamped = |at: isize| at.clamp(0, values.len().cast_signed()).cast_unsigned();
    match &values[clamped(start)..clamped(start + len.cast_signed())] {
        [] => ZEROS[..len].into(),
        inside if inside.len() == len => inside.into(),
        inside => [&ZEROS[..start.min(0).unsigned_abs()], inside, &ZEROS[..len]].concat().into(),
    }
}

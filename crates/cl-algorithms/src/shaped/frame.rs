//! Where the items of a view lie in its source.

use super::{Axis, MOST_AXES};
use crate::engine::lines::Lines;
use cl_core::{Error, Result};
use std::ops::{Bound, RangeBounds};

/// The item at `place` is that of the source at `start` plus the sum of `place[axis] * strides[axis]`.
///
/// Every place inside the shape gives a position inside the source, and the lengths that are not 0
/// multiply to at most `isize::MAX`. Only `broadcast` and `spread` give two places one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame<const N: usize> {
    pub(super) shape: [usize; N],
    pub(super) strides: [isize; N],
    pub(super) start: usize,
}

fn invalid(name: &'static str, problem: String) -> Error {
    Error::InvalidArgument { name, problem }
}

/// The number of items in `shape`.
fn count(shape: &[usize]) -> Result<usize> {
    let product = shape.iter().try_fold(1usize, |product, &len| product.checked_mul(len.max(1)));
    match product.filter(|&product| product <= isize::MAX as usize) {
        Some(_) => Ok(shape.iter().product()),
        None => Err(invalid("shape", format!("the product of {shape:?} is above {}", isize::MAX))),
    }
}

impl<const N: usize> Frame<N> {
    /// A source of `len` items in row-major order.
    pub(super) fn new(shape: [usize; N], len: usize) -> Result<Self> {
        const { assert!(N >= 1 && N <= MOST_AXES, "a shape has from 1 to 6 axes") };
        match count(&shape)? {
            count if count == len => Ok(Self::row_major(shape)),
            count => {
                Err(invalid("shape", format!("{shape:?} holds {count} items, but there are {len}")))
            }
        }
    }

    /// `shape` is no larger than that of some frame.
    pub(super) fn row_major(shape: [usize; N]) -> Self {
        let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
        Self { shape, strides: std::array::from_fn(stride), start: 0 }
    }

    pub(super) fn len(self) -> usize {
        self.shape.iter().product()
    }

    /// Whether its items lie end to end, in order.
    pub(super) fn is_dense(self) -> bool {
        let dense = Self::row_major(self.shape).strides;
        (0..N).all(|axis| self.shape[axis] <= 1 || self.strides[axis] == dense[axis])
    }

    /// Whether neighbours in memory lie along another axis than the last that moves.
    pub(super) fn is_turned(self) -> bool {
        let moves = |&axis: &usize| self.shape[axis] > 1 && self.strides[axis] != 0;
        (0..N).rfind(moves).is_some_and(|last| self.walk().order()[0] != last)
    }

    pub(super) fn axis(self, axis: impl Into<Axis>) -> Result<usize> {
        match axis.into() {
            Axis(axis) if axis < N => Ok(axis),
            Axis(axis) => {
                let problem = format!("there is no axis {axis} among the {N} of {:?}", self.shape);
                Err(invalid("axis", problem))
            }
        }
    }

    pub(super) fn lines(self, axis: usize) -> Lines {
        let [outer, inner] = [&self.shape[..axis], &self.shape[axis + 1..]];
        Lines {
            outer: outer.iter().product(),
            len: self.shape[axis],
            inner: inner.iter().product(),
        }
    }

    /// Its shape, with another length of one axis.
    pub(super) fn shape_with(mut self, axis: usize, len: usize) -> [usize; N] {
        self.shape[axis] = len;
        self.shape
    }

    pub(super) fn reversed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    pub(super) fn permuted(self, axes: [usize; N]) -> Result<Self> {
        if !(0..N).all(|axis| axes.contains(&axis)) {
            return Err(invalid("axes", format!("{axes:?} must hold each of 0..{N} once")));
        }
        let (shape, strides) = (axes.map(|a| self.shape[a]), axes.map(|a| self.strides[a]));
        Ok(Self { shape, strides, start: self.start })
    }

    /// The other axes keep their order.
    pub(super) fn moved(mut self, from: usize, to: usize) -> Self {
        let (passed, turn) = (from.min(to)..=from.max(to), if from < to { 1 } else { from - to });
        self.shape[passed.clone()].rotate_left(turn);
        self.strides[passed].rotate_left(turn);
        self
    }

    /// The place to which `axis` should move for its lines to be read in the order of memory.
    pub(super) fn rank_in_memory(self, axis: usize) -> usize {
        let step = |axis: usize| self.strides[axis].unsigned_abs();
        let is_faster = |other| self.shape[other] > 1 && (1..step(axis)).contains(&step(other));
        (0..N).filter(|&other| other != axis).position(is_faster).unwrap_or(N - 1)
    }

    pub(super) fn sliced(self, axis: usize, range: impl RangeBounds<usize>) -> Result<Self> {
        let len = self.shape[axis];
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        if start > end || end > len {
            let problem =
                format!("{start}..{end} is not a part of axis {axis}, which has {len} items");
            return Err(invalid("range", problem));
        }
        Ok(self.taken(axis, start, end - start, 1))
    }

    pub(super) fn stepped(self, axis: usize, step: usize) -> Result<Self> {
        if step == 0 {
            return Err(invalid("step", "it must not be 0".into()));
        }
        let len = self.shape[axis];
        Ok(self.taken(axis, 0, len.div_ceil(step), step.min(len) as isize))
    }

    pub(super) fn inverted(self, axis: usize) -> Self {
        self.taken(axis, self.shape[axis].saturating_sub(1), self.shape[axis], -1)
    }

    /// What wraps here belongs to an axis that is left with no second item, or no first.
    fn taken(mut self, axis: usize, first: usize, len: usize, step: isize) -> Self {
        self.start =
            self.start.wrapping_add_signed(self.strides[axis].wrapping_mul(first as isize));
        (self.shape[axis], self.strides[axis]) = (len, self.strides[axis].wrapping_mul(step));
        self
    }

    /// Its axes are the last of `shape`, and those of one item repeat it.
    pub(super) fn broadcast<const M: usize>(self, shape: [usize; M]) -> Result<Frame<M>> {
        let mut frame =
            Frame { strides: [0; M], start: self.start, ..Frame::new(shape, count(&shape)?)? };
        let fits = |(&own, &len): (&usize, &usize)| own == len || own == 1;
        if N > M || !self.shape.iter().rev().zip(shape.iter().rev()).all(fits) {
            let problem = format!(
                "{:?} does not broadcast to {shape:?}: counted from the last, each axis must have the same length or 1",
                self.shape
            );
            return Err(invalid("shape", problem));
        }
        for axis in (0..N).filter(|&axis| self.shape[axis] != 1) {
            frame.strides[M - N + axis] = self.strides[axis];
        }
        Ok(frame)
    }

    /// The same shape over `len` values, one for each line along `axis`.
    pub(super) fn spread(self, axis: usize, len: usize) -> Result<Self> {
        let mut frame = Self::row_major(self.shape_with(axis, 1));
        if frame.len() != len {
            let (shape, lines) = (self.shape, frame.len());
            let problem = format!(
                "{shape:?} has {lines} lines along axis {axis}, but there are {len} values"
            );
            return Err(invalid("values", problem));
        }
        (frame.shape, frame.strides[axis]) = (self.shape, 0);
        Ok(frame)
    }

    pub(super) fn walk(self) -> Walk {
        let mut walk = Walk { rank: N, shape: [1; MOST_AXES], strides: [0; MOST_AXES] };
        walk.shape[..N].copy_from_slice(&self.shape);
        walk.strides[..N].copy_from_slice(&self.strides.map(isize::unsigned_abs));
        walk
    }
}

/// A frame as an engine sees it. The axes past its rank have one item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    pub(crate) rank: usize,
    pub(crate) shape: [usize; MOST_AXES],
    /// Without their signs.
    pub(crate) strides: [usize; MOST_AXES],
}

impl Walk {
    pub(crate) fn row_major(self) -> Self {
        Self { rank: self.rank, ..Frame::row_major(self.shape).walk() }
    }

    /// The axes from the fastest in memory to the slowest, and then those along which nothing moves.
    pub(crate) fn order(&self) -> [usize; MOST_AXES] {
        let mut order = std::array::from_fn(|turn| MOST_AXES - 1 - turn);
        order.sort_by_key(|&axis| match (self.shape[axis], self.strides[axis]) {
            (0 | 1, _) | (_, 0) => (axis >= self.rank, usize::MAX),
            (_, stride) => (false, stride),
        });
        order
    }
}

//! Matrices, images and batches: views that give a shape to memory or to a sequence.
//!
//! [`Shaped`] has the operations along an axis, and [`ShapedMut`] changes the elements that it sees.

#[cfg(feature = "ndarray")]
mod array;
mod divisor;
mod folds;
mod frame;
mod mutable;
mod order;
mod output;
mod ranking;
mod stages;

#[cfg(feature = "ndarray")]
pub use array::ShapedBuffer;
pub(crate) use frame::Walk;
pub use mutable::ShapedMut;
pub use output::Output;
pub use stages::{Indices, ShapedIter};

use self::frame::Frame;
use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::sealed::Sealed;
use crate::sequence::{IntoIndexed, Map, Zip};
use cl_core::{Result, Value};
use std::fmt::Debug;
use std::marker::PhantomData;

/// The highest rank of a shape.
pub(crate) const MOST_AXES: usize = 6;

/// An axis of a shape, from 0 for the slowest. With the feature `ndarray`, that crate's `Axis` serves too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Axis(pub usize);

/// What a view's type tells of its strides: [`RowMajor`] or [`AnyStrides`]. Sealed.
pub trait Arrangement: Sealed + Copy + Debug + 'static {
    #[doc(hidden)]
    const IS_ROW_MAJOR: bool;
}

/// A view of its whole source, in order.
#[derive(Clone, Copy, Debug)]
pub enum RowMajor {}

/// A view that may skip, repeat or reorder the items of its source.
#[derive(Clone, Copy, Debug)]
pub enum AnyStrides {}

impl Sealed for RowMajor {}
impl Sealed for AnyStrides {}

impl Arrangement for RowMajor {
    const IS_ROW_MAJOR: bool = true;
}

impl Arrangement for AnyStrides {
    const IS_ROW_MAJOR: bool = false;
}

/// The items of a sequence `S`, seen as an array with `N` axes, from 1 to 6. It comes from the `shaped`
/// of a [buffer](crate::Iterate::shaped) or of a [sequence](IndexedSequence::shaped).
///
/// A view is lazy, and cheap to copy. The last axis is fastest, as in ndarray and NumPy. The items along
/// one axis, with all other coordinates fixed, are a *line*. Each result is a plain buffer in row-major
/// order, and each `_into` form writes it to an [`Output`].
///
/// A softmax of rows, which stores nothing but a peak and a total for each:
///
/// ```
/// use cl_algorithms::{Axis, prelude::*};
///
/// # let queue = Queue::best()?;
/// let scores = queue.upload(&[1.0f32, 1.0, 500.0, -500.0])?;
/// let (m, rows) = (scores.shaped([2, 2])?, Axis(1));
/// let peaks = m.max_axis(rows)?;
/// let powers = m.zip_axis(rows, &peaks)?.map(cl!(|(x, peak)| (x - peak).exp()));
/// let totals = powers.sum_axis(rows)?;
/// let softmax = powers.zip_axis(rows, &totals)?.iter().map(cl!(|(p, total)| p / total)).collect()?;
/// assert_eq!(softmax.to_vec()?, [0.5, 0.5, 1.0, 0.0]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// A closure can capture a view, and has `m[[y, x]]`, `m.get([y, x])`, `len` and `is_empty`; see
/// [`indices`](Self::indices).
#[derive(Clone, Copy, Debug)]
#[must_use = "a view does nothing until an algorithm runs it"]
#[doc(alias = "ArrayView", alias = "Tensor", alias = "matrix")]
pub struct Shaped<S, const N: usize, L = RowMajor> {
    source: S,
    frame: Frame<N>,
    arrangement: PhantomData<L>,
}

/// The methods that [`Shaped`] and [`ShapedMut`] share. `$strided` is `Self` with [`AnyStrides`].
macro_rules! view_methods {
    ($strided:ty) => {
        /// The length of each axis.
        #[doc(alias = "dim")]
        pub fn shape(&self) -> [usize; N] {
            self.frame.shape
        }

        /// The number of items.
        pub fn len(&self) -> usize {
            self.frame.len()
        }

        /// Whether some axis has no items.
        pub fn is_empty(&self) -> bool {
            self.len() == 0
        }

        /// The queue that it belongs to.
        pub fn queue(&self) -> &cl_core::Queue {
            self.source.queue()
        }

        /// The transpose: the same items with the axes in reverse order.
        ///
        /// ```
        /// # use cl_algorithms::prelude::*;
        /// # let queue = Queue::best()?;
        /// let m = queue.range(0..6u32).shaped([2, 3])?;
        /// assert_eq!(m.t().iter().collect()?.to_vec()?, [0, 3, 1, 4, 2, 5]);
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        #[doc(alias = "transpose", alias = "reversed_axes")]
        pub fn t(self) -> $strided {
            let frame = self.frame.reversed();
            self.framed(frame)
        }

        /// The view whose axis `i` is axis `axes[i]` of this one. It is an error unless each is there once.
        ///
        /// ```
        /// # use cl_algorithms::prelude::*;
        /// # let queue = Queue::best()?;
        /// let pixels = queue.range(0..6u8).shaped([1, 2, 3])?;
        /// let planes = pixels.permuted_axes([2, 0, 1])?;
        /// assert_eq!(planes.iter().collect()?.to_vec()?, [0, 3, 1, 4, 2, 5]);
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        #[doc(alias = "permute", alias = "swap_axes", alias = "moveaxis")]
        pub fn permuted_axes(self, axes: [usize; N]) -> Result<$strided> {
            self.frame.permuted(axes).map(|frame| self.framed(frame))
        }

        /// The part that lies in `range` along an axis. It is an error if that passes the axis's end.
        ///
        /// ```
        /// # use cl_algorithms::{Axis, prelude::*};
        /// # let queue = Queue::best()?;
        /// let right = queue.range(0..6u32).shaped([2, 3])?.slice_axis(Axis(1), 1..)?;
        /// assert_eq!(right.iter().collect()?.to_vec()?, [1, 2, 4, 5]);
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        #[doc(
            alias = "narrow",
            alias = "crop",
            alias = "index_axis",
            alias = "row",
            alias = "column"
        )]
        pub fn slice_axis(
            self,
            axis: impl Into<Axis>,
            range: impl std::ops::RangeBounds<usize>,
        ) -> Result<$strided> {
            self.frame.sliced(self.frame.axis(axis)?, range).map(|frame| self.framed(frame))
        }

        /// The first item along an axis, and every `step`th after it. A step of 0 is an error.
        ///
        /// ```
        /// # use cl_algorithms::{Axis, prelude::*};
        /// # let queue = Queue::best()?;
        /// let even = queue.range(0..6u32).shaped([2, 3])?.step_axis(Axis(1), 2)?;
        /// assert_eq!(even.iter().collect()?.to_vec()?, [0, 2, 3, 5]);
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        pub fn step_axis(self, axis: impl Into<Axis>, step: usize) -> Result<$strided> {
            self.frame.stepped(self.frame.axis(axis)?, step).map(|frame| self.framed(frame))
        }

        /// The items along an axis from last to first.
        ///
        /// ```
        /// # use cl_algorithms::{Axis, prelude::*};
        /// # let queue = Queue::best()?;
        /// let mirrored = queue.range(0..6u32).shaped([2, 3])?.rev_axis(Axis(1))?;
        /// assert_eq!(mirrored.iter().collect()?.to_vec()?, [2, 1, 0, 5, 4, 3]);
        /// # Ok::<(), cl_algorithms::Error>(())
        /// ```
        #[doc(alias = "flip", alias = "invert_axis")]
        pub fn rev_axis(self, axis: impl Into<Axis>) -> Result<$strided> {
            let frame = self.frame.inverted(self.frame.axis(axis)?);
            Ok(self.framed(frame))
        }
    };
}
use view_methods;

impl<S: IndexedSequence, const N: usize> Shaped<S, N> {
    pub(crate) fn new(source: S, shape: [usize; N]) -> Result<Self> {
        Ok(Self { source, frame: Frame::new(shape, source.len())?, arrangement: PhantomData })
    }
}

impl<S: IndexedSequence, const N: usize, L: Arrangement> Shaped<S, N, L> {
    view_methods!(Shaped<S, N, AnyStrides>);

    /// `frame` lies within this one.
    fn framed<const M: usize>(self, frame: Frame<M>) -> Shaped<S, M, AnyStrides> {
        Shaped { source: self.source, frame, arrangement: PhantomData }
    }

    /// The items in row-major order, as a sequence for any algorithm. To `collect` it takes one pass
    /// in tiles, whatever the strides. Other algorithms read each item from where it lies.
    pub fn iter(self) -> ShapedIter<S, N, L> {
        ShapedIter(self)
    }

    /// The coordinates of the items, in the order of [`iter`](Self::iter). Where these are mapped and
    /// collected, or given to `for_each`, they take no division.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[1u32, 2, 3, 4, 5, 6])?;
    /// let m = values.shaped([2, 3])?;
    /// let pairs = m.indices().map(cl!(|[y, x]| m[[y, x]] + m.get([y, x + 1]).unwrap_or(0)));
    /// assert_eq!(pairs.collect()?.to_vec()?, [3, 5, 3, 9, 11, 6]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "stencil", alias = "from_shape_fn", alias = "indexed_iter", alias = "meshgrid")]
    pub fn indices(self) -> Indices<S, N> {
        Indices { source: self.source, shape: self.frame.shape }
    }

    /// The view of what `function` makes of each item.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let bytes = queue.upload(&[200u8, 100, 1, 2])?;
    /// let sums = bytes.shaped([2, 2])?.map(cl!(|x| x as u32)).sum_axis(Axis(1))?;
    /// assert_eq!(sums.to_vec()?, [300, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "mapv")]
    pub fn map<U: Value, B: Body<(S::Item,), U>>(
        self,
        function: Func<(S::Item,), U, B>,
    ) -> Shaped<Map<S, U, B>, N, L> {
        Shaped { source: self.source.map(function), frame: self.frame, arrangement: PhantomData }
    }

    /// The view of that shape which repeats these items. As in NumPy, the shapes are matched from their
    /// last axes, and each of these must have the same length or 1.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let column = queue.range(1..3u32).shaped([2, 1])?.broadcast([2, 3])?;
    /// assert_eq!(column.iter().collect()?.to_vec()?, [1, 1, 1, 2, 2, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "broadcast_to", alias = "expand")]
    pub fn broadcast<const M: usize>(self, shape: [usize; M]) -> Result<Shaped<S, M, AnyStrides>> {
        self.frame.broadcast(shape).map(|frame| self.framed(frame))
    }

    /// Pairs each item with that of `other`, which is [broadcast](Self::broadcast) to this shape.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (m, bias) = (queue.range(0..4u32).shaped([2, 2])?, queue.upload(&[10u32, 20])?);
    /// let sums = m.zip(bias.shaped([2])?)?.iter().map(cl!(|(x, b)| x + b)).collect()?;
    /// assert_eq!(sums.to_vec()?, [10, 21, 12, 23]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "and_broadcast")]
    pub fn zip<O: IndexedSequence, const M: usize>(
        self,
        other: Shaped<O, M, impl Arrangement>,
    ) -> Result<Shaped<Zip<ShapedIter<S, N, L>, ShapedIter<O, N, AnyStrides>>, N>> {
        self.iter().zip(other.broadcast(self.shape())?.iter()).shaped(self.shape())
    }

    /// Pairs each item with the value of its line along an axis: `values` has one for each, as a
    /// reduction along that axis gives them.
    ///
    /// ```
    /// # use cl_algorithms::{Axis, prelude::*};
    /// # let queue = Queue::best()?;
    /// let m = queue.range(1..5u32).shaped([2, 2])?;
    /// let least = m.min_axis(Axis(0))?;
    /// let excess = m.zip_axis(Axis(0), &least)?.iter().map(cl!(|(x, least)| x - least));
    /// assert_eq!(excess.collect()?.to_vec()?, [0, 0, 2, 2]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "keepdims", alias = "insert_axis")]
    pub fn zip_axis<V: IntoIndexed>(
        self,
        axis: impl Into<Axis>,
        values: V,
    ) -> Result<Shaped<Zip<ShapedIter<S, N, L>, ShapedIter<V::Sequence, N, AnyStrides>>, N>> {
        let source = values.into_indexed();
        let frame = self.frame.spread(self.frame.axis(axis)?, source.len())?;
        self.zip(Shaped { source, frame, arrangement: PhantomData::<AnyStrides> })
    }
}

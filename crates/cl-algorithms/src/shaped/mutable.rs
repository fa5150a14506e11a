//! Writing through a view.

use super::frame::Frame;
use super::{AnyStrides, Arrangement, Axis, RowMajor, Shaped, view_methods};
use crate::algorithms::in_place::aliased;
use crate::closure::{Body, Func, cl};
use crate::engine::map;
use crate::sequence::Iter;
use crate::{Generate, IndexedSequence, Iterate, Sequence, SortKey};
use cl_core::{Element, Result, SliceMut};
use std::marker::PhantomData;

/// As [`Shaped`], for elements that can change. It comes from
/// [`shaped_mut`](crate::InPlace::shaped_mut), and is also an [`Output`](super::Output).
///
/// Elements outside the view stay as they are. Each method costs what its like on `Shaped` does.
///
/// ```
/// use cl_algorithms::{Axis, prelude::*};
///
/// # let queue = Queue::best()?;
/// let mut canvas = queue.zeroed::<u32>(6)?;
/// let mut right = canvas.shaped_mut([2, 3])?.slice_axis(Axis(1), 1..)?;
/// right.assign(queue.range(1..5u32).shaped([2, 2])?.t())?;
/// right.inclusive_scan_axis_in_place(Axis(0), cl!(|a, b| a + b))?;
/// assert_eq!(canvas.to_vec()?, [0, 1, 3, 0, 3, 7]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a view changes nothing until one of its methods does"]
#[doc(alias = "ArrayViewMut")]
pub struct ShapedMut<'a, T, const N: usize, L = RowMajor> {
    pub(super) source: SliceMut<'a, T>,
    /// No two of its places have one position.
    pub(super) frame: Frame<N>,
    arrangement: PhantomData<L>,
}

impl<'a, T: Element, const N: usize> ShapedMut<'a, T, N> {
    pub(crate) fn new(source: SliceMut<'a, T>, shape: [usize; N]) -> Result<Self> {
        Ok(Self { frame: Frame::new(shape, source.len())?, source, arrangement: PhantomData })
    }
}

impl<'a, T: Element, const N: usize, L: Arrangement> ShapedMut<'a, T, N, L> {
    view_methods!(ShapedMut<'a, T, N, AnyStrides>);

    fn framed(self, frame: Frame<N>) -> ShapedMut<'a, T, N, AnyStrides> {
        ShapedMut { source: self.source, frame, arrangement: PhantomData }
    }

    /// The same elements, to read.
    pub fn view(&self) -> Shaped<Iter<'_, T>, N, L> {
        Shaped { source: self.source.iter(), frame: self.frame, arrangement: PhantomData }
    }

    /// The same view, borrowed: for a method that would use this one up.
    pub fn view_mut(&mut self) -> ShapedMut<'_, T, N, L> {
        ShapedMut {
            source: self.source.as_slice_mut(),
            frame: self.frame,
            arrangement: PhantomData,
        }
    }

    /// Both sides of an engine that reads each element before it writes there.
    fn aliased(&mut self) -> (Shaped<Iter<'_, T>, N, L>, ShapedMut<'_, T, N, L>) {
        let (frame, arrangement) = (self.frame, PhantomData);
        let (items, source) = aliased(&mut self.source);
        (
            Shaped { source: items.iter(), frame, arrangement },
            ShapedMut { source, frame, arrangement },
        )
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<()> {
        map::run(&self.queue().repeat(value, self.len()), self)
    }

    /// Sets the elements to the items of `other`, which is [broadcast](Shaped::broadcast) to this shape.
    #[doc(alias = "copy_", alias = "copyto")]
    pub fn assign<const M: usize>(
        &mut self,
        other: Shaped<impl IndexedSequence<Item = T>, M, impl Arrangement>,
    ) -> Result<()> {
        map::run(&other.broadcast(self.shape())?.iter(), self)
    }

    /// Replaces each element with what `function` makes of it.
    #[doc(alias = "mapv_inplace")]
    pub fn map_in_place<B: Body<(T,), T>>(&mut self, function: Func<(T,), T, B>) -> Result<()> {
        let (items, out) = self.aliased();
        map::run(&items.iter().map(function), &out)
    }

    /// Replaces each element with what `function` makes of it and of the item of `other`, which is
    /// [broadcast](Shaped::broadcast) to this shape.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut values, scales) = (queue.upload(&[1u32, 2, 3, 4])?, queue.upload(&[10u32, 100])?);
    /// values.shaped_mut([2, 2])?.zip_mut_with(scales.shaped([2, 1])?, cl!(|x, scale| x * scale))?;
    /// assert_eq!(values.to_vec()?, [10, 20, 300, 400]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    pub fn zip_mut_with<S: IndexedSequence, const M: usize, B: Body<(T, S::Item), T>>(
        &mut self,
        other: Shaped<S, M, impl Arrangement>,
        function: Func<(T, S::Item), T, B>,
    ) -> Result<()> {
        let (items, out) = self.aliased();
        map::run(&items.zip(other)?.iter().map(cl!(|(own, other)| function(own, other))), &out)
    }

    /// As [`inclusive_scan_axis`](Shaped::inclusive_scan_axis), in place.
    #[doc(alias = "accumulate_axis_inplace")]
    pub fn inclusive_scan_axis_in_place<B: Body<(T, T), T>>(
        &mut self,
        axis: impl Into<Axis>,
        operator: Func<(T, T), T, B>,
    ) -> Result<()> {
        let (items, out) = self.aliased();
        items.inclusive_scan_axis_into(axis, operator, out)
    }

    /// As [`exclusive_scan_axis`](Shaped::exclusive_scan_axis), in place.
    pub fn exclusive_scan_axis_in_place<B: Body<(T, T), T>>(
        &mut self,
        axis: impl Into<Axis>,
        initial: T,
        operator: Func<(T, T), T, B>,
    ) -> Result<()> {
        let (items, out) = self.aliased();
        items.exclusive_scan_axis_into(axis, initial, operator, out)
    }

    /// As [`sorted_axis`](Shaped::sorted_axis), in place.
    pub fn sort_axis(&mut self, axis: impl Into<Axis>) -> Result<()>
    where
        T: SortKey,
    {
        let (items, out) = self.aliased();
        items.sorted_axis_into(axis, out)
    }
}

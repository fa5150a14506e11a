//! Stable partitions.

use super::room::trim;
use crate::closure::{Body, Func, cl};
use crate::engine::select;
use crate::sequence::sink::{Backward, Clipped, check_room};
use crate::{Collect, IndexedSequence, Iterate, Sequence};
use cl_core::{AsSliceMut, Buffer, Element, Result, SliceMut};
use std::cmp::Ordering;

/// Splits an [`IndexedSequence`] into parts, each of which keeps its order.
///
/// Two parts take one pass (two on a CPU) and next to no scratch. Three
/// take twice that, and scratch for the items. Each method waits for the counts, and sizes new
/// buffers as [`collect`](Collect::collect) does after a filter.
pub trait Partition: IndexedSequence<Item: Element> {
    /// The items for which `predicate` is true, and the others.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (even, odd) = queue.range(0..5u32).partition(cl!(|x| x % 2 == 0))?;
    /// assert_eq!((even.to_vec()?, odd.to_vec()?), (vec![0, 2, 4], vec![1, 3]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "partition_copy", alias = "stable_partition_copy", alias = "DevicePartition")]
    fn partition<B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
    ) -> Result<(Buffer<Self::Item>, Buffer<Self::Item>)> {
        // SAFETY: each is cut to the items that were written before anything reads it.
        let allocate = || unsafe { self.queue().uninitialized(self.len()) };
        let (mut passed, mut failed) = (allocate()?, allocate()?);
        let (passes, failures) = self.partition_into(predicate, &mut passed, &mut failed)?;
        Ok((trim(passed, passes)?, trim(failed, failures)?))
    }

    /// As [`partition`](Self::partition), to the starts of `passed` and `failed`. It gives the number
    /// in each, or [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut even, mut odd) = (queue.zeroed(3)?, queue.zeroed(3)?);
    /// let counts = queue.range(0..5u32).partition_into(cl!(|x| x % 2 == 0), &mut even, &mut odd)?;
    /// assert_eq!((counts, odd.to_vec()?), ((3, 2), vec![1, 3, 0]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition_into<'p, 'f, B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        passed: impl Into<SliceMut<'p, Self::Item>>,
        failed: impl Into<SliceMut<'f, Self::Item>>,
    ) -> Result<(usize, usize)> {
        let failed = Clipped(failed.into());
        let passes = select::run_both(&self.filter(predicate), &passed.into(), &failed)?;
        let failures = self.len() - passes;
        check_room(&failed.0, failures).map(|()| (passes, failures))
    }

    /// The items for which `side` gives `Less`, those for which it gives `Equal`, and the others.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let [low, middle, high] = queue.range(0..5u32).partition3(cl!(|x| x.cmp(&3)))?;
    /// assert_eq!([low.len(), middle.len(), high.len()], [3, 1, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition3<B: Body<(Self::Item,), Ordering>>(
        self,
        side: Func<(Self::Item,), Ordering, B>,
    ) -> Result<[Buffer<Self::Item>; 3]> {
        let (less, rest) = self.partition(is(side, Ordering::Less))?;
        let (equal, greater) = rest.iter().partition(is(side, Ordering::Equal))?;
        Ok([less, equal, greater])
    }

    /// As [`partition3`](Self::partition3), to the starts of three outputs. It gives the number in
    /// each, or [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut low, mut middle, mut high) = (queue.zeroed(5)?, queue.zeroed(5)?, queue.zeroed(5)?);
    /// let side = cl!(|x: u32| x.cmp(&3));
    /// let counts = queue.range(0..5).partition3_into(side, &mut low, &mut middle, &mut high)?;
    /// assert_eq!((counts, high.read_at(0)?), ([3, 1, 1], 4));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition3_into<'l, 'e, 'g, B: Body<(Self::Item,), Ordering>>(
        self,
        side: Func<(Self::Item,), Ordering, B>,
        less: impl Into<SliceMut<'l, Self::Item>>,
        equal: impl Into<SliceMut<'e, Self::Item>>,
        greater: impl Into<SliceMut<'g, Self::Item>>,
    ) -> Result<[usize; 3]> {
        // SAFETY: only the items that were written are read.
        let mut rest = unsafe { self.queue().uninitialized(self.len())? };
        let (first, left) = self.partition_into(is(side, Ordering::Less), less, &mut rest)?;
        let rest = rest.slice(..left).iter();
        let (second, third) = rest.partition_into(is(side, Ordering::Equal), equal, greater)?;
        Ok([first, second, third])
    }
}

impl<S: IndexedSequence<Item: Element>> Partition for S {}

/// Stable partitions of a buffer or slice.
///
/// Two parts take a [`partition`](Partition::partition) into scratch of the same size, and a pass
/// back; three take that twice. Each method waits. After an error, no element has been lost.
pub trait PartitionInPlace: AsSliceMut {
    /// Moves the elements for which `predicate` is true to the front, and gives their number.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[1u32, 2, 3, 4])?;
    /// assert_eq!(values.partition_in_place(cl!(|x| x % 2 == 0))?, 2);
    /// assert_eq!(values.to_vec()?, [2, 4, 1, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "stable_partition")]
    fn partition_in_place<B: Body<(Self::Item,), bool>>(
        &mut self,
        predicate: Func<(Self::Item,), bool, B>,
    ) -> Result<usize> {
        let items = self.as_slice();
        // SAFETY: the two parts together write every element.
        let parts = unsafe { items.queue().uninitialized(items.len())? };
        // SAFETY: the parts grow from opposite ends of memory that nothing else uses.
        let [front, back] = [parts.as_slice(); 2].map(|part| unsafe { part.assume_exclusive() });
        let passes = select::run_both(&items.iter().filter(predicate), &front, &Backward(back))?;
        let in_order = parts.slice(..passes).iter().chain(parts.slice(passes..).iter().rev());
        in_order.collect_into(self.as_slice_mut()).map(|_| passes)
    }

    /// Moves the elements for which `side` gives `Less` to the front, and those for which it gives
    /// `Greater` to the back. It gives the range of those between.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[5u32, 3, 1, 4, 3])?;
    /// assert_eq!(values.partition3_in_place(cl!(|x| x.cmp(&3)))?, 1..3);
    /// assert_eq!(values.to_vec()?, [1, 3, 3, 5, 4]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn partition3_in_place<B: Body<(Self::Item,), Ordering>>(
        &mut self,
        side: Func<(Self::Item,), Ordering, B>,
    ) -> Result<std::ops::Range<usize>> {
        let less = self.partition_in_place(is(side, Ordering::Less))?;
        let mut items = self.as_slice_mut();
        let equal = items.slice_mut(less..).partition_in_place(is(side, Ordering::Equal))?;
        Ok(less..less + equal)
    }
}

impl<S: AsSliceMut> PartitionInPlace for S {}

/// One closure for every side, so that they share a program.
fn is<T: Element>(
    side: Func<(T,), Ordering, impl Body<(T,), Ordering>>,
    wanted: Ordering,
) -> Func<(T,), bool, impl Body<(T,), bool>> {
    let wanted = wanted as i8;
    cl!(|item| side(item) == wanted.cmp(&0))
}

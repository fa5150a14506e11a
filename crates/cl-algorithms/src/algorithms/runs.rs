//! Runs of equal keys.

use super::room::{trim, with_room};
use crate::closure::{Body, Func, cl};
use crate::codegen::Blame;
use crate::engine::by_key;
use crate::engine::scan::{self, Kind};
use crate::plan::Destination;
use crate::sequence::sink::{Discard, Fields};
use crate::sequence::{Preceded, same_length};
use crate::{Bounded, Equatable, Generate, IndexedSequence, Sequence};
use cl_core::{Buffer, Element, Fault, Result, SliceMut};
use std::marker::PhantomData;

/// Treats an [`IndexedSequence`] as keys, in which each run of equal neighbours is a group. Sort
/// first, to bring all equal keys together. For your own equality, see
/// [`reduce_pairs_by`](crate::Reduce::reduce_pairs_by).
///
/// `values` has one item for each key. An operator must be associative; it need not be commutative,
/// nor have an identity. Each method reads its input once (twice on a CPU),
/// however long the runs, and needs next to no scratch. Float results have the same
/// bits on every run, on one device and strategy.
pub trait Runs: IndexedSequence<Item: Element + Equatable> {
    /// The first key of each run, and the total of its values. It waits for their number, and sizes
    /// the buffers as [`collect`](crate::Collect::collect) does after a filter.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let keys = queue.upload(&[7u32, 7, 2, 7])?;
    /// let (keys, sums) = keys.iter().reduce_pairs(queue.range(1..5u32), cl!(|a, b| a + b))?;
    /// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![7, 2, 7], vec![3, 3, 4]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "reduce_by_key", alias = "group_by")]
    fn reduce_pairs<V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        operator: Func<(V, V), V, B>,
    ) -> Result<(Buffer<Self::Item>, Buffer<V>)> {
        same_length(self.len(), values.len())?;
        // SAFETY: it writes as many keys and totals as it counts.
        unsafe {
            collect_runs(self.dedup(), |keys, totals| {
                self.reduce_pairs_into(values, operator, keys, totals)
            })
        }
    }

    /// As [`reduce_pairs`](Self::reduce_pairs), to the starts of `keys` and `totals`. It gives the
    /// number of runs, or [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut sums) = (queue.zeroed(2)?, queue.zeroed(2)?);
    /// let (input, add) = (queue.upload(&[7u32, 7, 2])?, cl!(|a, b| a + b));
    /// let runs = input.iter().reduce_pairs_into(queue.range(3..6u32), add, &mut keys, &mut sums)?;
    /// assert_eq!((runs, sums.to_vec()?), (2, vec![7, 5]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn reduce_pairs_into<'k, 'o, V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        operator: Func<(V, V), V, B>,
        keys: impl Into<SliceMut<'k, Self::Item>>,
        totals: impl Into<SliceMut<'o, V>>,
    ) -> Result<usize> {
        same_length(self.len(), values.len())?;
        by_key::run(self.zip(values), &operator, (&keys.into(), &totals.into()), Destination::COUNT)
    }

    /// As [`reduce_pairs`](Self::reduce_pairs), in place of the elements of `keys` and `totals`. It
    /// does not wait for their number. Too many for the smaller room are a fault; see [`Bounded`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut sums) = (queue.bounded(3)?, queue.bounded(3)?);
    /// let (input, add) = (queue.upload(&[7u32, 7, 2])?, cl!(|a, b| a + b));
    /// input.iter().reduce_pairs_into_bounded(queue.range(3..6u32), add, &mut keys, &mut sums)?;
    /// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![7, 2], vec![7, 5]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn reduce_pairs_into_bounded<V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        operator: Func<(V, V), V, B>,
        keys: &mut Bounded<Self::Item>,
        totals: &mut Bounded<V>,
    ) -> Result<()> {
        same_length(self.len(), values.len())?;
        keys.assign_runs(totals, self.zip(values), operator, Blame::caller(Fault::OutOfRoom))
    }

    /// The first key of each run, and the run's length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (keys, lengths) = queue.upload(&[7u32, 7, 2])?.iter().run_lengths()?;
    /// assert_eq!((keys.to_vec()?, lengths.to_vec()?), (vec![7, 2], vec![2, 1]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceRunLengthEncode")]
    fn run_lengths(self) -> Result<(Buffer<Self::Item>, Buffer<usize>)> {
        self.reduce_pairs(ones(&self), add())
    }

    /// As [`run_lengths`](Self::run_lengths), to the starts of `keys` and `lengths`. It gives the
    /// number of runs, or [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut lengths) = (queue.zeroed(3)?, queue.zeroed(3)?);
    /// let runs = queue.upload(&[7u32, 7, 2])?.iter().run_lengths_into(&mut keys, &mut lengths)?;
    /// assert_eq!(lengths.slice(..runs).to_vec()?, [2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn run_lengths_into<'k, 'o>(
        self,
        keys: impl Into<SliceMut<'k, Self::Item>>,
        lengths: impl Into<SliceMut<'o, usize>>,
    ) -> Result<usize> {
        self.reduce_pairs_into(ones(&self), add(), keys, lengths)
    }

    /// As [`run_lengths`](Self::run_lengths), in place of the elements of `keys` and `lengths`. It does
    /// not wait for their number. Too many for the smaller room are a fault; see [`Bounded`].
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut lengths) = (queue.bounded(3)?, queue.bounded(3)?);
    /// queue.upload(&[7u32, 7, 2])?.iter().run_lengths_into_bounded(&mut keys, &mut lengths)?;
    /// assert_eq!(lengths.to_vec()?, [2, 1]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[track_caller]
    fn run_lengths_into_bounded(
        self,
        keys: &mut Bounded<Self::Item>,
        lengths: &mut Bounded<usize>,
    ) -> Result<()> {
        self.reduce_pairs_into_bounded(ones(&self), add(), keys, lengths)
    }

    /// For each value, the total of those in its run up to and including it. It does not wait.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let keys = queue.upload(&[7u32, 7, 2, 2])?;
    /// let sums = keys.iter().inclusive_scan_pairs(queue.range(1..5u32), cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [1, 3, 3, 7]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "inclusive_scan_by_key")]
    fn inclusive_scan_pairs<V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        operator: Func<(V, V), V, B>,
    ) -> Result<Buffer<V>> {
        // SAFETY: a scan that succeeds writes every element.
        let mut totals = unsafe { self.queue().uninitialized(self.len())? };
        self.inclusive_scan_pairs_into(values, operator, &mut totals).map(|()| totals)
    }

    /// As [`inclusive_scan_pairs`](Self::inclusive_scan_pairs), into an `out` of the same length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (keys, mut sums) = (queue.upload(&[7u32, 7, 2])?, queue.zeroed(3)?);
    /// keys.iter().inclusive_scan_pairs_into(queue.range(1..4u32), cl!(|a, b| a + b), &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [1, 3, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn inclusive_scan_pairs_into<'o, V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        operator: Func<(V, V), V, B>,
        out: impl Into<SliceMut<'o, V>>,
    ) -> Result<()> {
        scan_runs(self, values, cl!(|_, _, value| value), operator, out.into())
    }

    /// For each value, the total of `initial` and those before it in its run. It does not wait.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let keys = queue.upload(&[7u32, 7, 2, 2])?;
    /// let sums = keys.iter().exclusive_scan_pairs(queue.range(1..5u32), 0, cl!(|a, b| a + b))?;
    /// assert_eq!(sums.to_vec()?, [0, 1, 0, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "exclusive_scan_by_key")]
    fn exclusive_scan_pairs<V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        initial: V,
        operator: Func<(V, V), V, B>,
    ) -> Result<Buffer<V>> {
        // SAFETY: a scan that succeeds writes every element.
        let mut totals = unsafe { self.queue().uninitialized(self.len())? };
        self.exclusive_scan_pairs_into(values, initial, operator, &mut totals).map(|()| totals)
    }

    /// As [`exclusive_scan_pairs`](Self::exclusive_scan_pairs), into an `out` of the same length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (keys, mut sums) = (queue.upload(&[7u32, 7, 2])?, queue.zeroed(3)?);
    /// let add = cl!(|a, b| a + b);
    /// keys.iter().exclusive_scan_pairs_into(queue.range(1..4u32), 10, add, &mut sums)?;
    /// assert_eq!(sums.to_vec()?, [10, 11, 10]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn exclusive_scan_pairs_into<'o, V: Element, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        initial: V,
        operator: Func<(V, V), V, B>,
        out: impl Into<SliceMut<'o, V>>,
    ) -> Result<()> {
        let term = cl!(|is_head, before, _| if is_head { initial } else { before });
        scan_runs(self, values, term, operator, out.into())
    }
}

impl<S: IndexedSequence<Item: Element + Equatable>> Runs for S {}

/// Has `fill` store a key and a total for each of `heads`, in new buffers.
///
/// # Safety
/// `fill` reads neither buffer, and gives a number of elements that it wrote to the start of both.
pub(super) unsafe fn collect_runs<K: Element, V: Element>(
    heads: impl Sequence,
    fill: impl Fn(&mut Buffer<K>, &mut Buffer<V>) -> Result<usize>,
) -> Result<(Buffer<K>, Buffer<V>)> {
    with_room(heads, &[size_of::<K>(), size_of::<V>()], |room| {
        // SAFETY: both are cut to the runs that were written before anything reads them.
        let (mut keys, mut totals) =
            unsafe { (heads.queue().uninitialized(room)?, heads.queue().uninitialized(room)?) };
        let runs = fill(&mut keys, &mut totals)?;
        Ok((trim(keys, runs)?, trim(totals, runs)?))
    })
}

/// Constants of the program, which take no registers.
pub(super) fn ones(keys: &impl IndexedSequence) -> impl IndexedSequence<Item = usize> {
    keys.queue().range(0..keys.len()).map(cl!(|_| 1))
}

pub(crate) fn add() -> Func<(usize, usize), usize, impl Body<(usize, usize), usize>> {
    cl!(|a, b| a + b)
}

/// An inclusive scan that starts again at each run. `term` makes what is added up from whether a
/// value starts its run, the value before it, and the value.
fn scan_runs<K: Equatable, V: Element>(
    keys: impl IndexedSequence<Item = K>,
    values: impl IndexedSequence<Item = V>,
    term: Func<(bool, V, V), V, impl Body<(bool, V, V), V>>,
    operator: Func<(V, V), V, impl Body<(V, V), V>>,
    out: SliceMut<'_, V>,
) -> Result<()> {
    same_length(keys.len(), values.len())?;
    same_length(keys.len(), out.len())?;
    let flagged = Preceded(keys.zip(values)).enumerate().map(cl!(|(index, (before, pair))| {
        let is_head = index == 0 || before.0 != pair.0;
        (is_head, term(is_head, before.1, pair.1))
    }));
    let restarting =
        cl!(|a: (bool, V), b: (bool, V)| if b.0 { b } else { (a.0, operator(a.1, b.1)) });
    let sink = Fields::new((Discard::<bool>(PhantomData), out));
    scan::run(&flagged, Kind::Inclusive(None), &restarting, &sink)
}

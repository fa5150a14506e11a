//! From a sequence to one value.

use super::runs::collect_runs;
use crate::closure::{Body, Func, Number, cl};
use crate::engine::by_key;
use crate::engine::reduce::{self, Laws};
use crate::plan::Destination;
use crate::sequence::{same_length, same_queue};
use crate::{Collect, Generate, IndexedSequence, Sequence};
use cl_core::internal::{Scalar, Type};
use cl_core::{Buffer, Element, Queue, Result, SliceMut};

/// Folds a [`Sequence`] into one value, in one pass with next to no scratch.
///
/// Each `_into` form writes the value to the first element of `out`, and does not wait. A float
/// result has the same bits on every run, on one device and strategy.
/// [`reduce_pairs_by`](Self::reduce_pairs_by) gives a value for each run, as [`Runs`](crate::Runs) does.
pub trait Reduce: Sequence {
    /// Combines the items in order, or gives `None` if there are none. `operator` must be
    /// associative. It need not be commutative, nor have an identity.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let values = queue.upload(&[5u32, 8, 2])?;
    /// assert_eq!(values.iter().reduce(cl!(|a, b| a.max(b)))?, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "DeviceReduce", alias = "transform_reduce", alias = "accumulate")]
    fn reduce<B>(
        self,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
    ) -> Result<Option<Self::Item>>
    where
        Self::Item: Element,
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        in_order(self, operator, None)
    }

    /// As [`reduce`](Self::reduce), into `out`, which stays as it is if there are no items.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut bits = queue.zeroed(1)?;
    /// queue.range(1..5u32).reduce_into(cl!(|a, b| a | b), &mut bits)?;
    /// assert_eq!(bits.read_at(0)?, 7);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn reduce_into<'o, B>(
        self,
        operator: Func<(Self::Item, Self::Item), Self::Item, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        Self::Item: Element,
        B: Body<(Self::Item, Self::Item), Self::Item>,
    {
        in_order(self, operator, Some(out.into())).map(drop)
    }

    /// The sum of the items. Integers wrap; `f16` and `bf16` add up in `f32`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let bytes = queue.upload(&[200u8, 100])?;
    /// assert_eq!(bytes.iter().map(cl!(|x| x as u64)).sum()?, 300);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "inner_product")]
    fn sum(self) -> Result<Self::Item>
    where
        Self::Item: Number,
    {
        Ok(total::<_, SUM>(self, None)?.unwrap_or_else(identity::<_, SUM>))
    }

    /// As [`sum`](Self::sum), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut totals = queue.zeroed(2)?;
    /// queue.range(1..5u32).sum_into(totals.slice_mut(1..))?;
    /// assert_eq!(totals.to_vec()?, [0, 10]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn sum_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<()>
    where
        Self::Item: Number,
    {
        total::<_, SUM>(self, Some(out.into())).map(drop)
    }

    /// The product of the items. Integers wrap; `f16` and `bf16` multiply in `f32`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(1..5u32).product()?, 24);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn product(self) -> Result<Self::Item>
    where
        Self::Item: Number,
    {
        Ok(total::<_, PRODUCT>(self, None)?.unwrap_or_else(identity::<_, PRODUCT>))
    }

    /// As [`product`](Self::product), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut product = queue.zeroed(1)?;
    /// queue.range(1..5u32).product_into(&mut product)?;
    /// assert_eq!(product.read_at(0)?, 24);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn product_into<'o>(self, out: impl Into<SliceMut<'o, Self::Item>>) -> Result<()>
    where
        Self::Item: Number,
    {
        total::<_, PRODUCT>(self, Some(out.into())).map(drop)
    }

    /// The number of items. Without a filter that is known, and nothing runs.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.range(0..10u32).filter(cl!(|x| x % 3 == 0)).count()?, 4);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "count_if")]
    fn count(self) -> Result<usize> {
        if Self::FILTERED { self.map(cl!(|_| 1usize)).sum() } else { Ok(self.positions()) }
    }

    /// As [`count`](Self::count), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut count = queue.zeroed(1)?;
    /// queue.range(0..10u32).filter(cl!(|x| x % 3 == 0)).count_into(&mut count)?;
    /// assert_eq!(count.read_at(0)?, 4);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn count_into<'o>(self, out: impl Into<SliceMut<'o, usize>>) -> Result<()> {
        if Self::FILTERED {
            return self.map(cl!(|_| 1usize)).sum_into(out);
        }
        write_one(self.queue(), self.positions(), out.into())
    }

    /// As [`reduce_pairs`](crate::Runs::reduce_pairs) and at its cost, for keys of any type. As in
    /// [`dedup_by`](IndexedSequence::dedup_by), a run goes on while `same(key, the one before)` is true.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (keys, same) = (queue.upload(&[10u32, 11, 20])?, cl!(|a: u32, b: u32| a / 10 == b / 10));
    /// let (keys, sums) = keys.iter().reduce_pairs_by(queue.range(3..6u32), same, cl!(|a, b| a + b))?;
    /// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![10, 20], vec![7, 5]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "reduce_by_key", alias = "chunk_by")]
    fn reduce_pairs_by<V: Element, E: Body<(Self::Item, Self::Item), bool>, B: Body<(V, V), V>>(
        self,
        values: impl IndexedSequence<Item = V>,
        same: Func<(Self::Item, Self::Item), bool, E>,
        operator: Func<(V, V), V, B>,
    ) -> Result<(Buffer<Self::Item>, Buffer<V>)>
    where
        Self: IndexedSequence<Item: Element>,
    {
        same_length(self.len(), values.len())?;
        // SAFETY: it writes as many keys and totals as it counts.
        unsafe {
            collect_runs(self.dedup_by(same), |keys, totals| {
                self.reduce_pairs_by_into(values, same, operator, keys, totals)
            })
        }
    }

    /// As [`reduce_pairs_by`](Self::reduce_pairs_by), to the starts of `keys` and `totals`. It waits
    /// for the number of runs, and gives that, or [`Error::OutputTooShort`](crate::Error::OutputTooShort).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (mut keys, mut sums) = (queue.zeroed(3)?, queue.zeroed(3)?);
    /// let (input, values) = (queue.upload(&[10u32, 11, 20])?, queue.range(3..6u32));
    /// let (same, add) = (cl!(|a: u32, b: u32| a / 10 == b / 10), cl!(|a, b| a + b));
    /// let runs = input.iter().reduce_pairs_by_into(values, same, add, &mut keys, &mut sums)?;
    /// assert_eq!((runs, sums.to_vec()?), (2, vec![7, 5, 0]));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn reduce_pairs_by_into<
        'k,
        'o,
        V: Element,
        E: Body<(Self::Item, Self::Item), bool>,
        B: Body<(V, V), V>,
    >(
        self,
        values: impl IndexedSequence<Item = V>,
        same: Func<(Self::Item, Self::Item), bool, E>,
        operator: Func<(V, V), V, B>,
        keys: impl Into<SliceMut<'k, Self::Item>>,
        totals: impl Into<SliceMut<'o, V>>,
    ) -> Result<usize>
    where
        Self: IndexedSequence<Item: Element>,
    {
        same_length(self.len(), values.len())?;
        let (same, sinks) = (cl!(|(a, _), (b, _)| same(a, b)), (&keys.into(), &totals.into()));
        by_key::run_by(self.zip(values), same, &operator, sinks, Destination::COUNT)
    }
}

impl<S: Sequence> Reduce for S {}

fn in_order<T: Element>(
    items: impl Sequence<Item = T>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
    out: Option<SliceMut<'_, T>>,
) -> Result<Option<T>> {
    let laws = Laws { commutative: false, identity: None };
    reduce::run(&items, &operator, laws, &cl!(|total| total), out)
}

/// Writes a result that the host already knows, without waiting.
pub(super) fn write_one<T: Element>(queue: &Queue, value: T, out: SliceMut<'_, T>) -> Result<()> {
    same_queue(queue, out.queue())?;
    queue.repeat(value, 1).collect_into(out).map(drop)
}

/// The values of `MULTIPLY`.
const SUM: bool = false;
const PRODUCT: bool = true;

/// For a sum of floats it is -0, as in `std`.
fn identity<T: Number, const MULTIPLY: bool>() -> T {
    if MULTIPLY { T::ONE } else { T::cast_from(-0.0f32) }
}

fn total<T: Number, const MULTIPLY: bool>(
    items: impl Sequence<Item = T>,
    out: Option<SliceMut<'_, T>>,
) -> Result<Option<T>> {
    if matches!(T::device_type(), Type::Scalar(Scalar::F16 | Scalar::Bf16)) {
        total_as::<_, _, MULTIPLY>(items.map(cl!(|x| f32::cast_from(x))), out)
    } else {
        total_as::<_, _, MULTIPLY>(items, out)
    }
}

fn total_as<Wide: Number, T: Number, const MULTIPLY: bool>(
    items: impl Sequence<Item = Wide>,
    out: Option<SliceMut<'_, T>>,
) -> Result<Option<T>> {
    let operator = cl!(|a: Wide, b: Wide| if const { MULTIPLY } { a * b } else { a + b });
    let narrow = cl!(|total: Wide| T::cast_from(total));
    let laws = Laws { commutative: true, identity: Some(identity::<_, MULTIPLY>()) };
    match out {
        Some(out) if items.positions() == 0 => {
            write_one(items.queue(), identity::<_, MULTIPLY>(), out).map(|()| None)
        }
        out => reduce::run(&items, &operator, laws, &narrow, out),
    }
}

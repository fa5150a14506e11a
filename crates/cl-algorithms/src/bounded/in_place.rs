//! The algorithms that change a [`Bounded`] in place.

use super::Bounded;
use super::assign::store;
use crate::algorithms::{codes, sort_by};
use crate::closure::{Body, Func};
use crate::codegen::Blame;
use crate::engine::map;
use crate::engine::scan::{self, Kind};
use crate::sealed::Sealed;
use crate::sequence::same_queue;
use crate::{Carry, Equatable, IndexedSequence, Iterate, Retain, Sequence, SortKey};
use cl_core::{Element, Fault, Result, SliceMut};
use std::cmp::Ordering;

/// Each is as the method of that name on a slice, and takes the same scratch as on one that fills the
/// room. A sort's tables may take 15% of that, in place of 5%.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let (mut keys, mut values) = (queue.bounded(9)?, queue.bounded(9)?);
/// let pairs = queue.range(0..9u32).filter(cl!(|x| x > 4)).map(cl!(|x| (x % 3, x)));
/// keys.assign_pairs(&mut values, pairs)?;
/// keys.sort_pairs(&mut values)?;
/// values.inclusive_scan_in_place(cl!(|a, b| a + b))?;
/// assert_eq!((keys.to_vec()?, values.to_vec()?), (vec![0, 1, 2, 2], vec![6, 13, 18, 26]));
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
impl<T: Element> Bounded<T> {
    /// Sorts from the smallest up; see [`Sort`](crate::Sort).
    pub fn sort(&mut self) -> Result<()>
    where
        T: SortKey,
    {
        let (keys, length) = self.parts_mut();
        codes::sort::<_, u8>(length, keys, None, false)
    }

    /// Sorts from the largest down.
    pub fn sort_descending(&mut self) -> Result<()>
    where
        T: SortKey,
    {
        let (keys, length) = self.parts_mut();
        codes::sort::<_, u8>(length, keys, None, true)
    }

    /// Sorts from the smallest up, and moves `values` with the keys. If the two differ in length, that
    /// is [`Fault::LengthMismatch`], and both are cut to the shorter. Two that one call filled are
    /// known to agree; for any others the call waits to see, unless it is in a batch.
    #[track_caller]
    pub fn sort_pairs<V: Element>(&mut self, values: &mut Bounded<V>) -> Result<()>
    where
        T: SortKey,
    {
        self.sort_with(values, false)
    }

    /// As [`sort_pairs`](Self::sort_pairs), from the largest down.
    #[track_caller]
    pub fn sort_pairs_descending<V: Element>(&mut self, values: &mut Bounded<V>) -> Result<()>
    where
        T: SortKey,
    {
        self.sort_with(values, true)
    }

    #[track_caller]
    fn sort_with<V: Element>(&mut self, values: &mut Bounded<V>, descending: bool) -> Result<()>
    where
        T: SortKey,
    {
        let (queue, blame) = (self.queue().clone(), Blame::caller(Fault::LengthMismatch));
        same_queue(&queue, values.queue())?;
        queue.batch(|| {
            self.length = self.length.shared(&values.length, &queue, blame)?;
            values.length = self.length.clone();
            let (keys, length) = self.parts_mut();
            codes::sort(length, keys, Some(values.parts_mut().0), descending)
        })
    }

    /// Sorts by the key of each element, from the smallest up.
    pub fn sort_by_key<K: SortKey>(
        &mut self,
        key: Func<(T,), K, impl Body<(T,), K>>,
    ) -> Result<()> {
        let (items, length) = self.parts_mut();
        codes::sort_by_key(length, items, key, false)
    }

    /// Sorts by the key of each element, from the largest down.
    pub fn sort_by_key_descending<K: SortKey>(
        &mut self,
        key: Func<(T,), K, impl Body<(T,), K>>,
    ) -> Result<()> {
        let (items, length) = self.parts_mut();
        codes::sort_by_key(length, items, key, true)
    }

    /// Sorts by a comparator; see [`SortBy`](crate::SortBy). It queues all the passes that the room
    /// could need.
    pub fn sort_by(
        &mut self,
        compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    ) -> Result<()> {
        let (items, length) = self.parts_mut();
        sort_by::with_items(length, items, compare, |sorting| sorting.whole())
    }

    /// Replaces each element by what `function` makes of it.
    pub fn map_in_place(&mut self, function: Func<(T,), T, impl Body<(T,), T>>) -> Result<()> {
        let (items, out) = self.aliased();
        map::run(&items.map(function), &out)
    }

    /// Replaces each element by the total of those up to and including it.
    pub fn inclusive_scan_in_place(
        &mut self,
        operator: Func<(T, T), T, impl Body<(T, T), T>>,
    ) -> Result<()> {
        let (items, out) = self.aliased();
        scan::run(&items, Kind::Inclusive(None), &operator, &out)
    }

    /// Replaces each element by the total of `initial` and those before it.
    pub fn exclusive_scan_in_place(
        &mut self,
        initial: impl Carry<T>,
        operator: Func<(T, T), T, impl Body<(T, T), T>>,
    ) -> Result<()> {
        let (items, out) = self.aliased();
        scan::run(&items, Kind::Exclusive(&initial.into_stage()?), &operator, &out)
    }

    /// The elements, and a sink over them for engines that read each before they write it.
    fn aliased(&mut self) -> (impl IndexedSequence<Item = T>, SliceMut<'_, T>) {
        let (items, length) = self.parts();
        // SAFETY: the elements are borrowed exclusively, so only the caller sees them change.
        (length.cut(items.iter()), unsafe { items.assume_exclusive() })
    }

    /// Moves to new memory of the same room, which takes `kept` of the elements.
    fn keep(&mut self, kept: impl FnOnce(&Self, &mut Self) -> Result<()>) -> Result<()> {
        let mut new = Self::new(self.queue(), self.room())?;
        kept(self, &mut new).map(|()| *self = new)
    }

    /// `items` are some of the elements of another with the same room, so they fit.
    fn take(&mut self, items: impl Sequence<Item = T>) -> Result<()> {
        let blame = Blame::caller(Fault::OutOfRoom);
        self.length = store(items.queue(), &items, &self.items.as_slice_mut(), blame)?;
        Ok(())
    }
}

impl<T: Element> Sealed for Bounded<T> {}

impl<T: Element> Retain<T> for Bounded<T> {
    fn retain<B: Body<(T,), bool>>(&mut self, predicate: Func<(T,), bool, B>) -> Result<()> {
        self.keep(|old, new| new.take(old.indexed().filter(predicate)))
    }

    fn dedup(&mut self) -> Result<()>
    where
        T: Equatable,
    {
        self.keep(|old, new| new.take(old.indexed().dedup()))
    }

    fn dedup_by<B: Body<(T, T), bool>>(&mut self, same: Func<(T, T), bool, B>) -> Result<()> {
        self.keep(|old, new| new.take(old.indexed().dedup_by(same)))
    }

    fn dedup_by_key<K: Equatable, B: Body<(T,), K>>(
        &mut self,
        key: Func<(T,), K, B>,
    ) -> Result<()> {
        self.keep(|old, new| new.take(old.indexed().dedup_by_key(key)))
    }
}

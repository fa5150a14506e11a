//! Searches that end early.

use crate::closure::{Body, Func, cl};
use crate::engine::find::{self, Hit};
use crate::{Equatable, Generate, IndexedSequence, Sequence};
use cl_core::{AsSlice, Element, Result, Slice, SliceMut};

/// Looks for an item of a [`Sequence`].
///
/// A search takes at most one pass, ends soon after its first hit, and needs next to no scratch.
/// The predicate may run on items beyond that hit, and fault there. Each `_into` form writes to the
/// first element of `out`, and does not wait.
pub trait Find: Sequence {
    /// Whether `predicate` is true for some item.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(queue.upload(&[5u32, 2, 8])?.iter().any(cl!(|x| x > 5))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "any_of", alias = "none_of")]
    fn any<B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
    ) -> Result<bool> {
        verdict(self, predicate, true, None)
    }

    /// As [`any`](Self::any), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut found = queue.zeroed(1)?;
    /// queue.upload(&[5u32, 2, 8])?.iter().any_into(cl!(|x| x > 5), &mut found)?;
    /// assert!(found.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn any_into<'o, B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, bool>>,
    ) -> Result<()> {
        verdict(self, predicate, true, Some(out.into())).map(drop)
    }

    /// Whether `predicate` is true for every item.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert!(!queue.upload(&[5u32, 2, 8])?.iter().all(cl!(|x| x > 5))?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "all_of")]
    fn all<B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
    ) -> Result<bool> {
        verdict(self, predicate, false, None)
    }

    /// As [`all`](Self::all), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut holds = queue.zeroed(1)?;
    /// queue.upload(&[7u32, 8])?.iter().all_into(cl!(|x| x > 5), &mut holds)?;
    /// assert!(holds.read_at(0)?);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn all_into<'o, B: Body<(Self::Item,), bool>>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, bool>>,
    ) -> Result<()> {
        verdict(self, predicate, false, Some(out.into())).map(drop)
    }

    /// The first item for which `predicate` is true.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[5u32, 8, 9])?.iter().find(cl!(|x| x > 5))?, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn find<B>(self, predicate: Func<(Self::Item,), bool, B>) -> Result<Option<Self::Item>>
    where
        Self::Item: Element,
        B: Body<(Self::Item,), bool>,
    {
        first(self.filter(predicate), None)
    }

    /// As [`find`](Self::find), into `out`, which stays as it is if there is no such item.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut found = queue.zeroed(1)?;
    /// queue.upload(&[5u32, 8, 9])?.iter().find_into(cl!(|x| x > 5), &mut found)?;
    /// assert_eq!(found.read_at(0)?, 8);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn find_into<'o, B>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, Self::Item>>,
    ) -> Result<()>
    where
        Self::Item: Element,
        B: Body<(Self::Item,), bool>,
    {
        first(self.filter(predicate), Some(out.into())).map(drop)
    }

    /// The index of the first item for which `predicate` is true.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[5u32, 8, 9])?.iter().position(cl!(|x| x > 5))?, Some(1));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "find_if", alias = "find_if_not", alias = "mismatch", alias = "DeviceFind")]
    fn position<B>(self, predicate: Func<(Self::Item,), bool, B>) -> Result<Option<usize>>
    where
        Self: IndexedSequence,
        B: Body<(Self::Item,), bool>,
    {
        index_of(self.filter(predicate), false, self.len(), None)
    }

    /// As [`position`](Self::position), into `out`. If there is no such item, it writes the length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut index = queue.zeroed(1)?;
    /// queue.upload(&[5u32, 2])?.iter().position_into(cl!(|x| x > 5), &mut index)?;
    /// assert_eq!(index.read_at(0)?, 2);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn position_into<'o, B>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        Self: IndexedSequence,
        B: Body<(Self::Item,), bool>,
    {
        index_of(self.filter(predicate), false, self.len(), Some(out.into())).map(drop)
    }

    /// The index of the last item for which `predicate` is true. The search starts at the end.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// assert_eq!(queue.upload(&[8u32, 9, 5])?.iter().rposition(cl!(|x| x > 5))?, Some(1));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn rposition<B>(self, predicate: Func<(Self::Item,), bool, B>) -> Result<Option<usize>>
    where
        Self: IndexedSequence,
        B: Body<(Self::Item,), bool>,
    {
        index_of(self.rev().filter(predicate), true, self.len(), None)
    }

    /// As [`rposition`](Self::rposition), into `out`. If there is no such item, it writes the length.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut index = queue.zeroed(1)?;
    /// queue.upload(&[8u32, 9, 5])?.iter().rposition_into(cl!(|x| x > 5), &mut index)?;
    /// assert_eq!(index.read_at(0)?, 1);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn rposition_into<'o, B>(
        self,
        predicate: Func<(Self::Item,), bool, B>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()>
    where
        Self: IndexedSequence,
        B: Body<(Self::Item,), bool>,
    {
        index_of(self.rev().filter(predicate), true, self.len(), Some(out.into())).map(drop)
    }
}

impl<S: Sequence> Find for S {}

/// Looks for a run of elements in a buffer or slice, as [`Find`] looks for an item.
///
/// Each place is compared with the needle up to the first difference, so the worst case takes the
/// product of the lengths. Each `_into` form writes to the first element of `out`, the length of
/// `self` if the needle is not there, and does not wait.
pub trait FindSlice: AsSlice<Item: Equatable> {
    /// The first index at which the elements of `needle` follow. An empty one is found at 0.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (text, word) = (queue.upload(b"abracadabra")?, queue.upload(b"bra")?);
    /// assert_eq!(text.find_slice(&word)?, Some(1));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "search")]
    fn find_slice<'n>(&self, needle: impl Into<Slice<'n, Self::Item>>) -> Result<Option<usize>> {
        start_of(self.as_slice(), needle.into(), false, None)
    }

    /// As [`find_slice`](Self::find_slice), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (text, mut index) = (queue.upload(b"abracadabra")?, queue.zeroed(1)?);
    /// text.find_slice_into(text.slice(8..), &mut index)?;
    /// assert_eq!(index.read_at(0)?, 1);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn find_slice_into<'n, 'o>(
        &self,
        needle: impl Into<Slice<'n, Self::Item>>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()> {
        start_of(self.as_slice(), needle.into(), false, Some(out.into())).map(drop)
    }

    /// The last index at which the elements of `needle` follow. An empty one is found at the end.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (text, word) = (queue.upload(b"abracadabra")?, queue.upload(b"bra")?);
    /// assert_eq!(text.rfind_slice(&word)?, Some(8));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "find_end")]
    fn rfind_slice<'n>(&self, needle: impl Into<Slice<'n, Self::Item>>) -> Result<Option<usize>> {
        start_of(self.as_slice(), needle.into(), true, None)
    }

    /// As [`rfind_slice`](Self::rfind_slice), into `out`.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let (text, mut index) = (queue.upload(b"abracadabra")?, queue.zeroed(1)?);
    /// text.rfind_slice_into(text.slice(..2), &mut index)?;
    /// assert_eq!(index.read_at(0)?, 7);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn rfind_slice_into<'n, 'o>(
        &self,
        needle: impl Into<Slice<'n, Self::Item>>,
        out: impl Into<SliceMut<'o, usize>>,
    ) -> Result<()> {
        start_of(self.as_slice(), needle.into(), true, Some(out.into())).map(drop)
    }
}

impl<S: AsSlice<Item: Equatable>> FindSlice for S {}

/// `decisive` if `predicate` gives that for some item, and otherwise the opposite.
pub(super) fn verdict<S: Sequence>(
    items: S,
    predicate: Func<(S::Item,), bool, impl Body<(S::Item,), bool>>,
    decisive: bool,
    out: Option<SliceMut<'_, bool>>,
) -> Result<bool> {
    let hits = items.map(predicate).filter(cl!(|verdict| verdict == decisive));
    let finish = cl!(|hit: Hit<bool>| Some(hit.is_some() == decisive));
    Ok(find::run(&hits, &finish, out)? == Some(true))
}

fn first<T: Element>(
    hits: impl Sequence<Item = T>,
    out: Option<SliceMut<'_, T>>,
) -> Result<Option<T>> {
    find::run(&hits, &cl!(|hit: Hit<T>| hit.map(|(_, item)| item)), out)
}

/// The position of the first hit, counted from the end if the sequence runs `backward`. `missing`
/// stands for `None` in `out`.
fn index_of(
    hits: impl Sequence,
    backward: bool,
    missing: usize,
    out: Option<SliceMut<'_, usize>>,
) -> Result<Option<usize>> {
    let (len, on_device) = (hits.positions(), out.is_some());
    let finish = cl!(|hit: Hit<bool>| match hit {
        Some((position, _)) => Some(if backward { len - 1 - position } else { position }),
        None => on_device.then_some(missing),
    });
    find::run(&hits.map(cl!(|_| true)), &finish, out)
}

fn start_of<T: Element + Equatable>(
    items: Slice<'_, T>,
    needle: Slice<'_, T>,
    backward: bool,
    out: Option<SliceMut<'_, usize>>,
) -> Result<Option<usize>> {
    let starts = (items.len() + 1).saturating_sub(needle.len());
    let matches = cl!(|position: usize| {
        let start = if backward { starts - 1 - position } else { position };
        let mut matched = 0;
        while matched < needle.len() && items[start + matched] == needle[matched] {
            matched += 1;
        }
        matched == needle.len()
    });
    index_of(
        items.queue().range(0..starts).filter(matches.infallible()),
        backward,
        items.len(),
        out,
    )
}

//! The reductions behind [`MinMax`](super::MinMax). Each gives its result, or writes it to `out`.
//!
//! `ties_are_identical` says that equal items have the same bits, so that any order of combining
//! them gives one result.

use super::tagged::{Tagging, with_tagging};
use crate::closure::{Body, Func, cl};
use crate::engine::reduce::{self, Laws};
use crate::{IndexedSequence, Sequence, SortKey};
use cl_core::{Element, Result, SliceMut};
use std::cmp::Ordering;

/// Closures capture it, so that both ends share a program.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Least,
    Greatest,
}

pub(super) fn one_by<T: Element>(
    items: impl Sequence<Item = T>,
    end: End,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    ties_are_identical: bool,
    out: Option<SliceMut<'_, T>>,
) -> Result<Option<T>> {
    fold(items, pick(end, compare), ties_are_identical, cl!(|item| item), out)
}

pub(super) fn one_by_key<T: Element, K: SortKey>(
    items: impl Sequence<Item = T>,
    end: End,
    key: Func<(T,), K, impl Body<(T,), K>>,
    out: Option<SliceMut<'_, T>>,
) -> Result<Option<T>> {
    let keyed = items.map(cl!(|item| (key(item), item)));
    fold(keyed, pick(end, by_first()), false, cl!(|(_, item)| item), out)
}

pub(super) fn both_by<T: Element>(
    items: impl Sequence<Item = T>,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
    ties_are_identical: bool,
    out: Option<SliceMut<'_, (T, T)>>,
) -> Result<Option<(T, T)>> {
    let spans = items.map(cl!(|item| (item, item)));
    fold(spans, widen(compare), ties_are_identical, cl!(|span| span), out)
}

pub(super) fn both_by_key<T: Element, K: SortKey>(
    items: impl Sequence<Item = T>,
    key: Func<(T,), K, impl Body<(T,), K>>,
    out: Option<SliceMut<'_, (T, T)>>,
) -> Result<Option<(T, T)>> {
    let spans = items.map(cl!(|item| {
        let keyed = (key(item), item);
        (keyed, keyed)
    }));
    fold(spans, widen(by_first()), false, cl!(|((_, least), (_, greatest))| (least, greatest)), out)
}

pub(super) fn index_of<T: SortKey>(
    items: impl IndexedSequence<Item = T>,
    end: End,
    out: Option<SliceMut<'_, usize>>,
) -> Result<Option<usize>> {
    with_tagging!(T, items.len(), end == End::Greatest, |tagging| {
        index_of_first(items, tagging, out)
    })
}

fn index_of_first<T: SortKey>(
    items: impl IndexedSequence<Item = T>,
    tagging: impl Tagging<T>,
    out: Option<SliceMut<'_, usize>>,
) -> Result<Option<usize>> {
    fold(items.enumerate().map(tagging.tag()), tagging.first(), true, tagging.index(), out)
}

pub(crate) fn pick<T: Element>(
    end: End,
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
) -> Func<(T, T), T, impl Body<(T, T), T>> {
    let greatest = end == End::Greatest;
    cl!(|a, b| if compare(a, b).is_gt() == greatest { a } else { b })
}

/// The least and the greatest item.
type Span<T> = (T, T);
type Two<T> = (T, T);

fn widen<T: Element>(
    compare: Func<(T, T), Ordering, impl Body<(T, T), Ordering>>,
) -> Func<Two<Span<T>>, Span<T>, impl Body<Two<Span<T>>, Span<T>>> {
    let (least, greatest) = (pick(End::Least, compare), pick(End::Greatest, compare));
    cl!(|a: Span<T>, b: Span<T>| (least(a.0, b.0), greatest(a.1, b.1)))
}

fn by_first<K: SortKey, T: Element>()
-> Func<Two<(K, T)>, Ordering, impl Body<Two<(K, T)>, Ordering>> {
    let compare = K::compare();
    cl!(|(a, _), (b, _)| compare(a, b))
}

fn fold<T: Element, R: Element>(
    items: impl Sequence<Item = T>,
    operator: Func<(T, T), T, impl Body<(T, T), T>>,
    commutative: bool,
    finish: Func<(T,), R, impl Body<(T,), R>>,
    out: Option<SliceMut<'_, R>>,
) -> Result<Option<R>> {
    reduce::run(&items, &operator, Laws { commutative, identity: None }, &finish, out)
}

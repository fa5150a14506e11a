//! Arrays and lists: their items, and views of them.

use super::call::{Call, Native};
use super::operators::{Applied, Mixed, Operands, Operator, op};
use crate::List;
use crate::closure::source::Slot;
use cl_core::{Element, Value};
use std::ops::RangeBounds;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, a buffer or a `List`",
    note = "a `for` loop also takes a range, with `rev` and `step_by`",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Items: Copy {
    type Item: Value;
    type Each: DoubleEndedIterator<Item = Self::Item> + ExactSizeIterator;
    const IS_ARRAY: bool = false;

    fn items(&self) -> &[Self::Item];
    fn items_mut(&mut self) -> &mut [Self::Item];
    fn each(self) -> Self::Each;
}

#[diagnostic::do_not_recommend]
impl<T: Value, const N: usize> Items for [T; N] {
    type Item = T;
    type Each = std::array::IntoIter<T, N>;
    const IS_ARRAY: bool = true;

    #[inline(always)]
    fn items(&self) -> &[T] {
        self
    }

    #[inline(always)]
    fn items_mut(&mut self) -> &mut [T] {
        self
    }

    #[inline(always)]
    fn each(self) -> Self::Each {
        self.into_iter()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Items for List<T> {
    type Item = T;
    type Each = <Self as IntoIterator>::IntoIter;

    fn items(&self) -> &[T] {
        self.on_the_host()
    }

    fn items_mut(&mut self) -> &mut [T] {
        self.on_the_host()
    }

    fn each(self) -> Self::Each {
        self.on_the_host()
    }
}

#[inline(always)]
pub fn each<I: Items>(items: I) -> I::Each {
    items.each()
}

#[inline(always)]
pub fn len<I: Items>(items: I) -> usize {
    items.items().len()
}

#[inline(always)]
pub fn is_empty<I: Items>(items: I) -> bool {
    items.items().is_empty()
}

#[inline(always)]
pub fn get<I: Items>(items: I, index: usize) -> Option<I::Item> {
    items.items().get(index).copied()
}

#[inline(always)]
pub fn first<I: Items>(items: I) -> Option<I::Item> {
    items.items().first().copied()
}

#[inline(always)]
pub fn last<I: Items>(items: I) -> Option<I::Item> {
    items.items().last().copied()
}

#[inline(always)]
pub fn position(index: usize) -> usize {
    index
}

#[diagnostic::on_unimplemented(
    message = "a device has no sub-slices of `{Self}`",
    note = "only a buffer or a `List` has them: for an array, loop over a range of indices"
)]
pub trait Sliced: Sized {}

#[diagnostic::do_not_recommend]
impl<T> Sliced for List<T> {}

pub fn view<L: Sliced>(list: L, _: impl RangeBounds<usize>) -> L {
    list
}

pub fn get_view<L: Sliced>(list: L, _: impl RangeBounds<usize>) -> Option<L> {
    Some(list)
}

/// An item that an assignment may reach, which must be one of an array.
pub fn at<A: Array>(array: &A) -> A::Item {
    array.items()[0]
}

#[diagnostic::on_unimplemented(
    message = "a device cannot assign to an item of `{Self}`",
    note = "it can assign to an item of an array, and to a buffer through `atomic()`"
)]
pub trait Array: Items {}

#[diagnostic::do_not_recommend]
impl<T: Value, const N: usize> Array for [T; N] {}

impl<I: Items> Operands<Native, op::Index, &I, usize> {
    #[inline(always)]
    #[track_caller]
    pub fn item(self) -> I::Item {
        self.0.0.items()[self.0.1]
    }
}

impl<'a, I: Items> Operands<Native, op::Index, &'a mut I, usize> {
    /// Where the argument at `POSITION` of a call is written back, if the call changes it.
    #[inline(always)]
    pub fn item_mut<const POSITION: u32, C: Call>(self, _: Slot<C>) -> &'a mut I::Item {
        const { refuse_change::<C>(!I::IS_ARRAY, POSITION) };
        &mut self.0.0.items_mut()[self.0.1]
    }
}

/// An `Index` from a `#[device] impl`.
#[diagnostic::on_unimplemented(
    message = "a device cannot index `{Self}` with a `{Index}`",
    label = "an index is a `usize`: write `as usize` after it",
    note = "for a type of yours, put `#[device]` on its `impl Index`"
)]
pub trait Indexed<Index>: Operator<op::Index, Index> + Copy {}

#[diagnostic::do_not_recommend]
impl<T: Operator<op::Index, Index> + Copy, Index> Indexed<Index> for T {}

impl<A, B: Copy> Mixed<Applied<op::Index, A, B>, op::Index, &A, B> {
    #[inline(always)]
    pub fn item(&self) -> A::Output
    where
        A: Indexed<B>,
    {
        A::apply(*self.0, self.1)
    }
}

impl<A: Indexed<B>, B> Mixed<Applied<op::Index, A, B>, op::Index, &mut A, B> {
    pub fn item_mut<const POSITION: u32, C: Call>(&self, _: Slot<C>) -> &'static mut A::Output {
        const { refuse_change::<C>(true, POSITION) };
        unreachable!("the call changes nothing")
    }
}

const fn refuse_change<C: Call>(is_read_only: bool, position: u32) {
    if is_read_only && let Some(definition) = C::DEFINITION {
        let is_changed = definition.changed >> position & 1 == 1;
        assert!(!is_changed, "this call changes an item that is not an array's: copy it first");
    }
}

/// What `&items[range]` becomes in the host's form of a function that takes a `List`.
pub trait Subslice<R> {
    type Part<'a>
    where
        Self: 'a;

    fn __cl_subslice(&self, range: R) -> Self::Part<'_>;
}

impl<T, R: std::slice::SliceIndex<[T], Output = [T]>> Subslice<R> for [T] {
    type Part<'a>
        = &'a [T]
    where
        T: 'a;

    #[inline]
    #[track_caller]
    fn __cl_subslice(&self, range: R) -> &[T] {
        &self[range]
    }
}

impl<T: Element, R: RangeBounds<usize>> Subslice<R> for List<T> {
    type Part<'a> = Self;

    fn __cl_subslice(&self, _: R) -> Self {
        self.on_the_host()
    }
}

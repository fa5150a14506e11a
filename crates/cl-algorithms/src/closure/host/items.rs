//! Arrays and lists: their items, and views of them.

use super::call::{Call, Native};
use super::keyed::{MapView, RowsView, SetView, ShapedView, on_the_host};
use super::operators::{Applied, Mixed, Operands, Operator, op};
use super::proof::any;
use crate::List;
use crate::closure::source::Slot;
use cl_core::{Element, Value};
use std::marker::PhantomData;
use std::ops::{Deref, RangeBounds};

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

macro_rules! on_a_device {
    ($($owner:ident<T: $bound:ident>),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: $bound> Items for $owner<T> {
            type Item = T;
            type Each = std::vec::IntoIter<T>;

            fn items(&self) -> &[T] {
                on_the_host()
            }

            fn items_mut(&mut self) -> &mut [T] {
                on_the_host()
            }

            fn each(self) -> Self::Each {
                on_the_host()
            }
        }
    )*};
}

on_a_device!(List<T: Element>, RowsView<T: Value>);

/// [`Items`], with the message for what has none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, a buffer or a `List`",
    label = "this has no items on a device",
    note = "a `for` loop also takes a range, with `rev` and `step_by`",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Row<T, Each>: Items<Item = T, Each = Each> {}

#[diagnostic::do_not_recommend]
impl<I: Items> Row<I::Item, I::Each> for I {}

#[inline(always)]
pub fn each<I: Row<T, Each>, T, Each>(items: I) -> Each {
    items.each()
}

/// What has a `len`. With a parameter, as in [`Row`], rustc does not suggest it as a bound.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, a buffer, a `List`, a map or a set",
    label = "this has no length on a device",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Counted<T>: Sized {
    fn count(self) -> usize {
        on_the_host()
    }
}

#[diagnostic::do_not_recommend]
impl<I: Items> Counted<I::Item> for I {
    #[inline(always)]
    fn count(self) -> usize {
        self.items().len()
    }
}

#[diagnostic::do_not_recommend]
impl<K, V> Counted<K> for MapView<K, V> {}
#[diagnostic::do_not_recommend]
impl<K> Counted<K> for SetView<K> {}
#[diagnostic::do_not_recommend]
impl<Place, T> Counted<T> for ShapedView<Place, T> {}

#[inline(always)]
pub fn len<I: Counted<T>, T>(items: I) -> usize {
    items.count()
}

#[inline(always)]
pub fn is_empty<I: Counted<T>, T>(items: I) -> bool {
    items.count() == 0
}

/// What has a `get`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array, a buffer, a `List`, a map or a set",
    label = "this has no `get` on a device",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Gets<Key, T>: Sized {
    fn found(self, _: Key) -> Option<T> {
        on_the_host()
    }
}

#[diagnostic::do_not_recommend]
impl<I: Items> Gets<usize, I::Item> for I {
    #[inline(always)]
    fn found(self, index: usize) -> Option<I::Item> {
        self.items().get(index).copied()
    }
}

#[diagnostic::do_not_recommend]
impl<K, V> Gets<K, V> for MapView<K, V> {}
#[diagnostic::do_not_recommend]
impl<K> Gets<K, K> for SetView<K> {}
#[diagnostic::do_not_recommend]
impl<Place, T> Gets<Place, T> for ShapedView<Place, T> {}

/// The argument of a `get`.
#[diagnostic::on_unimplemented(
    message = "this `get` takes a `{Key}`, not a `{Self}`",
    label = "write `as {Key}` after it, if that is a number"
)]
pub trait Asks<Key> {
    fn key(self) -> Key;
}

#[diagnostic::do_not_recommend]
impl<Key> Asks<Key> for Key {
    #[inline(always)]
    fn key(self) -> Key {
        self
    }
}

#[inline(always)]
pub fn get<I: Gets<Key, T>, T, Key, P: Asks<Key>>(items: I, key: P) -> Option<T> {
    items.found(key.key())
}

#[inline(always)]
pub fn first<I: Row<T, Each>, T: Copy, Each>(items: I) -> Option<T> {
    items.items().first().copied()
}

#[inline(always)]
pub fn last<I: Row<T, Each>, T: Copy, Each>(items: I) -> Option<T> {
    items.items().last().copied()
}

#[diagnostic::on_unimplemented(
    message = "an index is a `usize`, not a `{Self}`",
    label = "write `as usize` after it"
)]
pub trait Position: Copy {
    fn position(self) -> usize;
}

#[diagnostic::do_not_recommend]
impl Position for usize {
    #[inline(always)]
    fn position(self) -> usize {
        self
    }
}

/// Its `position` makes a `usize` of an index whose type is still open, and refuses any other type.
pub struct Index<P>(pub P);

impl Index<usize> {
    #[inline(always)]
    pub fn position(self) -> usize {
        self.0
    }
}

pub struct Mistyped<P>(PhantomData<P>);

impl<P> Deref for Index<P> {
    type Target = Mistyped<P>;

    fn deref(&self) -> &Mistyped<P> {
        &Mistyped(PhantomData)
    }
}

impl<P> Mistyped<P> {
    pub fn position(&self) -> usize
    where
        P: Position,
    {
        unreachable!("a `usize` does not get here")
    }
}

#[diagnostic::on_unimplemented(
    message = "a device has no sub-slices or searches of `{Self}`",
    label = "not a buffer or a `List`",
    note = "for an array, loop over a range of indices"
)]
pub trait Sliced<T> {}

#[diagnostic::do_not_recommend]
impl<T> Sliced<T> for List<T> {}

pub fn view<L: Sliced<T>, T>(list: L, _: impl RangeBounds<usize>) -> L {
    list
}

pub fn get_view<L: Sliced<T>, T>(list: L, _: impl RangeBounds<usize>) -> Option<L> {
    Some(list)
}

/// An item that an assignment may reach, which must be one of an array.
pub fn at<A: Array<T>, T>(_: &A) -> T {
    any()
}

#[diagnostic::on_unimplemented(
    message = "a device cannot assign to an item of `{Self}`",
    label = "not an array",
    note = "it can assign to an item of an array, and to a buffer through `atomic()`"
)]
pub trait Array<T> {}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Array<T> for [T; N] {}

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

/// A place of another type is refused here, and not taken for an index of the user's.
impl<Place, T, P> Operands<Native, op::Index, &ShapedView<Place, T>, P> {
    pub fn item(self) -> T
    where
        P: Locates<Place>,
    {
        on_the_host()
    }
}

impl<'a, Place, T> Operands<Native, op::Index, &'a mut ShapedView<Place, T>, Place> {
    pub fn item_mut<const POSITION: u32, C: Call>(self, _: Slot<C>) -> &'a mut T {
        const { refuse_change::<C>(true, POSITION) };
        on_the_host()
    }
}

#[diagnostic::on_unimplemented(
    message = "this view is indexed by a `{Place}`, not a `{Self}`",
    label = "write a `usize` for each axis, as in `m[[y, x]]`"
)]
pub trait Locates<Place> {}

#[diagnostic::do_not_recommend]
impl<Place> Locates<Place> for Place {}

/// An `Index` from a `#[device] impl`.
#[diagnostic::on_unimplemented(
    message = "a device cannot index `{Self}` by `{Index}`: an index is a `usize`",
    label = "write `as usize` after it",
    note = "for a type of yours, put `#[device]` on its `impl Index`"
)]
pub trait Indexed<Index, Item>: Operator<op::Index, Index, Output = Item> + Copy {}

#[diagnostic::do_not_recommend]
impl<T: Operator<op::Index, Index> + Copy, Index> Indexed<Index, T::Output> for T {}

impl<A, B: Copy> Mixed<Applied<op::Index, A, B>, op::Index, &A, B> {
    #[inline(always)]
    pub fn item<R>(&self) -> R
    where
        A: Indexed<B, R>,
    {
        A::apply(*self.0, self.1)
    }
}

impl<A: Operator<op::Index, B>, B> Mixed<Applied<op::Index, A, B>, op::Index, &mut A, B> {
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

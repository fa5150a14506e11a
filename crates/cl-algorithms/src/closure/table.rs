//! What a closure indexes or borrows: a buffer, which is a [`List`] inside it, or a copied value.

#![allow(missing_docs)]

use super::capture::{BoundedItems, Copied, capture_value};
use crate::{Bounded, List};
use cl_core::{Buffer, Element, Slice, SliceMut};

pub struct Whole;

/// What a closure can borrow for `'a`. `Kind` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "a device cannot read `{Self}`",
    note = "it can read an element, an array, a `Buffer`, a slice of one, a shaped view, `Lists`, a `KeyMap` or a `KeySet`; `queue.upload` makes a `Buffer`"
)]
pub trait Table<'a, Kind> {
    type Capture;
    fn capture(&'a self) -> Self::Capture;
}

#[inline(always)]
pub fn capture_indexed<'a, T: Table<'a, Kind> + ?Sized, Kind>(table: &'a T) -> T::Capture {
    table.capture()
}

#[diagnostic::do_not_recommend]
impl<T: Element> Table<'_, Whole> for T {
    type Capture = Copied<Self>;

    fn capture(&self) -> Copied<Self> {
        capture_value(self)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a, ()> for Buffer<T> {
    type Capture = Slice<'a, T>;

    fn capture(&'a self) -> Slice<'a, T> {
        self.as_slice()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a, ()> for SliceMut<'_, T> {
    type Capture = Slice<'a, T>;

    fn capture(&'a self) -> Slice<'a, T> {
        self.as_slice()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a, ()> for Bounded<T> {
    type Capture = BoundedItems<'a, T>;

    fn capture(&'a self) -> BoundedItems<'a, T> {
        let (items, length) = self.parts();
        BoundedItems(items, length)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Table<'_, ()> for Slice<'_, T> {
    type Capture = Self;

    fn capture(&self) -> Self {
        *self
    }
}

/// The capture outlives the variable that holds the reference, so a function can return it.
#[diagnostic::do_not_recommend]
impl<'a, T: Table<'a, Kind> + ?Sized, Kind> Table<'_, (Kind,)> for &'a T {
    type Capture = T::Capture;

    fn capture(&self) -> T::Capture {
        T::capture(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Table<'a, Kind> + ?Sized, Kind> Table<'a, (Kind,)> for &mut T {
    type Capture = T::Capture;

    fn capture(&'a self) -> T::Capture {
        T::capture(self)
    }
}

/// The capture of a [`Table`].
pub trait Viewed {
    type View;
    fn view(&self) -> &Self::View;
}

#[inline(always)]
pub fn viewed<C: Viewed>(capture: &C) -> &C::View {
    capture.view()
}

impl<T> Viewed for Copied<T> {
    type View = T;

    #[inline(always)]
    fn view(&self) -> &T {
        &self.0
    }
}

impl<T: Element> Viewed for Slice<'_, T> {
    type View = List<T>;

    fn view(&self) -> &List<T> {
        &List::STAND_IN
    }
}

impl<T: Element> Viewed for BoundedItems<'_, T> {
    type View = List<T>;

    fn view(&self) -> &List<T> {
        &List::STAND_IN
    }
}

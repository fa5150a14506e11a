//! What a closure takes from outside: values, buffers and other closures.

#![allow(missing_docs)]

use super::func::{Body, EffectBody, Func, HostBody, Parameters};
use super::translate::Captured;
use crate::Bounded;
use crate::codegen::{Binder, Generator, SliceNames};
use crate::sequence::DeviceLength;
use cl_core::{Buffer, Element, Slice, SliceMut};

/// One capture, or a list of them as nested pairs.
pub trait Captures: Copy {
    /// Whether the device needs atomics of 64 bits.
    const HAS_WIDE_ATOMICS: bool = false;

    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>);
    fn bind<'a>(&'a self, b: &mut Binder<'a>);
}

/// Captures through which a closure changes nothing.
#[diagnostic::on_unimplemented(
    message = "this closure uses atomics, so only `for_each` takes it",
    note = "other algorithms may run a closure more than once for an item"
)]
pub trait Pure {}

/// Captures that the host can read.
#[diagnostic::on_unimplemented(message = "the host cannot call a closure that captures a buffer")]
pub trait OnHost {}

impl Captures for () {
    fn declare(&self, _: &mut Generator, _: &mut Vec<Captured>) {}
    fn bind<'a>(&'a self, _: &mut Binder<'a>) {}
}
#[diagnostic::do_not_recommend]
impl Pure for () {}
#[diagnostic::do_not_recommend]
impl OnHost for () {}

impl<First: Captures, Rest: Captures> Captures for (First, Rest) {
    const HAS_WIDE_ATOMICS: bool = First::HAS_WIDE_ATOMICS || Rest::HAS_WIDE_ATOMICS;

    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        self.0.declare(g, list);
        self.1.declare(g, list);
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.0.bind(b);
        self.1.bind(b);
    }
}
#[diagnostic::do_not_recommend]
impl<First: Pure, Rest: Pure> Pure for (First, Rest) {}
#[diagnostic::do_not_recommend]
impl<First: OnHost, Rest: OnHost> OnHost for (First, Rest) {}

/// A value that is a kernel argument.
#[derive(Clone, Copy, Debug)]
pub struct Copied<T>(T);

#[inline(always)]
pub fn capture_value<T: Element>(value: &T) -> Copied<T> {
    Copied(*value)
}

impl<T> Copied<T> {
    #[inline(always)]
    pub fn get(self) -> T {
        self.0
    }
}

impl<T: Element> Captures for Copied<T> {
    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        list.push(Captured::Value(g.value_argument::<T>(), T::device_type()));
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        b.value(&self.0);
    }
}
#[diagnostic::do_not_recommend]
impl<T> Pure for Copied<T> {}
#[diagnostic::do_not_recommend]
impl<T> OnHost for Copied<T> {}

impl<T: Element> Captures for Slice<'_, T> {
    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        list.push(Captured::Slice(g.slice_argument::<T>(), T::device_type()));
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        b.slice(*self);
    }
}
#[diagnostic::do_not_recommend]
impl<T: Element> Pure for Slice<'_, T> {}

/// The elements of a [`Bounded`].
#[derive(Clone, Copy, Debug)]
pub struct BoundedItems<'a, T>(Slice<'a, T>, DeviceLength<'a>);

impl<T: Element> Captures for BoundedItems<'_, T> {
    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        let names =
            SliceNames { pointer: g.slice_argument::<T>().pointer, len: g.length_argument() };
        list.push(Captured::Slice(names, T::device_type()));
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        b.slice(self.0);
        b.length(self.1.bound, self.1.word);
    }
}
#[diagnostic::do_not_recommend]
impl<T: Element> Pure for BoundedItems<'_, T> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `cl!` closure, so a device cannot call it",
    note = "write the function as `let helper = cl!(|x: u32| ..);`"
)]
pub trait Helper {
    type Func;
    fn helper(&self) -> Self::Func;
}

#[diagnostic::do_not_recommend]
impl<Args, Ret, B: Copy> Helper for Func<Args, Ret, B> {
    type Func = Self;

    #[inline(always)]
    fn helper(&self) -> Self {
        *self
    }
}

#[diagnostic::do_not_recommend]
impl<H: Helper> Helper for &H {
    type Func = H::Func;

    #[inline(always)]
    fn helper(&self) -> H::Func {
        H::helper(self)
    }
}

#[inline(always)]
pub fn capture_helper<H: Helper>(helper: &H) -> H::Func {
    helper.helper()
}

impl<Args, Ret, B: EffectBody<Args, Ret>> Captures for Func<Args, Ret, B> {
    const HAS_WIDE_ATOMICS: bool = B::HAS_WIDE_ATOMICS;

    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        list.push(Captured::Helper(self.body.emit(g)));
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.body.bind(b);
    }
}
#[diagnostic::do_not_recommend]
impl<Args, Ret, B: Body<Args, Ret>> Pure for Func<Args, Ret, B> {}
#[diagnostic::do_not_recommend]
impl<Args: Parameters, Ret, B: HostBody<Args, Ret>> OnHost for Func<Args, Ret, B> {}

/// What a closure can index, when it is borrowed for `'a`.
#[diagnostic::on_unimplemented(
    message = "a device cannot index `{Self}`",
    note = "it can index an array, a `Buffer` or a slice of one; `queue.upload` makes a `Buffer`"
)]
pub trait Table<'a> {
    type Capture;
    fn capture(&'a self) -> Self::Capture;
}

#[inline(always)]
pub fn capture_indexed<'a, T: Table<'a> + ?Sized>(table: &'a T) -> T::Capture {
    table.capture()
}

#[diagnostic::do_not_recommend]
impl<T: Element, const N: usize> Table<'_> for [T; N] {
    type Capture = Copied<Self>;

    fn capture(&self) -> Copied<Self> {
        Copied(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a> for Buffer<T> {
    type Capture = Slice<'a, T>;

    fn capture(&'a self) -> Slice<'a, T> {
        self.as_slice()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a> for SliceMut<'_, T> {
    type Capture = Slice<'a, T>;

    fn capture(&'a self) -> Slice<'a, T> {
        self.as_slice()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a> for Bounded<T> {
    type Capture = BoundedItems<'a, T>;

    fn capture(&'a self) -> BoundedItems<'a, T> {
        let (items, length) = self.parts();
        BoundedItems(items, length)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Table<'_> for Slice<'_, T> {
    type Capture = Self;

    fn capture(&self) -> Self {
        *self
    }
}

/// The capture outlives the variable that holds the reference, so a function can return it.
#[diagnostic::do_not_recommend]
impl<'a, T: Table<'a> + ?Sized> Table<'_> for &'a T {
    type Capture = T::Capture;

    fn capture(&self) -> T::Capture {
        T::capture(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Table<'a> + ?Sized> Table<'a> for &mut T {
    type Capture = T::Capture;

    fn capture(&'a self) -> T::Capture {
        T::capture(self)
    }
}

/// An array or a captured buffer, inside a closure.
#[diagnostic::on_unimplemented(message = "`cl!` cannot index `{Self}`")]
pub trait Items {
    type Item;
    /// What it is to the user.
    type Written;
    fn item(&self, index: usize) -> Self::Item;
    fn count(&self) -> usize;
}

impl<T: Copy, const N: usize> Items for [T; N] {
    type Item = T;
    type Written = Self;

    #[inline]
    fn item(&self, index: usize) -> T {
        self[index]
    }

    fn count(&self) -> usize {
        N
    }
}

impl<T: Copy, const N: usize> Items for Copied<[T; N]> {
    type Item = T;
    type Written = [T; N];

    #[inline]
    fn item(&self, index: usize) -> T {
        self.0[index]
    }

    fn count(&self) -> usize {
        N
    }
}

impl<T: Element> Items for Slice<'_, T> {
    type Item = T;
    type Written = Self;

    fn item(&self, _: usize) -> T {
        unreachable!("a closure that captures a buffer is not a `HostBody`")
    }

    fn count(&self) -> usize {
        self.len()
    }
}

impl<'a, T: Element> Items for BoundedItems<'a, T> {
    type Item = T;
    type Written = Slice<'a, T>;

    fn item(&self, index: usize) -> T {
        self.0.item(index)
    }

    fn count(&self) -> usize {
        unreachable!("a closure that captures a buffer is not a `HostBody`")
    }
}

#[inline(always)]
pub fn at<I: Items>(items: &I, index: usize) -> I::Item {
    items.item(index)
}

#[inline(always)]
pub fn len<I: Items>(items: &I) -> usize {
    items.count()
}

#[inline(always)]
pub fn is_empty<I: Items>(items: &I) -> bool {
    items.count() == 0
}

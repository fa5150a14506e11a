//! What a closure takes from outside: values, buffers and other closures.

#![allow(missing_docs)]

use super::func::{Body, EffectBody, Func, HostBody, Parameters};
use super::translate::Captured;
use crate::codegen::{Binder, Generator, SliceNames};
use crate::sequence::DeviceLength;
use cl_core::{Element, Slice};

/// One capture, or several as a tree of pairs.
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
pub struct Copied<T>(pub(super) T);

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

/// What gives the device nothing: a value that a panic prints, or the twin of a `#[device]` function.
#[derive(Clone, Copy, Debug)]
pub struct HostOnly<T>(pub T);

#[inline(always)]
pub fn capture_printed<T: Copy>(value: &T) -> HostOnly<T> {
    HostOnly(*value)
}

impl<T: Copy> Captures for HostOnly<T> {
    fn declare(&self, _: &mut Generator, list: &mut Vec<Captured>) {
        list.push(Captured::Nothing);
    }

    fn bind<'a>(&'a self, _: &mut Binder<'a>) {}
}
#[diagnostic::do_not_recommend]
impl<T> Pure for HostOnly<T> {}
#[diagnostic::do_not_recommend]
impl<T> OnHost for HostOnly<T> {}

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
pub struct BoundedItems<'a, T>(pub(super) Slice<'a, T>, pub(super) DeviceLength<'a>);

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

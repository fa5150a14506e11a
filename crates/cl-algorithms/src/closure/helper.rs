//! What a closure calls by a bare name: a captured closure, or a `#[device]` function.
//!
//! A macro cannot tell which, so it hands over both the value of that name and its twin, if any.

#![allow(missing_docs)]

use super::capture::HostOnly;
use super::definition::Function;
use super::func::{Func, Invoke};
use super::host::call::{Native, Own};
use super::source::Slot;

/// `C` is the slot of the first call. `Kind` only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "a device cannot call `{Self}`",
    label = "neither a `#[device]` function nor a `cl!` closure",
    note = "put `#[device]` on a function and call it by its name, or make a closure with `cl!`"
)]
pub trait Helper<T, C, Kind> {
    type Capture;
    const MAY_BE_A_VARIABLE: bool = true;

    fn capture(&self, twin: T) -> Self::Capture;
}

#[diagnostic::do_not_recommend]
impl<Args, Ret, B: Copy, T> Helper<T, Native, ()> for Func<Args, Ret, B> {
    type Capture = Self;

    #[inline(always)]
    fn capture(&self, _: T) -> Self {
        *self
    }
}

#[diagnostic::do_not_recommend]
impl<H: Helper<T, Native, Kind>, T, Kind> Helper<T, Native, (Kind,)> for &H {
    type Capture = H::Capture;

    #[inline(always)]
    fn capture(&self, twin: T) -> H::Capture {
        H::capture(self, twin)
    }
}

#[diagnostic::do_not_recommend]
impl<F, T, Item, RealArgs, RealRet, Args, Ret>
    Helper<T, Own<T, 0, Item, (RealArgs, RealRet), Args, Ret>, HostOnly<T>> for F
where
    F: Invoke<RealArgs, RealRet> + Copy,
    T: Function<0, Item, (RealArgs, RealRet), Args, Ret>,
{
    type Capture = HostOnly<T>;
    const MAY_BE_A_VARIABLE: bool = false;

    #[inline(always)]
    #[track_caller]
    fn capture(&self, twin: T) -> HostOnly<T> {
        Slot::<Own<T, 0, Item, (RealArgs, RealRet), Args, Ret>>::NEW.named(*self);
        HostOnly(twin)
    }
}

/// `value` borrows the name, so that it has a size if that is a variable.
#[inline(always)]
#[track_caller]
pub fn capture_helper<'a, H: Helper<T, C, Kind> + 'a, T, C, Kind, V: FnOnce() -> &'a H>(
    value: V,
    twin: T,
    _: Slot<C>,
) -> H::Capture {
    const {
        assert!(
            H::MAY_BE_A_VARIABLE || size_of::<V>() == 0,
            "a variable hides the `#[device]` function of this name: rename one of them"
        );
    }
    value().capture(twin)
}

/// The capture of a [`Helper`], at a call with the slot `C`.
pub trait Called<'a, C> {
    /// Has `invoke`.
    type Callee;
    fn callee(&'a self) -> Self::Callee;
}

impl<'a, Args: 'a, Ret: 'a, B: 'a> Called<'a, Native> for Func<Args, Ret, B> {
    type Callee = &'a Self;

    #[inline(always)]
    fn callee(&'a self) -> &'a Self {
        self
    }
}

impl<T, Item, Real, Args, Ret> Called<'_, Own<T, 0, Item, Real, Args, Ret>> for HostOnly<T> {
    type Callee = Slot<Own<T, 0, Item, Real, Args, Ret>>;

    #[inline(always)]
    fn callee(&self) -> Self::Callee {
        Slot::NEW
    }
}

#[inline(always)]
pub fn callee<'a, H: Called<'a, C>, C>(capture: &'a H, _: Slot<C>) -> H::Callee {
    capture.callee()
}

//! Searching lists, and the methods of text and of its bytes.

use super::items::{Asks, Sliced};
use super::keyed::{Map, MapView, Set, SetView, on_the_host};
use crate::{Equatable, Integer, List};
use cl_core::Element;

pub type Bytes = List<u8>;

/// A byte string in a closure's source.
#[derive(Clone, Copy, Debug)]
pub struct Literal;

/// What a list of `T` can be searched for.
#[diagnostic::on_unimplemented(
    message = "a list of `{T}` cannot be searched for a `{Self}`",
    note = "it can for one item, an array or a list of them, and if they are bytes for `b\"..\"`",
    note = "the items need `==` on a device"
)]
pub trait Pattern<T> {}

#[diagnostic::do_not_recommend]
impl<T: Element + Equatable> Pattern<T> for T {}
#[diagnostic::do_not_recommend]
impl<T: Element + Equatable, const N: usize> Pattern<T> for [T; N] {}
#[diagnostic::do_not_recommend]
impl<T: Element + Equatable> Pattern<T> for List<T> {}
#[diagnostic::do_not_recommend]
impl Pattern<u8> for Literal {}

#[diagnostic::do_not_recommend]
impl<T, P: Pattern<T>> Set<P> for List<T> {}

#[diagnostic::do_not_recommend]
impl Set<Literal> for SetView<Bytes> {}

#[diagnostic::do_not_recommend]
impl<V> Map<Literal> for MapView<Bytes, V> {}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl Asks<Bytes> for Literal {
    fn key(self) -> Bytes {
        on_the_host()
    }
}

macro_rules! searches {
    ($($($name:ident)* -> $result:ty;)*) => {$($(
        pub fn $name<L: Sliced<T>, T, P: Pattern<T>>(_: L, _: P) -> $result {
            on_the_host()
        }
    )*)*};
}

searches! {
    starts_with ends_with -> bool;
    strip_prefix strip_suffix -> Option<L>;
    find rfind -> Option<usize>;
}

macro_rules! of_bytes {
    ($($($name:ident)*: $receiver:ty => $result:ty;)*) => {$($(
        #[inline]
        pub fn $name(receiver: $receiver) -> $result {
            receiver.$name()
        }
    )*)*};
}

of_bytes! {
    is_ascii is_ascii_alphabetic is_ascii_alphanumeric is_ascii_control is_ascii_digit
    is_ascii_graphic is_ascii_hexdigit is_ascii_lowercase is_ascii_punctuation is_ascii_uppercase
    is_ascii_whitespace: u8 => bool;
    to_ascii_lowercase to_ascii_uppercase: u8 => u8;
    trim_ascii trim_ascii_start trim_ascii_end: Bytes => Bytes;
}

pub fn parse<N: Integer>(_: Bytes) -> Option<N> {
    on_the_host()
}

/// The side of a comparison that is not the byte string.
pub fn compared(_: Bytes) -> bool {
    on_the_host()
}

/// A pattern in the host's form of a `#[device]` function. `Kind` only keeps the implementations apart.
pub trait Sought<T, Kind> {
    fn items(&self) -> &[T];
}

impl<T: Element> Sought<T, ()> for T {
    fn items(&self) -> &[T] {
        std::slice::from_ref(self)
    }
}

impl<T, const N: usize> Sought<T, u8> for [T; N] {
    fn items(&self) -> &[T] {
        self
    }
}

impl<T> Sought<T, u8> for [T] {
    fn items(&self) -> &[T] {
        self
    }
}

impl<T> Sought<T, u8> for List<T> {
    fn items(&self) -> &[T] {
        on_the_host()
    }
}

impl<T, Kind, S: Sought<T, Kind> + ?Sized> Sought<T, (Kind,)> for &S {
    fn items(&self) -> &[T] {
        S::items(self)
    }
}

/// What the host's form of a `#[device]` function needs beyond the methods of a slice.
pub trait OfSlice<T: PartialEq> {
    fn __cl_items(&self) -> &[T];

    fn find<Kind>(&self, pattern: impl Sought<T, Kind>) -> Option<usize> {
        let (items, pattern) = (self.__cl_items(), pattern.items());
        (0..=items.len()).find(|&at| items[at..].starts_with(pattern))
    }

    fn rfind<Kind>(&self, pattern: impl Sought<T, Kind>) -> Option<usize> {
        let (items, pattern) = (self.__cl_items(), pattern.items());
        (0..=items.len()).rfind(|&at| items[at..].starts_with(pattern))
    }

    fn parse<N: Integer + std::str::FromStr>(&self) -> Option<N>
    where
        [T]: AsRef<[u8]>,
    {
        str::from_utf8(self.__cl_items().as_ref()).ok()?.parse().ok()
    }
}

impl<T: PartialEq> OfSlice<T> for [T] {
    fn __cl_items(&self) -> &[T] {
        self
    }
}

impl<T: PartialEq> OfSlice<T> for List<T> {
    fn __cl_items(&self) -> &[T] {
        on_the_host()
    }
}

macro_rules! stand_ins {
    ($($($name:ident)*: $parameters:tt -> $result:ty;)*) => {
        /// The methods of a slice, for a function that takes a `List`.
        pub trait OfList<T>: Sized {
            $($(stand_ins!($name $parameters $result);)*)*
        }
    };
    ($name:ident () $result:ty) => {
        fn $name(&self) -> $result {
            on_the_host()
        }
    };
    ($name:ident (pattern) $result:ty) => {
        fn $name<Kind>(&self, _: impl Sought<T, Kind>) -> $result {
            on_the_host()
        }
    };
}

stand_ins! {
    starts_with ends_with contains: (pattern) -> bool;
    strip_prefix strip_suffix: (pattern) -> Option<Self>;
    trim_ascii trim_ascii_start trim_ascii_end: () -> Self;
}

impl<T> OfList<T> for List<T> {}

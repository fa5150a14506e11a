//! The types and the `#[device]` functions that the closures use.

use cl_algorithms::{Element, Number, device};
use std::ops::{Add, Index, Mul, SubAssign};

#[derive(Clone, Copy, Debug, Element)]
pub(crate) struct Pair<A, B>(pub(crate) A, pub(crate) B);

#[derive(Clone, Copy, Debug, Element)]
pub(crate) struct Record<A, B> {
    pub(crate) left: A,
    pub(crate) right: B,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element)]
#[repr(i16)]
pub(crate) enum Mode {
    High = 300,
    Low = -7,
    Off = 0,
}

#[device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element)]
#[repr(u8)]
pub(crate) enum Choice<A, B> {
    Empty,
    One(A),
    Two { left: A, right: B },
}

#[device]
pub(crate) fn replace<T: Copy>(place: &mut T, value: T) -> T {
    let old = *place;
    *place = value;
    old
}

#[device]
pub(crate) fn middle<T: Copy>(items: &[T]) -> Option<T> {
    items.get(items.len() / 2).copied()
}

#[device]
impl<T: Copy> Pair<T, T> {
    pub(crate) fn twice(value: T) -> Self {
        Self(value, value)
    }

    pub(crate) fn reverse(self) -> Self {
        Self(self.1, self.0)
    }

    pub(crate) fn side(&self, mode: &Mode) -> T {
        self[(*mode > Mode::Low) as u8]
    }
}

#[device]
impl<T> Index<u8> for Pair<T, T> {
    type Output = T;

    fn index(&self, side: u8) -> &T {
        if side == 0 { &self.0 } else { &self.1 }
    }
}

#[device]
impl<T: Number> Add for Pair<T, T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.1, self.1 + other.0)
    }
}

#[device]
impl<T: Number> Mul<T> for Pair<T, T> {
    type Output = Self;

    fn mul(self, by: T) -> Self {
        Self(self.0 * by, self.1)
    }
}

#[device]
impl<T: Number> SubAssign<T> for Pair<T, T> {
    fn sub_assign(&mut self, by: T) {
        self.1 -= by;
    }
}

//! Operators on the user's own types, and on the OpenCL vectors.

use super::language::agree;
use super::on_device;
use crate::support::{many_tiles, queue};
use cl_algorithms::prelude::*;
use cl_algorithms::vector::{Char3, Float4, Int2, Ushort16};
use cl_algorithms::{Error, Fault, device};
use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Div, Index, Mul, Neg, Not, Shl};

#[derive(Clone, Copy, Debug, Element)]
struct V(f32, f32);

#[device]
impl Add for V {
    type Output = V;

    fn add(self, V(x, y): V) -> V {
        V(self.0 + x, self.1 + y)
    }
}

#[device]
impl AddAssign<f32> for V {
    fn add_assign(&mut self, by: f32) {
        self.1 += by;
    }
}

#[device]
impl Mul for V {
    type Output = f32;

    fn mul(self, other: V) -> f32 {
        self.0 * other.0 + self.1 * other.1
    }
}

#[device]
impl Mul<f32> for V {
    type Output = V;

    fn mul(self, by: f32) -> V {
        V(self.0 * by, self.1 * by)
    }
}

#[device]
impl std::ops::Mul<V> for f32 {
    type Output = V;

    fn mul(self, v: V) -> V {
        v * self + V(0.0, 1.0)
    }
}

#[device]
impl Neg for V {
    type Output = Self;

    fn neg(self) -> Self {
        V(-self.1, self.0)
    }
}

#[device]
impl Not for V {
    type Output = bool;

    fn not(self) -> bool {
        self.0 == 0.0
    }
}

#[device]
impl Shl<u8> for V {
    type Output = u32;

    fn shl(self, by: u8) -> u32 {
        (self.0 as u32) << by
    }
}

#[device]
impl Index<u8> for V {
    type Output = f32;

    fn index(&self, axis: u8) -> &f32 {
        match axis {
            0 => &self.0,
            1 => &self.1,
            _ => panic!("no such axis"),
        }
    }
}

/// Only the first part counts.
#[device]
impl PartialEq for V {
    fn eq(&self, other: &V) -> bool {
        self.0 == other.0
    }
}

#[device]
impl PartialOrd for V {
    fn partial_cmp(&self, other: &V) -> Option<Ordering> {
        other.0.partial_cmp(&self.0)
    }
}

#[device]
impl From<f32> for V {
    fn from(x: f32) -> V {
        V(x, x)
    }
}

#[device]
impl From<V> for [f32; 2] {
    fn from(v: V) -> Self {
        [v[0], v[1]]
    }
}

#[test]
fn operators_mean_the_users_own_impls() {
    let (inputs, home) = ((0..many_tiles()).map(|i| (i % 7) as f32), V(3.0, -1.0));
    agree!(inputs, |x: f32| {
        let mut all = [V::from(x), x.into()];
        all[x as usize % 2] += 2.0;
        let v = 2.0 * all[0] + -all[1] * 0.5 + x * home;
        let order =
            [v == home, all[0] != home, home < all[0], home <= all[0], home > v, all[1] >= home];
        (<[f32; 2]>::from(v), v * home + home[(x > 2.0) as u8].abs(), !all[0], all[1] << 2, order)
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Element)]
struct Cents(i64);

/// A debt counts as much as a credit, and of two such the `max` is the second.
#[device]
impl Ord for Cents {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.abs().cmp(&other.0.abs())
    }
}

#[device]
impl PartialOrd for Cents {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[test]
fn an_order_gives_its_extremes() {
    agree!(-4..5i64, |x: i64| {
        let (a, b) = (Cents(x), Cents(2));
        (a.max(b), a.min(b), a.cmp(&b) as i8, a <= b)
    });
}

#[device]
impl Add for Cents {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

#[device]
impl Div for Cents {
    type Output = i64;

    fn div(self, other: Self) -> i64 {
        self.0 / other.0
    }
}

#[test]
fn an_operator_needs_no_types_on_its_operands() {
    let (queue, len) = (queue(), many_tiles() as i64);
    let (add, cents) = (cl!(|a, b| a + b), queue.range(0..len).map(cl!(|x| Cents(x))));
    assert_eq!(cents.reduce(add).unwrap(), Some(Cents(len * (len - 1) / 2)));
    let outcome = cents.map(cl!(|x| Cents(1) / x)).sum();
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))), "{outcome:?}");
}

#[test]
fn vectors_work_lane_by_lane() {
    agree!(1..30i8, |x: i8| {
        let (bytes, mut floats) = (Char3([x, -x, 3]), Float4([x as f32, 0.5, -2.0, 8.0]));
        floats *= 2.0;
        floats -= 1.0 - floats * floats;
        let shorts = (Ushort16([x as u16; 16]) << 3 | !Ushort16([0xff00; 16])) % 7;
        (-floats + 1.5, 100 / bytes + (bytes >> Char3([0, 1, 2])), shorts, -bytes == bytes * -1)
    });
    // They wrap and fault as their lanes do.
    let f = cl!(|v: Int2| -(v + i32::MAX));
    assert_eq!(
        (f(Int2([1, 0])), on_device(&[Int2([1, 0])], f)[0]),
        (Int2([i32::MIN, -i32::MAX]), Int2([i32::MIN, -i32::MAX]))
    );
    let outcome = queue().range(0..3).map(cl!(|x| Int2([4, 4]) / Int2([1, x]))).collect();
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))), "{outcome:?}");
}

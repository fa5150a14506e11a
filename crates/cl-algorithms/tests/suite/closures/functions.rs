//! `#[device]` functions and methods, against the same ones on the host.

#![allow(clippy::complexity, clippy::style, reason = "the roundabout forms are what is tested")]

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../../examples/ray_tracer.rs"]
mod ray_tracer;

use super::language::agree;
use super::on_device;
use crate::support::{many_tiles, queue, scale};
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, device, wait_count};
use std::ops::{Add, Mul};

fn inputs() -> impl Iterator<Item = u32> {
    (0..many_tiles() as u32).map(|i| i % 29)
}

mod far {
    use cl_algorithms::{device, prelude::*};

    const BASE: u32 = 10;
    static DIGITS: [u32; 4] = [3, 1, 4, 1];

    #[device]
    pub(crate) fn digit_sum(mut x: u32) -> u32 {
        let mut sum = 0;
        while x > 0 {
            sum += last_digit(x);
            x /= BASE;
        }
        sum
    }

    #[device]
    const fn last_digit(x: u32) -> u32 {
        x % BASE
    }

    #[device]
    pub(crate) fn max(a: u32, b: u32) -> u32 {
        const WEIGHT: u32 = 100;
        use std::cmp::Ordering::Less;
        if a.cmp(&b) == Less { WEIGHT * DIGITS[a as usize % 4] } else { b }
    }

    #[device]
    pub(crate) fn clamp(x: u32, top: u32) -> u32 {
        x % top
    }

    #[device]
    pub(crate) fn lerp<T: Number>(a: T, b: T, t: T) -> T {
        a + (b - a) * t
    }
}

#[test]
fn functions_are_found_by_any_path() {
    use far::digit_sum as renamed;

    #[device]
    fn double(double: u32) -> u32 {
        2 * double
    }

    agree!(inputs(), |x: u32| {
        let by_path = self::far::digit_sum(x * 77) + far::max(x, 9) + far::clamp(x, 5);
        (double(x), renamed(x * 1234), by_path, double(double(x)))
    });

    // A closure hides the function, as any variable does.
    let double = cl!(|x: u32| x + 2);
    assert_eq!(on_device(&[5], cl!(|x| double(x))), [7]);
}

#[test]
#[should_panic(expected = "hides the `#[device]` function of its name")]
fn a_plain_function_is_never_taken_for_the_one_that_it_hides() {
    #[device]
    fn step(x: u32) -> u32 {
        x + 1
    }
    assert_eq!(step(1), 2);
    {
        fn step(x: u32) -> u32 {
            x + 2
        }
        let _ = cl!(|x| step(x));
    }
}

#[device]
fn power<const N: u32>(x: u64) -> u64 {
    x.pow(N)
}

#[device]
fn total<T, const N: usize>(items: [T; N]) -> T
where
    T: Copy + Add<Output = T>,
{
    let mut sum = items[0];
    for &item in items.iter().rev().step_by(1) {
        sum = sum + item;
    }
    sum
}

#[device]
fn larger<T: Copy + PartialOrd>(a: T, b: T, scale: impl Integer + Mul) -> (T, u32) {
    let _ = scale;
    (if a < b { b } else { a }, 1)
}

/// Outside a `#[device]` function, Rust gives a generic number none of these methods.
#[device]
fn spread<F: Float, I: Integer>(x: F, n: I) -> (F, I, bool) {
    let root = (x * x).sqrt().max(F::ONE).clamp(F::ZERO, F::cast_from(20));
    (root.floor(), n.abs().pow(2).min(n.rotate_left(1)), x.total_cmp(&root).is_lt())
}

#[test]
fn each_call_of_a_generic_function_has_its_own_types() {
    use far::lerp;
    agree!(inputs(), |x: u32| {
        let mixed = (lerp(1.0, 3.0, x as f32), lerp(2, 7, x), far::lerp::<i16>(4, -4, x as i16));
        let sums = (total([x, 2, 3]), total([Point { x: x as f32, y: 1.0 }; 2]).x);
        (
            mixed,
            sums,
            power::<3>(x.into()),
            larger((x, 1u8), (7, 2), 3u8),
            spread(x as f32 - 9.5, 7 - x as i16),
        )
    });
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Point<T = f32> {
    x: T,
    y: T,
}

#[device]
impl<T: Number> Add for Point<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Self::Output { x: self.x + other.x, y: self.y + other.y }
    }
}

#[device]
impl<T: Number> Point<T> {
    const ORIGIN: Self = Self { x: T::ZERO, y: T::ZERO };

    fn new(x: T, y: T) -> Self {
        Self { x, y } + Self::ORIGIN
    }

    fn dot(&self, other: &Self) -> T {
        self.x * other.x + self.y * other.y
    }

    fn cast<U: Number>(self) -> Point<U> {
        Point::new(U::cast_from(self.x), U::cast_from(self.y))
    }

    fn larger_part<'a>(&'a self) -> &'a T {
        if self.x > self.y { &self.x } else { &self.y }
    }
}

/// These have the names of built-in methods, and other signatures.
#[device]
impl Point {
    fn len(&self) -> f32 {
        self.dot(self)
    }

    fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y) }
    }

    fn clamp(self, top: f32) -> Self {
        Self::new(self.x.clamp(0.0, top), self.y.min(top))
    }

    fn reverse(self) -> Self {
        Self::new(self.y, self.x)
    }

    fn from_bits(bits: u32) -> Self {
        Self::new((bits & 3) as f32, (bits >> 2) as f32)
    }

    fn map(self, by: f32) -> f32 {
        self.x * by
    }

    #[cfg(false)]
    fn absent(self) {}
}

trait Area {
    fn area(&self) -> f32;
}

#[device]
impl Area for Point {
    fn area(&self) -> f32 {
        self.x * self.y
    }
}

#[device]
impl Area for u32 {
    fn area(&self) -> f32 {
        (*self * self) as f32
    }
}

trait Shift<By> {
    fn shift(self, by: By) -> Self;
}

#[device]
impl Shift<f32> for Point {
    fn shift(self, by: f32) -> Self {
        Self::new(self.x + by, self.y)
    }
}

#[device]
impl Shift<[u32; 2]> for Point {
    fn shift(self, both: [u32; 2]) -> Self {
        let [a, b] = &both;
        Self::new(self.x, *a.min(b) as f32)
    }
}

#[test]
fn methods_are_found_by_their_receiver() {
    let home = Point { x: 3.0, y: 9.0 };
    agree!(inputs(), |x: u32| {
        let p = Point::new(x as f32, 7.0);
        let own = (p.len(), home.len(), p.max(home), Point::max(home, p.reverse()), p.clamp(5.0));
        let generic = (p.cast::<i32>().dot(&Point::new(2, -1)), p.dot(&home));
        let traits = (p.area(), x.area(), <Point as Area>::area(&home), p.shift(2.0).shift([x, 4]));
        (own, generic, traits, Point::from_bits(x).map(2.0), x.max(3))
    });
    let f = cl!(|p: Point| p.larger_part());
    assert_eq!(on_device(&[home], f), [9.0]);
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Counter {
    state: u32,
    seen: [u32; 3],
}

#[device]
impl Counter {
    fn next(&mut self) -> u32 {
        self.state = self.state * 5 % 97 + 1;
        if self.state % 7 == 0 {
            return 0;
        }
        bump(&mut self.seen[self.state as usize % 3], 2);
        self.state
    }

    fn skip(&mut self, count: u32) {
        for _ in 0..count {
            self.next();
        }
        if self.slot() == 2 {
            *self = Self { state: 1, ..self.clone() };
        }
    }

    fn slot(&self) -> usize {
        self.state as usize % 3
    }
}

#[device]
fn bump(x: &mut u32, by: u32) {
    *x += by;
}

#[device]
fn exchange<T: Copy>(a: &mut T, b: &mut T) {
    (*a, *b) = (*b, *a);
}

#[test]
fn a_mutable_reference_changes_the_callers_variable() {
    agree!(inputs(), |x: u32| {
        let mut all = [Counter { state: x, seen: [0; 3] }; 2];
        let (mut one, mut i) = (all[0], 0);
        one.skip(one.state % 4);
        let drawn = one.next() + 3 * one.next() + { one }.next();
        all[{
            i += 1;
            i
        }]
        .skip(2);
        exchange(&mut all[0], &mut one);
        bump(&mut one.state, one.seen[0]);
        let seen = one.seen[one.slot()] + all[all[1].slot() % 2].next();
        let class = match one {
            _ if one.slot() == 1 => 1,
            _ => Some(2).map_or(0, |by| by * one.next()),
        };
        (all, one, drawn, seen, class, i)
    });
}

#[test]
fn a_fault_in_a_function_names_its_line() {
    const LINE: u32 = line!() + 3;
    #[device]
    fn ratio(a: u32, b: u32) -> u32 {
        a / b
    }
    let queue = queue();
    let outcome = queue.range(0..many_tiles() as u32).map(cl!(|x| 1 + ratio(9, x ^ 77))).sum();
    assert!(matches!(outcome, Err(Error::Fault(Fault::DivisionByZero))), "{outcome:?}");
    assert_eq!(queue.last_fault().unwrap().line(), LINE);

    // As in place, a check that cannot fail costs no wait.
    let (table, mut out) = ([5, 6, 7], queue.zeroed(4).unwrap());
    let f = cl!(|x| ratio(x, 2) + table[ratio(x % 9, 3) as usize]);
    let before = wait_count();
    queue.range(0..4).map(f).collect_into(&mut out).unwrap();
    assert_eq!(wait_count(), before);
    assert_eq!(out.to_vec().unwrap(), [5, 5, 6, 7]);
}

#[test]
fn the_ray_tracer_draws_what_the_host_does() {
    let (folder, width) = (tempfile::tempdir().unwrap(), [8, 96, 480][scale() as usize]);
    let picture = folder.path().join("rays.png");
    ray_tracer::run(&queue(), width, 2, &picture).unwrap();
    assert!(std::fs::read(picture).unwrap().starts_with(b"\x89PNG"));
}

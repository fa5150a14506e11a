//! The macros add no warning to a crate, and no `unsafe` that it has to allow.

#![forbid(unsafe_code, unused, unused_qualifications, unused_results, trivial_casts)]
#![deny(warnings, missing_docs)]
#![no_implicit_prelude]

use ::cl_algorithms::{Element, SortKey, cl, device};

#[device]
#[derive(Clone, Copy, PartialEq, Element, SortKey)]
struct Point {
    x: u32,
    y: u32,
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Step {
    Stay,
    By(u32),
}

#[device]
impl Point {
    fn walk(&mut self, step: &Step) {
        if let Step::By(length) = *step {
            self.x = larger(self.x, length);
        }
    }

    fn rest(&mut self) {}
}

#[device]
impl ::core::ops::Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self { x: self.y, y: self.x }
    }
}

#[device]
fn larger<T: ::cl_algorithms::Number>(a: T, b: T) -> T {
    if a < b { b } else { a }
}

#[device]
fn max(steps: [Step; 2]) -> u32 {
    let mut point = Point { x: 0, y: 0 };
    for step in steps {
        point.walk(&step);
        point.rest();
    }
    (-point).y
}

fn main() {
    let twice = cl!(|x| max([Step::Stay, Step::By(x)]) * 2);
    ::std::assert_eq!(cl!(|x| twice(x).min(9))(3), 6);

    let (t, slot0, capture0, place) = (1, 2, [3], 4);
    let f = cl!(|mut p: Point| {
        p.x += (t + slot0) * (capture0[0] + place);
        let Point { x, y } = p;
        match (x > y || y == 0) && x != 1 {
            true => ({ x } - 1) as u64,
            false => 0,
        }
    });
    ::std::assert_eq!(f(Point { x: 1, y: 2 }), 21);
}

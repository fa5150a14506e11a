//! The macros add no warning to a crate, and no `unsafe` that it has to allow.

#![forbid(unsafe_code, unused, unused_qualifications, unused_results, trivial_casts)]
#![deny(warnings, missing_docs)]
#![no_implicit_prelude]

use ::cl_algorithms::{Element, cl};

#[derive(Clone, Copy, Element)]
struct Point {
    x: u32,
    y: u32,
}

fn main() {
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

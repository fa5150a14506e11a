#![allow(unused)]

use cl_algorithms::{device, prelude::*};

#[device]
fn direct(n: u32) -> u32 {
    if n == 0 { 1 } else { n * direct(n - 1) }
}

#[device]
fn even(n: u32) -> bool {
    n == 0 || odd(n - 1)
}

#[device]
fn odd(n: u32) -> bool {
    n != 0 && even(n - 1)
}

#[derive(Clone, Copy, Element)]
struct Point(f32, f32);

impl Point {
    fn new(x: f32) -> Self { Self(x, x) }
    fn norm(self) -> f32 { self.0 }
    fn abs(self) -> f32 { self.0 }
}

impl std::ops::Add for Point {
    type Output = Self;
    fn add(self, _: Self) -> Self { self }
}

#[device]
impl Point {
    fn again(self) -> f32 { self.again() }
    fn scale(self, by: f32) -> f32 { self.0 * by }
    fn reverse(&mut self) {}
    fn flip(&mut self) {}
}

mod plain {
    pub fn half(x: u32) -> u32 { x / 2 }
}

fn not_marked() {
    let _ = cl!(|p: Point| p.norm());
    let _ = cl!(|p: Point| p.abs());
    let _ = cl!(|x: f32| Point::new(x));
    let _ = cl!(|p: Point| p + p);
    let _ = cl!(|x: u32| plain::half(x));
    let _ = cl!(|p: Point| p.scale(2u8));
    let _ = cl!(|p: Point| p.flip());
    let _ = cl!(|p: Point| p.scael(2.0));
}

#[device]
fn calls_a_plain_one(x: u32) -> u32 {
    plain::half(x)
}

#[device]
fn sorts(items: &mut [u32]) {}

#[device]
fn iterates(items: &[u32]) -> u32 {
    items.iter().sum()
}

#[device]
fn takes_text(name: String) {}

#[device]
fn lends(x: &mut u32) {
    let mut y = x;
}

#[device]
impl std::ops::Neg for &Point {
    type Output = f32;
    fn neg(self) -> f32 { self.0 }
}

#[device]
trait Shape {}

fn main() {}

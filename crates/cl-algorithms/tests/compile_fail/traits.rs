#![allow(unused)]

use cl_algorithms::prelude::*;

fn where_std_has_no_method() {
    trait Mine {
        fn abs(self) -> u32;
        fn signum(&self) -> u32;
    }
    impl Mine for u32 {
        fn abs(self) -> u32 { 7 }
        fn signum(&self) -> u32 { 7 }
    }
    let _ = cl!(|x: u32| x.abs());
    let _ = cl!(|x: u32| x.signum());
    let _ = cl!(|x: u32| u32::abs(x));
}

fn ahead_of_the_method_of_std() {
    trait Mine: Sized {
        fn is_some(self) -> bool { false }
        fn len(&self) -> usize { 7 }
    }
    impl Mine for Option<u32> {}
    impl Mine for [u32; 2] {}
    let table = [1u32, 2];
    let _ = cl!(|x: u32| Some(x).is_some());
    let _ = cl!(|| table.len());
}

trait Pick: Sized {
    fn max(self, _: Self) -> Self { self }
    fn sqrt(self) -> Self { self }
}

impl Pick for u32 {}

fn in_a_bound<T: Float + Pick>() {
    let _ = cl!(|x: T| x.max(x));
    let _ = cl!(|x: T| x.sqrt());
}

fn by_its_path() {
    let _ = cl!(|x: u32| <u32 as Pick>::max(x, 3));
}

#[derive(Clone, Copy, Element)]
struct Wrapper<T> { inner: T }

impl<T> std::ops::Deref for Wrapper<T> {
    type Target = T;
    fn deref(&self) -> &T { &self.inner }
}

impl<T> std::ops::DerefMut for Wrapper<T> {
    fn deref_mut(&mut self) -> &mut T { &mut self.inner }
}

fn field_through_deref() {
    let _ = cl!(|w: Wrapper<(u32, u32)>| w.0);
}

fn item_through_deref() {
    let _ = cl!(|mut w: Wrapper<[u32; 2]>| w[0] = 1);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Element)]
struct Count(u32);

#[cl_algorithms::device]
impl Count {
    fn total(&self) -> u32 { self.0 }
    fn max(&self, other: Self) -> Self { other }
}

fn ahead_of_a_method_that_borrows() {
    trait Total: Sized {
        fn total(self) -> u32 { 7 }
    }
    impl Total for Count {}
    let _ = cl!(|count: Count| count.total());
}

trait Area {
    fn area(self) -> u32;
}

impl Count {
    fn area(self) -> u32 { 7 }
}

#[cl_algorithms::device]
impl Area for Count {
    fn area(self) -> u32 { self.0 }
}

fn main() {}

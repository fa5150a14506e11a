#![allow(unused)]

use cl_algorithms::prelude::*;
use cl_algorithms::{Bounded, Result};

// These keep the types of closures out of the messages.
fn is_odd() -> Func<(u32,), bool, impl Body<(u32,), bool>> {
    cl!(|x: u32| x % 2 == 1)
}

fn one_less() -> Func<(u32,), Option<u32>, impl Body<(u32,), Option<u32>>> {
    cl!(|x: u32| x.checked_sub(1))
}

fn adaptors_after_a_filter(values: &Buffer<u32>) -> Result<u32> {
    let odd = values.iter().filter(is_odd());
    odd.enumerate().map(cl!(|(i, x)| i as u32 * x)).sum()?;
    odd.zip(values).count()?;
    odd.take(3).sum()
}

fn through_other_adaptors(values: &Buffer<u32>) {
    let less = values.iter().filter_map(one_less());
    less.map(is_odd()).rev();
    values.iter().chain(less).skip(1);
    values.iter().gather(less).len();
    values.lower_bound_each(less).step_by(2);
}

fn algorithms(values: &Buffer<u32>) -> Result<Vec<u32>> {
    let distinct = values.iter().dedup();
    distinct.argsort()?;
    distinct.partition(cl!(|x| x > 1))?;
    distinct.inclusive_scan(cl!(|a, b| a.max(b)))?.to_vec()
}

fn of_a_bounded(values: &Bounded<u32>) {
    values.iter().enumerate();
}

fn as_a_bound(values: &Buffer<u32>) {
    let odd = values.iter().filter(is_odd());
    odd.argmax();
    values.iter().zip(odd);
}

fn not_borrowed(values: &Buffer<u32>, other: Buffer<u32>) {
    values.iter().zip(other);
}

fn main() {}

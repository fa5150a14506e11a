#![allow(nonstandard_style, unused)]

use cl_algorithms::prelude::*;

fn lower_case_constant() {
    const limit: u32 = 3;
    let _ = cl!(|x: u32| match x { limit => 1, _ => 0 });
}

fn module_named_cmp() {
    mod cmp {
        pub fn max(a: u32, b: u32) -> u32 { a + b }
    }
    let _ = cl!(|x: u32| cmp::max(x, 3));
}

fn module_named_as_a_type() {
    mod u32 {
        pub fn pow(a: u32, b: u32) -> u32 { a + b }
        pub fn min(a: u32, b: u32) -> u32 { a + b }
        pub fn from(a: u8) -> u32 { 0 }
    }
    let _ = cl!(|x: u32| u32::pow(x, 3));
    let _ = cl!(|x: u32| u32::min(x, 3));
    let _ = cl!(|x: u8| u32::from(x));
}

fn function_named_some() {
    fn Some(_: u32) -> Option<u32> { None }
    let _ = cl!(|x: u32| Some(x));
}

fn variant_in_braces() {
    let _ = cl!(|x: u32| matches!((x, x.checked_add(1)), (_, None { .. })));
}

fn own_macros() {
    macro_rules! matches { ($($any:tt)*) => { true } }
    macro_rules! assert { ($($any:tt)*) => { () } }
    macro_rules! unreachable { () => { 7 } }
    let _ = cl!(|x: u32| matches!(x, 1));
    let _ = cl!(|x: u32| assert!(x > 1));
    let _ = cl!(|x: u32| if x > 1 { x } else { unreachable!() });
}

fn main() {}

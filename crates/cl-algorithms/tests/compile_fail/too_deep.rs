use cl_algorithms::{device, prelude::*};

/// `x ^ 1 ^ 1 ..`, with twice as many operators for each token in the brackets.
macro_rules! chain {
    ([] $($tail:tt)*) => { cl!(|x: u32| x $($tail)*) };
    ([$first:tt $($rest:tt)*] $($tail:tt)*) => { chain!([$($rest)*] $($tail)* $($tail)*) };
}

#[device]
fn wide(_: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8) {}

fn main() {
    let _ = chain!([0 1 2 3 4 5 6 7 8 9] ^ 1);
}

use cl_algorithms::prelude::*;

#[derive(Clone, Copy, Element)]
enum Colour {
    Red,
}

#[derive(Clone, Copy, Element)]
union Bits {
    integer: u32,
    float: f32,
}

#[derive(Clone, Copy, Element)]
struct Empty;

#[derive(Clone, Copy, Element)]
#[repr(C, packed(2))]
struct Packed(u8, u32);

#[derive(Clone, Copy, Element)]
struct Optional {
    value: Option<u32>,
}

fn main() {}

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

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum WithoutZero {
    One = 1,
    Two,
}

#[derive(Clone, Copy, Element, SortKey)]
#[repr(u8)]
enum WithFlag {
    Off,
    On(u8, [(u8, bool); 2]),
}

#[derive(Clone, Copy, Element, SortKey)]
struct Unordered(u8, cl_algorithms::vector::Float2);

#[derive(Clone, Copy, PartialEq, Element)]
#[cl_algorithms::device]
struct Below(u8);

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum GenericWithoutZero<T> {
    One(T) = 1,
}

fn main() {}

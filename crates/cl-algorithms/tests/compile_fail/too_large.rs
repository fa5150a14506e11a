use cl_algorithms::prelude::*;

fn main() {
    let _ = cl!(|i: usize| [0u32; 1025][i]);
}

use cl_algorithms::prelude::*;

fn main() {
    let _ = cl!(|x: u8| x + 300);
}

use cl_algorithms::prelude::*;
use cl_algorithms::{List, Lists};

fn patterns() {
    let _ = cl!(|row: List<u32>| row.starts_with(b"ab"));
    let _ = cl!(|row: List<u8>| row.find(7u32));
    let _ = cl!(|row: List<u8>| row.starts_with("ab"));
    let _ = cl!(|row: List<u8>| row.parse::<f32>());
    let _ = cl!(|k: usize| b"ab"[k]);
}

fn keys(names: Lists<u8>) {
    let _ = names.iter().enumerate().counts();
    let _ = cl!(|k: usize| {
        let all = &names;
        all[k].len()
    });
}

fn main() {}

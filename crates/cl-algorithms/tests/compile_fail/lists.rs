use cl_algorithms::prelude::*;

fn indices(table: Buffer<u32>) {
    let _ = cl!(|i: u32| table[i]);
    let _ = cl!(|i: u32| table.get(i));
    let _ = cl!(|i: u32| table[i..].len());
    let _ = cl!(|a: [u8; 4], i: i32| a[i]);
    let _ = cl!(|mut a: [u8; 4], i: u8| a[i] = 1);
}

fn views(table: Buffer<u32>) {
    let _ = cl!(|a: [u8; 4]| a[1..].len());
    let _ = cl!(|i: usize| {
        let mut list = &table[i..];
        list[0] = 1;
    });
    let _ = cl!(|| (table, 1));
}

fn generic<T: Element>() {
    let _ = cl!(|x: T| x + x);
    let _ = cl!(|x: T| x.sqrt());
    let _ = cl!(|x: T| x.count_ones());
    let _ = cl!(|x: T| x < x);
    let _ = cl!(|x: T| x.max(x));
    let _ = cl!(|x: T| x.unsigned_abs());
    let _ = cl!(|x: T, k: f32| -x * k);
    let _ = cl!(|x: T| x.is_power_of_two());
    let _ = cl!(|x: T| x[0]);
    let _ = cl!(|x: T| x.len());
    let _ = cl!(|x: T| x.norm());
    let _ = cl!(|x: T| f32::cast_from(x));
    let _ = cl!(|x: T| x.to_f32());
    let _ = cl!(|x: T| x.partial_cmp(&x));
}

fn main() {}

use cl_algorithms::prelude::*;

#[derive(Clone, Copy, PartialEq, Element)]
struct Meters(f32);

fn plain(x: u32) -> u32 {
    x
}

fn mixed_widths() {
    let _ = cl!(|x: u32, y: u64| x + y);
}

fn plain_function() {
    let _ = cl!(|x: u32| plain(x));
}

fn host_memory(table: Vec<u32>) {
    let _ = cl!(|i| table[i]);
}

fn struct_comparison() {
    let _ = cl!(|a: Meters, b| a == b);
}

fn float_method() {
    let _ = cl!(|x: u32| x.sqrt());
}

fn buffer_on_the_host(table: Buffer<u32>) {
    fn on_host(_: Func<(usize,), u32, impl HostBody<(usize,), u32>>) {}
    on_host(cl!(|i| table[i]));
}

fn main() {}

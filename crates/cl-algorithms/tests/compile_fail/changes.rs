#![allow(unused)]

use cl_algorithms::{device, prelude::*};

#[derive(Clone, Copy, Element)]
struct Counter(u32);

#[device]
impl Counter {
    fn step(&mut self) { self.0 += 1 }
}

#[device]
fn double(x: u32) -> u32 { 2 * x }

fn main() {
    let queue = Queue::best().unwrap();
    let (counters, double) = (queue.zeroed::<Counter>(1).unwrap(), |x: u32| x);
    let _ = counters.iter().for_each(cl!(|_| {
        let mut list = &counters[..];
        list[0].step();
    }));
    let _ = cl!(|x| double(x));
}

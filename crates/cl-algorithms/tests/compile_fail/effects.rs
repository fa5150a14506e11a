use cl_algorithms::prelude::*;

fn outside_for_each(v: Buffer<usize>, mut counts: Buffer<u32>) {
    let counts = counts.atomic();
    let take_ticket = cl!(|i| counts.fetch_add(i, 1));
    let _ = v.iter().map(cl!(|i| take_ticket(i) + 1));
}

fn main() {}

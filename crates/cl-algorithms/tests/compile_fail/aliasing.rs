use cl_algorithms::Result;
use cl_algorithms::prelude::*;

fn reads_what_it_writes(queue: Queue, mut v: Buffer<usize>) -> Result<usize> {
    queue.range(0..4usize).map(cl!(|i| v[3 - i])).collect_into(&mut v)
}

fn outlives_its_buffer(v: Buffer<usize>, table: Buffer<u32>) -> Result<Buffer<u32>> {
    let lookup = cl!(|i| table[i]);
    drop(table);
    v.iter().map(lookup).collect()
}

fn iterates_over_its_counters(mut v: Buffer<usize>) -> Result<()> {
    let counters = v.atomic();
    v.iter().for_each(cl!(|i| {
        counters.fetch_add(i, 1);
    }))
}

fn main() {}

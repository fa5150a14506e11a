use cl_algorithms::Result;
use cl_algorithms::prelude::*;

fn changes_what_it_uploads(mut buffer: Buffer<u32>, mut host: Vec<u32>) -> Result<()> {
    std::mem::forget(buffer.write_async(host)?);
    host[0] = 1;
    Ok(())
}

fn keeps_a_mapping(buffer: &Buffer<u32>) -> Result<&[u32]> {
    buffer.with_mapped(.., |host| host)
}

fn writes_from_two_threads(mut buffer: Buffer<u32>) {
    std::thread::scope(|scope| {
        scope.spawn(|| buffer.write(&[1]));
        scope.spawn(|| buffer.to_vec());
    });
}

fn main() {}

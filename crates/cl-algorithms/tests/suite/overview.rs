//! The whole of a first program, as a user writes it.

use cl_algorithms::prelude::*;

#[test]
fn a_first_program_runs() -> Result<(), cl_algorithms::Error> {
    let queue = Queue::best()?;
    let mut v: Buffer<u32> = queue.upload(&[5, 2, 8, 2])?;

    v.sort()?;
    let limit = 5;
    let i: usize = v.partition_point(cl!(|x| x < limit))?;

    let total: u64 = v.iter().filter(cl!(|x| x % 2 == 0)).map(cl!(|x| x as u64)).sum()?;

    let sums: Buffer<u32> = v.iter().inclusive_scan(cl!(|a, b| a + b))?;
    let starts: Buffer<u32> = v.iter().exclusive_scan(0, cl!(|a, b| a + b))?;
    let big: Buffer<u32> = v.iter().filter(cl!(|x| x > 2)).collect()?;
    let max: Option<u32> = v.iter().reduce(cl!(|a, b| a.max(b)))?;
    let picked: Buffer<u32> = queue.range(0..2usize).map(cl!(|i| sums[2 * i])).collect()?;

    let mut rows: Buffer<usize> = queue.range(0..v.len()).collect()?;
    v.sort_pairs(&mut rows)?;
    v.slice_mut(1..3).sort_descending()?;
    let host: Vec<u32> = v.to_vec()?;

    assert_eq!((i, total, max), (2, 12, Some(8)));
    assert_eq!(sums.to_vec()?, [2, 4, 9, 17]);
    assert_eq!(starts.to_vec()?, [0, 2, 4, 9]);
    assert_eq!(big.to_vec()?, [5, 8]);
    assert_eq!(picked.to_vec()?, [2, 9]);
    assert_eq!(rows.to_vec()?, [0, 1, 2, 3]);
    assert_eq!(host, [2, 5, 2, 8]);
    Ok(())
}

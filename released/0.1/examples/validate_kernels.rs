//! Builds every engine's kernels for each strategy and sub-group back end that the device has.
//! `cargo xtask validate-kernels` runs it with warnings as errors.

use cl_algorithms::Result;
use cl_algorithms::prelude::*;

fn main() -> Result<()> {
    let queue = Queue::best()?;
    for &strategy in Strategy::ALL {
        queue.set_strategy(strategy)?;
        for &backend in Backend::ALL {
            let applies = strategy != Strategy::Cpu || backend == Backend::Emulated;
            if applies && queue.set_sub_groups(backend).is_ok() {
                use_every_engine(&queue)?;
                println!("{}: {strategy} over {backend} builds", queue.device());
            }
        }
    }
    Ok(())
}

fn use_every_engine(queue: &Queue) -> Result<()> {
    let mut keys = queue.range(0..3u16).rev().collect()?;
    let mut values = keys.iter().exclusive_scan(1, cl!(|a, b| a * b))?;
    keys.sort_pairs(&mut values)?;
    queue.upload(&[2.0f64, 1.0])?.sort()?;
    keys.binary_search(1)?.ok();
    keys.iter().histogram_even(2, 0..3)?;
    queue.range(0..1000u32).top_k(1)?;
    keys.iter().zip(values.iter()).filter_map(cl!(|(a, b)| a.checked_sub(b))).collect()?;
    keys.iter().filter(cl!(|x| x > 0)).reduce(cl!(|a, _| a))?;
    keys.iter().run_lengths()?;
    keys.sort_by(cl!(|a, b| a.cmp(&b)))?;
    keys.iter().merge(keys.iter()).collect()?;
    keys.iter().includes(keys.iter())?;
    keys.iter().flat_map(cl!(|_| 2), cl!(|x, _| x))?;
    let offsets = queue.upload(&[0u32, 3])?;
    keys.sort_segments(&offsets)?;
    keys.iter().reduce_segments(&offsets, 0, cl!(|a, b| a + b))?;
    keys.iter().inclusive_scan_segments(&offsets, cl!(|a, b| a + b))?;
    keys.iter().is_sorted()?;
    keys.partition_in_place(cl!(|x| x > 0))?;
    queue.range(0..3u8).zip(keys.iter()).scatter(&mut values)?;
    Ok(())
}

//! A sort of uniform `u32`, in place.

use anyhow::Result;
use cl_algorithms::prelude::*;
use rayon::prelude::*;

use crate::column;
use crate::ladder::Times;
use crate::timing::{median, timed};

pub(crate) fn measure(queue: &Queue, len: usize) -> Result<Times> {
    let input = column(len, |bits| bits as u32)?;
    let mut keys = input.clone();
    let mut answer = input.clone();
    answer.par_sort();

    // Each run starts at another key, or the host's branch predictor would learn a short input.
    let mut round = 0;
    let mut refill = |keys: &mut [u32]| {
        round = (round + 61) % len;
        let (front, back) = input.split_at(round);
        keys[..back.len()].copy_from_slice(back);
        keys[back.len()..].copy_from_slice(front);
    };

    let mut buffer = queue.upload(&input)?;
    let on_device = median("on the device", || {
        refill(&mut keys);
        buffer.write(&keys)?;
        queue.finish()?;
        let (time, ()) = timed(|| buffer.sort().and_then(|()| queue.finish()))?;
        buffer.read(&mut keys)?;
        Ok((time, keys == answer))
    })?;
    drop(buffer);

    let mut in_host_memory = |way, sort: &dyn Fn(&mut [u32]) -> cl_core::Result<()>| {
        median(way, || {
            refill(&mut keys);
            let (time, ()) = timed(|| sort(&mut keys))?;
            Ok((time, keys == answer))
        })
    };
    Ok(Times {
        on_device,
        with_transfers: in_host_memory("with the transfers", &|keys| {
            let mut buffer = queue.upload(keys)?;
            buffer.sort()?;
            buffer.read(keys)
        })?,
        one_core: in_host_memory("on one core", &|keys| {
            keys.sort_unstable();
            Ok(())
        })?,
        all_cores: in_host_memory("on all cores", &|keys| {
            keys.par_sort_unstable();
            Ok(())
        })?,
    })
}

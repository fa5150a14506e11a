//! The wrapping sum of uniform `u32`.

use std::hint::black_box;

use anyhow::Result;
use cl_algorithms::prelude::*;
use rayon::prelude::*;

use crate::column;
use crate::ladder::Times;
use crate::timing::median_giving;

pub(crate) fn measure(queue: &Queue, len: usize) -> Result<Times> {
    let values = column(len, |bits| bits as u32)?;
    let answer = values.iter().map(|&value| u64::from(value)).sum::<u64>() as u32;
    let buffer = queue.upload(&values)?;
    Ok(Times {
        one_core: median_giving("on one core", &answer, || Ok(sum(black_box(&values))))?,
        all_cores: median_giving("on all cores", &answer, || {
            let share = len.div_ceil(rayon::current_num_threads());
            Ok(values.par_chunks(share).map(sum).reduce(|| 0, u32::wrapping_add))
        })?,
        on_device: median_giving("on the device", &answer, || buffer.iter().sum())?,
        with_transfers: median_giving("with the transfers", &answer, || {
            queue.upload(&values)?.iter().sum()
        })?,
    })
}

fn sum(values: &[u32]) -> u32 {
    values.iter().copied().fold(0, u32::wrapping_add)
}

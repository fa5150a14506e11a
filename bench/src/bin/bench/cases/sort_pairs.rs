//! A stable sort of uniform keys, each with its original index as its value.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, download_checksum};
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) const CASE: Case = Case { name: "sort-pairs", element_bytes: 8, answer, clkit, rayon };

fn pairs(input: &Input) -> impl ParallelIterator<Item = (u32, u32)> {
    input.random().par_iter().copied().zip(input.ascending().par_iter().copied())
}

fn answer(input: &Input) -> Checksum {
    // The values ascend, so breaking ties by them gives the stable order.
    let mut packed: Vec<u64> =
        pairs(input).map(|(key, value)| u64::from(key) << 32 | u64::from(value)).collect();
    packed.par_sort_unstable();
    Checksum::of_pairs(
        Checksum::of_each(&packed, |pair| pair >> 32),
        Checksum::of_each(&packed, |pair| pair & 0xffff_ffff),
    )
}

fn clkit<'a>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let (unsorted, indices) = (queue.upload(input.random())?, queue.upload(input.ascending())?);
    let columns = (queue.zeroed::<u32>(input.len)?, queue.zeroed::<u32>(input.len)?);
    Steps::new(columns, |(keys, values)| {
        keys.sort_pairs(values)?;
        Ok(queue.finish()?)
    })
    .restore(move |(keys, values)| {
        keys.copy_from(&unsorted)?;
        values.copy_from(&indices)?;
        Ok(queue.finish()?)
    })
    .check(|(keys, values)| {
        Ok(Checksum::of_pairs(download_checksum(keys)?, download_checksum(values)?))
    })
}

fn rayon(input: &Input) -> Prepared<'_> {
    Steps::new(Vec::new(), |rows: &mut Vec<(u32, u32)>| {
        rows.par_sort_by_key(|row| row.0);
        Ok(())
    })
    .restore(|rows| {
        rows.clear();
        rows.par_extend(pairs(input));
        Ok(())
    })
    .check(|rows| {
        Ok(Checksum::of_pairs(
            Checksum::of_each(rows, |row| row.0.into()),
            Checksum::of_each(rows, |row| row.1.into()),
        ))
    })
}

//! Wrapping sums of `u32` by sparse `u32` keys, with the keys ascending.

use anyhow::Result;
use cl_algorithms::prelude::*;
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::column;
use crate::ladder::Times;
use crate::timing::{median, median_giving, timed};

const GROUPS: u32 = 1024;

/// Keys are multiples of this, so that no array can stand in for a hash table.
const KEY_STEP: u32 = u32::MAX / GROUPS;

/// The keys, and their totals.
type Groups = (Vec<u32>, Vec<u32>);

pub(crate) fn measure(queue: &Queue, len: usize) -> Result<Times> {
    let keys = column(len, |bits| (bits >> 32) as u32 % GROUPS * KEY_STEP)?;
    let values = column(len, |bits| bits as u32)?;
    let answer = answer(&keys, &values);
    let (device_keys, device_values) = (queue.upload(&keys)?, queue.upload(&values)?);
    Ok(Times {
        one_core: median_giving("on one core", &answer, || Ok(ascending(totals(&keys, &values))))?,
        all_cores: median_giving("on all cores", &answer, || {
            let share = len.div_ceil(rayon::current_num_threads());
            let shares = keys.par_chunks(share).zip(values.par_chunks(share));
            let maps = shares.map(|(keys, values)| totals(keys, values));
            Ok(ascending(maps.reduce_with(add).unwrap_or_default()))
        })?,
        on_device: median("on the device", || {
            let (time, (keys, totals)) = timed(|| {
                let groups = on_device(&device_keys, &device_values)?;
                queue.finish().map(|()| groups)
            })?;
            Ok((time, (keys.to_vec()?, totals.to_vec()?) == answer))
        })?,
        with_transfers: median_giving("with the transfers", &answer, || {
            let (keys, totals) = on_device(&queue.upload(&keys)?, &queue.upload(&values)?)?;
            Ok((keys.to_vec()?, totals.to_vec()?))
        })?,
    })
}

fn on_device(
    keys: &Buffer<u32>,
    values: &Buffer<u32>,
) -> cl_core::Result<(Buffer<u32>, Buffer<u32>)> {
    keys.iter().zip(values).group_reduce(cl!(|a, b| a + b))
}

/// With no hash table, since it knows how the keys were made.
fn answer(keys: &[u32], values: &[u32]) -> Groups {
    let mut totals = [None; GROUPS as usize];
    for (key, &value) in keys.iter().zip(values) {
        let total = &mut totals[(key / KEY_STEP) as usize];
        *total = Some(value.wrapping_add(total.unwrap_or(0)));
    }
    (0..GROUPS).zip(totals).filter_map(|(group, total)| Some((group * KEY_STEP, total?))).unzip()
}

fn totals(keys: &[u32], values: &[u32]) -> HashMap<u32, u32> {
    add(HashMap::new(), keys.iter().copied().zip(values.iter().copied()))
}

fn add(
    mut totals: HashMap<u32, u32>,
    rows: impl IntoIterator<Item = (u32, u32)>,
) -> HashMap<u32, u32> {
    for (key, value) in rows {
        let total = totals.entry(key).or_default();
        *total = total.wrapping_add(value);
    }
    totals
}

fn ascending(totals: HashMap<u32, u32>) -> Groups {
    let mut groups = Vec::from_iter(totals);
    groups.sort_unstable_by_key(|group| group.0);
    groups.into_iter().unzip()
}

//! Maps from `u32` to `u32`: building them, and summing the values that keys find in them.

use cl_algorithms::KeyMap;
use cl_algorithms::prelude::*;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::{CHUNK, Case, result_of};
use crate::data::{Checksum, Input, random_key};
use crate::grouping::{Label, Narrow, Sides, Spread, fold_groups};
use crate::trial::{Prepared, Steps};

/// Looks up every key in a map of 2^`BITS`, which with `TIMES_BUILD` is built in each run.
pub(super) const fn probe<const BITS: u32, const TIMES_BUILD: bool>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let sides = Sides::new::<BITS>(input.len, 0);
            let found = sides.matches().map(|(_, row)| random_key(row as u64));
            Checksum::of(&[found.reduce(|| 0, u32::wrapping_add)])
        },
        clkit: |queue, input| {
            probe_on_device(queue, &Sides::new::<BITS>(input.len, 0), TIMES_BUILD)
        },
        rayon: Some(|input| probe_on_host(&Sides::new::<BITS>(input.len, 0), TIMES_BUILD)),
    }
}

/// Builds a map from every row. Of equal keys the last wins.
pub(super) const fn build<S: Spread>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 8,
        answer: |input| {
            let rows = S::rows(input.len);
            let groups = S::groups(rows);
            let last = fold_groups(&groups, rows.bits, |_, row| row as u32);
            let entries = last.map(|(group, row)| (Narrow::key(group), random_key(row.into())));
            Checksum::of_entries(&entries.collect::<Vec<_>>())
        },
        clkit: |queue, input| {
            let (keys, values) = (queue.upload(&keys::<S>(input))?, queue.upload(input.random())?);
            result_of(
                queue,
                move || keys.iter().zip(&values).collect_map(),
                |map| Ok(Checksum::of_entries(&map.iter().collect()?.to_vec()?)),
            )
        },
        rayon: Some(|input| {
            let (keys, rows) = (keys::<S>(input), S::rows(input.len));
            Steps::new(HashMap::new(), move |map| {
                *map = on_host(&keys, input.random(), rows.len.min(1 << rows.bits));
                Ok(())
            })
            .check(|map| Ok(Checksum::of_entries(&Vec::from_iter(map.clone()))))
        }),
    }
}

fn keys<S: Spread>(input: &Input) -> Vec<u32> {
    S::keys::<Narrow>(S::rows(input.len))
}

fn values(len: usize) -> Vec<u32> {
    (0..len as u64).map(random_key).collect()
}

fn on_host(keys: &[u32], values: &[u32], capacity: usize) -> HashMap<u32, u32> {
    let mut map = HashMap::with_capacity(capacity);
    keys.iter().zip(values).for_each(|(&key, &value)| _ = map.insert(key, value));
    map
}

fn probe_on_device<'a>(queue: &'a Queue, sides: &Sides, times_build: bool) -> Prepared<'a> {
    let (keys, asked) = (queue.upload(&sides.built())?, queue.upload(&sides.asked())?);
    let values = queue.upload(&values(keys.len()))?;
    let build = move || keys.iter().zip(&values).collect_map();
    let sum = move |map: &KeyMap<u32, u32>| asked.iter().filter_map(cl!(|key| map.get(&key))).sum();
    let built = (!times_build).then(&build).transpose()?;
    let work = move || built.as_ref().map_or_else(|| sum(&build()?), &sum);
    result_of(queue, work, |&total| Ok(Checksum::of(&[total])))
}

fn probe_on_host<'a>(sides: &Sides, times_build: bool) -> Prepared<'a> {
    let (keys, asked) = (sides.built(), sides.asked());
    let values = values(keys.len());
    let build = move || on_host(&keys, &values, keys.len());
    let sum = move |map: &HashMap<u32, u32>| {
        let of_chunk = |keys: &[u32]| {
            keys.iter().filter_map(|key| map.get(key).copied()).fold(0, u32::wrapping_add)
        };
        asked.par_chunks(CHUNK).map(of_chunk).reduce(|| 0, u32::wrapping_add)
    };
    let built = (!times_build).then(&build);
    Steps::new(0, move |total| {
        *total = built.as_ref().map_or_else(|| sum(&build()), &sum);
        Ok(())
    })
    .check(|&total| Ok(Checksum::of(&[total])))
}

//! A stable sort of keys, each with its original index as its value, and an argsort.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, download_checksum, download_indices, sort};
use crate::data::{Checksum, Input};
use crate::keys::{Key, Shape};
use crate::trial::{Prepared, Steps};

type Summary<K> = fn(&[(K, u32)]) -> Checksum;

pub(super) const fn of<S: Shape>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: size_of::<S::Key>() + 4,
        answer: |input| checksum(&sorted_rows::<S>(input)),
        clkit: clkit::<S>,
        rayon: Some(|input| rayon::<S>(input, checksum)),
    }
}

pub(super) const fn argsort<S: Shape>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: size_of::<S::Key>(),
        answer: |input| order_checksum(&sorted_rows::<S>(input)),
        clkit: |queue, input| {
            let keys = queue.upload(&S::keys(input))?;
            Steps::new(queue.zeroed::<usize>(input.len)?, move |order| {
                keys.iter().argsort_into(order)?;
                Ok(queue.finish()?)
            })
            .check(download_indices)
        },
        rayon: Some(|input| rayon::<S>(input, order_checksum)),
    }
}

/// The values ascend, so breaking ties by them gives the stable order.
fn sorted_rows<S: Shape>(input: &Input) -> Vec<(S::Key, u32)> {
    let mut rows = rows::<S>(input);
    rows.par_sort_unstable_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)));
    rows
}

fn rows<S: Shape>(input: &Input) -> Vec<(S::Key, u32)> {
    input.ascending().par_iter().map(|&index| (S::key(input, index.into()), index)).collect()
}

fn checksum<K: Key>(rows: &[(K, u32)]) -> Checksum {
    Checksum::of_pairs(Checksum::of_each(rows, |row| row.0.bits()), order_checksum(rows))
}

fn order_checksum<K: Key>(rows: &[(K, u32)]) -> Checksum {
    Checksum::of_each(rows, |row| row.1.into())
}

fn clkit<'a, S: Shape>(queue: &'a Queue, input: &'a Input) -> Prepared<'a> {
    let (unsorted, indices) = (queue.upload(&S::keys(input))?, queue.upload(input.ascending())?);
    let columns = (queue.zeroed::<S::Key>(input.len)?, queue.zeroed::<u32>(input.len)?);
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
        Ok(Checksum::of_pairs(sort::checksum(&keys.to_vec()?), download_checksum(values)?))
    })
}

fn rayon<S: Shape>(input: &Input, checksum: Summary<S::Key>) -> Prepared<'_> {
    let unsorted = rows::<S>(input);
    Steps::new(unsorted.clone(), |rows| {
        rows.par_sort_by(|a, b| a.0.order(&b.0));
        Ok(())
    })
    .restore(move |rows| {
        rows.copy_from_slice(&unsorted);
        Ok(())
    })
    .check(move |rows| Ok(checksum(rows)))
}

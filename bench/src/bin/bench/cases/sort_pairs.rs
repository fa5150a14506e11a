//! A stable sort of keys, each with its original index as its value.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, download_checksum, sort};
use crate::data::{Checksum, Input};
use crate::keys::{Key, Shape};
use crate::trial::{Prepared, Steps};

pub(super) const fn of<S: Shape>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: size_of::<S::Key>() + 4,
        answer: |input| {
            // The values ascend, so breaking ties by them gives the stable order.
            let mut rows = rows::<S>(input);
            rows.par_sort_unstable_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)));
            checksum(&rows)
        },
        clkit: clkit::<S>,
        rayon: Some(rayon::<S>),
    }
}

fn rows<S: Shape>(input: &Input) -> Vec<(S::Key, u32)> {
    input.ascending().par_iter().map(|&index| (S::key(input, index.into()), index)).collect()
}

fn checksum<K: Key>(rows: &[(K, u32)]) -> Checksum {
    Checksum::of_pairs(
        Checksum::of_each(rows, |row| row.0.bits()),
        Checksum::of_each(rows, |row| row.1.into()),
    )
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

fn rayon<S: Shape>(input: &Input) -> Prepared<'_> {
    let unsorted = rows::<S>(input);
    Steps::new(unsorted.clone(), |rows| {
        rows.par_sort_by(|a, b| a.0.order(&b.0));
        Ok(())
    })
    .restore(move |rows| {
        rows.copy_from_slice(&unsorted);
        Ok(())
    })
    .check(|rows| Ok(checksum(rows)))
}

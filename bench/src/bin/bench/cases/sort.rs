//! Sorting keys in place.

use cl_algorithms::prelude::*;
use rayon::prelude::*;
use rdst::RadixSort;

use super::Case;
use crate::data::{Checksum, Input};
use crate::keys::{Key, Shape};
use crate::trial::{Prepared, Steps};

pub(super) const fn of<S: Shape>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: size_of::<S::Key>(),
        answer: |input| {
            let mut keys = S::keys(input);
            keys.par_sort_unstable_by(Key::order);
            checksum(&keys)
        },
        clkit: |queue, input| clkit(queue, &S::keys(input)),
        rayon: Some(|input| on_host(S::keys(input), |keys| keys.par_sort_unstable_by(Key::order))),
    }
}

pub(super) fn rdst(input: &Input) -> Prepared<'_> {
    on_host(input.random().to_vec(), |keys| keys.radix_sort_unstable())
}

pub(super) fn checksum<K: Key>(keys: &[K]) -> Checksum {
    Checksum::of_each(keys, |key| key.bits())
}

fn clkit<'a, K: Key>(queue: &'a Queue, keys: &[K]) -> Prepared<'a> {
    let unsorted = queue.upload(keys)?;
    Steps::new(queue.zeroed::<K>(keys.len())?, |keys| {
        keys.sort()?;
        Ok(queue.finish()?)
    })
    .restore(move |keys| {
        keys.copy_from(&unsorted)?;
        Ok(queue.finish()?)
    })
    .check(|keys| Ok(checksum(&keys.to_vec()?)))
}

fn on_host<'a, K: Key>(unsorted: Vec<K>, sort: fn(&mut [K])) -> Prepared<'a> {
    Steps::new(unsorted.clone(), move |keys| {
        sort(keys);
        Ok(())
    })
    .restore(move |keys| {
        keys.copy_from_slice(&unsorted);
        Ok(())
    })
    .check(|keys| Ok(checksum(keys)))
}

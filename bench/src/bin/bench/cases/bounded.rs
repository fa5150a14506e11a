//! Work on a `Bounded` whose room is the case's length. Only the device knows how much of it is used.

use cl_algorithms::Bounded;
use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::Case;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

/// The time of these should not grow with the room.
const FEW: usize = 1000;
const ALL: usize = usize::MAX;

pub(super) const SORT_FEW: Case = sort::<FEW>("bounded-sort-1000");
pub(super) const SCAN_FEW: Case = scan::<FEW>("bounded-scan-1000");
pub(super) const SORT: Case = sort::<ALL>("bounded-sort");
pub(super) const SCAN: Case = scan::<ALL>("bounded-scan");

const fn sort<const USED: usize>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let mut keys = used(input, USED).to_vec();
            keys.sort_unstable();
            Checksum::of(&keys)
        },
        clkit: |queue, input| clkit(queue, input, USED, Bounded::sort),
        rayon: Some(|input| on_host(input, USED, |keys| keys.par_sort_unstable())),
    }
}

const fn scan<const USED: usize>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let mut values = used(input, USED).to_vec();
            add_up(&mut values);
            Checksum::of(&values)
        },
        clkit: |queue, input| {
            clkit(queue, input, USED, |values| values.inclusive_scan_in_place(cl!(|a, b| a + b)))
        },
        rayon: Some(|input| on_host(input, USED, add_up)),
    }
}

fn used(input: &Input, most: usize) -> &[u32] {
    &input.random()[..most.min(input.len)]
}

fn add_up(values: &mut [u32]) {
    (1..values.len()).for_each(|k| values[k] = values[k].wrapping_add(values[k - 1]));
}

fn clkit<'a>(
    queue: &'a Queue,
    input: &'a Input,
    most: usize,
    work: fn(&mut Bounded<u32>) -> cl_algorithms::Result<()>,
) -> Prepared<'a> {
    let values = queue.upload(input.random())?;
    Steps::new(queue.bounded(input.len)?, move |items| Ok(work(items).and(queue.finish())?))
        .restore(move |items| {
            let first = cl!(|(index, value)| (index < most).then_some(value));
            items.assign(values.iter().enumerate().filter_map(first))?;
            Ok(queue.finish()?)
        })
        .check(|items| Ok(Checksum::of(&items.to_vec()?)))
}

fn on_host(input: &Input, most: usize, work: fn(&mut [u32])) -> Prepared<'_> {
    Steps::new(used(input, most).to_vec(), move |items| {
        work(items);
        Ok(())
    })
    .restore(move |items| {
        items.copy_from_slice(used(input, most));
        Ok(())
    })
    .check(|items| Ok(Checksum::of(items)))
}

//! A stable sort by a comparator, in place.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{Case, in_place};
use crate::data::{Checksum, Input};

pub(super) const CASE: Case = case::<false>("sort-by");
pub(super) const ALL_EQUAL: Case = case::<true>("sort-by-equal");

const fn case<const EQUAL: bool>(name: &'static str) -> Case {
    Case {
        name,
        element_bytes: 4,
        answer: |input| {
            let mut keys = keys(input, EQUAL);
            keys.par_sort_unstable();
            Checksum::of(&keys)
        },
        clkit: |queue, input| {
            in_place::on_device(queue, &keys(input, EQUAL), |keys| {
                keys.sort_by(cl!(|a, b| a.cmp(&b)))
            })
        },
        rayon: Some(|input| in_place::on_host(keys(input, EQUAL), |keys| keys.par_sort())),
    }
}

fn keys(input: &Input, equal: bool) -> Vec<u32> {
    if equal { vec![0; input.len] } else { input.random().to_vec() }
}

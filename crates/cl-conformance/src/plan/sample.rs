//! The sub-group checks of [`Depth::Sample`](super::Depth::Sample).

use super::Unit;
use super::filter::Filter;
use std::collections::HashSet;

/// One of so many built-ins is drawn.
const STRIDE: usize = 5;
/// All built-ins of these families are, since one fault shows only in a kernel with many of them.
const WHOLE: [&str; 2] = ["base", "extended-types"];
/// Checks on which some driver has shown a fault, one or two for each.
const WITNESSES: &str = "
    queries/get_ /default-, MAX_SUB_GROUP_SIZE /sg32-, queries/get_sub_group_size/ /sg4-,
    base/sub_group_reduce_max/ /sg4-,
    all_equal/float/default-, sub_group_ballot/ /default-, broadcast_first/float/default-,
    reduce_logical_xor/int/default-, ge_mask/ /sg64-, non_uniform_scan_exclusive_ short/sg8-,
    intel_sub_group_broadcast/char/default-, intel_sub_group_shuffle/ushort16/default-,
    image-block/intel_sub_group_block_read/uint/ default-, image-block/intel_sub_group_block_write/uint/ default-";

/// The first of each family in `quick` and some more, and the witnesses in `normal`.
pub(super) fn sample(quick: &[Unit], mut normal: Vec<Unit>) -> Vec<Unit> {
    let main = quick.iter().filter_map(|unit| unit.topic.site()).filter(|site| site.size.is_none());
    let mut calls = Vec::from_iter(main.map(|site| site.call));
    calls.dedup();
    let mut families = HashSet::new();
    let drawn = calls.iter().enumerate().filter(|(k, call)| {
        families.insert(call.family().0) || k % STRIDE == 0 || WHOLE.contains(&call.family().0)
    });
    let (drawn, witnesses) = (Vec::from_iter(drawn.map(|(_, &call)| call)), Filter::new(WITNESSES));
    normal.retain(|unit| {
        unit.topic.site().is_some_and(|site| site.size.is_none() && drawn.contains(&site.call))
            || witnesses.matches(&unit.topic.id(unit.shapes[0]))
    });
    normal
}

//! The launches of `radix_cpu.cl`.

use super::Sort;
use crate::engine::scratch;
use cl_core::{Arg, Result};

const BUCKETS: usize = 256;
const ROW_BYTES: usize = (BUCKETS + 2) * 8;

pub(super) fn run(sort: &Sort<'_>) -> Result<()> {
    let Sort { call, data, spare, len, .. } = *sort;
    let chunks = call.layout().chunks_up_to(len, sort.table_rows(ROW_BYTES));
    let table = scratch(call.queue(), chunks.count + 1, ROW_BYTES)?;
    let sizes = || [len, chunks.len].map(|size| Arg::value(size as u64));
    let tail = || sort.order_args().into_iter().chain([call.arg(&table)]);
    let both = || data.args(0).chain(spare.args(0));
    let mask = [Arg::value(sort.key_mask() << sort.order.bits.start), call.arg(&table)];
    let survey = data.args(0).chain(sizes()).chain(sort.order_args()).chain(mask);
    let chunk_count = Arg::value(chunks.count as u32);
    // SAFETY: both sides hold `len` items. The table has a row for each chunk and one for the
    // buckets, and each kernel reads only what an earlier one wrote.
    unsafe {
        call.launch("survey", chunks.count, survey)?;
        call.launch("count_buckets", chunks.count, data.args(0).chain(sizes()).chain(tail()))?;
        call.launch("split", chunks.count, both().chain(sizes()).chain(tail()))?;
        call.launch("sort_buckets", BUCKETS, both().chain([chunk_count]).chain(tail()))
    }
}

//! The launches of `radix_portable.cl`.

use super::Sort;
use crate::engine::scratch;
use cl_core::{Arg, Result};

pub(super) fn run(sort: &Sort<'_>) -> Result<()> {
    let Sort { call, len, .. } = *sort;
    let digits = 1 << call.layout().digit_bits;
    let chunk_bytes = digits * sort.index_bytes();
    let chunks = call.layout().chunks_up_to(len, sort.table_rows(chunk_bytes));
    let counts = scratch(call.queue(), chunks.count + 1, chunk_bytes)?;
    sort.passes(sort.plan(None)?.as_ref(), |from, to, pass| {
        let sizes = [len, chunks.len].map(|size| Arg::value(size as u64));
        let tail = || sizes.iter().chain(pass).cloned().chain([call.arg(&counts)]);
        let chunk_count = Arg::value(chunks.count as u32);
        let scan = [chunk_count].into_iter().chain(pass.iter().cloned()).chain([call.arg(&counts)]);
        // SAFETY: both sides hold `len` items, and each digit has a row of `chunks.count + 1`.
        unsafe {
            call.launch("count_chunks", chunks.count, from.args(0).chain(tail()))?;
            call.launch("scan_counts", digits, scan)?;
            call.launch("move_chunks", chunks.count, from.args(0).chain(to.args(0)).chain(tail()))
        }
    })
}

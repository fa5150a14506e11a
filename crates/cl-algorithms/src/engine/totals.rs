//! The totals of a sequence's chunks; see `chunk_totals.cl`.

use crate::plan::prelude::*;

kernels! {
    total_chunks(chunks: Chunks, totals: Memory<Total>, outcome: Outcome) in ChunkTotals;
    scan_totals(chunks: Chunks, totals: Memory<Total>, outcome: Outcome) in ChunkTotals;
}

/// Totals the first `chunks.count` chunks, scans those totals, and delivers the total of them all.
pub(super) fn plan(
    plan: &mut Plan<'_>,
    chunks: Chunks,
    ty: CType,
    outcome: Outcome,
) -> Memory<Total> {
    let totals = plan.scratch(chunks.count.max(1), ty);
    plan.launch(chunks.count, total_chunks { chunks, totals, outcome });
    plan.launch(usize::from(chunks.count > 1), scan_totals { chunks, totals, outcome });
    totals
}

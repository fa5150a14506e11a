//! Short inputs, which are merged or ranked: the launches of a pass for each digit would take longer.

use super::passes::{Columns, Order, Sort};
use super::program::Radix;
use crate::engine::ranks;
use crate::plan::prelude::*;

/// Each key searches every run, so the work grows with the square of their number.
const MOST_RUNS: usize = 64;
/// For each compute unit, in a sort by ranks.
const MOST_COMPARED_BYTES: usize = 1 << 21;

kernels! {
    sort_few(data: Columns, spare: Columns, len: Length, order: Order) in RadixFew;
    sort_by_ranks(data: Columns, spare: Columns, len: u32, order: Order, published: Published)
        in RadixRanks;
    sort_runs(data: Columns, spare: Columns, len: Length, order: Order, run: u32) in RadixRuns;
    place_among_runs(data: Columns, spare: Columns, len: Length, order: Order, run: u32) in RadixRuns;
}

impl Radix {
    /// Whether `len` keys are sorted by counting their ranks.
    fn ranks(self, layout: &Layout, len: usize) -> bool {
        let suits = layout.has_fences && !layout.has_device_length && len > self.few(layout) / 8;
        suits && ranks::are_few(layout, len, MOST_COMPARED_BYTES / self.ranked_bytes())
    }

    /// The length of the runs that `len` keys are cut into, unless they are too many for that, or so
    /// few that one group is quicker.
    pub(super) fn run_len(self, layout: &Layout, len: usize) -> Option<usize> {
        let (few, runs) = (self.few(layout), layout.compute_units.clamp(8, MOST_RUNS));
        let run = len.div_ceil(runs).next_power_of_two().max(few / 8).max(4);
        // Each byte of a key spares a pass. Passes that share one launch cost less.
        let most = match (layout.has_fences && !layout.has_device_length, self.key) {
            (true, 8) => 1 << 15,
            (true, _) => 0,
            (false, 8) => 1 << 16,
            (false, bytes) => 5120 * bytes,
        };
        let suits = (few / 2 + 1..=most).contains(&len) && run <= few;
        (suits && layout.strategy != Strategy::Cpu).then_some(run)
    }
}

impl Sort<'_, '_> {
    /// Whether it did.
    pub(super) fn sort_if_short(&mut self) -> bool {
        let Self { radix, layout, len: count, data, spare, slot, .. } = *self;
        let (len, order) = (Length(count), slot.order);
        if !self.takes_whole_keys() {
            return false;
        } else if radix.ranks(layout, count) {
            let (len, published) = (count as u32, self.plan.published(0, UINT));
            let kernel = sort_by_ranks { data, spare, len, order, published };
            self.plan.launch(ranks::groups(layout, count), kernel);
        } else if let Some(run) = radix.run_len(layout, count) {
            let (runs, run) = (count.div_ceil(run), run as u32);
            self.plan.launch(runs, sort_runs { data, spare, len, order, run });
            let kernel = place_among_runs { data, spare, len, order, run };
            self.plan.launch(layout.groups_over(count), kernel);
        } else if count <= radix.few(layout) {
            self.plan.launch(1, sort_few { data, spare, len, order });
        } else {
            return false;
        }
        true
    }
}

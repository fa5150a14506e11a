//! Short inputs, which are merged: the launches of a pass for each digit would take longer.

use super::passes::{Columns, Order, Sort};
use super::program::Radix;
use crate::plan::prelude::*;

/// Each key searches every run, so the work grows with the square of their number.
const MOST_RUNS: usize = 64;

kernels! {
    sort_few(data: Columns, spare: Columns, len: Length, order: Order) in RadixFew;
    sort_runs(data: Columns, spare: Columns, len: Length, order: Order, run: u32) in RadixRuns;
    place_among_runs(data: Columns, spare: Columns, len: Length, order: Order, run: u32) in RadixRuns;
}

impl Radix {
    /// The length of the runs that `len` keys are cut into, unless they are too many for that, or so
    /// few that one group is quicker.
    pub(super) fn run_len(self, layout: &Layout, len: usize) -> Option<usize> {
        let (few, runs) = (self.few(layout), layout.compute_units.clamp(8, MOST_RUNS));
        let run = len.div_ceil(runs).next_power_of_two().max(few / 8).max(4);
        // Each byte of a key spares a pass. At 2^16 keys, an H200 gains only on those of 8 bytes.
        let most = if self.key == 8 { 1 << 16 } else { 5120 * self.key };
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

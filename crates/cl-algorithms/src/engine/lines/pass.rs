//! Which kernels take some lines, and with how much room.

use super::cut::{Cut, Lines, NARROW, Serial};
use crate::engine::Items;
use crate::plan::BULKY_BYTES;
use crate::plan::prelude::*;
use cl_core::DeviceKind;

/// What a block of long lines takes of each row: a line of the cache, or a row that is a little longer.
const ROW_BYTES: usize = 192;
/// Longer rows may start anywhere, and wider blocks then write fewer sectors in part.
const LONG_ROW: usize = 512;
/// The totals that a work-item holds under the `cpu` strategy, on a CPU and elsewhere.
const COLUMN_BYTES: [usize; 2] = [16 << 10, 1 << 10];
/// Lines up to this long fill too little of a tile's strips, and are walked if there are many.
const LONGEST_WALKED: usize = 24;
/// The blocks of a scan this long wait for many others, and smaller groups then keep memory busier.
const LONG_SCAN: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fold {
    Reduce { commutes: bool },
    Scan { exclusive: bool },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Folds {
    pub(super) items: Items,
    pub(super) fold: Fold,
    /// The distance of a line's items, if it is so small that a program of its own pays.
    pub(super) narrow: Option<usize>,
    pub(super) is_long_scan: bool,
    on_a_cpu: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    InTurn,
    Walking,
    InTiles,
    SerialRows,
    Serial,
}

/// Some lines of the sequence, or with a source of totals, and how they are taken.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub(super) lines: Lines,
    pub(super) source: Memory<Item>,
    pub(super) cut: Cut,
    pub(super) way: Way,
}

impl Folds {
    pub(super) fn new(
        queue: &Queue,
        items: Items,
        fold: Fold,
        Lines { len, inner, .. }: Lines,
    ) -> Self {
        let most = if items.ty.bytes > BULKY_BYTES { 1 } else { NARROW };
        let on_a_cpu = queue.device().kind() == DeviceKind::Cpu;
        let is_long = len.saturating_mul(inner.min(32)) > LONG_SCAN && !on_a_cpu;
        let is_long_scan = is_long && matches!(fold, Fold::Scan { .. });
        Self { items, fold, narrow: (inner <= most).then_some(inner), is_long_scan, on_a_cpu }
    }

    pub(super) fn is_serial(self, layout: &Layout) -> bool {
        layout.strategy == Strategy::Cpu
            || self.items.ty.bytes > BULKY_BYTES
            || layout.group < 2 * NARROW
    }

    /// The most lines side by side in a block of long ones, for so many `bytes` of each row.
    fn widest(self, layout: &Layout, bytes: usize) -> usize {
        (bytes / self.items.ty.bytes).clamp(NARROW, 96).min(layout.group).min(layout.tile() / 2)
    }

    /// The room for a total at each level of `line_look_back.cl`, for each line of a block.
    pub(super) fn levels(self, layout: &Layout) -> usize {
        8 * self.widest(layout, ROW_BYTES)
    }

    /// The most totals of a serial block.
    pub(super) fn columns(self, layout: &Layout) -> usize {
        let bytes = COLUMN_BYTES[usize::from(!self.on_a_cpu)];
        let columns =
            if layout.strategy == Strategy::Cpu { bytes / self.items.ty.bytes } else { 0 };
        columns.max(self.narrow.unwrap_or(1))
    }

    /// The items that a work-item waits for together, where it takes a line in turn.
    pub(super) fn at_once(self) -> usize {
        if self.items.ty.bytes <= 8 { 8 } else { 2 }
    }

    /// The lines that a work-item walks together. Narrow ones are read in part, and must stay in the cache.
    pub(super) fn walked(self) -> usize {
        (32 / self.items.ty.bytes).clamp(1, if self.narrow.is_some() { 4 } else { 8 })
    }

    pub(super) fn pass(self, layout: &Layout, lines: Lines, source: Memory<Item>) -> Pass {
        let (Lines { len, inner, .. }, scans) = (lines, matches!(self.fold, Fold::Scan { .. }));
        let is_thin = len * inner <= NARROW && !scans;
        let is_flat = len <= LONGEST_WALKED && inner >= layout.group * self.walked();
        // What is read of each row counts here, and not what is made of it.
        let read = ROW_BYTES * self.items.ty.bytes / self.items.source_bytes;
        let (cut, way) = if self.is_serial(layout) {
            let is_rows = inner == 1 && source.is_null();
            let (columns, item_bytes) = (self.columns(layout), self.items.ty.bytes);
            let in_blocks = is_rows && layout.strategy == Strategy::Cpu;
            let cut = Cut::serial(lines, layout, Serial { columns, item_bytes, scans, in_blocks });
            (cut, if is_rows { Way::SerialRows } else { Way::Serial })
        } else if source.is_null() && (is_thin || is_flat) {
            (Cut::for_walks(lines, layout, self.walked()), Way::Walking)
        } else if self.fold == (Fold::Reduce { commutes: true })
            && let Some(cut) =
                Cut::in_turn(lines, layout, self.widest(layout, read), self.at_once())
        {
            (cut, Way::InTurn)
        } else {
            let bytes = if inner < LONG_ROW { ROW_BYTES } else { 2 * ROW_BYTES };
            (Cut::in_tiles(lines, layout, self.widest(layout, bytes)), Way::InTiles)
        };
        Pass { lines, source, cut, way }
    }
}

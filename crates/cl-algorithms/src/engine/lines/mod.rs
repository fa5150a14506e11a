//! Reduces or scans each line along an axis; see `lines.cl`.
//!
//! Scratch is a total for each block, where lines span several. Only a scan of those without look-back
//! reads the items twice.

mod cut;
mod pass;

use self::cut::Cut;
pub(crate) use self::cut::Lines;
use self::pass::{Fold, Folds, Pass, Way};
use super::scan::Kind;
use super::{Items, MOST_NUMBERED_ITEMS};
use crate::codegen::within;
use crate::plan::prelude::*;

/// The highest tree of `line_look_back.cl` whose spans have 32 bits.
const MOST_LEVELS: u32 = 10;

kernels! {
    reduce_in_turn(lines: Lines, cut: Cut, source: Memory<Item>, partials: Memory<Item>) in LineDirect;
    walk_block(lines: Lines, cut: Cut) in LineDirect;
    reduce_blocks(lines: Lines, cut: Cut, source: Memory<Item>, partials: Memory<Item>) in LineTiles;
    scan_blocks(lines: Lines, cut: Cut, source: Memory<Item>, partials: Memory<Item>) in LineTiles;
    scan_blocks_at_once(lines: Lines, cut: Cut, published: Published) in LineTiles + LineLookBack;
    reduce_rows_serially(lines: Lines, cut: Cut, count: usize, partials: Memory<Item>) in LineSerial;
    scan_rows_serially(lines: Lines, cut: Cut, count: usize, partials: Memory<Item>) in LineSerial;
    reduce_serially(lines: Lines, cut: Cut, count: usize, source: Memory<Item>, partials: Memory<Item>)
        in LineSerial;
    scan_serially(lines: Lines, cut: Cut, count: usize, source: Memory<Item>, partials: Memory<Item>)
        in LineSerial;
}

impl Folds {
    /// Totals each block. Gives the pass over those totals, unless they are the lines' own.
    fn reduce(self, plan: &mut Plan<'_>, layout: &Layout, pass: Pass) -> Option<Pass> {
        let Pass { lines, source, cut, way } = pass;
        let (count, rest) = (cut.blocks(lines), lines.partials(cut));
        let partials = match cut.chunks {
            1 => Memory::NULL,
            _ => plan.scratch(rest.items(), Item::like(self.items.ty)),
        };
        let groups = layout.groups_over(count);
        match way {
            Way::InTurn => plan.launch(count, reduce_in_turn { lines, cut, source, partials }),
            Way::Walking => plan.launch(count, walk_block { lines, cut }),
            Way::InTiles => plan.launch(count, reduce_blocks { lines, cut, source, partials }),
            Way::SerialRows => {
                plan.launch(groups, reduce_rows_serially { lines, cut, count, partials })
            }
            Way::Serial => {
                plan.launch(groups, reduce_serially { lines, cut, count, source, partials })
            }
        }
        (cut.chunks > 1).then(|| self.pass(layout, rest, partials))
    }

    fn scan(self, plan: &mut Plan<'_>, layout: &Layout, pass: Pass) {
        let Pass { lines, source, cut, way } = pass;
        let (count, entries) = (cut.blocks(lines), lines.partials(cut).items());
        let may_wait = layout.strategy == Strategy::SinglePass && way == Way::InTiles;
        let height = cut.chunks.ilog(8) + 1;
        let fits = (height * cut.width) as usize <= self.levels(layout) && height <= MOST_LEVELS;
        if may_wait && source.is_null() && cut.chunks > 1 && fits && u32::try_from(entries).is_ok()
        {
            let published = plan.published(entries, Item::like(self.items.ty));
            return plan.launch(count, scan_blocks_at_once { lines, cut, published });
        }
        let totals = if cut.chunks > 1 { self.reduce(plan, layout, pass) } else { None };
        totals.inspect(|totals| self.scan(plan, layout, *totals));
        let partials = totals.map_or(Memory::NULL, |totals| totals.source);
        let groups = layout.groups_over(count);
        match way {
            Way::Walking => plan.launch(count, walk_block { lines, cut }),
            Way::InTurn | Way::InTiles => {
                plan.launch(count, scan_blocks { lines, cut, source, partials })
            }
            Way::SerialRows => {
                plan.launch(groups, scan_rows_serially { lines, cut, count, partials })
            }
            Way::Serial => {
                plan.launch(groups, scan_serially { lines, cut, count, source, partials })
            }
        }
    }

    /// # Safety
    /// The sequence has `lines`, and the sink has room for the results.
    unsafe fn run_over(self, queue: &Queue, stages: Stages<'_>, lines: Lines) -> Result<()> {
        let _span =
            tracing::debug_span!("fold_lines", lines.outer, lines.len, lines.inner).entered();
        within(
            "items along axes",
            lines.items(),
            MOST_NUMBERED_ITEMS.try_into().unwrap_or(usize::MAX),
        )?;
        // SAFETY: every block lies inside the lines, and each line's result has its own index.
        unsafe { self.run(queue, stages, lines) }.map(drop)
    }
}

impl Planner for Folds {
    type Job<'a> = Lines;

    fn shape(self) -> (Engine, Shape) {
        let (largest_group, percent) =
            if self.is_long_scan { (128, 75) } else { (usize::MAX, 100) };
        let (total, single) = (Some(self.items.ty), Shape::single(self.items.ty.bytes));
        (Engine::Lines, Shape { total, rakes: true, largest_group, percent, ..single })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        let items = layout.tile() + 2 * layout.group + self.levels(layout);
        match layout.runs {
            _ if self.is_serial(layout) => 0,
            // The rows of a strip have a bit each.
            64.. => usize::MAX,
            // Counting two bytes keeps a tile within reach of a small division.
            _ => items * self.items.ty.bytes.max(2),
        }
    }

    fn define(self, generator: &mut Generator, layout: &Layout) {
        self.items.define(generator);
        Lines::define(generator);
        Cut::define(generator);
        generator.define("NARROW", self.narrow.unwrap_or(0));
        generator.define("AT_ONCE", self.at_once());
        generator.define("WALKED", self.walked());
        generator.define("MOVED", layout.runs.div_ceil(if self.is_long_scan { 2 } else { 3 }));
        generator.define("LEVELS", self.levels(layout));
        generator.define("COLUMNS", format_args!("{}u", self.columns(layout)));
        generator.define("SCANS", u8::from(matches!(self.fold, Fold::Scan { .. })));
        generator.define("COMMUTES", u8::from(self.fold == Fold::Reduce { commutes: true }));
        generator.define("EXCLUSIVE", u8::from(self.fold == Fold::Scan { exclusive: true }));
    }

    fn plan<'a>(self, layout: &Layout, lines: Self::Job<'a>) -> Plan<'a> {
        let (mut plan, mut pass) = (Plan::default(), self.pass(layout, lines, Memory::NULL));
        match self.fold {
            Fold::Scan { .. } => self.scan(&mut plan, layout, pass),
            Fold::Reduce { .. } => {
                while let Some(next) = self.reduce(&mut plan, layout, pass) {
                    pass = next;
                }
            }
        }
        plan
    }
}

/// Gives the total of each line to the sink. There is a line, and it is not empty.
pub(crate) fn reduce<T: Element, S: IndexedSequence<Item = T>>(
    items: &S,
    lines: Lines,
    operator: &Func<(T, T), T, impl Body<(T, T), T>>,
    commutes: bool,
    sink: &impl Sink<T>,
) -> Result<()> {
    assert!(lines.items() > 0 && lines.items() == items.len());
    check_room(sink, lines.outer * lines.inner)?;
    let stages = stages![Load: items, Operator: operator, Store: sink];
    let planner = Folds::new(items.queue(), Items::of::<S>(), Fold::Reduce { commutes }, lines);
    // SAFETY: both were checked.
    unsafe { planner.run_over(items.queue(), &stages, lines) }
}

/// The sink may be the memory that the sequence reads at the same index.
pub(crate) fn scan<T: Element, S: IndexedSequence<Item = T>>(
    items: &S,
    lines: Lines,
    kind: Kind<'_>,
    operator: &Func<(T, T), T, impl Body<(T, T), T>>,
    sink: &impl Sink<T>,
) -> Result<()> {
    assert_eq!(lines.items(), items.len());
    check_room(sink, items.len())?;
    if items.is_empty() {
        return Ok(());
    }
    let (carry, exclusive) = kind.parts();
    let stages = stages![Load: items, Operator: operator, Store: sink; Carry: carry];
    let planner = Folds::new(items.queue(), Items::of::<S>(), Fold::Scan { exclusive }, lines);
    // SAFETY: both were checked.
    unsafe { planner.run_over(items.queue(), &stages, lines) }
}

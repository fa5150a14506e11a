//! Folds a sequence into one value. One pass, with one total of scratch for each work-group.

use super::{Items, totals};
use crate::codegen::Constant;
use crate::plan::prelude::*;

c_names!(Flag);

kernels! {
    total_in_one_pass(chunks: Chunks, published: Published, outcome: Outcome)
        in ChunkTotals + Published;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reduce {
    items: Items,
    output: ItemType,
    commutative: bool,
    /// Whether a filter may leave nothing of a run, and no identity can stand in.
    flagged: bool,
}

impl Reduce {
    /// As wide as leaves no padding before an item.
    fn flag(self) -> ItemType {
        ItemType::unsigned(self.items.ty.align)
    }

    fn flagged_total(self) -> Option<Record> {
        let (flag, item) = (Flag::like(self.flag()), Item::like(self.items.ty));
        self.flagged.then(|| record!(Total { is_some: flag, value: item }))
    }

    fn total(self) -> CType {
        self.flagged_total().map_or(Total::like(self.items.ty), |total| total.ty())
    }
}

impl Planner for Reduce {
    type Job<'a> = (usize, Destination<'a>);
    const OPERATOR: &[Source] = &[Source::Reduce];

    fn shape(self) -> (Engine, Shape) {
        let Items { ty, source_bytes, .. } = self.items;
        // Nothing is stored, so runs suit the narrowest column that is read.
        let shape = Shape::streaming(source_bytes.max(ty.bytes / 8), !self.commutative);
        // Each tile of an ordered one ends in a scan of the group, which wide totals make slow.
        let shape = match (self.commutative, ty.bytes) {
            (false, 16..=32) => Shape { run: shape.run.max(2), largest_group: 128, ..shape },
            _ => shape,
        };
        (Engine::Reduce, Shape { item_bytes: ty.bytes, total: Some(ty), ..shape })
    }

    fn local_bytes(self, layout: &Layout) -> usize {
        match (self.commutative, self.total().bytes) {
            (true, total) => layout.group_scan_bytes(total) + total,
            (false, total) => layout.tile_scan_bytes(total),
        }
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.items.define(generator);
        Output::define(generator, self.output);
        Flag::define(generator, self.flag());
        self.flagged_total().inspect(|total| total.define(generator));
        generator.define("COMMUTATIVE", u8::from(self.commutative));
    }

    fn plan<'a>(self, layout: &Layout, (len, destination): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, chunks) = (Plan::default(), layout.chunks(len));
        let outcome = plan.outcome(destination);
        if layout.strategy == Strategy::SinglePass {
            let published = plan.published(chunks.count, self.total());
            plan.launch(chunks.count, total_in_one_pass { chunks, published, outcome });
        } else {
            totals::plan(&mut plan, chunks, self.total(), outcome);
        }
        plan
    }
}

/// What is known of an associative operator. Each makes a reduction faster.
#[derive(Clone, Copy)]
pub(crate) struct Laws<T> {
    pub(crate) commutative: bool,
    /// It takes the place of the items that a filter drops.
    pub(crate) identity: Option<T>,
}

/// Gives what `finish` makes of the total, or `None` if there was no item. With an `out`, it writes
/// that to the first element instead, if there was an item, and does not wait.
pub(crate) fn run<T: Element, R: Element, S: Sequence<Item = T>>(
    items: &S,
    operator: &Func<(T, T), T, impl Body<(T, T), T>>,
    Laws { commutative, identity }: Laws<T>,
    finish: &Func<(T,), R, impl Body<(T,), R>>,
    out: Option<SliceMut<'_, R>>,
) -> Result<Option<R>> {
    let (len, destination) = (items.positions(), Destination::of(out)?);
    let _span = tracing::debug_span!("reduce", len).entered();
    if len == 0 {
        return Ok(None);
    }
    let identity = identity.filter(|_| S::FILTERED).map(Constant);
    let stages =
        stages![Load: items, Operator: operator, Finish: finish; Identity: identity.as_ref()];
    let (output, flagged) = (ItemType::of::<R>(), S::FILTERED && identity.is_none());
    let planner = Reduce { items: Items::of::<S>(), output, commutative, flagged };
    // SAFETY: the sequence has `len` positions, and the result is what `finish` gives, an `R`.
    unsafe { Ok(planner.run(items.queue(), &stages, (len, destination))?.result()) }
}

//! Finds the first kept item of a sequence, and reads little beyond it. Scratch is one word for each
//! chunk.

use super::Items;
use crate::plan::prelude::*;

/// The position of the first kept item, and that item.
pub(crate) type Hit<T> = Option<(usize, T)>;

c_names!(FirstHit, Answer);

kernels! {
    search_chunks(chunks: Chunks, hits: Memory<u32>) in Find;
    conclude(chunks: Chunks, hits: Memory<u32>, outcome: Outcome) in Find;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Find {
    items: Items,
    hit: ItemType,
    answer: ItemType,
    output: ItemType,
}

impl Planner for Find {
    type Job<'a> = (usize, Destination<'a>);

    fn shape(self) -> (Engine, Shape) {
        // Only verdicts stay in registers, so runs suit the narrowest column that is read.
        (
            Engine::Find,
            Shape::streaming(self.items.source_bytes.max(self.items.ty.bytes / 4), false),
        )
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        self.items.define(generator);
        FirstHit::define(generator, self.hit);
        Answer::define(generator, self.answer);
        Output::define(generator, self.output);
    }

    fn plan<'a>(self, layout: &Layout, (len, destination): Self::Job<'a>) -> Plan<'a> {
        let (mut plan, chunks) = (Plan::default(), layout.chunks(len));
        let (hits, outcome) = (plan.zeroed(1 + chunks.count, UINT), plan.outcome(destination));
        plan.launch(chunks.count, search_chunks { chunks, hits });
        plan.launch(1, conclude { chunks, hits, outcome });
        plan
    }
}

/// Gives what `finish` makes of the hit. With an `out`, it writes that to the first element instead,
/// unless it is `None`, and does not wait.
pub(crate) fn run<S: Sequence, R: Element>(
    items: &S,
    finish: &Func<(Hit<S::Item>,), Option<R>, impl Body<(Hit<S::Item>,), Option<R>>>,
    out: Option<SliceMut<'_, R>>,
) -> Result<Option<R>> {
    let (len, destination) = (items.positions(), Destination::of(out)?);
    let _span = tracing::debug_span!("find", len).entered();
    let (hit, answer) = (ItemType::of::<Hit<S::Item>>(), ItemType::of::<Option<R>>());
    let planner = Find { items: Items::of::<S>(), hit, answer, output: ItemType::of::<R>() };
    let stages = stages![Load: items, Finish: finish];
    // SAFETY: the sequence has `len` positions, and a result is the `R` that `finish` gave.
    unsafe { Ok(planner.run(items.queue(), &stages, (len, destination))?.result()) }
}

//! Finds where a partitioned sequence turns false, in one launch of one work-group.

use crate::plan::prelude::*;

kernels! {
    partition_point(len: Length, rounds: u32, outcome: Outcome) in Search;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Search {
    output: ItemType,
}

impl Planner for Search {
    type Job<'a> = (usize, Destination<'a>);

    fn shape(self) -> (Engine, Shape) {
        (Engine::Search, Shape::single(1))
    }

    fn define(self, generator: &mut Generator, _: &Layout) {
        Output::define(generator, self.output);
    }

    fn plan<'a>(self, layout: &Layout, (len, destination): Self::Job<'a>) -> Plan<'a> {
        // A round divides the range by one more than the number of probes, rounding down.
        let rounds = len.checked_ilog(layout.group + 1).map_or(0, |rounds| rounds + 1);
        let mut plan = Plan::default();
        let outcome = plan.outcome(destination);
        plan.launch(1, partition_point { len: Length(len), rounds, outcome });
        plan
    }
}

/// Gives what `finish` makes of the position, or writes that to the first element of `out`.
pub(crate) fn run<R: Element>(
    verdicts: &impl IndexedSequence<Item = bool>,
    finish: &Func<(usize,), R, impl Body<(usize,), R>>,
    out: Option<SliceMut<'_, R>>,
) -> Result<Option<R>> {
    let _span = tracing::debug_span!("search", len = verdicts.len()).entered();
    let stages = stages![Load: verdicts, Finish: finish];
    let job = (verdicts.len(), Destination::of(out)?);
    // SAFETY: every probe is below the length, and the result is the `R` that `finish` gave.
    unsafe {
        Ok(Search { output: ItemType::of::<R>() }.run(verdicts.queue(), &stages, job)?.result())
    }
}

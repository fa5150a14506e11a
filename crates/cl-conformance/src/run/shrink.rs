//! Looks for the smallest input that still fails.

use crate::catalogue::Op;
use crate::model::{Expected, Mapping, Trial};
use crate::report::Outcome;
use crate::shape::Divergence;

/// The launches that one search may take.
const BUDGET: usize = 48;

/// A trial, and what the device made of it.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) trial: Trial,
    pub(super) mapping: Mapping,
    pub(super) active: Vec<bool>,
    pub(super) output: Vec<u8>,
}

impl Case {
    pub(super) fn expected(&self) -> Expected {
        self.trial.expected(&self.mapping, &self.active)
    }

    fn fails(&self) -> bool {
        self.expected().wrong_cells(&self.output).next().is_some()
    }

    fn only_group(&self, group: usize) -> Self {
        let size = self.mapping.grid.group_items();
        let items = group * size..(group + 1) * size;
        Self {
            trial: Trial { lanes: self.trial.lanes[items.clone()].into(), ..self.trial.clone() },
            mapping: self.mapping.one_group(),
            active: self.active[items].into(),
            output: Vec::new(),
        }
    }

    /// Gives `item` the values `first`, `first + step` and so on, in its components.
    fn count_from(&mut self, item: usize, first: usize, step: usize) {
        let (ty, lane) = (self.trial.call.ty, &mut self.trial.lanes[item]);
        for k in 0..ty.width {
            let number = (first + k * step) as i128;
            lane.x[k] = ty.scalar.whole_bits(number);
            lane.y[k] = ty.scalar.whole_bits(if first == 0 { 0 } else { number + 100 });
        }
    }
}

/// Tries one work-group, then fewer active lanes, then plainer values. The models judge only what
/// is defined, so a step that makes the result undefined is not taken.
pub(super) fn shrink(
    case: Case,
    divergence: Divergence,
    launch: impl FnMut(&Case) -> Result<Vec<u8>, Outcome>,
) -> Result<Case, Outcome> {
    let call = case.trial.call;
    if call.block().is_some_and(|block| block.is_beignet()) {
        return Ok(case);
    }
    let mut search = Search { case, launch, budget: BUDGET };
    for group in 0..search.case.mapping.grid.groups[0].min(BUDGET / 2) {
        if search.adopt(search.case.only_group(group))? {
            break;
        }
    }
    let teams = search.case.mapping.teams(call).to_vec();
    if divergence != Divergence::Uniform {
        for team in teams.iter().rev() {
            search.change(|case| team.items.iter().for_each(|&item| case.active[item] = false))?;
        }
    }
    if matches!(divergence, Divergence::ByLane | Divergence::Flagged) {
        search.bisect(|case, item| case.active[item] = false)?;
    }
    // A mask may have to be the same in all lanes, and a write has no plainer data than its own.
    if call.takes_x() && !matches!(call.op, Op::Bits(_) | Op::Block(_)) {
        let counted = search.change(|case| {
            let lanes = teams.iter().flat_map(|team| team.items.iter().enumerate());
            lanes.for_each(|(lane, &item)| case.count_from(item, lane * call.ty.width + 1, 1));
        })?;
        if !counted {
            search.bisect(|case, item| case.count_from(item, 0, 0))?;
        }
    }
    Ok(search.case)
}

struct Search<F> {
    case: Case,
    launch: F,
    budget: usize,
}

impl<F: FnMut(&Case) -> Result<Vec<u8>, Outcome>> Search<F> {
    /// Goes on from `candidate` if it fails too.
    fn adopt(&mut self, mut candidate: Case) -> Result<bool, Outcome> {
        candidate.output = (self.launch)(&candidate)?;
        self.budget = self.budget.saturating_sub(1);
        let fails = candidate.fails();
        if fails {
            self.case = candidate;
        }
        Ok(fails)
    }

    fn change(&mut self, edit: impl FnOnce(&mut Case)) -> Result<bool, Outcome> {
        let mut candidate = self.case.clone();
        edit(&mut candidate);
        let same = candidate.trial == self.case.trial && candidate.active == self.case.active;
        if same { Ok(true) } else { self.adopt(candidate) }
    }

    /// Applies `simplify` to ever shorter runs of work-items, while the budget lasts.
    fn bisect(&mut self, simplify: impl Fn(&mut Case, usize)) -> Result<(), Outcome> {
        let items = self.case.active.len();
        for length in (0..=items.ilog2()).rev().map(|power| 1 << power) {
            for start in (0..items).step_by(length).rev() {
                if self.budget == 0 {
                    return Ok(());
                }
                self.change(|case| {
                    (start..items.min(start + length)).for_each(|item| simplify(case, item))
                })?;
            }
        }
        Ok(())
    }
}

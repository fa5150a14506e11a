//! Packs units into kernels, and hands the work out.

use crate::catalogue::{Edge, HostQuery, Op};
use crate::plan::{Site, Topic, Unit};
use crate::report::Outcome;
use crate::shape::Shape;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};

/// Calls in one kernel. Each takes up to four arguments, and 128 are sure to fit.
const CALLS: usize = 24;
/// The images that every device lets one kernel write.
const WRITTEN_IMAGES: usize = 8;

/// Units for one kernel. They have the same size, form and shapes.
#[derive(Clone, Default)]
pub(super) struct Job {
    /// Each with its position in the plan.
    pub(super) units: Vec<(usize, Unit)>,
    /// How a lone unit failed in a larger kernel. That stands if it passes here.
    pub(super) in_company: Vec<(Shape, Outcome)>,
}

impl Job {
    pub(super) fn of(units: &[(usize, Unit)]) -> Self {
        Self { units: units.into(), in_company: Vec::new() }
    }

    /// Whether a driver that ignores bounds, or miscompiles a probe, would spoil its process.
    pub(super) fn is_hazardous(&self) -> bool {
        let is_outside = |site: Site| site.call.block().is_some_and(|b| b.edge() == Edge::Outside);
        self.units.iter().any(|(_, unit)| unit.topic.site().is_none_or(is_outside))
    }

    fn accepts(&self, unit: &Unit) -> bool {
        let first = &self.units[0].1;
        let (own, site) = match (&first.topic, &unit.topic) {
            (&Topic::Call(own), &Topic::Call(site)) => (own, site),
            (Topic::Probe(own, _), &Topic::Probe(probe, _)) => {
                return own.keeps_company_with(probe) && self.units.len() < CALLS;
            }
            _ => return false,
        };
        let writes_images =
            |site: Site| site.call.block().is_some_and(|b| b.write && b.texels().is_some());
        // Calls of a class share a kernel only with each other.
        let class = |site: Site| {
            let sets_its_own_size = site.call.op == Op::HostQuery(HostQuery::LocalSizeForCount);
            let outside = site.call.block().map(|block| block.edge() == Edge::Outside);
            (
                site.size,
                site.form,
                sets_its_own_size,
                outside,
                writes_images(site),
                site.is_for_work_groups(),
            )
        };
        (&first.shapes, class(own)) == (&unit.shapes, class(site))
            && self.units.len() < if writes_images(site) { WRITTEN_IMAGES } else { CALLS }
    }
}

pub(super) struct Schedule {
    /// The jobs that wait, and the number that run and may yet give rise to more.
    state: Mutex<(VecDeque<Job>, usize)>,
    changed: Condvar,
}

impl Schedule {
    pub(super) fn new(units: Vec<(usize, Unit)>) -> Self {
        let mut jobs = VecDeque::<Job>::new();
        for unit in units {
            match jobs.iter_mut().rfind(|job| job.accepts(&unit.1)) {
                Some(job) => job.units.push(unit),
                None => jobs.push_back(Job::of(&[unit])),
            }
        }
        Self { state: Mutex::new((jobs, 0)), changed: Condvar::new() }
    }

    /// The next job; `None` once all are finished.
    pub(super) fn take(&self) -> Option<Job> {
        let state = self.state.lock().ok()?;
        let mut state = self
            .changed
            .wait_while(state, |(jobs, running)| jobs.is_empty() && *running > 0)
            .ok()?;
        state.0.pop_front().inspect(|_| state.1 += 1)
    }

    /// Ends a job, and queues what is left of it.
    pub(super) fn finish(&self, rest: Vec<Job>) {
        if let Ok(mut state) = self.state.lock() {
            state.0.extend(rest);
            state.1 -= 1;
        }
        self.changed.notify_all();
    }
}

//! An engine's program for some stages: fitted to a device, built as plans need it, and cached.

use super::build::Recipe;
use super::runner::{Built, carry_out};
use super::{Declaration, Layout, Plan, Report, Shape, rehearsal};
use crate::codegen::{Generator, Role, Stages, exceeded};
use crate::policy::{self, Choice, Engine};
use cl_core::internal::FaultSite;
use cl_core::{Kernel, Queue, Result};
use cl_kernels::algorithms::Source;
use foldhash::HashMap;
use std::any::TypeId;
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

/// One variant of an engine. Its fields are all that its source depends on, beside the layout and
/// the types of the stages, so it is the key under which its program is cached.
pub(crate) trait Planner: Copy + Eq + Hash + Send + Sync + 'static {
    /// What differs from call to call: lengths, and memory that no stage holds.
    type Job<'a>: Copy;

    /// The file that says what it adds up, which the kernels that engines share need.
    const OPERATOR: &[Source] = &[];

    /// Whose policy it follows, and what its work-items hold.
    fn shape(self) -> (Engine, Shape);

    /// The most local memory that one of its kernels takes.
    fn local_bytes(self, _: &Layout) -> usize {
        0
    }

    /// The most registers for these kernels, where the compiler takes so many that a compute unit
    /// holds too few groups.
    fn register_cap(self, _: &Layout, _: &[&Declaration]) -> Option<u32> {
        None
    }

    /// Defines the names that its files expect.
    fn define(self, generator: &mut Generator, layout: &Layout);

    fn plan<'a>(self, layout: &Layout, job: Self::Job<'a>) -> Plan<'a>;

    /// Whether [`try_run`](Self::try_run) takes `job`, which another planner could do too.
    fn suits(self, _: &Layout, _: Self::Job<'_>) -> bool {
        true
    }

    /// Plans `job`, and carries that out.
    ///
    /// # Safety
    /// As for [`Program::run`].
    unsafe fn run(self, queue: &Queue, stages: Stages<'_>, job: Self::Job<'_>) -> Result<Report> {
        // SAFETY: the caller makes the same promise.
        unsafe { Program::new(queue, self, stages)?.run(job) }
    }

    /// Whether `job` suits it, and so it has run.
    ///
    /// # Safety
    /// As for [`Program::run`].
    unsafe fn try_run(self, queue: &Queue, stages: Stages<'_>, job: Self::Job<'_>) -> Result<bool> {
        let mut program = Program::new(queue, self, stages)?;
        if !self.suits(&program.layout(), job) {
            // It may still suit the device that the queue stands in for.
            return rehearsal::note(queue, program.recipe, job).map(|()| false);
        }
        // SAFETY: the caller makes the same promise.
        unsafe { program.run(job) }.map(|_| true)
    }
}

/// Runs several plans with one layout.
pub(crate) struct Program<'a, P> {
    queue: &'a Queue,
    recipe: Recipe<'a, P>,
    key: Key<P>,
    fitted: Arc<Fitted>,
}

/// A layout, and the kernels that were built for it so far.
struct Fitted {
    layout: Layout,
    first_site: Option<u32>,
    kernels: RwLock<Vec<Arc<Kernel>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key<P> {
    planner: P,
    stages: Vec<(Role, TypeId)>,
    choice: Choice,
}

type Cache<P> = RwLock<HashMap<Key<P>, Arc<Fitted>>>;

impl<'a, P: Planner> Program<'a, P> {
    /// It builds nothing yet.
    pub(crate) fn new(queue: &'a Queue, planner: P, stages: Stages<'a>) -> Result<Self> {
        let choice = policy::resolve(queue, planner.shape().0)?;
        let types = stages.iter().map(|(role, stage)| (*role, stage.cache_key())).collect();
        let key = Key { planner, stages: types, choice };
        let recipe = Recipe { device: queue.device(), planner, stages };
        let cache = queue.device().extension_state().get::<Cache<P>>();
        let known = cache.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        let fitted = known.map_or_else(|| Self::keep(&recipe, &key, recipe.first(choice)?), Ok)?;
        Ok(Self { queue, recipe, key, fitted })
    }

    /// It shrinks if a kernel that is yet to be built turns out too large.
    pub(crate) fn layout(&self) -> Layout {
        self.fitted.layout
    }

    /// Builds `kernels` now, and gives the layout that every plan over only those will have.
    pub(crate) fn settle(&mut self, kernels: &[&'static Declaration]) -> Result<Layout> {
        while self.build(kernels.iter().copied())?.is_none() {}
        Ok(self.fitted.layout)
    }

    /// Plans `job`, builds the kernels that are missing, and carries the plan out.
    ///
    /// # Safety
    /// The job's lengths and memory suit the stages, as the planner asks: its kernels then stay in
    /// bounds, and leave only valid values in the caller's memory.
    pub(crate) unsafe fn run(&mut self, job: P::Job<'_>) -> Result<Report> {
        rehearsal::note(self.queue, self.recipe, job)?;
        loop {
            let Fitted { layout, first_site, .. } = *self.fitted;
            let plan = self.key.planner.plan(&layout, job);
            if let Some(kernels) = self.build(plan.kernels())? {
                let (stages, group) = (self.recipe.stages, layout.group);
                // SAFETY: the kernels were built for this plan's layout, and the caller vouches
                // for the job.
                return unsafe {
                    carry_out(self.queue, &plan, Built { kernels, stages, group, first_site })
                };
            }
        }
    }

    /// `None` if a kernel came out too large for the group, and the layout has shrunk.
    fn build(
        &mut self,
        wanted: impl Iterator<Item = &'static Declaration> + Clone,
    ) -> Result<Option<Vec<Arc<Kernel>>>> {
        let fitted = self.fitted.clone();
        let find = |wanted: &Declaration| {
            let built = fitted.kernels.read().unwrap_or_else(PoisonError::into_inner);
            built.iter().find(|kernel| kernel.name() == wanted.name).cloned()
        };
        if let Some(kernels) = wanted.clone().map(find).collect() {
            return Ok(Some(kernels));
        }
        let mut missing = Vec::from_iter(wanted.clone().filter(|k| find(k).is_none()));
        missing.sort_by_key(|kernel| kernel.name);
        missing.dedup_by_key(|kernel| kernel.name);
        let (layout, new) = (fitted.layout, self.recipe.build(&fitted.layout, &missing)?);
        let limit =
            new.iter().map(|kernel| kernel.limits().per_group()).min().unwrap_or(usize::MAX);
        if layout.group > limit && !self.recipe.device.quirks().understates_group_limit {
            let smaller = layout.with_smaller_group();
            let smaller = smaller.ok_or(exceeded("work-items in a group", layout.group, limit))?;
            self.fitted = Self::keep(&self.recipe, &self.key, self.recipe.shrink(smaller)?)?;
            return Ok(None);
        }
        let new = new.into_iter().map(Arc::new);
        fitted.kernels.write().unwrap_or_else(PoisonError::into_inner).extend(new);
        Ok(wanted.map(find).collect())
    }

    fn keep(
        recipe: &Recipe<'_, P>,
        key: &Key<P>,
        (layout, generator): (Layout, Generator),
    ) -> Result<Arc<Fitted>> {
        recipe.check(&generator)?;
        let first_site = generator.can_fault().then(|| FaultSite::number(generator.fault_sites()));
        let fitted = Arc::new(Fitted { layout, first_site, kernels: RwLock::default() });
        let cache = recipe.device.extension_state().get::<Cache<P>>();
        cache.write().unwrap_or_else(PoisonError::into_inner).insert(key.clone(), fitted.clone());
        Ok(fitted)
    }
}

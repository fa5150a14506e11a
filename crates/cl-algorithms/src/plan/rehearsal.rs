//! The plans and programs that a device would be given, without that device.

use super::build::Recipe;
use super::{Argument, Planner, Step};
use crate::policy::{self, Configure, Engine, Strategy};
use cl_core::{Device, Error, Queue, Result};
use cl_kernels::Backend;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// One plan, and its program as a device's compiler would get it.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Draft {
    pub engine: Engine,
    pub strategy: Strategy,
    pub backend: Backend,
    pub lanes: usize,
    pub group_size: usize,
    /// For each work-item.
    pub items: usize,
    pub source: String,
    pub options: String,
    pub scratch_bytes: usize,
    pub launches: Vec<DraftLaunch>,
}

/// One launch of a [`Draft`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct DraftLaunch {
    pub kernel: &'static str,
    pub groups: usize,
    /// Those behind the stages' own, as C declares them.
    pub parameters: Vec<String>,
    /// How the C type of what is passed for each starts.
    pub arguments: Vec<&'static str>,
}

/// Kept with a queue that stands in for another device.
#[derive(Default)]
struct Rehearsal(Mutex<Option<(Device, Vec<Draft>)>>);

/// Spares other programs the search for a rehearsal in each call.
static HAS_REHEARSED: AtomicBool = AtomicBool::new(false);

/// Runs `work` on `stand_in`, and gives the plans that it would have on `device` with the shipped
/// policies. Those that need what `device` lacks are left out.
pub fn rehearse(
    device: Device,
    stand_in: Device,
    work: impl FnOnce(&Queue) -> Result<()>,
) -> Result<Vec<Draft>> {
    HAS_REHEARSED.store(true, Relaxed);
    let queue = Queue::new(stand_in)?;
    queue.set_strategy(Strategy::Cpu)?;
    let rehearsal = queue.extension_state().get::<Rehearsal>();
    let state = || rehearsal.0.lock().unwrap_or_else(PoisonError::into_inner);
    *state() = Some((device, Vec::new()));
    work(&queue)?;
    Ok(state().take().map_or(Vec::new(), |(_, drafts)| drafts))
}

/// If `queue` stands in for another device, drafts `job` for that.
pub(super) fn note<P: Planner>(
    queue: &Queue,
    recipe: Recipe<'_, P>,
    job: P::Job<'_>,
) -> Result<()> {
    if !HAS_REHEARSED.load(Relaxed) {
        return Ok(());
    }
    let rehearsal = queue.extension_state().get::<Rehearsal>();
    let mut state = rehearsal.0.lock().unwrap_or_else(PoisonError::into_inner);
    let Some((device, drafts)) = &mut *state else { return Ok(()) };
    let (recipe, engine) = (Recipe { device: *device, ..recipe }, recipe.planner.shape().0);
    let (layout, generator) = recipe.first(policy::foresee(*device, engine))?;
    if !recipe.planner.suits(&layout, job) {
        return Ok(());
    }
    match recipe.check(&generator) {
        Err(Error::Unsupported { .. }) => return Ok(()),
        other => other?,
    }
    let plan = recipe.planner.plan(&layout, job);
    let builder = recipe.builder(&layout, &Vec::from_iter(plan.kernels()))?;
    let (source, options) = builder.compiler_input(*device)?;
    let c_type = |argument: &Argument| match argument {
        Argument::Uint(_) | Argument::Epoch => "uint",
        Argument::Ulong(_) => "ulong",
        Argument::Memory(_) => "global",
    };
    let launch = |step: &Step| match step.clone() {
        Step::Launch { kernel, groups, arguments } => Some(DraftLaunch {
            kernel: kernel.name,
            groups,
            parameters: kernel.signature().parameters,
            arguments: plan.arguments[arguments].iter().map(c_type).collect(),
        }),
        Step::Copy { .. } => None,
    };
    drafts.push(Draft {
        engine,
        strategy: layout.strategy,
        backend: layout.backend,
        lanes: layout.lanes,
        group_size: layout.group,
        items: layout.run * layout.runs,
        source,
        options,
        scratch_bytes: plan.scratch.iter().map(|scratch| scratch.bytes).sum(),
        launches: plan.steps.iter().filter_map(launch).collect(),
    });
    Ok(())
}

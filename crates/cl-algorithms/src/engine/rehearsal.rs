//! The programs that a device would be given, without that device.

use super::Blueprint;
use crate::policy::{self, Configure, Engine, Strategy};
use cl_core::{Device, Error, Queue, Result};
use cl_kernels::Backend;
use std::sync::{Mutex, PoisonError};

/// One program, as a device's compiler would get it.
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
}

/// Kept with a queue that stands in for another device.
#[derive(Default)]
struct Rehearsal(Mutex<Option<(Device, Vec<Draft>)>>);

/// Runs `work` on `stand_in`, and gives the programs that it would build on `device` with the
/// shipped policies. Those that need what `device` lacks are left out.
pub fn rehearse(
    device: Device,
    stand_in: Device,
    work: impl FnOnce(&Queue) -> Result<()>,
) -> Result<Vec<Draft>> {
    // A new device has no programs yet, so each one that `work` needs is noted.
    let queue = Queue::new(stand_in.restricted(&[], usize::MAX, usize::MAX))?;
    queue.set_strategy(Strategy::Cpu)?;
    let rehearsal = queue.extension_state().get::<Rehearsal>();
    let state = || rehearsal.0.lock().unwrap_or_else(PoisonError::into_inner);
    *state() = Some((device, Vec::new()));
    work(&queue)?;
    Ok(state().take().map_or(Vec::new(), |(_, drafts)| drafts))
}

/// If `queue` stands in for another device, drafts the program of `blueprint` for that.
pub(super) fn note(queue: &Queue, blueprint: &Blueprint<'_>) -> Result<()> {
    let rehearsal = queue.extension_state().get::<Rehearsal>();
    let mut state = rehearsal.0.lock().unwrap_or_else(PoisonError::into_inner);
    let Some((device, drafts)) = &mut *state else { return Ok(()) };
    let (device, engine) = (*device, blueprint.engine);
    let (layout, generator) = blueprint.plan(device, policy::foresee(device, engine))?;
    let builder = match blueprint.builder(device, &layout, &generator) {
        Err(Error::Unsupported { .. }) => return Ok(()),
        other => other?,
    };
    let (source, options) = builder.compiler_input(device)?;
    drafts.push(Draft {
        engine,
        strategy: layout.strategy,
        backend: layout.backend,
        lanes: layout.lanes,
        group_size: layout.group,
        items: layout.run * layout.runs,
        source,
        options,
    });
    Ok(())
}

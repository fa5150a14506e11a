//! What is set for a queue, and what follows from it.

use super::{Choice, Engine, Policy, Strategy, probe, saved, shipped};
use crate::sealed::Sealed;
use cl_core::internal::parsed_variable;
use cl_core::{Device, Error, Feature, Queue, Result};
use cl_kernels::Backend;
use cl_kernels::sub_group::Library;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
struct Settings {
    strategy: Option<Strategy>,
    sub_groups: Option<(Backend, usize)>,
    policies: HashMap<Engine, Policy>,
}

/// Chooses how the algorithms run on a [`Queue`]. The defaults suit the device;
/// `CLKIT_STRATEGY` and `CLKIT_SUBGROUPS` replace them for all queues.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// let queue = Queue::best()?;
/// queue.set_strategy(Strategy::Portable)?;
/// queue.set_sub_groups(Backend::Emulated)?;
/// assert_eq!(queue.strategy()?, Strategy::Portable);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
pub trait Configure: Sealed {
    /// The strategy in force.
    fn strategy(&self) -> Result<Strategy>;

    /// Sets the strategy. It is an error if the device lacks what that needs.
    fn set_strategy(&self, strategy: Strategy) -> Result<()>;

    /// The sub-group back end in force. [`Strategy::Cpu`] uses none.
    fn sub_groups(&self) -> Result<Backend>;

    /// Sets the sub-group back end. It is an error if the device lacks it, or if the driver's
    /// built-ins give wrong results in a short test.
    fn set_sub_groups(&self, backend: Backend) -> Result<()>;

    /// The sub-group library for your own kernels, over the back end in force, for work-groups of at
    /// most `max_group_size` work-items. On PoCL it is always the emulated one: the built-ins there
    /// mishandle short sub-groups and branches.
    fn sub_group_library(&self, max_group_size: usize) -> Result<Library>;

    /// An engine's policy: the one set here, or else the tuned one, or else the shipped one.
    #[doc(hidden)]
    fn policy(&self, engine: Engine) -> Result<Policy>;

    /// Replaces an engine's policy, or with `None` goes back to the default.
    #[doc(hidden)]
    fn set_policy(&self, engine: Engine, policy: Option<Policy>);
}

impl Sealed for Queue {}

impl Configure for Queue {
    fn strategy(&self) -> Result<Strategy> {
        with_settings(self, |settings| settings.strategy(self.device()))
    }

    fn set_strategy(&self, strategy: Strategy) -> Result<()> {
        let strategy = checked_strategy(self.device(), strategy)?;
        with_settings(self, |settings| settings.strategy = Some(strategy));
        Ok(())
    }

    fn sub_groups(&self) -> Result<Backend> {
        with_settings(self, |settings| Ok(settings.sub_groups(self.device())?.0))
    }

    fn set_sub_groups(&self, backend: Backend) -> Result<()> {
        let lanes = lanes(self.device(), backend)?;
        with_settings(self, |settings| settings.sub_groups = Some((backend, lanes)));
        Ok(())
    }

    fn sub_group_library(&self, max_group_size: usize) -> Result<Library> {
        let limit = self.device().limits().per_group();
        if !(1..=limit).contains(&max_group_size) {
            let problem = format!("it is {max_group_size}; a work-group holds 1 to {limit} items");
            return Err(Error::InvalidArgument { name: "max_group_size", problem });
        }
        let device = self.device();
        let (backend, lanes) = if device.quirks().unsafe_sub_groups {
            (Backend::Emulated, lanes(device, Backend::Emulated)?)
        } else {
            with_settings(self, |settings| settings.sub_groups(device))?
        };
        Ok(Library::new(backend, lanes, max_group_size))
    }

    fn policy(&self, engine: Engine) -> Result<Policy> {
        Ok(resolve(self, engine)?.policy)
    }

    fn set_policy(&self, engine: Engine, policy: Option<Policy>) {
        with_settings(self, |settings| match policy {
            Some(policy) => settings.policies.insert(engine, policy),
            None => settings.policies.remove(&engine),
        });
    }
}

/// How `engine` is to run on `queue`.
pub(crate) fn resolve(queue: &Queue, engine: Engine) -> Result<Choice> {
    let device = queue.device();
    with_settings(queue, |settings| {
        let strategy = settings.strategy(device)?;
        let (backend, lanes) = match strategy {
            Strategy::Cpu => (Backend::Emulated, 1),
            _ => settings.sub_groups(device)?,
        };
        let policy = settings.policies.get(&engine).copied();
        let policy = policy.or_else(|| saved::lookup(device, strategy, engine));
        let policy = policy.unwrap_or_else(|| shipped(device, strategy, engine));
        Ok(Choice { strategy, backend, lanes, policy })
    })
}

fn with_settings<R>(queue: &Queue, action: impl FnOnce(&mut Settings) -> R) -> R {
    let settings = queue.extension_state().get::<Mutex<Settings>>();
    action(&mut settings.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Settings {
    fn strategy(&mut self, device: Device) -> Result<Strategy> {
        if let Some(strategy) = self.strategy {
            return Ok(strategy);
        }
        // A misspelt back end is reported even where the strategy would never ask for one.
        parsed_variable::<Backend>("CLKIT_SUBGROUPS")?;
        let strategy = parsed_variable("CLKIT_STRATEGY")?.unwrap_or(Strategy::for_device(device));
        Ok(*self.strategy.insert(checked_strategy(device, strategy)?))
    }

    fn sub_groups(&mut self, device: Device) -> Result<(Backend, usize)> {
        if let Some(chosen) = self.sub_groups {
            return Ok(chosen);
        }
        let with_lanes = |backend| Ok((backend, lanes(device, backend)?));
        let chosen = match parsed_variable("CLKIT_SUBGROUPS")? {
            Some(backend) => with_lanes(backend),
            None => with_lanes(Backend::Ptx)
                .or_else(|_: Error| with_lanes(Backend::Native))
                .or_else(|_| with_lanes(Backend::Emulated)),
        };
        Ok(*self.sub_groups.insert(chosen?))
    }
}

fn checked_strategy(device: Device, strategy: Strategy) -> Result<Strategy> {
    if strategy == Strategy::SinglePass {
        device.require(Feature::Int64Atomics)?;
    }
    Ok(strategy)
}

/// The size of a sub-group, if the back end works on the device.
fn lanes(device: Device, backend: Backend) -> Result<usize> {
    match backend {
        Backend::Ptx => device.require(Feature::Ptx).map(|()| 32),
        Backend::Native => probe::native_lanes(device),
        _ if device.kind() == cl_core::DeviceKind::Gpu => Ok(32),
        // Narrow ones, so that the small groups of a CPU or simulator still hold several.
        _ => Ok(4),
    }
}

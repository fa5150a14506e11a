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
    /// mishandle short sub-groups and branches. So it is on AMD's driver, whose built-ins need a
    /// compiler option.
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
        let quirks = device.quirks();
        let (backend, lanes) = if quirks.unsafe_sub_groups || quirks.sub_groups_need_opencl_c_2 {
            (Backend::Emulated, emulated_lanes(device))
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

/// How `engine` would run on a device that was never tuned, and whose built-ins are right.
pub(crate) fn foresee(device: Device, engine: Engine) -> Choice {
    let strategy = Strategy::for_device(device);
    let native =
        |device| probe::fixed_lanes(device).filter(|_| device.supports(Feature::SubGroups));
    let (backend, lanes) = match strategy {
        Strategy::Cpu => (Backend::Emulated, 1),
        _ => best_sub_groups(device, native),
    };
    Choice { strategy, backend, lanes, policy: shipped(device, strategy, engine) }
}

/// `native` gives the size at which the driver's built-ins can be used.
fn best_sub_groups(device: Device, native: fn(Device) -> Option<usize>) -> (Backend, usize) {
    if let Ok(lanes) = lanes(device, Backend::Ptx) {
        return (Backend::Ptx, lanes);
    }
    native(device).map_or((Backend::Emulated, emulated_lanes(device)), |n| (Backend::Native, n))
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
        let chosen = match parsed_variable("CLKIT_SUBGROUPS")? {
            Some(backend) => (backend, lanes(device, backend)?),
            None => best_sub_groups(device, |device| probe::native_lanes(device).ok()),
        };
        Ok(*self.sub_groups.insert(chosen))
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
        _ => Ok(emulated_lanes(device)),
    }
}

/// Narrow ones off a GPU, so that the small groups of a CPU or simulator still hold several.
fn emulated_lanes(device: Device) -> usize {
    if device.kind() == cl_core::DeviceKind::Gpu { 32 } else { 4 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cl_core::test_hooks::Model::*;
    use {Backend::*, Strategy::*};

    #[test]
    fn each_described_device_gets_its_strategy_and_sub_groups() {
        for (model, expected) in [
            (Gtx1080, (SinglePass, Ptx, 32)),
            (H100, (SinglePass, Ptx, 32)),
            (Rtx4080OnClvk, (Portable, Emulated, 32)),
            (Mi210, (Portable, Native, 32)),
            (Rx7900, (Portable, Native, 32)),
            (Rx7900OnRusticl, (Portable, Emulated, 32)),
            (ArcA380, (Portable, Native, 16)),
            (ArcB580, (Portable, Native, 16)),
            (AppleM2, (Portable, Emulated, 32)),
            (CpuOnPocl3, (Cpu, Emulated, 1)),
        ] {
            let Choice { strategy, backend, lanes, .. } = foresee(model.device(), Engine::Scan);
            assert_eq!((strategy, backend, lanes), expected, "{model:?}");
        }
    }
}

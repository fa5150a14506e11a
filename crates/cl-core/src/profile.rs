//! The time that kernels take on the device.

use crate::driver::{Called, Handle, lock, number};
use crate::{Device, Error, Queue, Result};
use cl3::event::*;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The device time of each kernel that a queue ran, from [`Queue::take_profile`]. It prints as a
/// table.
#[derive(Clone, Debug)]
pub struct Profile {
    kernels: Vec<KernelTime>,
}

/// The launches of one kernel in a [`Profile`].
#[derive(Clone, Debug)]
pub struct KernelTime {
    label: Arc<Label>,
    launches: u64,
    total: Duration,
    longest: Duration,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label {
    pub(crate) kernel: String,
    pub(crate) program: String,
}

impl Profile {
    /// The kernels, from the largest total to the smallest.
    pub fn kernels(&self) -> &[KernelTime] {
        &self.kernels
    }

    /// The time of all of them.
    pub fn total(&self) -> Duration {
        self.kernels.iter().map(KernelTime::total).sum()
    }
}

impl KernelTime {
    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.label.kernel
    }

    /// The name of its program.
    pub fn program(&self) -> &str {
        &self.label.program
    }

    /// How many times it ran.
    pub fn launches(&self) -> u64 {
        self.launches
    }

    /// The time of all its launches.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// The time of its longest launch.
    pub fn longest(&self) -> Duration {
        self.longest
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10} {:>10} {:>8}  kernel", "total", "longest", "launches")?;
        for KernelTime { label, launches, total, longest } in &self.kernels {
            let Label { kernel, program } = &**label;
            write!(f, "\n{total:>10.1?} {longest:>10.1?} {launches:>8}  {kernel} ({program})")?;
        }
        Ok(())
    }
}

impl Queue {
    /// Waits for the queue, and gives the times of the kernels that ended since the last call. It
    /// is an error unless the queue is [`profiled`](Self::profiled).
    pub fn take_profile(&self) -> Result<Profile> {
        let profiler = self.profiler().ok_or_else(|| Error::InvalidArgument {
            name: "queue",
            problem: "it does not time its kernels; make it with `Queue::profiled`".into(),
        })?;
        self.finish()?;
        let mut state = lock(&profiler.state);
        if let Some(error) = state.trouble.take() {
            return Err(error);
        }
        let mut kernels = Vec::from_iter(std::mem::take(&mut state.times).into_values());
        kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.total));
        Ok(Profile { kernels })
    }
}

/// Sums the launches of one queue as they end, so that it stays small however long that runs.
pub(crate) struct Profiler {
    device: Device,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Oldest first.
    running: VecDeque<(Arc<Label>, Handle)>,
    times: BTreeMap<Arc<Label>, KernelTime>,
    /// Why a launch is missing from `times`.
    trouble: Option<Error>,
}

impl Profiler {
    pub(crate) fn new(device: Device) -> Self {
        Self { device, state: Mutex::default() }
    }

    /// Whether a `tracing` subscriber listens for the times.
    pub(crate) fn is_wanted() -> bool {
        tracing::event_enabled!(tracing::Level::TRACE)
    }

    pub(crate) fn launched(&self, label: &Arc<Label>, event: Handle) {
        lock(&self.state).running.push_back((label.clone(), event));
        self.collect();
    }

    /// Counts the launches that have ended. It never waits.
    pub(crate) fn collect(&self) {
        let state = &mut *lock(&self.state);
        while let Some((label, event)) = state.running.front() {
            match duration(self.device, event) {
                Ok(None) => return,
                Ok(Some(time)) => {
                    let nanoseconds = time.as_nanos() as u64;
                    let Label { kernel, program } = &**label;
                    tracing::trace!(kernel, program, nanoseconds, "a kernel ended");
                    let (label, zero) = (label.clone(), Duration::ZERO);
                    let sum = state.times.entry(label.clone());
                    let sum = sum.or_insert(KernelTime {
                        label,
                        launches: 0,
                        total: zero,
                        longest: zero,
                    });
                    sum.launches += 1;
                    sum.total += time;
                    sum.longest = sum.longest.max(time);
                }
                Err(error) => state.trouble = Some(error),
            }
            state.running.pop_front();
        }
    }
}

/// `None` until the command has ended.
fn duration(device: Device, event: &Handle) -> Result<Option<Duration>> {
    let state = get_event_data(event.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    match number::<i32>(state.called("clGetEventInfo")?) {
        CL_COMPLETE => {}
        code if code < 0 => return Err(code).called("a queued kernel"),
        _ => return Ok(None),
    }
    let time = |name| get_event_profiling_data(event.raw(), name).called("clGetEventProfilingInfo");
    let start = number::<u64>(time(CL_PROFILING_COMMAND_START)?);
    let end = number::<u64>(time(CL_PROFILING_COMMAND_END)?);
    Ok(Some(time_of(device, end.saturating_sub(start))))
}

/// The time in which the device's clock advances by `count`.
fn time_of(device: Device, count: u64) -> Duration {
    let time = Duration::from_nanos(count);
    if device.quirks().profiles_in_ticks { time * 125 / 3 } else { time }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_hooks::Model;

    #[test]
    fn apples_ticks_become_time() {
        assert_eq!(time_of(Model::AppleM2.device(), 24_000_000), Duration::from_secs(1));
        assert_eq!(time_of(Model::H100.device(), 24_000_000), Duration::from_millis(24));
    }
}

//! Kernels and their launch.

use super::argument::Repeatable;
use super::parameter::Parameter;
use super::{Arg, Program};
use crate::driver::{Called, Handle, call, lock, number, numbers};
use crate::profile::Label;
use crate::{Error, Limits, NdRange, Queue, Result, WorkSize};
use cl3::kernel as driver;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex};

/// An entry point of a [`Program`]. Threads may share it.
#[derive(Debug)]
pub struct Kernel {
    /// Arguments are state of the kernel object, so setting them and launching is one step.
    pub(super) object: Mutex<Object>,
    program: Program,
    label: Arc<Label>,
    arguments: usize,
    /// Empty if the signature is not known.
    parameters: Vec<Parameter>,
    limits: Limits,
    required_size: Option<WorkSize>,
    local_memory: usize,
}

#[derive(Debug)]
pub(super) struct Object {
    pub(super) handle: Handle,
    /// What each parameter was last set to.
    held: Vec<Option<Repeatable>>,
}

impl Kernel {
    pub(super) fn new(program: Program, name: &str, handle: Handle) -> Result<Self> {
        let device = program.device();
        let of_group = |what| {
            driver::get_kernel_work_group_data(handle.raw(), device.id(), what)
                .called("clGetKernelWorkGroupInfo")
        };
        let arguments = driver::get_kernel_data(handle.raw(), driver::CL_KERNEL_NUM_ARGS);
        let arguments = number::<u32>(arguments.called("clGetKernelInfo")?) as usize;
        let per_group = number(of_group(driver::CL_KERNEL_WORK_GROUP_SIZE)?);
        let multiple = number(of_group(driver::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?);
        let signature = program.0.signatures.of(name).iter();
        Ok(Self {
            parameters: signature.map(|one| Parameter::new(one, &program.0.declared)).collect(),
            label: Arc::new(Label { kernel: name.into(), program: program.0.name.clone() }),
            arguments,
            limits: Limits::new(device.limits().per_dimension(), per_group)
                .with_preferred_multiple(multiple),
            required_size: match numbers(of_group(driver::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?)[..] {
                [x, y, z] if x > 0usize => Some((x, y, z).into()),
                _ => None,
            },
            local_memory: number::<u64>(of_group(driver::CL_KERNEL_LOCAL_MEM_SIZE)?) as usize,
            object: Mutex::new(Object { handle, held: vec![None; arguments] }),
            program,
        })
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.label.kernel
    }

    /// The program that it is part of.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The largest work-group of this kernel and the multiple it prefers, for fitting a local size.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The size in its `reqd_work_group_size` attribute.
    pub fn required_local_size(&self) -> Option<WorkSize> {
        self.required_size
    }

    /// Bytes of local memory that it declares.
    pub fn local_memory(&self) -> usize {
        self.local_memory
    }

    /// Its parameters as the driver declares them, if it was built with checks.
    #[doc(hidden)]
    pub fn declarations(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.declaration.as_str())
    }

    /// Exactly `global` work-items, in the largest groups that divide them and suit this kernel.
    /// It is an error if the kernel requires a local size that does not divide them.
    pub fn range(&self, global: impl Into<WorkSize>) -> Result<NdRange> {
        let global = global.into();
        let local =
            self.required_in(global)?.unwrap_or_else(|| global.to_local_work_size(&self.limits));
        Ok(NdRange::new(global)?.with_local(local)?)
    }

    /// At least `global` work-items, rounded up to whole groups that suit this kernel. The kernel
    /// must do nothing in those past the end.
    pub fn padded_range(&self, global: impl Into<WorkSize>) -> Result<NdRange> {
        let global = global.into();
        let Some(local) = self.required_in(global)? else {
            return Ok(global.to_padded_range(&self.limits)?);
        };
        let sides = global.as_slice().iter().zip(local.as_slice());
        let padded = sides.map(|(size, side)| size.checked_next_multiple_of(*side));
        let padded = padded.collect::<Option<Vec<_>>>().ok_or(cl_worksize::Error::Overflow)?;
        Ok(NdRange::new(WorkSize::try_from(&padded[..])?)?.with_local(local)?)
    }

    /// The required local size, in the dimensions of `global`.
    fn required_in(&self, global: WorkSize) -> Result<Option<WorkSize>> {
        let Some(required) = self.required_size else { return Ok(None) };
        let (used, unused) = required.as_slice().split_at(global.dimensions());
        if unused.iter().any(|side| *side > 1) {
            let problem =
                format!("it has too few dimensions for the required groups of {required}");
            return Err(Error::InvalidArgument { name: "global", problem });
        }
        Ok(Some(used.try_into()?))
    }

    /// Queues the kernel over `range`. An empty range launches nothing.
    ///
    /// The arguments are checked against the kernel's signature: their number and kinds, that what
    /// it may write is given as `_mut`, and the types that are built in or
    /// [declared](crate::ProgramBuilder::declare). Local memory must fit the device.
    ///
    /// # Safety
    /// - An argument for a type that the source itself declares, or for `void`, has the layout that
    ///   the kernel expects.
    /// - The kernel stays inside its arguments, has no data race, and writes only to those that
    ///   were given as `_mut`.
    /// - It writes only valid values: a `bool` is 0 or 1.
    pub unsafe fn launch(&self, queue: &Queue, range: &NdRange, args: &[Arg<'_>]) -> Result<()> {
        let _span = tracing::trace_span!("launch", kernel = self.name()).entered();
        let args = &*Arg::spread(args);
        self.check(queue, args)?;
        if range.is_empty() {
            return Ok(());
        }
        let Object { handle, held } = &mut *lock(&self.object);
        for (index, (arg, held)) in args.iter().zip(held).enumerate() {
            if held.is_some() && *held == arg.repeatable {
                continue;
            }
            *held = None;
            // SAFETY: the pointer is valid for the size during the call, and the lock is held.
            let set = |size, value| unsafe {
                driver::set_kernel_arg(handle.raw(), index as u32, size, value)
            };
            arg.with_raw(set).called("clSetKernelArg").map_err(|error| match error {
                Error::Driver { status, .. } if !status.is_out_of_memory() => {
                    Error::ArgumentRefused { kernel: self.name().into(), index, status }
                }
                other => other,
            })?;
            *held = arg.repeatable;
        }
        let (global, offset, local) = (range.global(), range.offset(), range.local());
        let sizes =
            |size: &Option<WorkSize>| size.as_ref().map_or(null(), |s| s.as_slice().as_ptr());
        let mut event = null_mut();
        let event_out = if queue.profiler().is_some() { &raw mut event } else { null_mut() };
        // SAFETY: the sizes outlive the call and have one length. The caller vouches for the kernel.
        let enqueue = || unsafe {
            call!(clEnqueueNDRangeKernel(
                queue.raw(),
                handle.raw(),
                global.as_slice().len() as u32,
                sizes(&offset),
                global.as_slice().as_ptr(),
                sizes(&local),
                0,
                null(),
                event_out,
            ))
        };
        // Some drivers allocate a buffer only when a kernel first uses it.
        queue.with_room(enqueue)?;
        queue.note_launch();
        if let Some(profiler) = queue.profiler() {
            // SAFETY: the launch made the event, so its one reference is ours.
            profiler
                .launched(&self.label, unsafe { Handle::new(event, cl3::event::release_event) });
        }
        Ok(())
    }

    fn check(&self, queue: &Queue, args: &[Arg<'_>]) -> Result<()> {
        if queue.device() != self.program.device() {
            let built_for = self.program.device().to_string();
            return Err(Error::DeviceMismatch { built_for, queue: queue.device().to_string() });
        }
        if args.len() != self.arguments {
            let (kernel, expected) = (self.name().into(), self.arguments);
            return Err(Error::ArgumentCount { kernel, expected, given: args.len() });
        }
        if args.iter().filter_map(Arg::queue).any(|owner| owner != queue) {
            return Err(Error::QueueMismatch);
        }
        if let Some(other) = args.iter().filter_map(Arg::device).find(|&d| d != queue.device()) {
            let problem = format!("it was made for {other}, not {}", queue.device());
            return Err(Error::InvalidArgument { name: "sampler", problem });
        }
        for (index, (parameter, arg)) in self.parameters.iter().zip(args).enumerate() {
            if let Some(problem) = parameter.objection(arg) {
                let (kernel, parameter) = (self.name().into(), parameter.declaration.clone());
                return Err(Error::ArgumentMismatch { kernel, index, parameter, problem });
            }
        }
        // PoCL aborts when it is given too much.
        let given = args.iter().map(Arg::local_bytes).fold(0, usize::saturating_add);
        let (needed, limit) =
            (given.saturating_add(self.local_memory), queue.device().local_memory());
        if given > 0 && needed > limit {
            let (needed, limit) = (needed as u64, limit as u64);
            return Err(Error::LimitExceeded { what: "bytes of local memory", needed, limit });
        }
        Ok(())
    }
}
